//! When an index is built: pure functions of what a view has, and of what queries have asked for.

/// What a map's info says of its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexState {
    Ready,
    /// An index is being built, or waits for its turn.
    Building,
    None,
}

/// How soon an index is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// The one at hand is stale but still helps, so a new one can wait until edits pause.
    OncePaused,
    /// Queries have none. The versions that edits make meanwhile will get it too.
    Now,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HubStatus {
    /// There are none, or they are of no use to this version.
    Lacking,
    /// They are of another version, and still help.
    Stale,
    Fresh,
    /// They are fresh, but blocks would be quicker.
    Slow,
    /// None will be built, as the ground is not plain or a build has passed its caps.
    Unsuitable,
}

/// The state of the tables of a view's own blocks: the narrow ones, unless the view's costs need wide lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableStatus {
    Unbuilt,
    Built,
    /// A build has found no room for any.
    NoRoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Hubs,
    Tables,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    /// Whether an upload or a long query has asked for an index.
    pub(super) is_wanted: bool,
    /// Whether a search has used blocks, of either width, whose tables have not been built.
    pub(super) searches_lack_tables: bool,
    pub(super) hubs: HubStatus,
    pub(super) tables: TableStatus,
}

impl Status {
    /// The first of the builds that are wanted with at least the urgency `least`.
    pub(super) fn next_build(self, least: Urgency) -> Option<Build> {
        match self.hubs {
            HubStatus::Lacking if self.is_wanted => Some(Build::Hubs),
            HubStatus::Stale if self.is_wanted && least == Urgency::OncePaused => Some(Build::Hubs),
            HubStatus::Slow | HubStatus::Unsuitable if self.is_wanted && self.tables == TableStatus::Unbuilt => {
                Some(Build::Tables)
            }
            _ => self.searches_lack_tables.then_some(Build::Tables),
        }
    }

    /// How soon a build is wanted, if at all.
    pub fn urgency(self) -> Option<Urgency> {
        [Urgency::Now, Urgency::OncePaused].into_iter().find(|least| self.next_build(*least).is_some())
    }

    pub fn state(self) -> IndexState {
        match (self.hubs, self.tables) {
            (HubStatus::Fresh, _) | (HubStatus::Slow, TableStatus::NoRoom) => IndexState::Ready,
            (HubStatus::Slow | HubStatus::Unsuitable, TableStatus::Built) => IndexState::Ready,
            (HubStatus::Unsuitable, TableStatus::NoRoom) => IndexState::None,
            _ if self.is_wanted => IndexState::Building,
            _ => IndexState::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::HubStatus::*;
    use super::TableStatus::*;
    use super::*;

    #[test]
    fn each_status_has_its_build_its_urgency_and_its_state() {
        let (now, paused) = (Some(Urgency::Now), Some(Urgency::OncePaused));
        let (labels, tables) = (Some(Build::Hubs), Some(Build::Tables));
        let (ready, building, none) = (IndexState::Ready, IndexState::Building, IndexState::None);
        #[rustfmt::skip]
        let rows = [
            // wanted, searches lack tables, hubs, tables: next build, urgency, state
            (false, false, Lacking,    Unbuilt, None,   None,   none),
            (true,  false, Lacking,    Unbuilt, labels, now,    building),
            (true,  true,  Lacking,    Unbuilt, labels, now,    building),
            (false, false, Stale,      Unbuilt, None,   None,   none),
            (true,  false, Stale,      Built,   labels, paused, building),
            (true,  true,  Stale,      Unbuilt, labels, now,    building),
            (true,  false, Fresh,      Unbuilt, None,   None,   ready),
            (true,  true,  Fresh,      Unbuilt, tables, now,    ready),
            (true,  false, Slow,       Unbuilt, tables, now,    building),
            (true,  false, Slow,       NoRoom,  None,   None,   ready),
            (false, false, Unsuitable, Unbuilt, None,   None,   none),
            (true,  false, Unsuitable, Unbuilt, tables, now,    building),
            (true,  false, Unsuitable, Built,   None,   None,   ready),
            (true,  true,  Unsuitable, Built,   tables, now,    ready),
            (true,  false, Unsuitable, NoRoom,  None,   None,   none),
        ];
        for (is_wanted, searches_lack_tables, hubs, tables, build, urgency, state) in rows {
            let status = Status { is_wanted, searches_lack_tables, hubs, tables };
            let found = (status.next_build(Urgency::OncePaused), status.urgency(), status.state());
            assert_eq!(found, (build, urgency, state), "{status:?}");
        }
    }
}
