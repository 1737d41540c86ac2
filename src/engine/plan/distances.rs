//! Chooses how to find the distances from some starts to one goal. Every source gives exactly the same numbers.

use super::prefers_hubs;
use crate::engine::index::IndexKind;

/// A search by steps covers about this many positions in the time that hub labels take for one unit's steps,
const POSITIONS_A_LOOKUP: u64 = 128;
/// and this many in the time that blocks take for one more start of a goal.
const POSITIONS_A_SWEEP: u64 = 400;
/// Blocks search from a goal for one start in the time that a search by steps covers this many positions for each
/// cell between the two.
const POSITIONS_A_CELL_APART: u64 = 8;
/// A search by jumps is about this many times quicker than one by steps.
const JUMP_GAIN: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// Lookups in the hub labels, for as long as no change to the ground may matter.
    HubLabels,
    /// Block A* from the goal, which goes on for one start after another.
    Blocks,
    /// A* from the goal, until it has met every start. It has every ability.
    Steps,
}

/// All that the choice depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DistanceFacts {
    /// The hub labels, if they hold for most of the scene.
    pub index: Option<IndexKind>,
    /// Whether any of the view's blocks has a table.
    pub has_tables: bool,
    pub starts: u64,
    /// The cells of the smallest rectangle that holds the goals and the starts.
    pub span: u64,
}

/// What bounds the search from one start of a matrix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowFacts {
    pub goals: u64,
    /// How many of those it must meet.
    pub wanted: u64,
    /// How far its `max_cost` lets it go.
    pub most_steps: u64,
    pub can_jump: bool,
}

impl DistanceFacts {
    /// Returns the sources to try, quickest first.
    pub fn sources(&self) -> impl Iterator<Item = Source> + use<> {
        let are_sparse = |positions_each: u64| self.starts == 1 || self.span >= positions_each * self.starts;
        let sources = [
            (prefers_hubs(self.index, self.has_tables) && are_sparse(POSITIONS_A_LOOKUP)).then_some(Source::HubLabels),
            are_sparse(POSITIONS_A_SWEEP).then_some(Source::Blocks),
            Some(Source::Steps),
        ];
        sources.into_iter().flatten()
    }

    /// Whether a matrix is quicker to fill for one goal after another than by a search from each start.
    pub fn favours_goals(&self, RowFacts { goals, wanted, most_steps, can_jump }: RowFacts) -> bool {
        let within_cost = most_steps.saturating_add(1).saturating_pow(2).saturating_mul(4);
        let one_flood = self.span.min(2 * self.span * wanted / goals).min(within_cost);
        let floods = self.starts.saturating_mul(one_flood) / if can_jump { JUMP_GAIN } else { 1 };
        let one_goal = match self.sources().next() {
            Some(Source::HubLabels) => POSITIONS_A_LOOKUP / 4 * (2 + self.starts),
            Some(Source::Blocks) => {
                let apart = POSITIONS_A_CELL_APART * self.span.isqrt() * if self.has_tables { 1 } else { 3 };
                POSITIONS_A_SWEEP * (1 + self.starts) + apart * self.starts.isqrt()
            }
            _ => self.span,
        };
        goals.saturating_mul(one_goal) <= floods
    }
}

#[cfg(test)]
mod tests {
    use super::Source::*;
    use super::*;

    #[test]
    fn starts_that_lie_close_together_share_one_search_by_steps() {
        let sources =
            |index, starts, span| DistanceFacts { index, has_tables: true, starts, span }.sources().collect::<Vec<_>>();
        let hubs = Some(IndexKind::Hubs);
        assert_eq!(sources(hubs, 1, 4), [HubLabels, Blocks, Steps]);
        assert_eq!(sources(hubs, 20, 512 * 512), [HubLabels, Blocks, Steps]);
        assert_eq!(sources(Some(IndexKind::SlowHubs), 20, 512 * 512), [Blocks, Steps]);
        assert_eq!(sources(hubs, 20, 70 * 70), [HubLabels, Steps]);
        assert_eq!(sources(hubs, 20, 30 * 30), [Steps]);
    }

    #[test]
    fn a_matrix_is_flooded_only_for_many_goals() {
        let facts = |starts| DistanceFacts { index: None, has_tables: true, starts, span: 512 * 512 };
        let rows = |goals, wanted| RowFacts { goals, wanted, most_steps: u64::MAX, can_jump: false };
        assert!(facts(5).favours_goals(rows(5, 5)) && facts(1000).favours_goals(rows(10, 10)));
        assert!(!facts(1).favours_goals(rows(2000, 2000)) && !facts(100).favours_goals(rows(100, 2)));
        assert!(!facts(5).favours_goals(RowFacts { most_steps: 10, ..rows(5, 5) }));
    }
}
