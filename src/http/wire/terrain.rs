//! Terrains, lists of them, and cost tables.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::{Cost, Costs, MAX_NAME_CHARS, MAX_TERRAINS, Terrain, TerrainSet};
use crate::http::json::{ANY_TYPE, FieldError, REPEATED, Token, on_token, schema};

const BLOCKED: &str = "blocked";
const OTHER: &str = "other";
const VALUES: &str = "values";

#[inline]
pub fn read_terrain(token: Token<'_>) -> Result<Terrain, FieldError> {
    let terrain = match token {
        Token::Float(number) => Terrain::number(number),
        Token::Str(text) => Terrain::parse(text),
        Token::Bool(value) => Some(Terrain::Boolean(value)),
        _ => None,
    };
    terrain.ok_or_else(|| not_a_terrain(token))
}

#[cold]
fn not_a_terrain(token: Token<'_>) -> FieldError {
    match token {
        Token::Str(word @ (OTHER | VALUES)) => {
            FieldError::new(format!("cannot be {word:?}, which is a keyword of `costs`; give the terrain another name"))
        }
        _ => FieldError::expected(
            format_args!("a terrain: a number, a boolean or a name of 1 to {MAX_NAME_CHARS} characters"),
            token,
        ),
    }
}

impl<'de> Deserialize<'de> for Terrain {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        on_token(read_terrain).deserialize(input)
    }
}

impl Serialize for Terrain {
    #[inline]
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(output),
            Self::Character(character) => character.serialize(output),
            Self::Boolean(value) => value.serialize(output),
            Self::Name(name) => name.as_str().serialize(output),
        }
    }
}

schema!(Terrain as "Terrain": {
    "description": "What a cell holds: a character, a name of up to 64 characters, a number or a boolean. The last \
        two may go without quotes: `1`, `1.0` and `\"1\"` are the same. `other` and `values` are not names.",
    "type": "string", "examples": ["#"]
});

impl<'de> Deserialize<'de> for TerrainSet {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(TerrainSetVisitor)
    }
}

struct TerrainSetVisitor;

impl<'de> Visitor<'de> for TerrainSetVisitor {
    type Value = TerrainSet;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of terrains")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<TerrainSet, A::Error> {
        let mut terrains = Vec::new();
        while let Some(terrain) = list.next_element()? {
            if terrains.len() == MAX_TERRAINS {
                return Err(too_many_terrains().raise());
            }
            terrains.push(terrain);
        }
        Ok(terrains.into_iter().collect())
    }
}

impl Serialize for TerrainSet {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(output)
    }
}

schema!(TerrainSet as "Terrains": {
    "description": "Terrains: strings, numbers or booleans.",
    "type": "array", "items": {"type": ANY_TYPE}, "maxItems": MAX_TERRAINS, "examples": [["~"]]
});

fn too_many_terrains() -> FieldError {
    FieldError::too_large(format!("names more than {MAX_TERRAINS} terrains; no flag raises that limit"))
}

fn read_cost(token: Token<'_>) -> Result<Cost, FieldError> {
    let cost = match token {
        Token::Float(cost) => Some(Cost::Enter(cost)),
        Token::Unit => Some(Cost::Blocked),
        Token::Str(text) if text.trim().eq_ignore_ascii_case(BLOCKED) => Some(Cost::Blocked),
        Token::Str(text) => text.trim().parse().ok().filter(|cost: &f64| cost.is_finite()).map(Cost::Enter),
        _ => None,
    };
    cost.ok_or_else(|| FieldError::expected("a number or \"blocked\"", token))
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        on_token(read_cost).deserialize(input)
    }
}

schema!(Cost as "Cost": {"description": "From 0.01 to 10,000, or `\"blocked\"`.", "type": ANY_TYPE, "examples": [3]});

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Blocked => BLOCKED.serialize(output),
            Self::Enter(cost) => cost.serialize(output),
        }
    }
}

enum CostKey {
    Terrain(Terrain),
    Other,
    Values,
}

#[derive(Default)]
struct CostsVisitor {
    costs: Costs,
    has_values_key: bool,
}

impl CostsVisitor {
    /// Reads a key that the table does not have yet.
    fn new_key(&self, token: Token<'_>) -> Result<CostKey, FieldError> {
        let (key, repeated) = match token {
            Token::Str(OTHER) => (CostKey::Other, self.costs.other.is_some()),
            Token::Str(VALUES) => (CostKey::Values, self.has_values_key),
            _ => {
                let terrain = read_terrain(token).map_err(|_| {
                    FieldError::new(format!("is not a terrain; a key has 1 to {MAX_NAME_CHARS} characters"))
                })?;
                let repeated = self.costs.table.contains_key(&terrain);
                (CostKey::Terrain(terrain), repeated)
            }
        };
        if repeated { Err(FieldError::new(REPEATED)) } else { Ok(key) }
    }
}

impl<'de> Visitor<'de> for CostsVisitor {
    type Value = Costs;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object from terrain to cost, or \"values\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Costs, E> {
        let values = text.eq_ignore_ascii_case(VALUES).then(|| Costs { values: true, ..Costs::default() });
        values.ok_or_else(|| E::invalid_type(Token::Str(text), &self))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Costs, A::Error> {
        while let Some(key) = object.next_key_seed(on_token(|token| self.new_key(token)))? {
            let costs = &mut self.costs;
            match key {
                CostKey::Other => costs.other = Some(object.next_value()?),
                CostKey::Values => (costs.values, self.has_values_key) = (object.next_value()?, true),
                CostKey::Terrain(_) if costs.table.len() == MAX_TERRAINS => return Err(too_many_terrains().raise()),
                CostKey::Terrain(key) => drop(costs.table.insert(key, object.next_value()?)),
            }
        }
        Ok(self.costs)
    }
}

impl<'de> Deserialize<'de> for Costs {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(CostsVisitor::default())
    }
}

impl Serialize for Costs {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        if self.values && self.table.is_empty() && self.other.is_none() {
            return VALUES.serialize(output);
        }
        let mut object = output.serialize_map(None)?;
        self.table.iter().try_for_each(|(terrain, cost)| object.serialize_entry(&format_args!("{terrain}"), cost))?;
        if self.values {
            object.serialize_entry(VALUES, &true)?;
        }
        if let Some(other) = &self.other {
            object.serialize_entry(OTHER, other)?;
        }
        object.end()
    }
}

schema!(Costs as "Costs": {
    "description": "An object from terrain to the cost of entering it: 0.01 to 10,000, or `\"blocked\"` or null. The \
        key `other` covers the terrains that no table names. With `\"values\"` in place of the object, each number is \
        its own cost and 0 or less is blocked; `\"values\": true` in the object says so of those that it does not name.",
    "type": ANY_TYPE,
    "examples": [{".": 1, "~": 3, "#": BLOCKED}]
});
