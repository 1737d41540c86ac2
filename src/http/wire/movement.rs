//! Terrain, cost tables, movement rules and profiles.

use serde::de::MapAccess;

use crate::engine::{Cost, Costs, FaultKind, MAX_PROFILES, MAX_TERRAINS, Movement, Profiles, Terrain};
use crate::http::json::{Complaint, FromJson, IfAny, Name, Object, ToJson, schema, write_member};

const BLOCKED: &str = "blocked";
const OTHER: &str = "other";
const VALUES: &str = "values";

impl FromJson for Terrain {
    const EXPECTED: &str = "a terrain: a number, one character or a boolean";

    fn flag(value: bool) -> Result<Self, Complaint> {
        Ok(Self::Boolean(value))
    }

    #[inline]
    fn number(value: f64) -> Result<Self, Complaint> {
        Self::number(value).ok_or_else(|| Complaint::expected_not_number(Self::EXPECTED, value))
    }

    fn text(value: &str) -> Result<Self, Complaint> {
        Self::parse(value).ok_or_else(|| Complaint::expected_not_text(Self::EXPECTED, value))
    }
}

impl ToJson for Terrain {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Number(number) => number.write(out),
            Self::Character(character) => character.write(out),
            Self::Boolean(value) => value.write(out),
        }
    }
}

schema!(Terrain as "Terrain": {
    "description": "What a cell holds: a number, one character or a boolean. `1`, `1.0` and `\"1\"` are the same.",
    "type": ["number", "string", "boolean"]
});

impl FromJson for Cost {
    const EXPECTED: &str = "a number or \"blocked\"";

    fn null() -> Result<Self, Complaint> {
        Ok(Self::Blocked)
    }

    fn number(value: f64) -> Result<Self, Complaint> {
        Ok(Self::Enter(value))
    }

    fn text(value: &str) -> Result<Self, Complaint> {
        let blocked = value.eq_ignore_ascii_case(BLOCKED).then_some(Self::Blocked);
        blocked.ok_or_else(|| Complaint::expected_not_text(Self::EXPECTED, value))
    }
}

impl ToJson for Cost {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Blocked => BLOCKED.write(out),
            Self::Enter(cost) => cost.write(out),
        }
    }
}

impl FromJson for Costs {
    const EXPECTED: &str = "an object from terrain to cost, or \"values\"";

    fn text(value: &str) -> Result<Self, Complaint> {
        let values = value.eq_ignore_ascii_case(VALUES).then(|| Self { values: true, ..Self::default() });
        values.ok_or_else(|| Complaint::expected_not_text(Self::EXPECTED, value))
    }

    fn object<'de, A: MapAccess<'de>>(mut object: Object<'_, A>) -> Result<Self, A::Error> {
        let (mut costs, mut values) = (Self::default(), None);
        while let Some(name) = object.next_name()? {
            match (&*name, Terrain::parse(&name)) {
                (OTHER, _) => object.field(OTHER, &mut costs.other)?,
                (VALUES, _) => object.field(VALUES, &mut values)?,
                (_, None) => {
                    let predicate = "is not a terrain; a key is a number, one character, true, false or \"other\"";
                    return Err(object.refuse(&name, Complaint::new(predicate)));
                }
                (_, Some(terrain)) if costs.table.contains_key(&terrain) => return Err(object.repeated(&name)),
                (_, Some(_)) if costs.table.len() == MAX_TERRAINS => {
                    let predicate = format!("names more than {MAX_TERRAINS} terrains; no flag raises that limit");
                    return Err(object.reader.fail(Complaint::of_kind(FaultKind::TooLarge, predicate)));
                }
                (_, Some(terrain)) => drop(costs.table.insert(terrain, object.value(&name)?)),
            }
        }
        Ok(Self { values: values.unwrap_or(false), ..costs })
    }
}

/// Writes an object whose names are the user's.
fn write_table<'a>(out: &mut Vec<u8>, entries: impl Iterator<Item = (String, &'a dyn ToJson)>) {
    out.push(b'{');
    for (index, (name, value)) in entries.filter(|(_, value)| !value.is_left_out()).enumerate() {
        write_member(out, if index == 0 { "" } else { "," }, &name);
        write_member(out, ":", value);
    }
    out.push(b'}');
}

impl ToJson for Costs {
    fn write(&self, out: &mut Vec<u8>) {
        if self.values && self.table.is_empty() && self.other.is_none() {
            return VALUES.write(out);
        }
        let (values, other) = (IfAny(self.values.then_some(true)), IfAny(self.other));
        let named = self.table.iter().map(|(terrain, cost)| (terrain.to_string(), cost as &dyn ToJson));
        write_table(out, named.chain([(VALUES.into(), &values as &dyn ToJson), (OTHER.into(), &other)]));
    }
}

