//! The wire: routes, the JSON that they read and write, and the server around them.

mod answer_share;
mod auth;
mod body;
mod import_cause;
mod json;
mod layers;
mod metrics;
mod middleware;
mod openapi;
mod origins;
mod params;
mod problem;
mod request_id;
mod router;
mod routes;
mod server;
mod wire;

pub use auth::Keys;
pub use layers::app;
pub use server::{MAX_OVER_CAPACITY, serve};
