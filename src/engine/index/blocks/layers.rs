//! Reads the part of a layer of the map, or of a query's overlay, that a block shows. That part may lie over a seam.

use super::tiling::{BlockWindow, Cell, LARGE};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::Cells;
use crate::engine::moves::stops::StopZones;
use crate::engine::view::bitmap::Bitmap;
use crate::engine::view::scene::Scene;

/// A bit for each cell of a block. Row `y` is word `y + 1`, between two empty ones.
pub(super) type Bits = [u64; LARGE + 2];

/// Gives each cell the bit of the cell `dx` to its right.
#[inline(always)]
pub(super) fn beside(row: u64, dx: i32) -> u64 {
    match dx {
        0 => row,
        1 => row >> 1,
        _ => row << 1,
    }
}

/// Calls `each` with the cells of `window` that lie beyond a seam, and their positions on the `map`.
#[inline]
fn for_each_beyond_seams(window: BlockWindow, map: Rect, mut each: impl FnMut(Cell, Pos)) {
    for (part, (left, top)) in window.beyond_seams() {
        let cell = |pos: Pos| (left + (pos.x - part.min.x) as usize, top + (pos.y - part.min.y) as usize);
        part.clip(map).positions().for_each(|pos| each(cell(pos), pos));
    }
}

#[inline(always)]
pub(super) fn read_bits<const N: usize>(bitmap: &Bitmap, window: BlockWindow) -> Bits {
    let mut rows = [0; LARGE + 2];
    bitmap.read_lines(window.corner, &mut rows[1..=N]);
    rows.iter_mut().for_each(|row| *row &= u64::MAX >> (64 - N));
    for_each_beyond_seams(window, bitmap.bounds(), |(x, y), pos| rows[y + 1] |= u64::from(bitmap.get(pos)) << x);
    rows
}

#[inline(always)]
pub(super) fn read_cells<const N: usize>(cells: &Cells, window: BlockWindow, rows: &mut [[u32; N]; N]) {
    cells.read_square(window.corner, rows);
    for_each_beyond_seams(window, cells.bounds, |(x, y), pos| rows[y][x] = cells.get(pos).into());
}

/// Returns a bit for each position of `window` on which a penalty bears.
pub(super) fn penalised<const N: usize>(scene: &Scene, window: BlockWindow) -> [u64; N] {
    let mut rows = [0; N];
    let mut mark = |(whole, (left, top)): (Rect, Cell)| {
        scene.for_each_penalised(whole, |part| {
            let (x, y) = (left + (part.min.x - whole.min.x) as usize, top + (part.min.y - whole.min.y) as usize);
            rows[y..][..part.height() as usize].iter_mut().for_each(|row| *row |= u64::MAX >> (64 - part.width()) << x);
        });
    };
    mark((window.positions(), (0, 0)));
    window.beyond_seams().for_each(mark);
    rows
}

/// Returns a bit for each position of `window` that may not be left.
pub(super) fn stopping<const N: usize>(stops: &StopZones, map: Rect, window: BlockWindow) -> [u64; N] {
    let Pos { x, y } = window.corner;
    let pair = |y: i32| u128::from(stops.word(y, x >> 6)) | u128::from(stops.word(y, (x >> 6) + 1)) << 64;
    let mut rows = std::array::from_fn(|row| (pair(y + row as i32) >> (x & 63)) as u64 & u64::MAX >> (64 - N));
    for_each_beyond_seams(window, map, |(x, y), pos| rows[y] |= u64::from(stops.holds(pos)) << x);
    rows
}

/// Counts the free positions of `window` that `stops`, or the scene's obstacles or penalties, bear on.
pub(super) fn overlaid_positions<const N: usize>(scene: &Scene, stops: Option<&StopZones>, window: BlockWindow) -> u32 {
    let [before, after] =
        [&scene.view.passability, scene.passability()].map(|it| read_bits::<N>(&it.free.rows, window));
    let (dearer, stopping) =
        (penalised::<N>(scene, window), stops.map_or([0; N], |stops| stopping(stops, scene.bounds(), window)));
    (0..N).map(|y| (before[y + 1] & (dearer[y] | stopping[y] | !after[y + 1])).count_ones()).sum()
}
