//! Puts the real binary under load.

pub mod burst;
pub mod largest;
mod level;
pub mod rate;
pub mod scaling;
pub mod soak;
pub mod stalls;
pub mod upload;
