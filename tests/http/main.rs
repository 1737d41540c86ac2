//! The real binary, tested over real sockets.

mod import;
mod operations;
mod pages;
mod store;
#[path = "../support/mod.rs"]
mod support;
mod wire;
