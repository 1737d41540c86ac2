//! A map's fences as one kind of unit meets them: each is a wall, or has a *toll* that is added to a step across it.

use super::Relative;
use super::footprint::{AnyFence, Dearest, blended};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::map::cells::{CHUNK_CELLS, CHUNK_SHIFT, Cells, Chunk, chunk_rect};
use crate::engine::map::{Fences, MapData, Rules};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Dir, Dirs};

/// The work of looking through one chunk of fences.
const CHUNK_WORK: u64 = 256;

#[derive(Debug)]
pub(crate) struct Fencing {
    /// By kind of fence, what its terrain costs. That is infinite if it is blocked or has none.
    pub costs: Vec<f64>,
    /// By kind of fence, whether that cost is finite.
    pub is_open: Vec<bool>,
    /// For each cell, the marks of the fences that are walls.
    pub cell_walls: Cells,
    /// For each position, the same for all the cells that the unit covers there.
    pub walls: Cells,
    pub has_walls: bool,
    pub tolls: Option<Tolls>,
    _charge: MemoryCharge,
}

#[derive(Debug)]
pub(crate) struct Tolls {
    /// For each position, the marks of every fence that one of the unit's cells has.
    pub marks: Cells,
    /// For each side and position, the kind of the dearest fence that one of the unit's cells has there.
    pub kinds_by_side: Vec<Cells>,
    /// By kind of fence. It is 0 for walls.
    pub by_kind: Vec<f64>,
    sides: Dirs,
}

impl Tolls {
    /// The toll of a step across a side.
    #[inline]
    pub fn across(&self, from: Pos, side: Dir) -> f64 {
        self.by_kind[usize::from(self.kinds_by_side[self.sides.place_of(side)].get(from))]
    }
}

impl Fencing {
    /// Shares what it can with the view `base`, whose unit is of the same size.
    pub(super) fn new(map: &MapData, rules: &Rules, base: Option<Relative>, budget: &mut Budget) -> Result<Self, Stop> {
        let (fences, costs) = (&map.fences, map.fence_costs_with(&rules.costs)?);
        budget.spend(costs.len() as u64 - 1)?;
        let is_open: Vec<bool> = costs.iter().map(|cost| cost.is_finite()).collect();
        let is_met = |open: bool| (0..costs.len()).any(|kind| is_open[kind] == open && fences.has_kind(kind));
        let (has_walls, has_tolls) = (rules.use_fences && is_met(false), rules.use_fences && is_met(true));
        let alike = base.filter(|(view, _)| view.fencing.costs == costs && view.rules.use_fences == rules.use_fences);
        let alike = alike.map(|(view, changes)| (&view.fencing, &changes.fences[..]));

        let cell_walls = match (has_walls, has_tolls) {
            (true, true) => walls_among(fences, &is_open, alike, budget)?,
            (false, _) if !fences.is_empty() => Cells::filled(fences.marks.bounds, 0),
            _ => fences.marks.clone(),
        };
        let walls = if has_walls && rules.size > 1 {
            let changed: Vec<Pos> =
                base.iter().flat_map(|(view, _)| cell_walls.changed_chunks(&view.fencing.cell_walls)).collect();
            let earlier = base.map(|(view, _)| (&view.fencing.walls, &changed[..]));
            blended(&cell_walls, rules.size, &AnyFence, earlier, budget)?
        } else {
            cell_walls.clone()
        };
        let tolls = has_tolls.then(|| tolls(map, rules, &costs, alike, budget)).transpose()?;
        // Each kind of fence has a cost, a flag and a toll.
        let charge = MemoryCharge::new(17 * costs.len());
        Ok(Self { costs, is_open, cell_walls, walls, has_walls, tolls, _charge: charge })
    }
}

/// The fencing of a version whose kinds of fence cost the same, with the chunks whose fences have changed since.
type Alike<'a> = Option<(&'a Fencing, &'a [Pos])>;

/// Returns the marks of the fences that are not of a kind that `is_open`.
fn walls_among(fences: &Fences, is_open: &[bool], alike: Alike, budget: &mut Budget) -> Result<Cells, Stop> {
    let bounds = fences.marks.bounds;
    let (mut walls, stale) = match alike {
        Some((fencing, changed)) => (fencing.cell_walls.clone(), changed.to_vec()),
        None => (Cells::filled(bounds, 0), bounds.blocks(CHUNK_SHIFT).positions().collect()),
    };
    for at in stale {
        let cells = chunk_rect(at);
        if fences.marks.is_zero_near(cells) {
            budget.spend(1)?;
            walls.set_chunk(at, Chunk::Uniform(0));
            continue;
        }
        budget.spend(CHUNK_WORK)?;
        let mut marks: [u16; CHUNK_CELLS] = fences.marks.chunk(at).values();
        for (marks, cell) in marks.iter_mut().zip(cells.positions()).filter(|(marks, _)| **marks != 0) {
            *marks = fences.shut_sides(cell, is_open).0;
        }
        walls.set_chunk(at, Chunk::of(&marks));
    }
    Ok(walls)
}

fn tolls(map: &MapData, rules: &Rules, costs: &[f64], alike: Alike, budget: &mut Budget) -> Result<Tolls, Stop> {
    let (Fences { marks, kinds_by_side, .. }, sides) = (&map.fences, map.topology(rules).sides());
    let by_kind: Vec<f64> = costs.iter().map(|cost| if cost.is_finite() { *cost } else { 0.0 }).collect();
    if rules.size == 1 {
        return Ok(Tolls { marks: marks.clone(), kinds_by_side: kinds_by_side.clone(), by_kind, sides });
    }
    let (earlier, dearest) =
        (alike.and_then(|(it, changed)| Some((it.tolls.as_ref()?, changed))), Dearest::new(&by_kind));
    let marks = blended(marks, rules.size, &AnyFence, earlier.map(|(it, changed)| (&it.marks, changed)), budget)?;
    let blend_side = |(side, kinds): (usize, &Cells)| {
        blended(kinds, rules.size, &dearest, earlier.map(|(it, changed)| (&it.kinds_by_side[side], changed)), budget)
    };
    let kinds_by_side = kinds_by_side.iter().enumerate().map(blend_side).collect::<Result<_, _>>()?;
    Ok(Tolls { marks, kinds_by_side, by_kind, sides })
}
