//! Points, areas, and the things that join two points.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use crate::engine::{Area, Ends, Fence, Link, Point, Terrain};
use crate::http::json::{FieldError, Token, on_token, schema, whole};

/// Beyond every cell of every map, yet the distance from `-FAR` to `FAR` fits in 32 bits.
const FAR: i64 = (1 << 30) - 1;

#[inline]
fn coordinate(token: Token<'_>) -> Result<i64, FieldError> {
    whole(token).ok_or_else(|| FieldError::expected("given in whole numbers", token))
}

/// Clamps a coordinate to 32 bits. One that needs more is outside the map, and stays outside.
fn narrow(coordinate: i64) -> i32 {
    coordinate.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// Returns a start and a length in 32 bits that cover the same cells of any map.
fn span(start: i64, length: i64) -> (i32, i32) {
    if length < 1 || (i32::try_from(start).is_ok() && i32::try_from(length).is_ok()) {
        return (narrow(start), narrow(length));
    }
    let (first, end) = (start.clamp(-FAR, FAR), start.saturating_add(length).clamp(-FAR, FAR));
    (first as i32, (end - first).max(1) as i32)
}

/// The form `{"x": 3, "y": 4}`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedPoint {
    #[serde(deserialize_with = "read_coordinate")]
    x: i32,
    #[serde(deserialize_with = "read_coordinate")]
    y: i32,
}

fn read_coordinate<'de, D: Deserializer<'de>>(input: D) -> Result<i32, D::Error> {
    on_token(coordinate).deserialize(input).map(narrow)
}

/// A whole number of a flat list.
#[derive(Clone, Copy)]
pub struct Integer(pub i32);

impl<'de> Deserialize<'de> for Integer {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read_coordinate(input).map(Self)
    }
}

/// Reads one number of a point. A wrong one is no error yet, so that the point is blamed as a whole.
struct Coordinate {
    /// How an error describes the point or the area that is being read.
    shape: &'static str,
}

impl<'de> DeserializeSeed<'de> for Coordinate {
    type Value = Result<i64, FieldError>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        let refuse = |found| Err(FieldError::expected(self.shape, Token::Other(found)));
        let read = on_token(|token| {
            Ok(match token {
                Token::Seq => refuse("a list that holds a list"),
                Token::Map => refuse("a list that holds an object"),
                _ => coordinate(token),
            })
        });
        read.deserialize(input)
    }
}

/// Reads a point as an area of one cell, and with `rectangles` any other area too.
struct AreaVisitor {
    rectangles: bool,
}

impl AreaVisitor {
    fn shape(&self) -> &'static str {
        if self.rectangles { "an area, [x, y] or [x, y, width, height]" } else { "a point, [x, y]" }
    }
}

impl<'de> Visitor<'de> for AreaVisitor {
    type Value = Area;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shape())
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Area, A::Error> {
        let shape = self.shape();
        let mut next =
            || list.next_element_seed(Coordinate { shape })?.transpose().map_err(FieldError::raise::<A::Error>);
        let refuse = |found| Err(Error::invalid_type(Token::Other(found), &self));
        let Some(x) = next()? else { return refuse("a list of no numbers") };
        let Some(y) = next()? else { return refuse("a list of one number") };
        let Some(width) = next()? else { return Ok(Point::new(narrow(x), narrow(y)).into()) };
        if !self.rectangles {
            return refuse("a list of more than two numbers");
        }
        let Some(height) = next()? else { return refuse("a list of three numbers") };
        let None = next()? else { return refuse("a list of more than four numbers") };
        let ((x, width), (y, height)) = (span(x, width), span(y, height));
        Ok(Area::new(x, y, width, height))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Area, A::Error> {
        let NamedPoint { x, y } = NamedPoint::deserialize(MapAccessDeserializer::new(object))?;
        Ok(Point::new(x, y).into())
    }
}

impl<'de> Deserialize<'de> for Area {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AreaVisitor { rectangles: true })
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AreaVisitor { rectangles: false }).map(|cell| Self::new(cell.x, cell.y))
    }
}

impl Serialize for Point {
    #[inline]
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        (self.x, self.y).serialize(output)
    }
}

impl Serialize for Area {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        (self.x, self.y, self.width, self.height).serialize(output)
    }
}

schema!(Point as "Point": {
    "description": "A cell, `[x, y]`. x grows to the right, and y downwards. A request may also have \
        `{\"x\": 3, \"y\": 4}`.",
    "type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2, "examples": [[3, 0]]
});

schema!(Area as "Area": {
    "description": "One cell, written as a point is, or the rectangle `[x, y, width, height]`.",
    "type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 4, "examples": [[3, 0], [0, 0, 2, 2]]
});

/// Stairs, a portal or a ledge: one step between any two cells.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Link)]
pub struct LinkBody {
    from: Point,
    to: Point,
    /// The whole cost of the step: 0, or from 0.001.
    #[schema(minimum = 0, maximum = 1_000_000_000)]
    cost: f64,
    /// Leads only from `from` to `to`.
    one_way: Option<bool>,
    /// Its cost multiplies the link's, and the link is shut to units that have it blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<Terrain>,
}

/// A thin wall between two cells that share a side.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Fence)]
pub struct FenceBody {
    from: Point,
    to: Point,
    /// Stops only the step from `from` to `to`.
    one_way: Option<bool>,
    /// The fence is then a wall only for units that have this blocked. Others add its cost to a step across it.
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<Terrain>,
}

/// Names a link or a fence. The one that was added may be sent back as it is: only its ends count.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Ends)]
pub struct EndsBody {
    from: Point,
    to: Point,
    /// Ignored.
    cost: Option<f64>,
    /// Ignored.
    one_way: Option<bool>,
    /// Ignored.
    terrain: Option<Terrain>,
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let Self { from, to, cost, one_way, terrain } = self.clone();
        LinkBody { from, to, cost, one_way: Some(one_way), terrain }.serialize(output)
    }
}

impl Serialize for Fence {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let Self { from, to, one_way, terrain } = self.clone();
        FenceBody { from, to, one_way: Some(one_way), terrain }.serialize(output)
    }
}

impl From<LinkBody> for Link {
    fn from(LinkBody { from, to, cost, one_way, terrain }: LinkBody) -> Self {
        Self { from, to, cost, one_way: one_way.unwrap_or(false), terrain }
    }
}

impl From<FenceBody> for Fence {
    fn from(FenceBody { from, to, one_way, terrain }: FenceBody) -> Self {
        Self { from, to, one_way: one_way.unwrap_or(false), terrain }
    }
}

impl From<EndsBody> for Ends {
    fn from(EndsBody { from, to, cost: _cost, one_way: _one_way, terrain: _terrain }: EndsBody) -> Self {
        Self { from, to }
    }
}

/// Converts each item of an optional list to the engine's type.
pub fn converted<T, U: From<T>>(list: Option<Vec<T>>) -> Vec<U> {
    list.unwrap_or_default().into_iter().map(U::from).collect()
}
