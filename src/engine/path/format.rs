//! A path in the format that a query asks for.

use std::fmt::Write;

use super::Path;
use super::smooth::smoothed;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Frame, Point};
use crate::engine::query::{Format, PathQuery, Route};
use crate::engine::scene::Scene;

impl Path {
    /// `steps` is the number of this path's steps.
    pub fn into_route(
        mut self,
        mut steps: u64,
        query: &PathQuery,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Route, Stop> {
        if let Some(most) = query.max_steps.filter(|most| *most < steps) {
            self.truncate(most);
            steps = most;
        }
        let frame = scene.frame();
        let most = budget.max_answer_cells;
        let fits = |cells: u64| Fault::unless_answer_fits(cells, most);
        let corners = match query.format {
            Format::None => return Ok(Route::Omitted),
            Format::Cells => return Ok(fits(steps + 1).map(|()| Route::Points(self.cells(steps, frame)))?),
            Format::Directions => return Ok(fits(steps).map(|()| Route::Directions(self.directions(steps, frame)))?),
            Format::Waypoints => self.corners,
            Format::Smooth => smoothed(&self, scene, budget)?,
        };
        fits(corners.len() as u64)?;
        Ok(Route::Points(corners.into_iter().map(|pos| frame.point(pos)).collect()))
    }

    fn cells(&self, steps: u64, frame: &Frame) -> Vec<Point> {
        /// Most legs are short, and writing this many points costs less than asking how short.
        const BURST: usize = 8;
        let mut points = vec![frame.point(self.corners[0]); steps as usize + 1 + BURST];
        let mut written = 1;
        for leg in self.legs() {
            let (dir, steps) = (leg.dir(), leg.steps() as usize);
            let (dx, dy) = (dir.dx(), dir.dy());
            let mut next = frame.point(if leg.by_link { leg.to } else { leg.from.step(dir) });
            for burst in points[written..][..steps.next_multiple_of(BURST)].chunks_exact_mut(BURST) {
                for point in burst {
                    *point = next;
                    next = Point::new(next.x + dx, next.y + dy);
                }
            }
            written += steps;
        }
        points.truncate(written);
        points
    }

    fn directions(&self, steps: u64, frame: &Frame) -> String {
        let mut text = String::with_capacity(steps as usize);
        for leg in self.legs() {
            if leg.by_link {
                let Point { x, y } = frame.point(leg.to);
                write!(text, "({x},{y})").expect("a string takes any text");
            } else {
                text.extend(std::iter::repeat_n(char::from(leg.dir().digit()), leg.steps() as usize));
            }
        }
        text
    }
}
