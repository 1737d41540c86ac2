//! The connected pieces of one chunk.

use super::sets::Sets;
use crate::engine::geometry::Pos;
use crate::engine::map::Diagonal;
use crate::engine::map::cells::chunk_rect;
use crate::engine::memory::Weight;
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::floor::Floor;

/// A chunk's free positions as runs along its rows, numbered in reading order.
#[derive(Debug)]
struct Runs {
    /// A bit where each run starts.
    starts: [u64; 64],
    /// The number of each row's first run.
    first: [u16; 64],
}

impl Runs {
    /// The run that holds the free position `x`, `y` of the chunk.
    #[inline]
    fn at(&self, x: i32, y: usize) -> usize {
        usize::from(self.first[y]) + (self.starts[y] << (63 - x)).count_ones() as usize - 1
    }
}

/// Pieces that touch the chunk's edge are numbered first.
#[derive(Debug)]
pub(super) struct Pieces {
    /// The piece of each run; `None` if all are piece 0.
    runs: Option<Box<(Runs, Vec<u16>)>>,
    pub at_edge: u16,
    _weight: Weight,
}

impl Pieces {
    pub fn find(floor: &Floor, at: Pos) -> Self {
        let lines = floor.free.block(at);
        let near_fences = near_fences(floor, &lines, at);
        // Fences can part any two positions, so near them each position is a run of its own.
        let open: [u64; 64] = std::array::from_fn(|y| lines[y] & !near_fences[y]);
        let starts = std::array::from_fn(|y| near_fences[y] | open[y] & !(open[y] << 1));
        let mut count = 0;
        let first = starts.map(|starts: u64| {
            count += starts.count_ones() as u16;
            count - starts.count_ones() as u16
        });
        let runs = Runs { starts, first };
        let mut sets = Sets::new(count.into());
        join_by_steps(&runs, &near_fences, floor, at, &mut sets);
        join_by_touch(&runs, &open, floor.diagonal == Diagonal::Always, &mut sets);
        Self::number(runs, &lines, &sets.names())
    }

    fn number(runs: Runs, lines: &[u64; 64], names: &[u32]) -> Self {
        let mut numbers = vec![u16::MAX; names.len()];
        let mut pieces = 0;
        let mut number = |run: usize| {
            let number = &mut numbers[names[run] as usize];
            if *number == u16::MAX {
                *number = pieces;
                pieces += 1;
            }
            (*number, pieces)
        };
        let mut at_edge = 0;
        for (y, line) in lines.iter().enumerate() {
            let on_edge = if y == 0 || y == 63 { runs.starts[y] } else { line & (1 | 1 << 63) };
            set_bits(on_edge).for_each(|x| at_edge = number(runs.at(x, y)).1);
        }
        let of_runs: Vec<u16> = (0..names.len()).map(|run| number(run).0).collect();
        let runs = (pieces > 1).then(|| Box::new((runs, of_runs)));
        let bytes = runs.as_ref().map_or(0, |runs| size_of_val(&**runs) + size_of_val(&*runs.1));
        Self { runs, at_edge, _weight: Weight::new(size_of::<Self>() + bytes) }
    }

    /// The piece of a free position.
    #[inline]
    pub fn at(&self, pos: Pos) -> u16 {
        self.runs.as_ref().map_or(0, |runs| runs.1[runs.0.at(pos.x & 63, pos.y as usize % 64)])
    }

    /// Those of the `free` positions of row `y` whose piece is `wanted`.
    #[inline]
    pub fn select(&self, y: i32, free: u64, wanted: impl Fn(u16) -> bool) -> u64 {
        let Some((runs, pieces)) = self.runs.as_deref() else {
            return if free != 0 && wanted(0) { free } else { 0 };
        };
        let y = y as usize % 64;
        // Each run decides for all that follows it, until the next one overrules it.
        let decide = |kept: u64, (x, piece): (i32, &u16)| {
            if wanted(*piece) { kept | u64::MAX << x } else { kept & !(u64::MAX << x) }
        };
        free & set_bits(runs.starts[y]).zip(&pieces[runs.first[y].into()..]).fold(0, decide)
    }
}

/// Those of a chunk's free positions, in `lines`, whose steps a fence may bear on.
fn near_fences(floor: &Floor, lines: &[u64; 64], at: Pos) -> [u64; 64] {
    let chunk = chunk_rect(at);
    if !floor.fenced(chunk) {
        return [0; 64];
    }
    std::array::from_fn(|y| {
        let near = set_bits(lines[y]).filter(|x| floor.fenced_at(Pos::new(chunk.min.x + x, chunk.min.y + y as i32)));
        near.fold(0, |word, x| word | 1 << x)
    })
}

/// Only `always` joins positions by a corner: under the other rules a diagonal step can also be
/// walked as two straight ones.
fn join_by_touch(runs: &Runs, lines: &[u64; 64], by_corners: bool, sets: &mut Sets) {
    for y in 1..64 {
        let (line, above) = (lines[y], lines[y - 1]);
        let mut join = |touching: u64, shift: i32| {
            for x in set_bits(touching & !(touching << 1)) {
                sets.join(runs.at(x, y) as u32, runs.at(x + shift, y - 1) as u32);
            }
        };
        join(line & above, 0);
        if by_corners {
            join(line & above << 1 & !above, -1);
            join(line & above >> 1 & !above, 1);
        }
    }
}

fn join_by_steps(runs: &Runs, lines: &[u64; 64], floor: &Floor, at: Pos, sets: &mut Sets) {
    let chunk = chunk_rect(at);
    let run = |pos: Pos| runs.at(pos.x & 63, pos.y as usize % 64) as u32;
    for (y, line) in (chunk.min.y..).zip(*lines) {
        for pos in set_bits(line).map(|x| Pos::new(chunk.min.x + x, y)) {
            for next in floor.steps_from(pos).map(|dir| pos.step(dir)).filter(|next| chunk.contains(*next)) {
                sets.join(run(pos), run(next));
            }
        }
    }
}
