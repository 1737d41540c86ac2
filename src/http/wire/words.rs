//! The words that stand for the engine's enums.

use crate::engine::{Algorithm, Diagonal, Format, IndexState, Method, Reason, Status};
use crate::http::json::{Complaint, FromJson, ToJson, schema};

/// An enum's schema, its reader (which takes any letter case) if it is `read`, and its writer if it is `written`.
macro_rules! words {
    ($type:ident as $title:literal, $($use:ident)+, $about:literal, $words:tt) => {
        words!(schema $type $title $about $words);
        $(words!($use $type $words);)+
    };
    (schema $type:ident $title:literal $about:literal { $($variant:ident = $word:literal),+ $(,)? }) => {
        schema!($type as $title: {"type": "string", "description": $about, "enum": [$($word),+]});
    };
    (read $type:ident { $first_variant:ident = $first:literal $(, $variant:ident = $word:literal)+ $(,)? }) => {
        impl FromJson for $type {
            const EXPECTED: &str = concat!("one of \"", $first, "\"" $(, ", \"", $word, "\"")+);

            fn text(value: &str) -> Result<Self, Complaint> {
                [($first, Self::$first_variant) $(, ($word, Self::$variant))+]
                    .into_iter()
                    .find_map(|(word, variant)| value.eq_ignore_ascii_case(word).then_some(variant))
                    .ok_or_else(|| Complaint::expected_not_text(Self::EXPECTED, value))
            }
        }
    };
    (written $type:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl ToJson for $type {
            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant => out.extend_from_slice(concat!("\"", $word, "\"").as_bytes()),)+
                }
            }
        }
    };
}

words!(
    Diagonal as "Diagonal", read written,
    "When a diagonal step may pass the two cells beside it: if both are free (the default), if one is, whatever they \
     hold, or never.",
    {
        OnlyWhenNoObstacles = "only_when_no_obstacles",
        IfAtMostOneObstacle = "if_at_most_one_obstacle",
        Always = "always",
        Never = "never",
    }
);

words!(
    Algorithm as "Algorithm", read,
    "All find the least cost, and `auto` picks the quickest. `jps` is refused unless every free cell costs the same \
     and no link, fence or penalty is in play.",
    { Auto = "auto", Astar = "astar", Dijkstra = "dijkstra", Jps = "jps" }
);

words!(
    Format as "Format", read,
    "`cells`: every position. `waypoints`: the ends, the turns and both ends of each link. `smooth`: fewer waypoints, \
     joined by walkable lines at any angle. `directions`: a string of steps. `none`: no `path`.",
    { Cells = "cells", Waypoints = "waypoints", Smooth = "smooth", Directions = "directions", None = "none" }
);

words!(
    Status as "Status", written,
    "`found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within \
     the limits. `gave_up`: the search was stopped first.",
    { Found = "found", NoPath = "no_path", Closest = "closest", GaveUp = "gave_up" }
);

words!(
    Reason as "Reason", written,
    "Why no goal was reached. `unreachable` is proved; after `over_max_cost` a dearer path may exist.",
    {
        GoalBlocked = "goal_blocked",
        StartBlocked = "start_blocked",
        Unreachable = "unreachable",
        OverMaxCost = "over_max_cost",
        MaxExpanded = "max_expanded",
        Timeout = "timeout",
    }
);

words!(
    Method as "Method", written,
    "The search that ran.",
    { Astar = "astar", Dijkstra = "dijkstra", Jps = "jps", Index = "index" }
);

words!(
    IndexState as "IndexState", written,
    "Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, \
     long paths come sooner.",
    { Ready = "ready", Building = "building", None = "none" }
);
