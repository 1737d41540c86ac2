//! The bodies of an edit and of a clone.

use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::geometry::{EndsBody, FenceBody, LinkBody, converted};
use super::grid::{Grid, as_invalid_map};
use super::movement::ProfileTable;
use crate::engine::{Area, Costs, Edit, Paint, Point, Terrain};
use crate::http::json::{FieldError, ReadLimits, parse};
use crate::http::problem::Problem;

/// Gives cells new terrain, which the map's costs must cover. It has `area` and `terrain`, or else `at` and `grid`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Paint)]
struct PaintFields {
    /// Is filled with `terrain`.
    area: Option<Area>,
    terrain: Option<Terrain>,
    /// Where the first cell of `grid` goes.
    at: Option<Point>,
    /// A block of rows.
    grid: Option<Grid>,
}

impl PaintFields {
    fn into_paint(self) -> Result<Paint, FieldError> {
        const FORMS: &str = "give `area` and `terrain`, or `at` and `grid`";
        let missing = |name| FieldError::new(format!("is missing; {FORMS}")).of_field(name);
        match self {
            Self { area, terrain, at: None, grid: None } => Ok(Paint::Fill {
                area: area.ok_or_else(|| missing("area"))?,
                terrain: terrain.ok_or_else(|| missing("terrain"))?,
            }),
            Self { area: None, terrain: None, at, grid } => {
                let (at, grid) = (at.ok_or_else(|| missing("at"))?, grid.ok_or_else(|| missing("grid"))?);
                Ok(Paint::Block(Box::new(grid.into_block(at)?)))
            }
            Self { at, .. } => {
                let stray = if at.is_some() { "at" } else { "grid" };
                Err(FieldError::new(format!("does not go with `area` or `terrain`; {FORMS}")).of_field(stray))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        PaintFields::deserialize(input)?.into_paint().map_err(FieldError::raise)
    }
}

/// Changes to a map, applied whole or not at all. Removals come before additions.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"set": [{"area": [2, 0], "terrain": "."}]})))]
pub struct MapEdit {
    /// Applied in order.
    #[schema(value_type = Option<Vec<PaintFields>>)]
    set: Option<Vec<Paint>>,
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

impl MapEdit {
    /// Reads an edit, which errors call `document`. Only its size bounds its lists. Returns it with its `ttl_seconds`.
    pub fn read(text: &str, document: &str) -> Result<(Edit, Option<u64>), Problem> {
        let body: Self = parse(text, document, ReadLimits::NONE).map_err(|problem| {
            let in_block = problem.field() == Some("set") && problem.segment(2) == Some("grid");
            if in_block { as_invalid_map(problem) } else { problem }
        })?;
        let edit = Edit {
            set: body.set.unwrap_or_default(),
            costs: body.costs.unwrap_or_default(),
            profiles: body.profiles.map(|table| table.0),
            remove_links: converted(body.remove_links),
            add_links: converted(body.add_links),
            remove_fences: converted(body.remove_fences),
            add_fences: converted(body.add_fences),
        };
        Ok((edit, body.ttl_seconds))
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
