//! JSON in and out with serde, under the conventions that the whole API shares.
//!
//! A request derives `Deserialize` and is read by a [`Document`]. An answer derives `Serialize` and is written by [`to_vec`].

mod error;
mod lenient;
mod lists;
mod points;
mod read;
mod schema;
mod token;
mod write;

pub use error::{FieldError, REPEATED, unknown_name};
pub use lists::PerUnit;
pub use points::serialize_points;
pub use read::Document;
pub use schema::ANY_TYPE;
pub(super) use schema::schema;
pub use token::{Token, name, on_token, whole};
pub use write::{response, to_vec, to_vec_with_capacity};
