//! What a unit of several cells meets at each position: the dearest terrain under it, and every fence that
//! one of its cells would cross. With these, a search treats it as it does a unit of one cell.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::MAX_SIZE;
use crate::engine::map::cells::{CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, Cells, Chunk};

const SIDE: usize = CHUNK_SIDE as usize;
/// The side of all the cells that the positions of one chunk may cover.
const WINDOW: usize = SIDE + MAX_SIZE as usize;
const CHUNK_WORK: u64 = 256;

/// How the values of several cells make one.
pub(super) trait Blend {
    /// Combines two values in their working form. That of 0 must change no other.
    fn blend(a: u16, b: u16) -> u16;

    fn to_working(&self, value: u16) -> u16 {
        value
    }

    fn to_value(&self, working: u16) -> u16 {
        working
    }
}

/// Fence marks: a step is forbidden if it is so for any cell.
pub(super) struct AnyFence;

impl Blend for AnyFence {
    #[inline(always)]
    fn blend(a: u16, b: u16) -> u16 {
        a | b
    }
}

/// Terrain ids: the dearest wins.
pub(super) struct Dearest {
    /// Cheapest first.
    ids: Vec<u16>,
    /// By id, its place in `ids`.
    ranks: Vec<u16>,
}

impl Dearest {
    pub fn new(terrain_costs: &[f64]) -> Self {
        let mut ids: Vec<u16> = (0..=u16::MAX).take(terrain_costs.len()).collect();
        ids.sort_by(|a, b| terrain_costs[usize::from(*a)].total_cmp(&terrain_costs[usize::from(*b)]));
        let mut ranks = vec![0; ids.len()];
        ids.iter().zip(0..=u16::MAX).for_each(|(id, rank)| ranks[usize::from(*id)] = rank);
        Self { ids, ranks }
    }

    /// Whether `other` ranks the ids that are `compared` in the same order.
    pub fn ranks_like(&self, other: &Self, compared: impl Fn(u16) -> bool) -> bool {
        self.ids.iter().filter(|id| compared(**id)).eq(other.ids.iter().filter(|id| compared(**id)))
    }
}

impl Blend for Dearest {
    #[inline(always)]
    fn blend(a: u16, b: u16) -> u16 {
        a.max(b)
    }

    #[inline(always)]
    fn to_working(&self, id: u16) -> u16 {
        self.ranks[usize::from(id)]
    }

    #[inline(always)]
    fn to_value(&self, rank: u16) -> u16 {
        self.ids[usize::from(rank)]
    }
}

/// For each position, the blend of the `size` × `size` values of `cells` that a unit there covers.
/// `earlier` is that result for an earlier version, with the chunks of `cells` that have changed since.
pub(super) fn blended(
    cells: &Cells,
    size: u32,
    blend: &impl Blend,
    earlier: Option<(&Cells, &[Pos])>,
    budget: &mut Budget,
) -> Result<Cells, Stop> {
    let chunks = cells.bounds.blocks(CHUNK_SHIFT);
    let (mut positions, stale) = match earlier {
        Some((positions, changed)) => (positions.clone(), covering_chunks(changed.iter().copied(), chunks)),
        None => (cells.clone(), chunks.positions().collect()),
    };
    for at in stale {
        let sources = Rect::from(at).grown(0, 1).clip(chunks);
        let own = cells.chunk(at);
        let is_even = matches!(own, Chunk::Uniform(_)) && sources.positions().all(|other| cells.chunk(other).is(own));
        budget.spend(if is_even { 1 } else { CHUNK_WORK })?;
        positions.set_chunk(at, if is_even { own.clone() } else { blend_chunk(cells, sources, size as usize, blend) });
    }
    Ok(positions)
}

/// The chunks of positions at which a large unit may cover a cell of the `changed` ones.
pub(super) fn covering_chunks(changed: impl Iterator<Item = Pos>, chunks: Rect) -> Vec<Pos> {
    let mut covering: Vec<Pos> = changed.flat_map(|at| Rect::from(at).grown(1, 0).clip(chunks).positions()).collect();
    covering.sort_unstable();
    covering.dedup();
    covering
}

/// Blends the first of the chunks `sources`, whose positions cover cells of the others too.
fn blend_chunk<B: Blend>(cells: &Cells, sources: Rect, size: usize, blend: &B) -> Chunk {
    let mut window = vec![0; WINDOW * WINDOW];
    for at in sources.positions() {
        let (left, top) = ((at.x - sources.min.x) as usize * SIDE, (at.y - sources.min.y) as usize * SIDE);
        for (target, row) in window.chunks_mut(WINDOW).skip(top).zip(cells.chunk(at).values().chunks(SIDE)) {
            target[left..].iter_mut().zip(row).for_each(|(target, value)| *target = blend.to_working(*value));
        }
    }
    // Each pass as much as doubles the span that a value stands for: first along rows, then down columns.
    for stride in [1, WINDOW] {
        let mut span = 1;
        while span < size {
            let more = span.min(size - span);
            window = window.iter().zip(&window[more * stride..]).map(|(a, b)| B::blend(*a, *b)).collect();
            span += more;
        }
    }
    let values: [u16; CHUNK_CELLS] =
        std::array::from_fn(|index| blend.to_value(window[index / SIDE * WINDOW + index % SIDE]));
    Chunk::of(&values)
}
