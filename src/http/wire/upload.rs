//! The body of an upload, and the settings that its query string may hold.

use axum::body::Bytes;
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use super::geometry::{FenceBody, LinkBody, converted};
use super::grid::{Grid, Side, as_invalid_map};
use super::movement::ProfileTable;
use crate::engine::{
    Area, Cost, Costs, Diagonal, Fault, FaultKind, GridKind, Layout, MapSpec, Movement, Point, Shape, Terrain,
    TerrainSet, Wrap,
};
use crate::http::body;
use crate::http::json::{ReadLimits, parse};
use crate::http::params::Params;
use crate::http::problem::Problem;
use crate::import::Imported;

/// A map: `grid`, or else `width` and `height`.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"grid": ["..#.", ".~#.", "...."], "costs": {".": 1, "~": 3, "#": "blocked"}})))]
pub struct MapUpload {
    /// The cells.
    grid: Option<Grid>,
    /// Needed with a `grid` that is a flat list or one string, or with none.
    #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
    width: Option<Side>,
    /// Needed without `grid`.
    #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
    height: Option<Side>,
    /// Without `grid`: these areas hold terrain 1, and all else terrain 0.
    blocked: Option<Vec<Area>>,
    /// The coordinates of the first cell; `[0, 0]` if not given.
    origin: Option<Point>,
    topology: Option<GridKind>,
    wrap: Option<Wrap>,
    /// Must cover every terrain of the grid. If not given, `0` and `.` cost 1, and `1` and `#` are blocked.
    costs: Option<Costs>,
    diagonal: Option<Diagonal>,
    /// The length of a straight step; 1 if not given.
    #[schema(minimum = 0.001, maximum = 10_000)]
    straight_cost: Option<f64>,
    /// The length of a diagonal step: 1 to 2 times `straight_cost`, and √2 times if not given.
    #[schema(minimum = 0.001, maximum = 20_000)]
    diagonal_cost: Option<f64>,
    /// The side of the square of cells that a unit covers; 1 if not given.
    #[schema(minimum = 1, maximum = 16)]
    size: Option<u32>,
    /// Terrains that never stop sight, whatever they cost.
    transparent: Option<TerrainSet>,
    /// Terrains that always stop sight, whatever they cost.
    opaque: Option<TerrainSet>,
    /// Whether a request's `obstacles` stop sight; true if not given.
    obstacles_stop_sight: Option<bool>,
    /// Movement rules by name, which a query picks with `profile`.
    profiles: Option<ProfileTable>,
    links: Option<Vec<LinkBody>>,
    fences: Option<Vec<FenceBody>>,
    /// Deletes the map this long after its last write or query. 0, the default, keeps it for good.
    ttl_seconds: Option<u64>,
}

/// What a file cannot say of itself, from the query string. It wins over the same fields of a JSON body.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub costs: Option<Costs>,
    topology: Option<GridKind>,
    wrap: Option<Wrap>,
    /// Has no costs, as those of an upload replace others and do not merge with them.
    movement: Movement,
    ttl_seconds: Option<u64>,
}

impl Settings {
    pub fn from_params(params: &mut Params) -> Result<Self, Problem> {
        Ok(Self {
            costs: params.take("costs")?,
            topology: params.take("topology")?,
            wrap: params.take("wrap")?,
            movement: Movement {
                diagonal: params.take("diagonal")?,
                straight_cost: params.take("straight_cost")?,
                diagonal_cost: params.take("diagonal_cost")?,
                size: params.take("size")?,
                transparent: params.take("transparent")?,
                opaque: params.take("opaque")?,
                obstacles_stop_sight: params.take("obstacles_stop_sight")?,
                ..Movement::default()
            },
            ttl_seconds: params.take("ttl_seconds")?,
        })
    }

    /// Applies the settings to `layout`. Returns the map and its `ttl_seconds`.
    fn into_spec(self, layout: Layout) -> (MapSpec, u64) {
        let shape = self.shape_over(layout.shape());
        let movement = Movement { costs: self.costs.unwrap_or_else(Costs::standard), ..self.movement };
        (MapSpec { movement, ..MapSpec::new(layout.with_shape(shape)) }, self.ttl_seconds.unwrap_or(0))
    }

