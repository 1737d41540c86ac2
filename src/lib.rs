//! gridway is an HTTP pathfinding service. Its public interface is HTTP and the command line.

mod cli;
#[doc(hidden)]
pub mod engine;
mod http;
#[doc(hidden)]
pub mod import;
mod lock;
#[doc(hidden)]
pub mod service;
mod store;

pub use cli::run;
