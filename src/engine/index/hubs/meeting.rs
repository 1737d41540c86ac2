//! Where the cheapest way passes from one side of a query to the other: mostly at the best hub that
//! their labels share.

use super::Hubs;
use super::side::{Side, VISIT_BITS};
use crate::engine::geometry::Pos;
use crate::engine::topology::canonical::bend;

/// A mark is an epoch, a distance and the number of a visit, in this order of significance.
const EPOCH_SHIFT: u32 = VISIT_BITS + 33;
const EPOCHS: u64 = 1 << (63 - EPOCH_SHIFT);

#[derive(Clone, Copy)]
pub(super) enum Meeting {
    /// The canonical way from the marked side to this end of the other side is clear.
    Direct(Pos),
    /// At a joined visit of the marked side, which this end's scan passed without stopping.
    Passed(u32, Pos),
    /// At a hub in the labels of a visit of each side, the marked side's first.
    Hub(u32, [u32; 2]),
}

/// A side, with its best way to each hub. Each marking takes a lower epoch, so that taking the least
/// of two marks also overwrites older ones, and nothing needs clearing.
#[derive(Debug, Default)]
pub(super) struct Marked {
    pub side: Side,
    marks: Vec<u64>,
    epoch: u64,
}

impl Marked {
    /// The mark of the way to `hub` and then `onward`.
    #[inline(always)]
    fn by_hub(&self, hub: u32, onward: u32) -> u64 {
        self.marks[hub as usize] + (u64::from(onward) << VISIT_BITS)
    }

    /// The distance in a mark, unless that is left from an earlier side.
    #[inline]
    fn distance(&self, mark: u64) -> Option<u64> {
        (mark >> EPOCH_SHIFT == self.epoch).then_some((mark % (1 << EPOCH_SHIFT)) >> VISIT_BITS)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.marks)
    }
}

impl Hubs {
    /// Calls `each` with the hubs of a node and its distances to them.
    #[inline(always)]
    fn hubs_of(&self, node: u32, mut each: impl FnMut(u32, u32)) {
        if node < self.labels.count() {
            self.labels.entries[self.labels.of(node)].iter().for_each(|entry| each(entry.hub, entry.distance));
        } else {
            each(node, 0);
        }
    }

    /// Notes the best way from a joined side to each hub.
    pub(super) fn mark(&self, marked: &mut Marked) {
        if marked.epoch == 0 || marked.marks.len() < self.hierarchy.len() {
            marked.marks = vec![EPOCHS << EPOCH_SHIFT; self.hierarchy.len().max(marked.marks.len())];
            marked.epoch = EPOCHS;
        }
        marked.epoch -= 1;
        let marks = &mut marked.marks[..];
        for &top in &marked.side.tops {
            let visit = marked.side.visits[top as usize];
            let base = marked.epoch << EPOCH_SHIFT | u64::from(visit.distance) << VISIT_BITS | u64::from(top);
            self.hubs_of(visit.node, |hub, distance| {
                let mark = &mut marks[hub as usize];
                *mark = (*mark).min(base + (u64::from(distance) << VISIT_BITS));
            });
        }
    }

    /// The least distance between the ends of two joined sides, if there is a path.
    pub(super) fn meet(&self, from: &Marked, to: &Side) -> Option<(u64, Meeting)> {
        let (mut least, mut meeting) =
            self.best_hub(from, to).map_or((u64::MAX, None), |(least, hub)| (least, Some(hub)));
        for &end in &to.ends {
            for &start in &from.side.ends {
                if self.steps.octile(start, end) < least && self.is_clear(start, end) {
                    (least, meeting) = (self.steps.octile(start, end), Some(Meeting::Direct(end)));
                }
            }
            // An end that is a subgoal did not scan, and has its exact distances in its label.
            if to.joined == [end] {
                continue;
            }
            for ((&pos, visit), at) in from.side.joined.iter().zip(&from.side.visits).zip(0..) {
                let through = u64::from(visit.distance) + self.steps.octile(pos, end);
                if through < least && self.is_clear(end, pos) {
                    (least, meeting) = (through, Some(Meeting::Passed(at, end)));
                }
            }
        }
        Some((least, meeting?))
    }

    /// The least distance from the ends of `from` to the subgoal `node` at `pos`, which has a label.
    pub(super) fn distance_to_subgoal(&self, from: &Marked, node: u32, pos: Pos) -> Option<u64> {
        let mut mark = u64::MAX;
        self.hubs_of(node, |hub, distance| mark = mark.min(from.by_hub(hub, distance)));
        let mut least = from.distance(mark);
        for &end in &from.side.ends {
            if least.is_none_or(|least| self.steps.octile(end, pos) < least) && self.is_clear(end, pos) {
                least = Some(self.steps.octile(end, pos));
            }
        }
        least
    }

    /// Whether the canonical way is free. Its straight leg goes first, as that is the quicker to check.
    #[inline]
    pub(super) fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let turn = bend(self.rule, from, to);
        (turn == from || self.free.rows.get(turn))
            && self.free.is_walkable(self.rule, turn, to)
            && self.free.is_walkable(self.rule, from, turn)
    }

    fn best_hub(&self, from: &Marked, to: &Side) -> Option<(u64, Meeting)> {
        // Finding the least first, and its hub after, keeps the inner loop free of branches.
        let by_visit = |top: &u32| {
            let (visit, mut least) = (to.visits[*top as usize], u64::MAX);
            self.hubs_of(visit.node, |hub, distance| least = least.min(from.by_hub(hub, distance + visit.distance)));
            (least, *top)
        };
        let (least, top) = to.tops.iter().map(by_visit).min()?;
        let (visit, mut best) = (to.visits[top as usize], 0);
        self.hubs_of(visit.node, |hub, distance| {
            if from.by_hub(hub, distance + visit.distance) == least {
                best = hub;
            }
        });
        Some((from.distance(least)?, Meeting::Hub(best, [(least % (1 << VISIT_BITS)) as u32, top])))
    }
}
