//! Chooses how to find a path: a pure function from facts about a query to the ways to try, in order.
//!
//! A way is listed only if its `ABILITIES` include all the query's [`Features`]. Search by steps has every ability,
//! so the last way always decides. `distances` chooses in the same manner for crowds and matrices.

pub(super) mod distances;

use super::fault::{Fault, FaultKind};
use super::features::Features;
use super::index::{IndexKind, blocks, hubs};
use super::moves::{bounded_jumps, jumps};
use super::path::straight;
use super::switches::Speedup;

/// A goal within this many steps is searched for without the index, at first.
const NEAR: i32 = 32;
/// The expansions after which such a search has turned out long: by jumps, and by steps.
const LONG_JUMPING: u64 = 24;
const LONG_STEPPING: u64 = 512;
/// The index looks up each position of a goal, so a larger goal is worth more jumps, up to so many times.
const MAX_LOOKUPS: u64 = 6;
/// A search that needs a jump for every so many steps to the goal is left to the blocks.
const STEPS_A_JUMP: u64 = 2;

/// What a query asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    #[default]
    Auto,
    Astar,
    Dijkstra,
    Jps,
}

/// What an answer says really ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Astar,
    Dijkstra,
    Jps,
    Index,
}

/// A way to find a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// A clear line with one turn at most.
    StraightLine,
    /// The same on hexagons, and over seams.
    SteppedLine,
    /// The path that the hub labels give, fitted to what has changed since they were built.
    HubLabels,
    /// Jump point search.
    Jumps,
    /// Jump point search, with the hub labels' distances as its heuristic.
    JumpsWithHubs,
    /// Jump point search on squares that wrap.
    BoundedJumps,
    /// Block A*, with tables for all blocks or some.
    BlockTables,
    /// Block A* that sweeps every block.
    BlockSweeps,
    Astar(Order),
    Dijkstra,
}

/// How A* picks among open nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Exactly by F, then H, then age, and with every neighbour tried.
    Textbook,
    /// Roughly by F, and with needless steps left out: quicker.
    Buckets,
}

impl Strategy {
    pub fn method(self) -> Method {
        match self {
            Self::StraightLine | Self::Jumps | Self::BoundedJumps => Method::Jps,
            Self::HubLabels | Self::JumpsWithHubs | Self::BlockTables => Method::Index,
            Self::SteppedLine | Self::BlockSweeps | Self::Astar(_) => Method::Astar,
            Self::Dijkstra => Method::Dijkstra,
        }
    }

    fn is_exact_with(self, features: Features) -> bool {
        match self {
            Self::StraightLine => straight::ABILITIES.include(features),
            Self::SteppedLine => straight::STEPPED_ABILITIES.include(features),
            Self::HubLabels => hubs::ABILITIES.include(features),
            Self::Jumps => jumps::ABILITIES.include(features),
            Self::BoundedJumps => bounded_jumps::ABILITIES.include(features),
            Self::JumpsWithHubs => jumps::ABILITIES.include(features) && hubs::ABILITIES.include(features),
            Self::BlockTables | Self::BlockSweeps => blocks::ABILITIES.include(features),
            Self::Astar(_) | Self::Dijkstra => true,
        }
    }
}

/// One entry of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub strategy: Strategy,
    /// The expansions after which to leave the query to the next entry.
    pub patience: Option<u64>,
}

/// All that a plan depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub algorithm: Algorithm,
    /// Whether the query has a `weight` above 1.
    pub is_greedy: bool,
    pub features: Features,
    pub index: Option<IndexKind>,
    /// Whether any of the view's blocks has a table.
    pub has_tables: bool,
    /// To the goal's nearest position, over open ground.
    pub steps_to_goal: i32,
    pub goal_positions: u64,
}

impl Facts {
    pub fn is_near(&self) -> bool {
        self.steps_to_goal <= NEAR
    }

    /// Whether an index would be used, if there were one.
    pub fn may_use_index(&self) -> bool {
        self.algorithm == Algorithm::Auto && !self.features.include(Features::TRACE)
    }
}

/// Whether there are hub labels, and they are quicker than the blocks. Slow ones beat only blocks that have no tables.
fn prefers_hubs(index: Option<IndexKind>, has_tables: bool) -> bool {
    index == Some(IndexKind::Hubs) || (index == Some(IndexKind::SlowHubs) && !has_tables)
}

/// The search that decides a query if nothing quicker does. Refuses a named algorithm that cannot be exact.
pub(crate) fn last_resort(algorithm: Algorithm, is_greedy: bool, features: Features) -> Result<Strategy, Fault> {
    Ok(match algorithm {
        Algorithm::Dijkstra => Strategy::Dijkstra,
        Algorithm::Astar => Strategy::Astar(Order::Textbook),
        Algorithm::Auto | Algorithm::Jps if Strategy::Jumps.is_exact_with(features) => Strategy::Jumps,
        // Buckets would take the greed out of a weighted estimate.
        Algorithm::Auto => Strategy::Astar(if is_greedy { Order::Textbook } else { Order::Buckets }),
        Algorithm::Jps if Strategy::BoundedJumps.is_exact_with(features) => Strategy::BoundedJumps,
        // A jump would pass over a stop, so A* stands in where only stops rule out jumps.
        Algorithm::Jps if Strategy::BoundedJumps.is_exact_with(features.but(Features::STOPS)) => {
            Strategy::Astar(Order::Textbook)
        }
        Algorithm::Jps if features.include(Features::HEXAGONS) => {
            return Err(Fault::field(
                "/algorithm",
                "jps works on squares alone, and this map is of hexagons; use auto",
            ));
        }
        Algorithm::Jps => {
            let cause = features.describe_beyond(bounded_jumps::ABILITIES);
            let detail = format!("jps cannot be exact here, because {cause}; use auto");
            return Err(Fault::new(FaultKind::UnsupportedAlgorithm, detail).at("/algorithm"));
        }
    })
}

