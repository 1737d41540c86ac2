//! All that some units can see within a radius.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::for_each;
use crate::engine::geometry::{Area, Frame, Period, Point, Pos, Rect};
use crate::engine::topology::{Radius, RangeShape};
use crate::engine::view::field_of_view::Shadowcaster;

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
            frame.pos(*point).map(|eye| eyes.push((eye, square_around(eye, radius.reach_in_row(0), frame))))
        })?;
        let all_cells = eyes.iter().map(|(_, square)| square.cells()).sum();
        budget.fit_answer(all_cells)?;
        // Paying first sends a large question straight to a lane that has time for it.
        budget.spend(8 * eyes.len() as u64 + all_cells / 16)?;

        let (mut caster, seams) = (Shadowcaster::default(), frame.seams());
        let field = |(eye, square): (Pos, Rect)| {
            let scene = on.scene.leaving(eye, budget)?;
            let (mut cells, width) = (vec![b'0'; square.cells() as usize], square.width() as usize);
            caster.for_each_seen(scene.sightlines(budget)?, (eye, radius), budget, |cell| {
                let within = seams.fold(Pos::new(cell.x - square.min.x, cell.y - square.min.y));
                cells[within.y as usize * width + within.x as usize] = b'1';
            })?;
            let Point { x, y } = frame.point(square.min);
            let area = Area::new(x, y, square.width(), square.height());
            Ok(FieldOfView { area, cells: String::from_utf8(cells).expect("digits are text") })
        };
        eyes.into_iter().map(field).collect()
    }
}

/// The columns and rows of the map that lie up to `reach` from `centre`, as an unrolled rectangle that starts on the
/// map. Where they go all the way round, they start at the map's edge.
fn square_around(centre: Pos, reach: i32, frame: &Frame) -> Rect {
    let span = |middle: i32, side: i32, period: Period| match period.0 {
        0 => ((middle - reach).max(0), (middle + reach).min(side - 1)),
        _ if 2 * reach + 1 >= side => (0, side - 1),
        _ => (period.fold(middle - reach), period.fold(middle - reach) + 2 * reach),
    };
    let (left, right) = span(centre.x, frame.width, frame.seams().x());
    let (top, bottom) = span(centre.y, frame.height, frame.seams().y());
    Rect::new(Pos::new(left, top), Pos::new(right, bottom))
}
