//! Where a diagonal step costs what a straight one does, a path may leave its row or column and come back to it for
//! nothing. This replaces such humps with straight lines.

use smallvec::SmallVec;

use super::Path;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::topology::Dir;
use crate::engine::topology::square::SquareGrid;
use crate::engine::view::scene::Scene;

/// A straight line under a hump. It leaves the path just after the corner of this index, and ends on the last leg.
struct Chord {
    corner: usize,
    from: Pos,
    to: Pos,
}

impl Path {
    /// Makes each hump as low as the ground allows at the same cost. Returns whether there was any to lower.
    pub(super) fn flatten(&mut self, scene: &Scene, budget: &mut Budget) -> Result<bool, Stop> {
        let (mut flat, mut has_changed) = (self.start_over(), false);
        for leg in self.legs() {
            if leg.by_link {
                flat.take_link(leg.to);
                continue;
            }
            flat.go(leg.to);
            if leg.dir().is_diagonal() {
                for ahead in leg.dir().sides() {
                    has_changed |= flat.lower_last_hump(ahead, scene, budget)?;
                }
            }
        }
        if has_changed {
            *self = flat;
        }
        Ok(has_changed)
    }

    /// Takes the lowest chord in the direction `ahead` that is walkable at no more cost. Returns whether there is one.
    fn lower_last_hump(&mut self, ahead: Dir, scene: &Scene, budget: &mut Budget) -> Result<bool, Stop> {
        for Chord { corner, from, to } in self.chords(ahead, budget)?.into_iter().rev() {
            budget.spend(1 + from.steps_to(to) as u64 / 16 + scene.take_work())?;
            if !scene.is_line_open(from, to) {
                continue;
            }
            let (mut line, mut hump) = (Self::at(self.topology, from), Self::at(self.topology, from));
            line.go(to);
            self.corners[corner + 1..self.corners.len() - 1].iter().chain([&to]).for_each(|pos| hump.go(*pos));
            if line.cost(scene, budget)? <= hump.cost(scene, budget)? {
                let end = self.end();
                self.corners.truncate(corner + 1);
                [from, to, end].into_iter().for_each(|pos| self.go(pos));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The chords of the hump that the last leg comes down from, highest first. Each step of a hump goes on `ahead`.
    fn chords(&self, ahead: Dir, budget: &mut Budget) -> Result<SmallVec<[Chord; 8]>, Stop> {
        let mut chords = SmallVec::new();
        let [.., top, end] = self.corners[..] else { return Ok(chords) };
        let (down, first) = (self.heading(), self.links.last().copied().unwrap_or(0));
        let along = |pos: Pos| pos.x * ahead.dx() + pos.y * ahead.dy();
        let height = |pos: Pos| pos.x * (ahead.dx() - down.dx()) + pos.y * (ahead.dy() - down.dy());
        let mut lowest = height(top);
        for corner in (first..self.corners.len() - 2).rev() {
            budget.spend(1)?;
            let (start, next) = (self.corners[corner], self.corners[corner + 1]);
            if !down.is_diagonal() || along(next) <= along(start) || lowest == height(end) {
                break;
            }
            while lowest > height(start).max(height(end)) {
                lowest -= 1;
                let from = start.run(self.topology.direction(start, next), lowest - height(start));
                chords.push(Chord { corner, from, to: top.run(down, height(top) - lowest) });
            }
        }
        Ok(chords)
    }
}
