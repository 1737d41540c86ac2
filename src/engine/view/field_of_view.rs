//! All the cells that one cell sees, by shadowcasting.
//!
//! Each sector is swept outward, ring by ring, with the slopes of the lines that nothing has stopped yet. A cell is
//! seen if the slope of its centre is among them. Whatever would stop a single line casts a shadow on exactly the
//! slopes that it stops, so the result is that of following a line to each cell, at a constant cost for each.

use super::sight::Sightlines;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Period, Pos, Rect, Seams};
use crate::engine::topology::sector::{Place, Sector, Slopes};
use crate::engine::topology::{Dirs, Radius};

/// Lists that one sweep leaves for the next to use.
#[derive(Default)]
pub(crate) struct Shadowcaster {
    /// The lines that reach the ring at hand, and those that reach the next, in rising order.
    lit: Vec<Slopes>,
    still_lit: Vec<Slopes>,
    shadows: Vec<Slopes>,
}

impl Shadowcaster {
    /// Calls `mark` once or more with each cell that `eye` sees within `radius`.
    pub fn for_each_seen(
        &mut self,
        lines: Sightlines,
        eye: Pos,
        radius: Radius,
        budget: &mut Budget,
        mut mark: impl FnMut(Pos),
    ) -> Result<(), Stop> {
        mark(eye);
        lines.topology.specialised(
            #[inline(always)]
            |topology| {
                let (lines, seams) = (Sightlines { topology, ..lines }, topology.seams());
                let half_way = |period: Period| if period.0 == 0 { i32::from(u16::MAX) } else { period.0 / 2 + 2 };
                let (dx, dy) = (half_way(seams.x()), half_way(seams.y()));
                let near = Rect::new(Pos::new(eye.x - dx, eye.y - dy), Pos::new(eye.x + dx, eye.y + dy));
                for sector in topology.sectors(eye) {
                    self.sweep(SectorGround { lines, sector, eye, near }, radius, budget, &mut mark)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn sweep(
        &mut self,
        ground: SectorGround,
        radius: Radius,
        budget: &mut Budget,
        mark: &mut impl FnMut(Pos),
    ) -> Result<(), Stop> {
        let Self { lit, still_lit, shadows } = self;
        let deepest = radius.reach_in_row(0);
        lit.clear();
        still_lit.clear();
        shadows.clear();
        ground.shade_exits(Place { depth: 0, across: 0 }, shadows);
        keep_unshaded(Slopes::WHOLE_SECTOR, shadows, lit);
        for depth in 1..=deepest {
            let widest = radius.reach_in_row(depth);
            for &beam in lit.iter() {
                // A line enters only cells whose centres lie less than a step to its side.
                let [first, last] = [beam.least, beam.most].map(|slope| (slope * f64::from(depth)) as i32);
                let last = depth.min(last + 1);
                budget.spend(1 + (last - first) as u64 / 4)?;
                for place in (first..last + 1).map(|across| Place { depth, across }) {
                    if place.across <= widest && beam.contains(place.slope()) {
                        ground.cell_of(place).into_iter().for_each(&mut *mark);
                    }
                    if depth < deepest {
                        ground.shade(place, shadows);
                    }
                }
                keep_unshaded(beam, shadows, still_lit);
            }
            std::mem::swap(lit, still_lit);
            still_lit.clear();
            if lit.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

/// Adds to `lit` the parts of `beam` that lie in none of the `shadows`, which it uses up.
#[inline(always)]
fn keep_unshaded(mut beam: Slopes, shadows: &mut Vec<Slopes>, lit: &mut Vec<Slopes>) {
    shadows.sort_unstable_by(|a, b| a.least.total_cmp(&b.least));
    for shadow in shadows.drain(..).filter(|shadow| !shadow.is_empty()) {
        let before = Slopes { most: beam.most.min(shadow.least.next_down()), ..beam };
        lit.extend((!before.is_empty()).then_some(before));
        beam.least = beam.least.max(shadow.most.next_up());
    }
    lit.extend((!beam.is_empty()).then_some(beam));
}

/// What stops sight in one sector.
#[derive(Clone, Copy)]
struct SectorGround<'a> {
    lines: Sightlines<'a>,
    sector: Sector,
    eye: Pos,
    /// A line that leaves these unrolled positions has gone more than half way round the map.
    near: Rect,
}

impl SectorGround<'_> {
    /// The cell of the map at a place, if there is one and the line to that place is the shorter way round to it.
    #[inline(always)]
    fn cell_of(&self, place: Place) -> Option<Pos> {
        let (topology, unrolled) = (self.lines.topology, self.sector.pos(place));
        let cell = Some(topology.seams().fold(unrolled)).filter(|cell| self.lines.bounds.contains(*cell))?;
        let is_shorter_way =
            place.depth as u32 <= topology.longest_run() || topology.nearest_copies(self.eye, cell).contains(&unrolled);
        is_shorter_way.then_some(cell)
    }

    #[inline(always)]
    fn is_clear(&self, place: Place) -> bool {
        let (unrolled, seams) = (self.sector.pos(place), self.lines.topology.seams());
        (seams == Seams::NONE || self.near.contains(unrolled)) && self.lines.is_clear(seams.fold(unrolled))
    }

    /// Adds the lines that are stopped in a cell, or on leaving it.
    #[inline(always)]
    fn shade(&self, place: Place, shadows: &mut Vec<Slopes>) {
        if self.is_clear(place) { self.shade_exits(place, shadows) } else { shadows.push(self.sector.entering(place)) }
    }

    /// Adds the lines that a fence or a corner stops on leaving a cell.
    #[inline(always)]
    fn shade_exits(&self, place: Place, shadows: &mut Vec<Slopes>) {
        let (lines, sector) = (self.lines, self.sector);
        if lines.fences.is_some()
            && let fenced @ Dirs(1..) = lines.fenced_sides(lines.topology.seams().fold(sector.pos(place)))
        {
            shadows.extend(sector.side_exits(place).filter(|(dir, _)| fenced.has(*dir)).map(|(_, slopes)| slopes));
        }
        if let Some((beyond, [left, right])) = sector.corner_exit(place)
            && !(lines.fences.is_none() && self.is_clear(left) && self.is_clear(right))
            && !self.passes_corner(place, beyond)
        {
            shadows.push(sector.through_corner(place));
        }
    }

    /// Whether the short line from a cell to the one `beyond` its corner is clear.
    fn passes_corner(&self, place: Place, beyond: Place) -> bool {
        let (lines, seams) = (self.lines, self.lines.topology.seams());
        let (here, there) = (self.sector.pos(place), self.sector.pos(beyond));
        let from = seams.fold(here);
        let to = Pos::new(there.x + from.x - here.x, there.y + from.y - here.y);
        lines.bounds.contains(seams.fold(to)) && lines.line_is_clear(from, to)
    }
}
