//! gridway is an HTTP pathfinding service. Its public interface is HTTP and the command line.

#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod http;
#[doc(hidden)]
pub mod service;
mod store;
