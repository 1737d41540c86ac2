//! What a request requires of the map's current version.

use super::id::quoted;
use crate::service::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Versions {
    Any,
    These(Vec<u64>),
}

/// `If-Match` and `If-None-Match`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Precondition {
    pub if_match: Option<Versions>,
    pub if_none_match: Option<Versions>,
}

impl Versions {
    /// `version` is `None` if there is no such map.
    pub fn include(&self, version: Option<u64>) -> bool {
        match self {
            Self::Any => version.is_some(),
            Self::These(versions) => version.is_some_and(|version| versions.contains(&version)),
        }
    }
}

impl Precondition {
    /// Returns the newest version that `If-Match` names.
    pub fn newest_match(&self) -> Option<u64> {
        let Some(Versions::These(versions)) = &self.if_match else { return None };
        versions.iter().copied().max()
    }

    /// Checks both headers. `version` is `None` if there is no such map.
    pub(super) fn check(&self, id: &str, version: Option<u64>) -> Result<(), Error> {
        self.check_if_match(id, version)?;
        self.check_if_none_match(id, version)
    }

    pub fn check_if_match(&self, id: &str, version: Option<u64>) -> Result<(), Error> {
        match &self.if_match {
            Some(versions) if !versions.include(version) => Err(mismatch("If-Match", id, version)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_if_none_match(&self, id: &str, version: Option<u64>) -> Result<(), Error> {
        match &self.if_none_match {
            Some(versions) if versions.include(version) => Err(mismatch("If-None-Match", id, version)),
            _ => Ok(()),
        }
    }
}

fn mismatch(header: &str, id: &str, version: Option<u64>) -> Error {
    let state = version.map_or("does not exist".to_owned(), |version| format!("is at version {version}"));
    Error::VersionMismatch(format!("{header} failed: the map {} {state}", quoted(id)))
}
