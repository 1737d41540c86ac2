//! Points, areas, and the things that join two points.

use serde::de::{MapAccess, SeqAccess};

use crate::engine::{Area, Ends, Fence, Link, Point};
use crate::http::json::{Complaint, FromJson, List, Object, members, request, schema, whole};

/// Beyond every cell of every map, yet the distance from `-FAR` to `FAR` fits in 32 bits.
const FAR: i64 = (1 << 30) - 1;

struct Coordinate(i64);

impl Coordinate {
    /// One that 32 bits cannot hold is outside the map, and so is the nearest that they can.
    fn narrow(&self) -> i32 {
        self.0.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

impl FromJson for Coordinate {
    const EXPECTED: &str = "given in whole numbers";

    #[inline]
    fn number(value: f64) -> Result<Self, Complaint> {
        whole(value).map(Self).ok_or_else(|| Complaint::expected_not_number(Self::EXPECTED, value))
    }
}

fn wrong_length<'de, T: FromJson, A: SeqAccess<'de>>(list: &List<'_, A>, length: &str) -> A::Error {
    list.reader.fail(Complaint::expected(T::EXPECTED, format_args!("a list of {length}")))
}

#[inline]
fn pair<'de, T: FromJson, A: SeqAccess<'de>>(list: &mut List<'_, A>) -> Result<(Coordinate, Coordinate), A::Error> {
    let Some(x) = list.next_part()? else { return Err(wrong_length::<T, A>(list, "no numbers")) };
    let Some(y) = list.next_part()? else { return Err(wrong_length::<T, A>(list, "one number")) };
    Ok((x, y))
}

/// The form `{"x": 3, "y": 4}`.
fn named_pair<'de, A: MapAccess<'de>>(mut object: Object<'_, A>) -> Result<Point, A::Error> {
    let (mut x, mut y) = (None::<Coordinate>, None::<Coordinate>);
    while let Some(name) = object.next_name()? {
        match &*name {
            "x" => object.field("x", &mut x)?,
            "y" => object.field("y", &mut y)?,
            _ => return Err(object.unknown(&name, &["x", "y"])),
        }
    }
    Ok(Point::new(object.finish("x", x)?.narrow(), object.finish("y", y)?.narrow()))
}

impl FromJson for Point {
    const EXPECTED: &str = "a point, [x, y]";

    #[inline]
    fn list<'de, A: SeqAccess<'de>>(mut list: List<'_, A>) -> Result<Self, A::Error> {
        let (x, y) = pair::<Self, A>(&mut list)?;
        match list.next_part::<f64>()? {
            None => Ok(Self::new(x.narrow(), y.narrow())),
            Some(_) => Err(wrong_length::<Self, A>(&list, "more than two numbers")),
        }
    }

    fn object<'de, A: MapAccess<'de>>(object: Object<'_, A>) -> Result<Self, A::Error> {
        named_pair(object)
    }
}

/// A start and a length in 32 bits that cover the same cells of any map.
fn span(start: &Coordinate, length: &Coordinate) -> (i32, i32) {
    if length.0 < 1 || (i32::try_from(start.0).is_ok() && i32::try_from(length.0).is_ok()) {
        return (start.narrow(), length.narrow());
    }
    let (first, end) = (start.0.clamp(-FAR, FAR), start.0.saturating_add(length.0).clamp(-FAR, FAR));
    (first as i32, (end - first).max(1) as i32)
}

impl FromJson for Area {
    const EXPECTED: &str = "an area, [x, y] or [x, y, width, height]";

    #[inline]
    fn list<'de, A: SeqAccess<'de>>(mut list: List<'_, A>) -> Result<Self, A::Error> {
        let (x, y) = pair::<Self, A>(&mut list)?;
        let Some(width) = list.next_part()? else { return Ok(Point::new(x.narrow(), y.narrow()).into()) };
        let Some(height) = list.next_part()? else { return Err(wrong_length::<Self, A>(&list, "three numbers")) };
        if list.next_part::<f64>()?.is_some() {
            return Err(wrong_length::<Self, A>(&list, "more than four numbers"));
        }
        let ((x, width), (y, height)) = (span(&x, &width), span(&y, &height));
        Ok(Self::new(x, y, width, height))
    }

    fn object<'de, A: MapAccess<'de>>(object: Object<'_, A>) -> Result<Self, A::Error> {
        named_pair(object).map(Self::from)
    }
}

/// The one form in which answers give a [`Point`].
pub struct Position;

schema!(Position as "Position": {
    "description": "`[x, y]`. x grows to the right, and y downwards.",
    "type": "array", "prefixItems": [{"type": "integer"}, {"type": "integer"}],
    "items": {"type": "integer"}, "minItems": 2, "maxItems": 2, "examples": [[3, 4]]
});

schema!(Point as "Point" using Position: {
    "description": "A cell, as `[x, y]` or `{\"x\": 3, \"y\": 4}`.",
    "oneOf": [
        {"$ref": "#/components/schemas/Position"},
        {
            "type": "object", "required": ["x", "y"], "additionalProperties": false,
            "properties": {"x": {"type": "integer"}, "y": {"type": "integer"}}
        }
    ]
});

schema!(Area as "Area" using Point: {
    "description": "One cell, or the rectangle `[x, y, width, height]`.",
    "oneOf": [
        {"$ref": "#/components/schemas/Point"},
        {
            "type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4,
            "prefixItems": [
                {"type": "integer"}, {"type": "integer"},
                {"type": "integer", "minimum": 1}, {"type": "integer", "minimum": 1}
            ]
        }
    ]
});

request! {
    /// Stairs, a portal or a ledge: one step between any two cells.
    #[schema(as = Link)]
    pub struct LinkBody {
        from: Point,
        to: Point,
        /// The whole cost of the step: 0, or from 0.001.
        #[schema(minimum = 0, maximum = 1_000_000_000)]
        cost: f64,
        /// Leads only from `from` to `to`.
        one_way: Option<bool>,
    }
}

request! {
    /// A thin wall between two cells that share a side.
    #[schema(as = Fence)]
    pub struct FenceBody {
        from: Point,
        to: Point,
        /// Stops only the step from `from` to `to`.
        one_way: Option<bool>,
    }
}

request! {
    /// Names a link or a fence. The one that was added may be sent back as it is: only its ends count.
    #[schema(as = Ends)]
    pub struct EndsBody {
        from: Point,
        to: Point,
        /// Ignored.
        cost: Option<f64>,
        /// Ignored.
        one_way: Option<bool>,
    }
}

members!(Link: from, to, cost, one_way);
members!(Fence: from, to, one_way);

impl From<LinkBody> for Link {
    fn from(LinkBody { from, to, cost, one_way }: LinkBody) -> Self {
        Self { from, to, cost, one_way: one_way.unwrap_or(false) }
    }
}

impl From<FenceBody> for Fence {
    fn from(FenceBody { from, to, one_way }: FenceBody) -> Self {
        Self { from, to, one_way: one_way.unwrap_or(false) }
    }
}

impl From<EndsBody> for Ends {
    fn from(EndsBody { from, to, cost: _cost, one_way: _one_way }: EndsBody) -> Self {
        Self { from, to }
    }
}

/// An optional list of a request, as the engine's list.
pub fn converted<T, U: From<T>>(list: Option<Vec<T>>) -> Vec<U> {
    list.unwrap_or_default().into_iter().map(U::from).collect()
}
