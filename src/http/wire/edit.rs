//! The bodies of an edit and of a clone.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::geometry::{EndsBody, FenceBody, LinkBody, converted};
use super::grid::{Grid, GridSeed, read_shape};
use super::movement::ProfileTable;
use crate::engine::{Area, Costs, Edit, Paint, Point, Terrain};
use crate::http::json::Document;
use crate::http::problem::{Code, Problem};

/// Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Paint)]
struct PaintFields<'a> {
    /// Is filled with `terrain`.
    area: Option<Area>,
    terrain: Option<Terrain>,
    /// Where the first cell of `grid` goes.
    at: Option<Point>,
    /// A block of rows.
    #[serde(borrow)]
    #[schema(value_type = Option<Grid>)]
    grid: Option<&'a RawValue>,
}

impl PaintFields<'_> {
    fn is_whole(&self) -> bool {
        (self.area.is_some() && self.terrain.is_some()) || (self.at.is_some() && self.grid.is_some())
    }

    /// `index` is its place in `set`.
    fn into_paint(self, index: usize) -> Result<Paint, Problem> {
        let refuse = |name: &str, predicate: &str| {
            let detail = format!("`set[{index}].{name}` {predicate}; give `area` and `terrain`, or `at` and `grid`");
            Problem::new(if name == "grid" { Code::InvalidMap } else { Code::InvalidField }, detail)
                .at(format!("/{name}"))
        };
        let missing = |name| refuse(name, "is missing");
        match self {
            Self { area, terrain, at: None, grid: None } => Ok(Paint::Fill {
                area: area.ok_or_else(|| missing("area"))?,
                terrain: terrain.ok_or_else(|| missing("terrain"))?,
            }),
            Self { area: None, terrain: None, at, grid } => {
                let (at, grid) = (at.ok_or_else(|| missing("at"))?, grid.ok_or_else(|| missing("grid"))?);
                let name = format!("set[{index}].grid");
                let block = read_shape(Document::of_field(grid, &name), GridSeed { max_cells: u64::MAX });
                let block = block.and_then(|grid| grid.into_block(at, &name));
                Ok(Paint::Block(Box::new(block.map_err(|problem| problem.at("/grid"))?)))
            }
            Self { at, .. } => {
                Err(refuse(if at.is_some() { "at" } else { "grid" }, "does not go with `area` or `terrain`"))
            }
        }
    }
}

/// The field `set`. It keeps nothing after an item that lacks a field, as that item is refused. A list of `{}` would
/// otherwise take twenty times the memory of its text.
#[derive(Default)]
struct Paints<'a>(Vec<PaintFields<'a>>);

impl<'de: 'a, 'a> Deserialize<'de> for Paints<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Paints<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(fields) = list.next_element()? {
            if self.0.last().is_none_or(PaintFields::is_whole) {
                self.0.push(fields);
            }
        }
        Ok(self)
    }
}

/// Changes to a map, applied whole or not at all. Removals come before additions.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"set": [{"area": [2, 0], "terrain": "."}]})))]
pub struct MapEdit<'a> {
    /// Applied in order.
    #[serde(borrow)]
    #[schema(value_type = Option<Vec<PaintFields>>)]
    set: Option<Paints<'a>>,
    /// Merged into the map's, before `set`.
    costs: Option<Costs>,
    /// Replaces all of the map's profiles.
    profiles: Option<ProfileTable>,
    remove_links: Option<Vec<EndsBody>>,
    /// Each replaces any link with the same ends.
    add_links: Option<Vec<LinkBody>>,
    remove_fences: Option<Vec<EndsBody>>,
    /// Each replaces any fence with the same ends.
    add_fences: Option<Vec<FenceBody>>,
    /// The map's new lifetime after its last write or query; 0 keeps it for good.
    ttl_seconds: Option<u64>,
}

/// A [`MapEdit`] in the engine's types.
pub struct EditRequest {
    pub edit: Edit,
    /// `None` leaves the map's lifetime as it is.
    pub ttl_seconds: Option<u64>,
}

impl EditRequest {
    /// Reads an edit. Only the limit on a body bounds its lists.
    pub fn read(document: Document<'_>) -> Result<Self, Problem> {
        let body: MapEdit = document.read()?;
        let paint = |(index, fields): (usize, PaintFields)| {
            fields.into_paint(index).map_err(|problem| problem.at(format!("/set/{index}")))
        };
        let edit = Edit {
            set: body.set.unwrap_or_default().0.into_iter().enumerate().map(paint).collect::<Result<_, _>>()?,
            costs: body.costs.unwrap_or_default(),
            profiles: body.profiles.map(|table| table.0),
            remove_links: converted(body.remove_links),
            add_links: converted(body.add_links),
            remove_fences: converted(body.remove_fences),
            add_fences: converted(body.add_fences),
        };
        Ok(Self { edit, ttl_seconds: body.ttl_seconds })
    }
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"id": "dungeon-17", "ttl_seconds": 3600})))]
pub struct CloneRequest {
    /// The copy's id, which must be free; a random one if not given.
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$")]
    pub id: Option<String>,
    /// Deletes the copy this long after its last write or query. The source's expiry is not inherited.
    pub ttl_seconds: Option<u64>,
}
