//! The real binary, tested over real sockets.

#[path = "../support/mod.rs"]
mod support;
mod import;
mod wire;
