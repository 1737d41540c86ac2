//! The real binary, tested over real sockets.

mod import;
mod operations;
#[path = "../support/mod.rs"]
mod support;
mod wire;
