//! Why the store failed.

/// Each `String` gives the cause in words, and never holds a password.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StoreError {
    /// Another try may succeed.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Full(String),
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// What is stored is newer than this release, or not gridway's.
    #[error("{0}")]
    Unreadable(String),
}

impl StoreError {
    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(super) fn disk_full(cause: impl std::fmt::Display) -> Self {
        Self::Full(format!("the store's disk is full or takes no more ({cause}); nothing was changed"))
    }

    pub(super) fn newer(format: u64) -> Self {
        Self::Unreadable(format!(
            "it is in format {format}, newer than the format {} that this release reads; upgrade gridway",
            super::FORMAT
        ))
    }
}
