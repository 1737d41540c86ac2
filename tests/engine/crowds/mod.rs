//! Crowds: what holds for any of them, and the scenes that games have.

pub mod game;
mod gathering;
mod making_way;
mod properties;
mod referee;
mod shapes;
mod speeds;
mod teams;
mod traffic;

use fastrand::Rng;
use gridway::engine::Diagonal;

use crate::oracle::World;
use crate::seeds;

/// Each of so many seeds with its random numbers, in four directions and in eight.
fn trials(count: u64) -> impl Iterator<Item = (u64, Rng, Diagonal)> {
    seeds(count).flat_map(|seed| game::FOUR_AND_EIGHT.map(|diagonal| (seed, Rng::with_seed(seed), diagonal)))
}

fn public_map(name: &str, diagonal: Diagonal) -> World {
    let file = format!("{}/../shared/maps/movingai/{name}.map", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{file}: {error}"));
    game::world(&text.lines().skip(4).collect::<Vec<_>>(), diagonal)
}
