//! The words that stand for the engine's enums.

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::{
    Algorithm, CheckFormat, Diagonal, Format, GridKind, IndexState, LastStep, Method, MoveStatus, RangeShape, Reason,
    Status, Wrap,
};
use crate::http::json::{FieldError, Token, on_token, schema};

/// Spells an enum of the engine, which knows no JSON. A word is read in any letter case. A word after `also`
/// works as the others do, but the schema's list leaves it out.
macro_rules! words {
    (
        $type:ident as $title:literal, $about:literal, { $($variant:ident = $word:literal),+ $(,)? }
        $(also $unlisted:ident = $unlisted_word:literal)?
    ) => {
        schema!($type as $title: {"type": "string", "description": $about, "enum": [$($word),+]});

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let read = on_token(|token| match token {
                    $(Token::Str(text) if text.eq_ignore_ascii_case($word) => Ok(Self::$variant),)+
                    $(Token::Str(text) if text.eq_ignore_ascii_case($unlisted_word) => Ok(Self::$unlisted),)?
                    _ => {
                        let words = [$($word,)+ $($unlisted_word)?].join("\", \"");
                        Err(FieldError::expected(format_args!("one of \"{words}\""), token))
                    }
                });
                read.deserialize(input)
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                output.serialize_str(match self { $(Self::$variant => $word,)+ $(Self::$unlisted => $unlisted_word)? })
            }
        }
    };
}

words!(
    Diagonal as "Diagonal",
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
    GridKind as "Topology",
    "The kind of cells: squares (the default), or hexagons. Of those, the rows with an odd or an even y lie half a cell \
     to the right, or the columns with an odd or an even x lie half a cell lower. It is fixed for a map's life.",
    {
        Square = "square",
        HexOddRows = "hex_odd_rows",
        HexEvenRows = "hex_even_rows",
        HexOddColumns = "hex_odd_columns",
        HexEvenColumns = "hex_even_columns",
    }
);

words!(
    Wrap as "Wrap",
    "Along which axes the last cell is beside the first. It is fixed for a map's life.",
    { X = "x", Y = "y", Both = "both" }
);

words!(
    Algorithm as "Algorithm",
    "All find the least cost, and `auto` picks the quickest. `jps` is refused unless the cells are squares, every free \
     one costs the same, and no link, fence, transition or penalty is in play.",
    { Auto = "auto", Astar = "astar", Dijkstra = "dijkstra", Jps = "jps" }
);

words!(
    Format as "PathFormat",
    "`cells`: every position. `waypoints`: the ends, the turns and both ends of each link or step over a seam. \
     `smooth`: the path pulled taut, into walkable lines at any angle. \
     `digits`: a string of steps in `digits`, and no `path`. `none`: no `path`. \
     The server also takes `directions`, which puts that string in `path`, where a typed client cannot read it.",
    { Cells = "cells", Waypoints = "waypoints", Smooth = "smooth", Digits = "digits", None = "none" }
    also Directions = "directions"
);

words!(
    RangeShape as "RangeShape",
    "How far apart two cells are. `square` (the default): the larger of dx and dy. `diamond`: dx + dy. `circle`: in a \
     straight line. It is refused on hexagons, where a range counts steps.",
    { Square = "square", Diamond = "diamond", Circle = "circle" }
);

words!(
    LastStep as "LastStep",
    "`paid` (the default): a step that does not fit waits for the next turn, and one dearer than `per_turn` is \
     impossible. `any`: whatever is left pays for any one step.",
    { Paid = "paid", Any = "any" }
);

words!(
    CheckFormat as "CheckFormat",
    "What joins a point to the next, unless a link does. `cells` (the default): one step. `waypoints`: steps in one \
     direction. `smooth`: a straight line at any angle.",
    { Cells = "cells", Waypoints = "waypoints", Smooth = "smooth" }
);

words!(
    Status as "Status",
    "`found`: the path reaches a goal. `closest`: it ends as near to one as it can. `no_path`: there is none within \
     the limits. `gave_up`: the search was stopped first.",
    { Found = "found", NoPath = "no_path", Closest = "closest", GaveUp = "gave_up" }
);

words!(
    Reason as "Reason",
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
    MoveStatus as "MoveStatus",
    "After the last tick. `moving`: it is on its way, though it may have had to wait, or its last step is still under \
     way. `arrived`: it is at its goal, or has none. `near`: its goal is full, and it stands as near as there is room. \
     `held`: it has `hold`, and is not at its goal. `blocked`: units that will not make way shut every way to its goal, \
     and it stands before one. `closest`: it asked for that, and stands as near to its goal as it can get. `no_path`: \
     it cannot get there, and acts as one with no goal.",
    {
        Arrived = "arrived",
        Near = "near",
        Moving = "moving",
        NoPath = "no_path",
        Held = "held",
        Blocked = "blocked",
        Closest = "closest",
    }
);

words!(
    Method as "Method",
    "The search that ran.",
    { Astar = "astar", Dijkstra = "dijkstra", Jps = "jps", Index = "index" }
);

words!(
    IndexState as "IndexState",
    "Whether this version has an index for the map's own movement rules. Answers are exact in every state; with one, \
     long paths come sooner.",
    { Ready = "ready", Building = "building", None = "none" }
);
