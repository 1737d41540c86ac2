//! The index for plain ground, in three layers:
//!
//! 1. a graph of the corners at which cheapest paths turn (Uras, Koenig and Hernández, "Subgoal
//!    Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013);
//! 2. a contraction hierarchy over it (Geisberger and others, 2008);
//! 3. hub labels read off the hierarchy (Abraham and others, "Hierarchical Hub Labelings for
//!    Shortest Paths", 2012), for as many of its top nodes as there is room for.

mod contraction;
mod hierarchy;
mod labels;
mod meeting;
mod query;
mod quiet;
mod side;
mod subgoals;
mod unpack;
mod witness;

use hierarchy::Hierarchy;
use labels::Labels;
pub(crate) use query::Sweeps;
use quiet::Quiet;
use subgoals::{Graph, Places};

use super::GaveWay;
use crate::engine::budget::Budget;
use crate::engine::map::Diagonal;
use crate::engine::memory::Weight;
use crate::engine::view::View;
use crate::engine::view::ground::Plane;
use crate::engine::view::tariff::Steps;

/// Distances take 32 bits, and a few of them must add up within those.
const MOST_DISTANCE: u32 = 1 << 29;

#[derive(Debug)]
pub(crate) struct Hubs {
    /// The free positions when it was built.
    free: Plane,
    rule: Diagonal,
    steps: Steps,
    quiet: Quiet,
    places: Places,
    hierarchy: Hierarchy,
    labels: Labels,
    weight: Weight,
}

/// The memory of a build, counted as resident while it lasts.
struct Room {
    most: usize,
    taken: Weight,
}

impl Room {
    /// The build now holds `bytes` in all.
    fn hold(&mut self, bytes: usize) -> Result<(), GaveWay> {
        if bytes > self.most {
            return Err(GaveWay);
        }
        self.taken = Weight::new(bytes);
        Ok(())
    }
}

/// The smallest whole step costs in the same ratio as `steps`, to two parts in ten million.
fn small_steps(steps: Steps) -> Steps {
    let ratio = steps.diagonal as f64 / steps.straight as f64;
    let near = |straight: u64| Steps { straight, diagonal: (straight as f64 * ratio).round() as u64 };
    let close_enough = |small: &Steps| (small.diagonal as f64 / small.straight as f64 - ratio).abs() < 2e-7;
    (1..).map(near).find(close_enough).unwrap_or(steps)
}

impl Hubs {
    pub(super) fn build(view: &View, most_bytes: usize, budget: &mut Budget) -> Result<Self, GaveWay> {
        let (free, rule, steps) = (view.ground.free.clone(), view.rules.diagonal, small_steps(view.tariff.cheapest));
        let map = view.frame().bounds();
        if steps.between(map.min, map.max) > MOST_DISTANCE.into() {
            return Err(GaveWay);
        }
        let mut room = Room { most: most_bytes, taken: Weight::default() };
        let mut graph = Graph::find(&free, rule, steps, &mut room, budget)?;
        let contracted = contraction::contract(&mut graph, steps, &mut room, budget)?;
        let hierarchy = Hierarchy::new(contracted, &graph.positions, rule, &mut room, budget)?;
        let places = Places::new(&hierarchy.positions);
        let held = hierarchy.bytes() + places.bytes();
        room.hold(held)?;
        // Bitmaps count themselves, so they come out of the room and are no part of what it holds.
        room.most = room.most.checked_sub(Quiet::bytes(map)).filter(|most| *most >= held).ok_or(GaveWay)?;
        let quiet = Quiet::find(&free, &graph.positions, rule, budget)?;
        let labels = Labels::read_off(&hierarchy, held, &mut room, budget)?;
        let weight = Weight::new(held + labels.bytes());
        Ok(Self { free, rule, steps, quiet, places, hierarchy, labels, weight })
    }

    fn is_fully_labelled(&self) -> bool {
        self.labels.count() as usize == self.hierarchy.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.weight.bytes() + Quiet::bytes(self.free.rows.bounds())
    }
}