/// Returns the attempts to make, quickest first.
#[inline]
pub(crate) fn plan(facts: &Facts) -> Result<impl Iterator<Item = Attempt> + use<>, Fault> {
    let last = last_resort(facts.algorithm, facts.is_greedy, facts.features)?;
    let attempt = |strategy: Strategy, patience: Option<u64>, wanted: bool| {
        (wanted && strategy.is_exact_with(facts.features)).then_some(Attempt { strategy, patience })
    };
    let index = facts.index.filter(|_| facts.may_use_index());
    let has_hubs = prefers_hubs(index, facts.has_tables);
    let needs_sight = facts.features.include(Features::SIGHT);
    let patience = match last {
        Strategy::Astar(_) => LONG_STEPPING,
        _ if needs_sight => LONG_JUMPING,
        _ => LONG_JUMPING * facts.goal_positions.min(MAX_LOOKUPS),
    };
    let blocks_help = match last {
        _ if !facts.may_use_index() => false,
        Strategy::Jumps => needs_sight || facts.has_tables,
        _ => facts.has_tables || !facts.is_greedy,
    };
    let jumps_first = last == Strategy::Jumps && !facts.is_near() && index != Some(IndexKind::SlowHubs);
    let attempts = [
        attempt(Strategy::StraightLine, None, last == Strategy::Jumps && Speedup::Lines.is_on()),
        attempt(
            Strategy::SteppedLine,
            None,
            last != Strategy::Jumps && facts.algorithm == Algorithm::Auto && Speedup::Lines.is_on(),
        ),
        attempt(last, Some(patience), facts.may_use_index() && facts.is_near() && Speedup::ShortSearch.is_on()),
        attempt(Strategy::HubLabels, None, has_hubs),
        attempt(Strategy::JumpsWithHubs, None, has_hubs && Speedup::Guide.is_on()),
        // Where walls are long and few, jumps are quicker than blocks.
        attempt(
            last,
            Some(facts.steps_to_goal as u64 / STEPS_A_JUMP),
            blocks_help && jumps_first && Speedup::JumpsFirst.is_on(),
        ),
        attempt(if facts.has_tables { Strategy::BlockTables } else { Strategy::BlockSweeps }, None, blocks_help),
        attempt(last, None, true),
    ];
    Ok(attempts.into_iter().flatten())
}

#[cfg(test)]
mod tests {
    use super::Strategy::*;
    use super::*;

    /// The plan for one goal that is far off.
    fn strategies(
        algorithm: Algorithm,
        features: Features,
        index: Option<IndexKind>,
        has_tables: bool,
    ) -> Vec<Strategy> {
        let facts =
            Facts { algorithm, is_greedy: false, features, index, has_tables, steps_to_goal: 100, goal_positions: 1 };
        plan(&facts).unwrap().map(|attempt| attempt.strategy).collect()
    }

    #[test]
    fn each_feature_takes_out_the_ways_that_lack_it() {
        let planned = |algorithm, features, index| strategies(algorithm, features, index, false);
        let (auto, hubs, quick) = (Algorithm::Auto, Some(IndexKind::Hubs), Order::Buckets);
        assert_eq!(planned(auto, Features::OBSTACLES, hubs), [StraightLine, HubLabels, JumpsWithHubs, Jumps]);
        assert_eq!(planned(auto, Features::PENALTIES, hubs), [HubLabels, BlockSweeps, Astar(quick)]);
        assert_eq!(planned(auto, Features::SIGHT, hubs), [Jumps, BlockSweeps, Jumps]);
        assert_eq!(planned(auto, Features::LINKS, hubs), [BlockSweeps, Astar(quick)]);
        assert_eq!(planned(auto, Features::STOPS, hubs), [SteppedLine, HubLabels, BlockSweeps, Astar(quick)]);
        assert_eq!(planned(auto, Features::HEXAGONS | Features::WRAP, None), [SteppedLine, BlockSweeps, Astar(quick)]);
        assert_eq!(planned(Algorithm::Jps, Features::NONE, hubs), [StraightLine, Jumps]);
    }

    #[test]
    fn tables_take_the_place_of_slow_hub_labels() {
        let planned = |index, has_tables| strategies(Algorithm::Auto, Features::NONE, index, has_tables);
        assert_eq!(planned(Some(IndexKind::SlowHubs), true), [StraightLine, BlockTables, Jumps]);
        assert_eq!(planned(Some(IndexKind::SlowHubs), false), [StraightLine, HubLabels, JumpsWithHubs, Jumps]);
        assert_eq!(planned(None, true), [StraightLine, Jumps, BlockTables, Jumps]);
    }
}
