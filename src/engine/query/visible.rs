//! All that some units can see within a radius: the cells to which a line is clear, and the walls around those.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::for_each;
use crate::engine::geometry::{Area, Point, Pos, Rect};
use crate::engine::topology::{Radius, RangeShape};
use crate::engine::view::field_of_view::Shadowcaster;
use crate::engine::view::seen::{Seen, square_around};

#[derive(Clone, Debug, PartialEq)]
pub struct VisibleQuery {
    pub from: Vec<Point>,
    pub radius: u32,
    pub shape: Option<RangeShape>,
}

/// What is seen from one point.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldOfView {
    /// Its first cell is on the map. It may run over a seam.
    pub area: Area,
    /// For each cell of the area in reading order, `1` if it is seen and else `0`.
    pub cells: String,
}

impl FieldOfView {
    pub fn rows(&self) -> impl Iterator<Item = &str> {
        let width = self.area.width as usize;
        (0..self.cells.len()).step_by(width).map(move |first| &self.cells[first..first + width])
    }
}

impl VisibleQuery {
    /// Returns the field of view of each point of `from`.
    pub fn answer(&self, on: &Pathfinder, budget: &mut Budget) -> Result<Vec<FieldOfView>, Stop> {
        let frame = on.scene.frame();
        RangeShape::check_on(self.shape, frame.shape)?;
        let radius = Radius::up_to(self.radius, self.shape.unwrap_or_default());
        let mut eyes = Vec::with_capacity(self.from.len());
        for_each("from", &self.from, |point| {
            frame.pos(*point).map(|eye| eyes.push((eye, square_around(eye.into(), radius.reach_in_row(0), frame))))
        })?;
        let all_cells = eyes.iter().map(|(_, square)| square.cells()).sum();
        budget.fit_answer(all_cells)?;
        // Paying first sends a large question straight to a lane that has time for it.
        budget.spend(8 * eyes.len() as u64 + all_cells / 16)?;

        let (mut caster, unobstructed) = (Shadowcaster::default(), on.scene.unobstructed());
        let field = |(eye, square): (Pos, Rect)| {
            let scene = on.scene.leaving(eye, budget)?;
            let (lines, mut seen) = (scene.sightlines(budget)?, Seen::nothing_of(square, frame.seams()));
            caster.for_each_seen(lines, eye, radius, budget, |cell| seen.mark(cell))?;
            // An obstacle on the viewer's own cell does not count.
            let is_eye_clear = unobstructed.sightlines(budget)?.is_clear(eye);
            let is_lit = |cell: Pos| seen.has(cell) && if cell == eye { is_eye_clear } else { lines.is_clear(cell) };
            let mut walls = Vec::new();
            for y in 0..square.height() as usize {
                budget.spend(1 + square.width() as u64 / 8)?;
                for cell in seen.fringe(y).filter(|cell| !lines.is_clear(*cell)) {
                    budget.spend(1)?;
                    if lines.shows_a_face(cell, eye, is_lit) && lines.topology.are_within(radius, eye, cell) {
                        walls.push(cell);
                    }
                }
            }
            walls.into_iter().for_each(|wall| seen.mark(wall));
            Ok(FieldOfView {
                area: frame.area(square),
                cells: String::from_utf8(seen.digits).expect("digits are text"),
            })
        };
        eyes.into_iter().map(field).collect()
    }
}
