//! The wire: routes, the JSON that they read and write, and the server around them.

mod app;
mod auth;
mod body;
mod gzip;
mod json;
mod metrics;
mod openapi;
mod origins;
mod params;
mod problem;
mod request_id;
mod router;
mod routes;
mod server;
mod wire;

pub use app::App;
pub use auth::Keys;
pub use origins::Origins;
pub use server::{MAX_TURNED_AWAY, serve};
