//! What sets a search apart from the plainest one: to a single goal, across squares of one cost.
//!
//! Each algorithm declares as its `ABILITIES` the features under which it is exact. So a new movement
//! rule is a new feature, and no algorithm is used with it until that algorithm says that it may be.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features(u16);

impl Features {
    pub const NONE: Self = Self(0);

    /// Free cells differ in cost.
    pub const WEIGHTS: Self = Self(1);
    pub const LINKS: Self = Self(1 << 1);
    pub const FENCES: Self = Self(1 << 2);
    pub const PENALTIES: Self = Self(1 << 3);
    pub const OBSTACLES: Self = Self(1 << 4);
    /// A path may end only where the goal is in sight.
    pub const SIGHT: Self = Self(1 << 5);
    /// Each expansion is recorded.
    pub const TRACE: Self = Self(1 << 6);
    /// The goal has several positions, and of equally cheap ones the first in reading order must win.
    pub const ORDERED_ENDS: Self = Self(1 << 7);
    /// Ends are ranked in that way, and a diagonal step costs what a straight one does. So the nearest
    /// end has equally cheap ones beside it.
    pub const LEVEL_ENDS: Self = Self(1 << 8);
    pub const HEXAGONS: Self = Self(1 << 9);
    /// Some sides of the map meet.
    pub const WRAP: Self = Self(1 << 10);
    /// Some positions cannot be left.
    pub const STOPS: Self = Self(1 << 11);
    /// A change of direction has a cost.
    pub const TURN_COST: Self = Self(1 << 12);
    /// The cost of a step depends on where it comes from, by a transition or a fence's terrain. It comes with weights.
    pub const EDGE_COSTS: Self = Self(1 << 13);
    /// Steps are paid for with the points of one turn after another.
    pub const MOVEMENT_POINTS: Self = Self(1 << 14);

    /// All that a query asks of its ends or its record, which changes no step.
    pub const OF_QUERY: Self = Self::SIGHT.and(Self::TRACE).and(Self::ORDERED_ENDS).and(Self::LEVEL_ENDS);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn but(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// These features if `condition` holds, else none.
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub const fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Says, for a user, which of these features is not among `abilities`.
    pub fn describe_beyond(self, abilities: Self) -> &'static str {
        let causes = [
            (Self::EDGE_COSTS, "transitions, or fences with a terrain, change what steps cost"),
            (Self::WEIGHTS, "the map's free cells do not all cost the same"),
            (Self::LINKS, "the map has links (use_links: false ignores them)"),
            (Self::FENCES, "the map has fences (use_fences: false ignores them)"),
            (Self::PENALTIES, "the query has penalties"),
        ];
        let beyond = causes.into_iter().find(|(feature, _)| self.include(*feature) && !abilities.include(*feature));
        beyond.map_or("of the query's options", |(_, cause)| cause)
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}
