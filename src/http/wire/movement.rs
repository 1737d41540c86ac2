//! The movement fields, which maps, profiles, queries and units share. `info.rs` lists a map's own again.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::{MAX_PROFILES, Movement, Profiles};
use crate::http::json::{self, FieldError, REPEATED, on_token, schema};
use crate::http::params::Params;
use crate::http::problem::Problem;

/// Declares a request with the movement fields after its own. serde's `flatten` would let unknown fields through.
///
/// With `of a map`, it has only the fields that a map may state for all of its units.
macro_rules! with_movement {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $crate::http::wire::movement::with_movement! {
            of a map and use_links and use_fences;
            $(#[$attribute])*
            pub struct $name {
                $($fields)*
                /// `false` keeps the unit off the map's links.
                pub use_links: Option<bool>,
                /// `false` lets the unit pass all fences at no cost, as a flyer does. They still stop sight.
                pub use_fences: Option<bool>,
            }
        }
    };
    (
        of a map $(and $more:ident)*;
        $(#[$attribute:meta])* pub struct $name:ident $(<$text:lifetime>)? { $($fields:tt)* }
    ) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $name $(<$text>)? {
            $($fields)*
            pub diagonal: Option<$crate::engine::Diagonal>,
            /// The length of a straight step; 1 by default. A step costs its length times the cost of the position entered.
            #[schema(minimum = 0.001, maximum = 10_000)]
            pub straight_cost: Option<f64>,
            /// The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
            #[schema(minimum = 0.001, maximum = 20_000)]
            pub diagonal_cost: Option<f64>,
            /// A map's costs must cover all of its terrains; by default `0` and `.` cost 1, and `1` and `#` are blocked.
            /// Any other costs are laid over the map's, key by key.
            pub costs: Option<$crate::engine::Costs>,
            /// Costs that depend on the terrain that a step leaves. A request's list replaces its profile's and the map's.
            pub transitions: Option<$crate::engine::Transitions>,
            /// The unit covers a square of this many cells a side; 1 by default. Its position is the top left one.
            #[schema(minimum = 1, maximum = 16)]
            pub size: Option<u32>,
            /// Terrains that never stop sight, such as water. A request's list replaces its profile's, which replaces the
            /// map's.
            pub transparent: Option<$crate::engine::TerrainSet>,
            /// Terrains that always stop sight, such as tall grass. It replaces other lists as `transparent` does.
            pub opaque: Option<$crate::engine::TerrainSet>,
            /// `false` lets sight pass through `obstacles`.
            pub obstacles_stop_sight: Option<bool>,
        }

        impl $(<$text>)? $name $(<$text>)? {
            #[allow(clippy::needless_update, reason = "a map leaves some fields out")]
            fn take_movement(&mut self) -> $crate::engine::Movement {
                $crate::engine::Movement {
                    diagonal: self.diagonal,
                    straight_cost: self.straight_cost,
                    diagonal_cost: self.diagonal_cost,
                    size: self.size,
                    costs: self.costs.take().unwrap_or_default(),
                    transitions: self.transitions.take(),
                    transparent: self.transparent.take(),
                    opaque: self.opaque.take(),
                    obstacles_stop_sight: self.obstacles_stop_sight,
                    $($more: self.$more,)*
                    ..Default::default()
                }
            }

            /// Lists the movement fields that the engine may refuse, each with whether it is stated here.
            #[allow(dead_code, reason = "only the items of a list with defaults need it")]
            fn stated_movement(&self) -> [(&'static str, bool); 8] {
                [
                    ("diagonal", self.diagonal.is_some()),
                    ("straight_cost", self.straight_cost.is_some()),
                    ("diagonal_cost", self.diagonal_cost.is_some()),
                    ("costs", self.costs.is_some()),
                    ("transitions", self.transitions.is_some()),
                    ("size", self.size.is_some()),
                    ("transparent", self.transparent.is_some()),
                    ("opaque", self.opaque.is_some()),
                ]
            }
        }
    };
}

pub(super) use with_movement;

with_movement! {
    /// How one kind of unit moves. What it leaves out comes from the map.
    pub struct Profile {}
}

/// Takes a map's movement fields, apart from `costs`, from the query string of its upload.
pub fn movement_from(params: &mut Params) -> Result<Movement, Problem> {
    Ok(Movement {
        diagonal: params.take("diagonal")?,
        straight_cost: params.take("straight_cost")?,
        diagonal_cost: params.take("diagonal_cost")?,
        size: params.take("size")?,
        transitions: params.take("transitions")?,
        transparent: params.take("transparent")?,
        opaque: params.take("opaque")?,
        obstacles_stop_sight: params.take("obstacles_stop_sight")?,
        ..Movement::default()
    })
}

/// Writes only what is stated.
impl Serialize for Movement {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        fn stated<M: SerializeMap>(object: &mut M, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| object.serialize_entry(name, &value))
        }
        let mut object = output.serialize_map(None)?;
        stated(&mut object, "diagonal", self.diagonal)?;
        stated(&mut object, "straight_cost", self.straight_cost)?;
        stated(&mut object, "diagonal_cost", self.diagonal_cost)?;
        stated(&mut object, "costs", (!self.costs.is_empty()).then_some(&self.costs))?;
        stated(&mut object, "transitions", self.transitions.as_ref())?;
        stated(&mut object, "size", self.size)?;
        stated(&mut object, "use_links", self.use_links)?;
        stated(&mut object, "use_fences", self.use_fences)?;
        stated(&mut object, "transparent", self.transparent.as_ref())?;
        stated(&mut object, "opaque", self.opaque.as_ref())?;
        stated(&mut object, "obstacles_stop_sight", self.obstacles_stop_sight)?;
        object.end()
    }
}

/// The field `profiles`. It is its own visitor, and refuses the repeated names that a plain map would drop.
#[derive(Default)]
pub struct ProfileTable(pub Profiles);

impl<'de> Visitor<'de> for ProfileTable {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object from name to movement rules")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(name) = object.next_key_seed(on_token(|token| match json::name(token)? {
            name if self.0.contains_key(&name) => Err(FieldError::new(REPEATED)),
            name => Ok(name),
        }))? {
            if self.0.len() == MAX_PROFILES {
                let predicate = format!("has more than the {MAX_PROFILES} profiles that a map may have");
                return Err(FieldError::new(predicate).raise());
            }
            self.0.insert(name, object.next_value::<Profile>()?.take_movement());
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for ProfileTable {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self::default())
    }
}

schema!(ProfileTable as "Profiles" using Profile: {
    "description": "Movement rules by name, which a query picks with `profile`.",
    "type": "object", "maxProperties": MAX_PROFILES,
    "additionalProperties": {"$ref": "#/components/schemas/Profile"},
    "examples": [{"boat": {"costs": {"~": 1, ".": "blocked"}}}]
});