schema!(Costs as "Costs": {
    "description": "What it costs to enter each terrain. The key `other` covers those that no table names. With \
        `\"values\"` in place of a table, each number is its own cost and 0 or less is blocked; `\"values\": true` in \
        a table says so of the numbers that it does not name.",
    "oneOf": [
        {
            "type": "object",
            "additionalProperties": {"oneOf": [
                {"type": "number", "minimum": 0.01, "maximum": 10_000},
                {"type": "string", "enum": [BLOCKED]},
                {"type": "null"},
                {"type": "boolean", "description": "Only for the key `values`."}
            ]}
        },
        {"type": "string", "enum": [VALUES]}
    ],
    "examples": [{".": 1, "~": 3, "#": BLOCKED}]
});

/// Declares a request that has the movement fields after its own.
macro_rules! with_movement {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $crate::http::json::request! {
            $(#[$attribute])*
            pub struct $name {
                $($fields)*
                diagonal: Option<$crate::engine::Diagonal>,
                /// The length of a straight step. A step costs its length times the cost of the position entered.
                #[schema(minimum = 0.001, maximum = 10_000)]
                straight_cost: Option<f64>,
                /// The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if only that is given.
                #[schema(minimum = 0.001, maximum = 20_000)]
                diagonal_cost: Option<f64>,
                /// Laid over the map's costs, key by key.
                costs: Option<$crate::engine::Costs>,
                /// The unit covers a square of this many cells a side. Its position is the top left one.
                #[schema(minimum = 1, maximum = 16)]
                size: Option<u32>,
                /// `false` keeps the unit off the map's links.
                use_links: Option<bool>,
            }
        }

        impl $name {
            #[inline]
            pub fn take_movement(&mut self) -> $crate::engine::Movement {
                $crate::engine::Movement {
                    diagonal: self.diagonal,
                    straight_cost: self.straight_cost,
                    diagonal_cost: self.diagonal_cost,
                    size: self.size,
                    use_links: self.use_links,
                    costs: self.costs.take().unwrap_or_default(),
                }
            }
        }
    };
}

pub(super) use with_movement;

with_movement! {
    /// How one kind of unit moves. What it leaves out comes from the map.
    pub struct Profile {}
}

/// Only what the profile states.
impl ToJson for Movement {
    fn write(&self, out: &mut Vec<u8>) {
        let fields: [(&str, &dyn ToJson); 6] = [
            ("diagonal", &IfAny(self.diagonal)),
            ("straight_cost", &IfAny(self.straight_cost)),
            ("diagonal_cost", &IfAny(self.diagonal_cost)),
            ("costs", &IfAny((!self.costs.is_empty()).then_some(&self.costs))),
            ("size", &IfAny(self.size)),
            ("use_links", &IfAny(self.use_links)),
        ];
        write_table(out, fields.into_iter().map(|(name, value)| (name.into(), value)));
    }
}

impl FromJson for Profiles {
    const EXPECTED: &str = "an object from name to movement rules";

    fn object<'de, A: MapAccess<'de>>(mut object: Object<'_, A>) -> Result<Self, A::Error> {
        let mut profiles = Self::new();
        while let Some(name) = object.next_name()? {
            let Name(name) = Name::text(&name).map_err(|complaint| object.refuse(&name, complaint))?;
            if profiles.contains_key(&name) {
                return Err(object.repeated(&name));
            }
            if profiles.len() == MAX_PROFILES {
                let predicate = format!("has more than the {MAX_PROFILES} profiles that a map may have");
                return Err(object.reader.fail(Complaint::new(predicate)));
            }
            let movement = object.value::<Profile>(&name)?.take_movement();
            profiles.insert(name, movement);
        }
        Ok(profiles)
    }
}

impl ToJson for Profiles {
    fn write(&self, out: &mut Vec<u8>) {
        write_table(out, self.iter().map(|(name, movement)| (name.clone(), movement as &dyn ToJson)));
    }
}

/// Stands for [`Profiles`] in schemas.
pub struct ProfileTable;

schema!(ProfileTable as "Profiles" using Profile: {
    "description": "Movement rules by name, which a query picks with `profile`.",
    "type": "object", "maxProperties": MAX_PROFILES,
    "additionalProperties": {"$ref": "#/components/schemas/Profile"},
    "examples": [{"boat": {"costs": {"~": 1, ".": BLOCKED}}}]
});
