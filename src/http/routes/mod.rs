//! The handlers. Each reads a request, calls the service and writes the answer.

pub mod crowd;
mod files;
pub mod health;
pub mod image;
mod map_request;
pub mod maps;
mod multipart;
pub mod pages;
pub mod paths;
mod preconditions;
mod query;
pub mod questions;
pub mod tick;
pub mod upload;
