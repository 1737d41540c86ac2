//! What gridway does in place of serving.

pub mod backup;
pub mod healthcheck;
pub mod maps;
mod remote;
pub mod show;
pub mod upload;
