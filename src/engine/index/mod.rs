//! What is prepared in the background to make long queries quick.

mod drift;
mod hubs;
mod landmarks;
mod slot;

use std::sync::Arc;
use std::time::Duration;

pub(super) use hubs::{Hubs, Sweeps};
use landmarks::Landmarks;
pub(super) use slot::IndexSlot;

use super::budget::{Budget, Stop};
use super::map::MapData;
use super::scene::Scene;

/// What building may use.
#[derive(Clone, Copy, Debug)]
pub struct IndexCaps {
    /// While building, and after.
    pub bytes: usize,
    /// Of the processor, for each set of rules. It is counted as work, so that a build does not fail
    /// just because queries keep the machine busy.
    pub time: Duration,
}

impl Default for IndexCaps {
    fn default() -> Self {
        Self { bytes: 100_000_000, time: Duration::from_secs(10) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexState {
    Ready,
    /// Or waiting for its turn.
    Building,
    None,
}

#[derive(Debug)]
pub(super) enum Kind {
    /// For plain ground: gives whole paths.
    Hubs(Box<Hubs>),
    /// For any other: gives A* better estimates.
    Landmarks(Landmarks),
}

#[derive(Debug)]
pub(super) struct Index {
    pub kind: Kind,
    /// The version that it was built from, and the cost of each terrain id there.
    board: Arc<MapData>,
    prices: Vec<f64>,
    /// The least of those costs.
    pub price: f64,
}

/// Why a build ended without an index.
#[derive(Debug)]
struct GaveWay;

impl From<Stop> for GaveWay {
    fn from(_: Stop) -> Self {
        Self
    }
}

impl Index {
    fn build(scene: &Scene, most_bytes: usize, budget: &mut Budget) -> Result<Self, GaveWay> {
        let view = &scene.view;
        let kind = match view.irregularity() {
            None => Kind::Hubs(Box::new(Hubs::build(view, most_bytes, budget)?)),
            Some(_) => Kind::Landmarks(Landmarks::build(scene, most_bytes, budget)?),
        };
        let price = view.prices.iter().copied().fold(f64::INFINITY, f64::min);
        Ok(Self { kind, board: Arc::clone(&view.board), prices: view.prices.clone(), price })
    }

    fn bytes(&self) -> usize {
        match &self.kind {
            Kind::Hubs(hubs) => hubs.bytes(),
            Kind::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}
