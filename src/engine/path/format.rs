//! A path in the format that a query asks for.

use std::fmt::Write;

use super::Path;
use super::smooth::smoothed;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Frame, Point, Pos};
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Cells,
    Waypoints,
    Smooth,
    Directions,
    /// As `Directions`, for callers who want the text apart from where points go.
    Digits,
    None,
}

/// A path in the format that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Points(Vec<Point>),
    /// The ends of straight lines at any angle, and the summed length of those in cells if there is a path.
    Lines(Vec<Point>, Option<f64>),
    Directions(String),
    Digits(String),
    Omitted,
}

impl Path {
    /// Writes out the path, or its first `max_steps` steps. `steps` is the number of all its steps. A smooth
    /// path is shaped on the positions that are free in `open`.
    pub fn into_route(
        mut self,
        mut steps: u64,
        format: Format,
        max_steps: Option<u64>,
        scene: &Scene,
        open: &Scene,
        budget: &mut Budget,
    ) -> Result<Route, Stop> {
        if let Some(most) = max_steps.filter(|most| *most < steps) {
            self.truncate(most);
            steps = most;
        }
        let frame = scene.frame();
        let points = |corners: Vec<Pos>| corners.into_iter().map(|pos| frame.point(pos)).collect();
        Ok(match format {
            Format::None => Route::Omitted,
            Format::Cells => {
                budget.fit_answer(steps + 1)?;
                budget.spend(steps / 32)?;
                Route::Points(self.topology.specialised(
                    #[inline(always)]
                    |topology| self.cells(topology, steps, frame),
                ))
            }
            Format::Directions | Format::Digits => {
                budget.fit_answer(steps)?;
                budget.spend(steps / 64)?;
                let text = self.directions(steps, frame);
                if format == Format::Digits { Route::Digits(text) } else { Route::Directions(text) }
            }
            Format::Waypoints => {
                budget.fit_answer(self.corners.len() as u64)?;
                Route::Points(points(self.corners))
            }
            Format::Smooth => {
                let (corners, length) = smoothed(&self, scene, open, budget)?;
                budget.fit_answer(corners.len() as u64)?;
                Route::Lines(points(corners), Some(length))
            }
        })
    }

    #[inline(always)]
    fn cells(&self, topology: Topology, steps: u64, frame: &Frame) -> Vec<Point> {
        /// Most legs are short, and writing this many points costs less than asking how short.
        const BURST: usize = 8;
        let mut points = vec![frame.point(self.corners[0]); steps as usize + 1 + BURST];
        let mut written = 1;
        for leg in self.legs_on(topology) {
            let (dir, steps) = (leg.dir(), leg.steps() as usize);
            let mut next = if leg.by_link { leg.to } else { topology.step(leg.from, dir) };
            for burst in points[written..][..steps.next_multiple_of(BURST)].chunks_exact_mut(BURST) {
                for point in burst {
                    *point = frame.point(next);
                    next = topology.unrolled().step(next, dir);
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
