//! Walls that are drawn as lines or thin shapes. They stand between cells, on the straight steps that they cut.

use std::f64::consts::TAU;

use glam::{DVec2, I64Vec2};

use super::model::Shape;
use super::raster::{SLACK, centres};
use super::{Extent, LoadedMap};
use crate::engine::{Fence, GridKind, Point};
use crate::import::error::Result;

/// The corners of the polygon that stands in for a round shape.
const ROUND_CORNERS: u32 = 16;
/// The work of holding a cell's steps against one piece of an outline.
const STEPS_A_CELL: usize = 24;
/// The work of finding the rows that a piece runs through, or its cells in one of them.
const STEPS_A_ROW: usize = 8;
/// To the cells that may share a side with a cell, of those that come after it in reading order.
const ONWARD: [I64Vec2; 4] = [I64Vec2::new(1, 0), I64Vec2::new(0, 1), I64Vec2::new(1, 1), I64Vec2::new(-1, 1)];

/// A straight step, as the indexes of its two cells in reading order.
pub(super) type Step = [usize; 2];

/// Returns the corners of a shape's outline, in its own pixels. That of an area ends where it began.
pub(super) fn outline(shape: &Shape, size: DVec2) -> Vec<DVec2> {
    let half = size / 2.0;
    let rounded = |radii: DVec2| {
        let directions = (0..=ROUND_CORNERS)
            .map(|corner| DVec2::from_angle(TAU * f64::from(corner % ROUND_CORNERS) / f64::from(ROUND_CORNERS)));
        directions.map(|direction| half + (half - radii) * direction.signum() + radii * direction).collect()
    };
    match shape {
        Shape::Polyline(points) => points.clone(),
        Shape::Polygon(points) => points.iter().chain(points.first()).copied().collect(),
        Shape::Marker => Vec::new(),
        _ if size == DVec2::ZERO => Vec::new(),
        Shape::Rectangle => vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0), DVec2::ZERO],
        Shape::Ellipse => rounded(half),
        Shape::Capsule => rounded(DVec2::splat(half.abs().min_element()).copysign(size)),
    }
}

/// Calls `take` with each straight step that the line from `a` to `b` cuts or touches. Both are measured in cells.
pub(super) fn cut(loaded: LoadedMap<'_>, [a, b]: [DVec2; 2], mut take: impl FnMut(Step) -> Result<()>) -> Result<()> {
    let LoadedMap { map, extent, quota, .. } = loaded;
    let (width, height, origin) = (extent.width as i64, extent.height as i64, extent.origin);
    let centre = |cell: I64Vec2| {
        cell.as_dvec2() + map.projection.shift(cell.x + i64::from(origin.x), cell.y + i64::from(origin.y))
    };
    let index = |cell: I64Vec2| (cell.y * width + cell.x) as usize;
    // How far a cell's onward steps reach from its column and row, forward and back.
    let (forward, back, onward) = match map.projection.kind {
        GridKind::Square => (1.0, 0.0, &ONWARD[..2]),
        _ => (1.5, 1.0, &ONWARD[..]),
    };
    quota.charge_steps(STEPS_A_ROW, "lines")?;
    for y in centres(a.y.min(b.y) - forward, a.y.max(b.y), height as usize) {
        let x_at = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
        let (one, other) =
            if (a.y - b.y).abs() <= SLACK { (a.x, b.x) } else { (x_at(y as f64), x_at(y as f64 + forward)) };
        let columns = centres(one.min(other) - forward, one.max(other) + back, width as usize);
        quota.charge_steps(STEPS_A_ROW + columns.len() * STEPS_A_CELL, "lines")?;
        for from in columns.map(|x| I64Vec2::new(x as i64, y as i64)) {
            for to in onward.iter().map(|way| from + *way).filter(|to| (0..width).contains(&to.x) && to.y < height) {
                let step = [centre(from), centre(to)];
                let shares_a_side = (step[1] - step[0]).abs().element_sum() <= 1.5;
                if shares_a_side && meet([a, b], step) {
                    take([index(from), index(to)])?;
                }
            }
        }
    }
    Ok(())
}

/// Whether two line segments have a point in common.
fn meet(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let reaches = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let along = (b - a).normalize_or_zero();
        let (side_of_c, side_of_d) = (along.perp_dot(c - a), along.perp_dot(d - a));
        side_of_c.min(side_of_d) <= SLACK
            && side_of_c.max(side_of_d) >= -SLACK
            && a.min(b).cmple(c.max(d) + SLACK).all()
    };
    reaches(one, other) && reaches(other, one)
}

/// Makes a fence of each step, however many shapes have cut it.
pub(super) fn on(mut steps: Vec<Step>, Extent { origin, width, .. }: Extent) -> Vec<Fence> {
    steps.sort_unstable();
    steps.dedup();
    let point =
        |index: usize| Point::new(origin.x + (index as u64 % width) as i32, origin.y + (index as u64 / width) as i32);
    steps
        .into_iter()
        .map(|[from, to]| Fence { from: point(from), to: point(to), one_way: false, terrain: None })
        .collect()
}
