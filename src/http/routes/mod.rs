//! The handlers. Each reads a request, calls the service and writes the answer.

mod call;
mod files;
pub mod health;
pub mod image;
pub mod maps;
mod multipart;
pub mod pages;
pub mod paths;
mod preconditions;
pub mod questions;
pub mod upload;
