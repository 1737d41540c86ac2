//! The connected pieces of one chunk.

use super::union_find::UnionFind;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::map::cells::{Chunk, chunk_rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Dir, Dirs, Topology};
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::move_rules::MoveRules;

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
    _charge: MemoryCharge,
}

impl Pieces {
    pub fn find(rules: &MoveRules, at: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let joins = Joins::of(rules, at);
        let starts: [u64; 64] = std::array::from_fn(|y| joins.free[y] & !(joins.right[y] << 1));
        let mut count = 0;
        let first = starts.map(|starts: u64| {
            count += starts.count_ones() as u16;
            count - starts.count_ones() as u16
        });
        budget.spend(if rules.fences.is_some() { 256 } else { 32 } + u64::from(count) / 2)?;
        let (runs, mut sets) = (Runs { starts, first }, UnionFind::new(count.into()));
        for y in 1..64 {
            // Two runs that touch along a stretch are joined at its first cell.
            let down = joins.down[y - 1];
            for x in set_bits(down & (!(down << 1) | starts[y] | starts[y - 1])) {
                sets.join(runs.at(x, y - 1) as u32, runs.at(x, y) as u32);
            }
            if rules.topology.joins_at_corners() {
                for (above, below) in joins.corners(rules, at, y) {
                    sets.join(runs.at(above, y - 1) as u32, runs.at(below, y) as u32);
                }
            }
        }
        Ok(Self::number(runs, &joins.free, &sets.names()))
    }

    /// Numbers the pieces, given the name of each run's set.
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
        Self { runs, at_edge, _charge: MemoryCharge::shared(size_of::<Self>() + bytes) }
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

/// Which positions of a chunk a straight step joins, in either direction: a word a row.
struct Joins {
    free: [u64; 64],
    /// Those that are joined to the position on their right.
    right: [u64; 64],
    /// Those that are joined to the position below.
    down: [u64; 64],
}

impl Joins {
    fn of(rules: &MoveRules, at: Pos) -> Self {
        let free = rules.free.block(at);
        let [right, left, down, up] = [Dir::RIGHT, Dir::LEFT, Dir::DOWN, Dir::UP]
            .map(|offset| rules.fences.map_or([0; 64], |fences| fenced(fences.chunk(at), rules.topology, offset)));
        Self {
            free,
            right: std::array::from_fn(|y| free[y] & free[y] >> 1 & !(right[y] & left[y] >> 1)),
            down: std::array::from_fn(|y| if y < 63 { free[y] & free[y + 1] & !(down[y] & up[y + 1]) } else { 0 }),
        }
    }

    /// The x in row `y - 1` and the x in row `y` of each pair of positions that a diagonal step joins, where no two
    /// straight steps do.
    fn corners(&self, rules: &MoveRules, at: Pos, y: usize) -> impl Iterator<Item = (i32, i32)> {
        let (above, below, down) = (self.free[y - 1], self.free[y], self.down[y - 1]);
        let (top, bottom) = (self.right[y - 1], self.right[y]);
        let falling = above & below >> 1 & !(top & down >> 1 | down & bottom);
        let rising = above >> 1 & below & !(top & down | down >> 1 & bottom);
        let corner = chunk_rect(at).min;
        let pairs = set_bits(falling).map(|x| (x, x + 1)).chain(set_bits(rising).map(|x| (x + 1, x)));
        pairs.filter(move |(above, below)| {
            let (from, to) =
                (Pos::new(corner.x + above, corner.y + y as i32 - 1), Pos::new(corner.x + below, corner.y + y as i32));
            let dir = rules.topology.direction(from, to);
            rules.topology.step(from, dir) == to && (rules.allows(from, dir) || rules.allows(to, dir.opposite()))
        })
    }
}

/// The cells of a chunk of fence `marks` that may not step to the next column or row in the direction `offset`.
fn fenced(marks: &Chunk, topology: Topology, offset: Dir) -> [u64; 64] {
    match marks {
        Chunk::Uniform(0) => [0; 64],
        _ if topology.sides() == Dirs::STRAIGHT => {
            marks.bits(&std::array::from_fn::<_, 256, _>(|marks| Dirs(marks as u16).has(offset)))
        }
        _ => {
            // Hexagons are shifted in turns, and a chunk begins at an even row and column.
            let dir = |pos: Pos| topology.direction(pos, Pos::new(pos.x + offset.dx(), pos.y + offset.dy()));
            let (dirs, marks) = ([0, 1].map(|y| [0, 1].map(|x| dir(Pos::new(x, y)))), marks.values());
            let bit = |x: usize, y: usize| u64::from(Dirs(marks[y * 64 + x]).has(dirs[y % 2][x % 2])) << x;
            std::array::from_fn(|y| (0..64).fold(0, |row, x| row | bit(x, y)))
        }
    }
}
