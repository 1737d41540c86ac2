//! The rules of a crowd's step, checked pair by pair and cell by cell. Nothing here calls the engine.

use std::collections::{HashMap, HashSet};

use gridway::engine::{Area, Point};

use crate::oracle::{World, cells};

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
pub fn assert_no_collision(world: &World, strides: &[Stride]) {
    let before = overlapping(strides.iter().map(|stride| (stride.from, stride.size)));
    let after = overlapping(strides.iter().map(|stride| (stride.to, stride.size)));
    let show = |(a, b): &(usize, usize)| format!("{a} {:?} and {b} {:?}", strides[*a], strides[*b]);
    assert_eq!(after.difference(&before).next().map(show), None, "two units overlap");

    // Cells that swap or cross are at the same point halfway, which doubled coordinates can name. Steps
    // between hexagons never cross.
    let halfway = move |(unit, &Stride { from, to, size }): (usize, &Stride)| {
        let stepped =
            world.digit(from, to).and_then(|digit| world.beside(from, digit)).filter(|_| !world.is_hexagonal());
        let (Area { x, y, width, height }, (in_x, in_y)) = (world.area, world.wraps());
        let fold = |along: i32, round: i32, wraps: bool| if wraps { along.rem_euclid(2 * round) } else { along };
        cells(Area::new(from.x - x, from.y - y, size, size)).filter_map(move |cell| {
            let (dx, dy) = (stepped?.x - from.x, stepped?.y - from.y);
            Some((unit, Point::new(fold(2 * cell.x + dx, width, in_x), fold(2 * cell.y + dy, height, in_y))))
        })
    };
    let crossing = meeting(strides.iter().enumerate().flat_map(halfway));
    assert_eq!(crossing.difference(&before).next().map(show), None, "two units swap or cross");
    let taken: HashSet<(Point, Point)> = strides.iter().map(|stride| (stride.from, stride.to)).collect();
    let swapped = strides.iter().find(|stride| stride.from != stride.to && taken.contains(&(stride.to, stride.from)));
    assert!(swapped.is_none(), "{swapped:?} swaps with another");
}
