//! The real binary, tested over real sockets.

mod import;
mod operations;
mod pages;
#[path = "../support/mod.rs"]
mod support;
mod wire;
