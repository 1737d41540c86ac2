//! Times gridway beside the `pathfinding` crate, and checks each cost against that crate's.

mod baseline;
pub mod building;
pub mod changing;
pub mod cliffs;
pub mod crowds;
mod engine;
pub mod game;
mod level;
pub mod paths;
mod served;
pub mod shapes;
pub mod sight;
pub mod smooth;
pub mod speedups;
mod table;
pub mod tactics;
pub mod traps;
mod workload;
