//! The wire: routes, the JSON that they read and write, and the server around them.

pub mod problem;
