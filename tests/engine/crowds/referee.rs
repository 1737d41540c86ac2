//! The rules of a crowd's step, checked pair by pair and cell by cell. Nothing here calls the engine.

use std::collections::{HashMap, HashSet};

use gridway::engine::{Area, Point};

use crate::oracle::cells;

/// One unit's step.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub from: Point,
    pub to: Point,
    pub size: i32,
}

/// The pairs of units that share a key.
fn meeting(keys: impl Iterator<Item = (usize, Point)>) -> HashSet<(usize, usize)> {
    let mut by_key: HashMap<Point, Vec<usize>> = HashMap::new();
    keys.for_each(|(unit, key)| by_key.entry(key).or_default().push(unit));
    let pairs = |units: &Vec<usize>| units.iter().flat_map(|a| units.iter().map(|b| (*a, *b))).collect::<Vec<_>>();
    by_key.values().filter(|units| units.len() > 1).flat_map(pairs).filter(|(a, b)| a < b).collect()
}

/// The pairs of units that overlap, given each one's position and size.
pub fn overlapping(units: impl Iterator<Item = (Point, i32)>) -> HashSet<(usize, usize)> {
    meeting(
        units
            .enumerate()
            .flat_map(|(unit, (at, size))| cells(Area::new(at.x, at.y, size, size)).map(move |cell| (unit, cell))),
    )
}

/// Asserts that no units come to overlap, swap places or cross.
#[track_caller]
pub fn assert_no_collision(strides: &[Stride]) {
    let before = overlapping(strides.iter().map(|stride| (stride.from, stride.size)));
    let after = overlapping(strides.iter().map(|stride| (stride.to, stride.size)));
    let show = |(a, b): &(usize, usize)| format!("{a} {:?} and {b} {:?}", strides[*a], strides[*b]);
    assert_eq!(after.difference(&before).next().map(show), None, "two units overlap");

    // Cells that swap or cross are at the same point halfway, which doubled coordinates can name.
    let halfway = |(unit, &Stride { from, to, size }): (usize, &Stride)| {
        let is_step = (from.x - to.x).abs().max((from.y - to.y).abs()) == 1;
        let moving = cells(Area::new(from.x, from.y, size, size)).filter(move |_| is_step);
        moving.map(move |cell| (unit, Point::new(2 * cell.x + to.x - from.x, 2 * cell.y + to.y - from.y)))
    };
    let crossing = meeting(strides.iter().enumerate().flat_map(halfway));
    assert_eq!(crossing.difference(&before).next().map(show), None, "two units swap or cross");
    let taken: HashSet<(Point, Point)> = strides.iter().map(|stride| (stride.from, stride.to)).collect();
    let swapped = strides.iter().find(|stride| stride.from != stride.to && taken.contains(&(stride.to, stride.from)));
    assert!(swapped.is_none(), "{swapped:?} swaps with another");
}
