//! Why a use case failed.

use crate::engine::Fault;

/// A failure that the caller is told about. Each `String` gives the cause in words.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Fault),
    #[error("{0}")]
    MapNotFound(String),
    #[error("{0}")]
    MapExists(String),
    #[error("{0}")]
    VersionNotReached(String),
    #[error("{0}")]
    VersionMismatch(String),
    #[error("{0}")]
    StoreFull(String),
    #[error("{0}")]
    Overloaded(String),
    #[error("{0}")]
    StoreUnavailable(String),
    #[error("the server is shutting down")]
    ShuttingDown,
    #[error("{0}")]
    Internal(String),
}
