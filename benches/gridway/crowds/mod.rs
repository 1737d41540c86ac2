//! How crowds behave, and what a tick of one costs.

pub mod behaviour;
mod scenes;
pub mod ticks;
