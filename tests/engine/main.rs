//! The engine against a naive Dijkstra search, on seeded random maps.
//!
//! `GRIDWAY_TEST_EFFORT=100` runs a hundred times as many seeds.

mod budgets;
mod costs;
mod crowds;
mod examples;
mod held_paths;
mod indexes;
mod natural;
mod oracle;
mod paths;
mod points;
mod questions;
mod random;
mod regions;
mod shapes;
mod sight;
mod smooth;
mod tactics;
mod terrain_blocks;
mod verify;
mod views;

/// The seeds of a property that runs `count` of them by default.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("GRIDWAY_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}
