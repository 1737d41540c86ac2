//! The links that cost less than walking would, summed up for estimates.

use super::View;
use crate::engine::geometry::Rect;

/// More rectangles than this are gathered into this many boxes.
const MOST_BOXES: usize = 16;

#[derive(Debug)]
pub(crate) struct Shortcuts {
    /// Boxes around where they start.
    pub entrances: Vec<Rect>,
    /// Boxes around where they end, each with the least that one of its links costs.
    pub exits: Vec<(Rect, f64)>,
}

impl Shortcuts {
    pub fn of(view: &View) -> Self {
        let tariff = &view.tariff;
        // The margin covers the rounding of any other tariff's steps.
        let walk = |from, to| tariff.cost(tariff.cheapest.between(from, to)) * 1.001;
        let shortcuts = view.links().iter().filter(|hop| hop.cost < walk(hop.here, hop.there));
        let entrances = gathered(shortcuts.clone().map(|hop| (hop.here.into(), 0.0)).collect());
        Self {
            entrances: entrances.into_iter().map(|(rect, _)| rect).collect(),
            exits: gathered(shortcuts.map(|hop| (hop.there.into(), hop.cost)).collect()),
        }
    }
}

/// At most [`MOST_BOXES`] rectangles that cover all of `rects`, each with the least of their costs.
pub(crate) fn gathered(mut rects: Vec<(Rect, f64)>) -> Vec<(Rect, f64)> {
    fn split(rects: &mut [(Rect, f64)], count: usize, boxes: &mut Vec<(Rect, f64)>) {
        let Some((hull, least)) = rects.iter().copied().reduce(|a, b| (a.0.hull(b.0), a.1.min(b.1))) else { return };
        if count == 1 {
            return boxes.push((hull, least));
        }
        let middle = rects.len() / 2;
        rects.select_nth_unstable_by_key(
            middle,
            |(rect, _)| if hull.width() > hull.height() { rect.min.x } else { rect.min.y },
        );
        let (near, far) = rects.split_at_mut(middle);
        split(near, count / 2, boxes);
        split(far, count / 2, boxes);
    }
    if rects.len() <= MOST_BOXES {
        return rects;
    }
    let mut boxes = Vec::new();
    split(&mut rects, MOST_BOXES, &mut boxes);
    boxes
}
