//! The links that cost less than walking would, summed up for estimates.

use super::cost_scale::CostScale;
use crate::engine::geometry::Rect;
use crate::engine::map::DirectedLink;
use crate::engine::topology::Topology;

/// More rectangles than this are gathered into this many boxes.
const MAX_BOXES: usize = 16;

#[derive(Debug)]
pub(crate) struct Teleports {
    /// Boxes around where they start.
    pub entrances: Vec<Rect>,
    /// Boxes around where they end, each with the least that one of its links costs.
    pub exits: Vec<(Rect, f64)>,
}

impl Teleports {
    pub fn among(links: &[DirectedLink], topology: Topology, scale: &CostScale) -> Self {
        // The margin covers the rounding of any other scale's steps.
        let on_foot =
            |link: &DirectedLink| scale.cost(topology.distance(scale.cheapest, link.here, link.there.into())) * 1.001;
        let teleports = links.iter().filter(|link| link.cost < on_foot(link));
        let entrances = bounding_boxes(teleports.clone().map(|link| (link.here.into(), 0.0)).collect());
        Self {
            entrances: entrances.into_iter().map(|(rect, _)| rect).collect(),
            exits: bounding_boxes(teleports.map(|link| (link.there.into(), link.cost)).collect()),
        }
    }
}

/// At most [`MAX_BOXES`] rectangles that cover all of `rects`, each with the least of their costs.
pub(crate) fn bounding_boxes(mut rects: Vec<(Rect, f64)>) -> Vec<(Rect, f64)> {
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
    if rects.len() <= MAX_BOXES {
        return rects;
    }
    let mut boxes = Vec::new();
    split(&mut rects, MAX_BOXES, &mut boxes);
    boxes
}
