//! Finds the cells whose centres lie in a shape or on its outline. Centres are at whole coordinates.

use std::ops::Range;

use glam::{DAffine2, DMat2, DVec2};

use super::model::Shape;
use super::quota::Quota;
use crate::import::error::Result;

/// How far, in cells, rounding may move an outline off a centre that lies on it.
pub(super) const SLACK: f64 = 1e-9;
const STEPS_AN_EDGE: usize = 4;

pub(super) struct Brush<'a> {
    /// The columns and rows of centres.
    pub width: usize,
    pub height: usize,
    /// Paints some columns of a row.
    pub fill: &'a mut dyn FnMut(usize, Range<usize>),
    /// How many cells `fill` paints in one step of the quota.
    pub cells_a_step: usize,
    pub quota: &'a Quota,
}

impl Brush<'_> {
    /// Paints a shape that spans (0, 0) to `size` before `to_cells` moves it.
    pub fn shape(&mut self, shape: &Shape, size: DVec2, to_cells: DAffine2) -> Result<()> {
        let half = size / 2.0;
        let disc = |radii, centre| to_cells * DAffine2::from_mat2_translation(DMat2::from_diagonal(radii), centre);
        match shape {
            Shape::Marker | Shape::Polyline(_) => Ok(()),
            Shape::Polygon(points) => self.polygon(points, to_cells),
            // Without a size it is a marker, as maps had before there were points.
            _ if size == DVec2::ZERO => Ok(()),
            Shape::Rectangle => self.rectangle(DVec2::ZERO, size, to_cells),
            Shape::Ellipse => self.ellipse(disc(half, half)),
            Shape::Capsule => {
                let radii = DVec2::splat(half.abs().min_element()).copysign(size);
                let far = size - radii;
                self.ellipse(disc(radii, radii))?;
                self.ellipse(disc(radii, far))?;
                match size.x.abs() > size.y.abs() {
                    true => self.rectangle(DVec2::new(radii.x, 0.0), DVec2::new(far.x, size.y), to_cells),
                    false => self.rectangle(DVec2::new(0.0, radii.y), DVec2::new(size.x, far.y), to_cells),
                }
            }
        }
    }

    fn rectangle(&mut self, from: DVec2, to: DVec2, to_cells: DAffine2) -> Result<()> {
        self.polygon(&[from, DVec2::new(to.x, from.y), to, DVec2::new(from.x, to.y)], to_cells)
    }

    /// A polygon that crosses itself is filled by the even-odd rule, as Tiled draws it.
    fn polygon(&mut self, points: &[DVec2], to_cells: DAffine2) -> Result<()> {
        self.quota.charge_steps(points.len() * STEPS_AN_EDGE, "shapes")?;
        let corners: Vec<DVec2> = points.iter().map(|point| to_cells.transform_point2(*point)).collect();
        let bounds = |along: fn(&DVec2) -> f64| {
            corners.iter().map(along).fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)))
        };
        let mut crossings = Vec::new();
        for row in self.charge_rows(bounds(|corner| corner.x), bounds(|corner| corner.y), corners.len())? {
            let y = row as f64;
            for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if a.y.min(b.y) - SLACK > y || a.y.max(b.y) + SLACK < y {
                    continue;
                }
                let x = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
                let (left, right) = if (a.y - b.y).abs() <= SLACK { (a.x.min(b.x), a.x.max(b.x)) } else { (x, x) };
                self.quota
                    .charge_steps(STEPS_AN_EDGE * 4 + self.columns(left, right).len() / self.cells_a_step, "shapes")?;
                self.span(row, left, right);
                if (a.y <= y) != (b.y <= y) {
                    crossings.push(x);
                }
            }
            crossings.sort_unstable_by(f64::total_cmp);
            crossings.as_chunks().0.iter().for_each(|[left, right]| self.span(row, *left, *right));
            crossings.clear();
        }
        Ok(())
    }

    /// Paints the ellipse into which `disc` transforms the unit disc.
    fn ellipse(&mut self, disc: DAffine2) -> Result<()> {
        let (across, down, centre) = (disc.x_axis, disc.y_axis, disc.translation);
        let reach = DVec2::new(across.x.hypot(down.x), across.y.hypot(down.y));
        if !disc.matrix2.determinant().is_normal() {
            return Ok(());
        }
        // The midpoints of the rows' chords lie on a line of this slant, and the longest chord is the middle one.
        let slant = (across.x * across.y + down.x * down.y) / (reach.y * reach.y);
        let longest = disc.matrix2.determinant().abs() / reach.y;
        let around = |centre: f64, reach: f64| (centre - reach, centre + reach);
        for row in self.charge_rows(around(centre.x, reach.x), around(centre.y, reach.y), 4)? {
            let rise = row as f64 - centre.y;
            let half_chord = longest * (1.0 - (rise / reach.y).powi(2)).max(0.0).sqrt();
            let (left, right) = around(centre.x + slant * rise, half_chord);
            self.span(row, left, right);
        }
        Ok(())
    }

    /// Charges the quota for painting a shape with these bounds. Returns the rows that it touches.
    fn charge_rows(&self, across: (f64, f64), down: (f64, f64), edges: usize) -> Result<Range<usize>> {
        let (columns, rows) = (self.columns(across.0, across.1), centres(down.0, down.1, self.height));
        let rows = if columns.is_empty() { 0..0 } else { rows };
        let steps_a_row = edges * STEPS_AN_EDGE + columns.len() / self.cells_a_step;
        self.quota.charge_steps(rows.len().saturating_mul(steps_a_row), "shapes")?;
        Ok(rows)
    }

    fn columns(&self, left: f64, right: f64) -> Range<usize> {
        centres(left, right, self.width)
    }

    fn span(&mut self, row: usize, left: f64, right: f64) {
        let columns = self.columns(left, right);
        (self.fill)(row, columns);
    }
}

/// Returns the whole numbers below `count` that lie from `from` to `to`. The casts clip negative numbers to 0.
pub(super) fn centres(from: f64, to: f64, count: usize) -> Range<usize> {
    let end = (((to + SLACK).floor() + 1.0) as usize).min(count);
    ((from - SLACK).ceil() as usize).min(end)..end
}