    /// Applies the settings to a file's map, whose costs already include theirs.
    /// Refuses a `topology` other than that of the file's own hexagons, as its cells would get other neighbours.
    pub fn into_spec_of_file(self, file: Imported) -> Result<(MapSpec, u64), Fault> {
        let Imported { layout, costs, fences } = file;
        let own = layout.shape();
        if let Some(given) = self.topology.filter(|given| own.is_hexagonal() && *given != own.kind) {
            let detail = format!("topology is {}, but the file's is {}; leave it out", json!(given), json!(own.kind));
            return Err(Fault::field("/topology", detail));
        }
        let (spec, ttl_seconds) = Self { costs: Some(costs), ..self }.into_spec(layout);
        Ok((MapSpec { fences, ..spec }, ttl_seconds))
    }

    /// The shape that a file or a body has stated, changed as the settings state.
    fn shape_over(&self, stated: Shape) -> Shape {
        Shape { kind: self.topology.unwrap_or(stated.kind), wrap: self.wrap.or(stated.wrap) }
    }
}

/// Reads an upload object, or a bare list of rows, into a map and its `ttl_seconds`.
pub fn read_json(body: Bytes, settings: Settings, max_cells: u64) -> Result<(MapSpec, u64), Problem> {
    let upload = parse_upload(&body::text(&body)?, max_cells)?;
    // The text may be the largest thing in memory, and the layout is about to be copied.
    drop(body);
    Ok(upload.into_spec(settings, max_cells)?)
}

fn parse_upload(text: &str, max_cells: u64) -> Result<MapUpload, Problem> {
    let (limits, is_bare_grid) = (ReadLimits { max_cells, ..ReadLimits::NONE }, text.trim_start().starts_with('['));
    let upload = if is_bare_grid {
        parse(text, "the grid", limits).map(|grid| MapUpload { grid: Some(grid), ..MapUpload::default() })
    } else {
        parse(text, "the body", limits)
    };
    upload.map_err(|problem| {
        let in_shape = is_bare_grid || matches!(problem.field(), Some("grid" | "width" | "height"));
        if in_shape { as_invalid_map(problem) } else { problem }
    })
}

impl MapUpload {
    fn into_spec(mut self, given: Settings, max_cells: u64) -> Result<(MapSpec, u64), Fault> {
        let shape = given.shape_over(Shape { kind: self.topology.unwrap_or_default(), wrap: self.wrap });
        let has_walls = self.blocked.as_ref().is_some_and(|areas| !areas.is_empty());
        let layout = self.take_layout(shape, max_cells)?;
        let Self { diagonal, straight_cost, diagonal_cost, size, transparent, opaque, obstacles_stop_sight, .. } = self;
        let movement = Movement {
            diagonal,
            straight_cost,
            diagonal_cost,
            size,
            transparent,
            opaque,
            obstacles_stop_sight,
            ..Movement::default()
        };
        let mut costs = given.costs.or(self.costs);
        if let Some(costs) = costs.as_mut().filter(|costs| has_walls && costs.other.is_some() && !costs.values) {
            // So that `other` does not cover the areas that the upload calls blocked.
            costs.table.entry(Terrain::Number(1.0)).or_insert(Cost::Blocked);
        }
        let settings = Settings {
            costs,
            movement: given.movement.or(&movement),
            ttl_seconds: given.ttl_seconds.or(self.ttl_seconds),
            ..given
        };
        let (spec, ttl_seconds) = settings.into_spec(layout);
        let (links, fences) = (converted(self.links), converted(self.fences));
        Ok((MapSpec { profiles: self.profiles.unwrap_or_default().0, links, fences, ..spec }, ttl_seconds))
    }

    fn take_layout(&mut self, shape: Shape, max_cells: u64) -> Result<Layout, Fault> {
        let (origin, blocked) = (self.origin.unwrap_or_default(), self.blocked.take().unwrap_or_default());
        match (self.grid.take(), self.width, self.height) {
            (Some(_), ..) if !blocked.is_empty() => {
                Err(Fault::field("/blocked", "`blocked` is for a map without `grid`; give one or the other"))
            }
            (Some(grid), width, height) => {
                grid.into_layout(width, height, max_cells)?.with_shape(shape).at_origin(origin)
            }
            (None, Some(Side(width)), Some(Side(height))) => {
                Layout::open(width, height, origin, &[], max_cells)?.with_shape(shape).with_blocked(&blocked, max_cells)
            }
            (None, width, height) => {
                let missing = if width.is_some() { "height" } else { height.map_or("grid", |_| "width") };
                let detail = format!("`{missing}` is missing; a map needs `grid`, or both `width` and `height`");
                Err(Fault::new(FaultKind::InvalidMap, detail).at(format!("/{missing}")))
            }
        }
    }
}
