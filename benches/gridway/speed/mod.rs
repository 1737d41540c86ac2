//! Times gridway beside the `pathfinding` crate, and checks each cost against that crate's.

pub(crate) mod baseline;
pub mod building;
pub mod changing;
pub mod cliffs;
pub mod colony;
mod engine;
pub mod game;
pub mod latency;
pub(crate) mod level;
pub mod paths;
pub(crate) mod served;
pub mod shapes;
pub mod sight;
pub mod smooth;
pub mod speedups;
pub mod strategy;
mod table;
pub mod tactics;
pub mod traps;
mod workload;
