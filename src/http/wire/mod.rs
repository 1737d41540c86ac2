//! The shapes of requests and answers, and how they become the engine's types.
//!
//! Only syntax, types and the lengths of lists are checked here. The engine checks what the values mean.

pub mod batch;
pub mod context;
pub mod crowd;
pub mod edit;
pub mod export;
pub mod form;
mod geometry;
mod grid;
pub mod info;
mod movement;
pub mod path;
pub mod query;
pub mod questions;
pub mod results;
mod rule_defaults;
mod sources;
mod terrain;
pub mod tick;
mod turns;
pub mod upload;
mod words;
