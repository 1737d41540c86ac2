//! All that some units can see within a radius: the cells to which a line is clear, and the walls around those.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::for_each;
use crate::engine::geometry::{Area, Frame, Period, Point, Pos, Rect, Seams};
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

        let (mut caster, unobstructed) = (Shadowcaster::default(), on.scene.unobstructed());
        let field = |(eye, square): (Pos, Rect)| {
            let scene = on.scene.leaving(eye, budget)?;
            let (lines, mut seen) = (scene.sightlines(budget)?, Seen::nothing_of(square, frame.seams()));
            caster.for_each_seen(lines, (eye, radius), budget, |cell| seen.mark(cell))?;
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
            let Point { x, y } = frame.point(square.min);
            let area = Area::new(x, y, square.width(), square.height());
            Ok(FieldOfView { area, cells: String::from_utf8(seen.digits).expect("digits are text") })
        };
        eyes.into_iter().map(field).collect()
    }
}

/// The cells of one view that have been seen so far.
struct Seen {
    /// It is unrolled.
    square: Rect,
    seams: Seams,
    /// As in [`FieldOfView::cells`].
    digits: Vec<u8>,
}

impl Seen {
    fn nothing_of(square: Rect, seams: Seams) -> Self {
        Self { square, seams, digits: vec![b'0'; square.cells() as usize] }
    }

    /// The place of a cell of the map among the digits, if it is in the square.
    #[inline]
    fn index(&self, cell: Pos) -> Option<usize> {
        let Pos { x, y } = self.seams.fold(Pos::new(cell.x - self.square.min.x, cell.y - self.square.min.y));
        let (width, height) = (self.square.width(), self.square.height());
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| y as usize * width as usize + x as usize)
    }

    #[inline]
    fn mark(&mut self, cell: Pos) {
        if let Some(index) = self.index(cell) {
            self.digits[index] = b'1';
        }
    }

    #[inline]
    fn has(&self, cell: Pos) -> bool {
        self.index(cell).is_some_and(|index| self.digits[index] == b'1')
    }

    /// The cells in row `y` of the square that are not seen, but may touch one that is.
    fn fringe(&self, y: usize) -> impl Iterator<Item = Pos> {
        let (width, height) = (self.square.width() as usize, self.square.height() as usize);
        // The sides of a square that goes all the way round are neighbours.
        let [above, row, below] = [y + height - 1, y, y + 1].map(|y| &self.digits[y % height * width..][..width]);
        let has_seen = move |x: usize| above[x] | row[x] | below[x] == b'1';
        let is_beside_seen = move |x: usize| {
            has_seen(x.checked_sub(1).unwrap_or(width - 1))
                || has_seen(x)
                || has_seen(if x + 1 < width { x + 1 } else { 0 })
        };
        let cell =
            move |x: usize| self.seams.fold(Pos::new(self.square.min.x + x as i32, self.square.min.y + y as i32));
        (0..width).filter(move |x| row[*x] == b'0' && is_beside_seen(*x)).map(cell)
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
