//! The pool's lanes, and which of them takes a job.

use std::time::Duration;

/// A shorter job runs on its caller's thread, as handing it to another would take as long.
const INLINE_TIME: Duration = Duration::from_micros(325);
/// The longest jobs of the quick and of the medium lane.
pub const QUICK_TIME: Duration = Duration::from_micros(1500);
pub const MEDIUM_TIME: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Searches and bodies of up to [`QUICK_TIME`].
    Quick,
    /// Searches and bodies of up to [`MEDIUM_TIME`], which still fit in a game's tick.
    Medium,
    /// Searches that only their deadline ends.
    Long,
    /// Uploads, imports, images and larger bodies.
    Bulk,
    /// Loads, edits and views of up to [`MEDIUM_TIME`].
    SmallMaps,
    /// Longer loads and edits.
    LargeMaps,
    /// Longer builds of views. Queries start these, so they must not hold up a load or an edit.
    Views,
    /// The work of the one write that holds the store's lock, for which all other writes wait.
    WriteLock,
}

impl Lane {
    pub const ALL: [Self; 8] = [
        Self::Quick,
        Self::Medium,
        Self::Long,
        Self::Bulk,
        Self::SmallMaps,
        Self::LargeMaps,
        Self::Views,
        Self::WriteLock,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Medium => "medium",
            Self::Long => "long",
            Self::Bulk => "bulk",
            Self::SmallMaps => "small_maps",
            Self::LargeMaps => "large_maps",
            Self::Views => "views",
            Self::WriteLock => "write_lock",
        }
    }

    pub(super) const fn threads(self, workers: usize) -> usize {
        if matches!(self, Self::WriteLock) { 1 } else { workers }
    }

    /// The requests that the lane admits for each of its threads. The lanes for maps and views admit none, as their
    /// callers bound their own number.
    pub(super) const fn permits(self) -> usize {
        match self {
            Self::Quick => 256,
            Self::Medium => 32,
            Self::Long => 64,
            Self::Bulk => 128,
            Self::SmallMaps | Self::LargeMaps | Self::Views | Self::WriteLock => 0,
        }
    }
}

/// What a job is for. With its estimated time, that decides its lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobKind {
    /// Reading a body or writing an answer. It is refused when its lane is full. The callers of the other kinds bound
    /// their own number, so those are never refused.
    Request,
    /// Loading or editing a map.
    Map,
    /// The same while the store's write lock is held.
    MapUnderLock,
    /// Building a view that has proved too long for a query's own thread.
    View,
}

impl JobKind {
    /// Returns `None` if the job is best run on its caller's thread.
    pub(super) fn lane(self, time: Duration) -> Option<Lane> {
        Some(match self {
            Self::Request | Self::Map | Self::MapUnderLock if time < INLINE_TIME => return None,
            Self::Request if time < QUICK_TIME => Lane::Quick,
            Self::Request if time < MEDIUM_TIME => Lane::Medium,
            Self::Request => Lane::Bulk,
            Self::Map | Self::View if time < MEDIUM_TIME => Lane::SmallMaps,
            Self::Map => Lane::LargeMaps,
            Self::View => Lane::Views,
            Self::MapUnderLock => Lane::WriteLock,
        })
    }
}
