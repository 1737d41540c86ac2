//! The connected pieces of one chunk.

use std::sync::OnceLock;

use super::union_find::UnionFind;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::map::cells::{Chunk, chunk_rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Dir, Dirs, Topology};
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::move_rules::MoveRules;
use crate::engine::view::transitions::TransitionTable;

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
    pub count: u16,
    pub at_edge: u16,
    /// By piece. Only a question about regions needs them.
    sizes: OnceLock<Box<(Vec<Size>, MemoryCharge)>>,
    _charge: MemoryCharge,
}

/// How large a piece is, in the columns and rows of its chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub positions: u16,
    /// The column of its first position, which is in the row `top`.
    pub first: u8,
    pub left: u8,
    pub top: u8,
    pub right: u8,
    pub bottom: u8,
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
        budget.spend(if rules.are_plain() { 32 } else { 256 } + u64::from(count) / 2)?;
        let (runs, mut sets) = (Runs { starts, first }, UnionFind::new(count.into()));
        for y in 1..64 {
            // Two runs that touch along a stretch are joined at its first cell.
            let down = joins.down[y - 1];
            for x in set_bits(down & (!(down << 1) | starts[y] | starts[y - 1])) {
                sets.join(runs.at(x, y - 1) as u32, runs.at(x, y) as u32);
            }
            if rules.topology.joins_at_corners() || rules.transitions.is_some() {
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
        let charge = MemoryCharge::shared(size_of::<Self>() + bytes);
        Self { runs, count: pieces, at_edge, sizes: OnceLock::new(), _charge: charge }
    }

    /// Measures each piece, the first time. `free` gives the chunk's free positions, a word a row.
    pub fn sizes(&self, free: impl FnOnce() -> [u64; 64], budget: &mut Budget) -> Result<&[Size], Stop> {
        if self.sizes.get().is_none() {
            budget.spend(32 + self.runs.as_ref().map_or(0, |runs| runs.1.len() as u64 / 4))?;
        }
        let measure = || {
            let mut sizes = vec![None::<Size>; self.count.into()];
            for (y, free) in (0..).zip(free()) {
                let starts = self.runs.as_ref().map_or(free & !(free << 1), |runs| runs.0.starts[usize::from(y)]);
                for (first, last) in set_bits(starts).zip(set_bits(free & (!(free >> 1) | starts >> 1))) {
                    let (size, left, right) =
                        (&mut sizes[usize::from(self.at(Pos::new(first, y.into())))], first as u8, last as u8);
                    let size = size.get_or_insert(Size { positions: 0, first: left, left, top: y, right, bottom: y });
                    size.positions += u16::from(right - left + 1);
                    (size.left, size.right, size.bottom) = (size.left.min(left), size.right.max(right), y);
                }
            }
            let sizes: Vec<Size> = sizes.into_iter().flatten().collect();
            let charge =
                MemoryCharge::new(size_of::<(Vec<Size>, MemoryCharge)>() + sizes.capacity() * size_of::<Size>());
            Box::new((sizes, charge))
        };
        Ok(&self.sizes.get_or_init(measure).0)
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
        let [right, left, down, up] = [Dir::RIGHT, Dir::LEFT, Dir::DOWN, Dir::UP].map(|offset| {
            let fenced = rules.fences.map_or([0; 64], |fences| fenced(fences.chunk(at), rules.topology, offset));
            let forbidden = rules.transitions.map_or([0; 64], |table| forbidden(table, at, &free, offset));
            std::array::from_fn::<_, 64, _>(|y| fenced[y] | forbidden[y])
        });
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

/// The `free` cells of the chunk at `at` from which a transition forbids the step to the next column or row in the
/// direction `offset`, if that stays in the chunk.
fn forbidden(table: &TransitionTable, at: Pos, free: &[u64; 64], offset: Dir) -> [u64; 64] {
    let (ids, mut last) = (table.terrain.chunk(at).values(), None);
    let mut forbids = |pair: (u16, u16)| match last {
        Some((known, forbids)) if known == pair => forbids,
        _ => last.insert((pair, table.between_terrains(pair.0.into(), pair.1.into()) == Some(f64::INFINITY))).1,
    };
    let id = |x: i32, y: usize| ids[y * 64 + x as usize];
    std::array::from_fn(|y| {
        let Some(next) = y.checked_add_signed(offset.dy() as isize).filter(|next| *next < 64) else { return 0 };
        let ends = free[next] << u32::from(offset.dx() < 0) >> u32::from(offset.dx() > 0);
        let steps = set_bits(free[y] & ends).filter(|x| forbids((id(*x, y), id(x + offset.dx(), next))));
        steps.fold(0, |row, x| row | 1 << x)
    })
}
