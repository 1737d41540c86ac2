//! The body of an upload, and the settings that its query string may hold.

use std::marker::PhantomData;

use axum::body::Bytes;
use serde_json::json;
use serde_json::value::RawValue;

use super::geometry::{FenceBody, LinkBody, converted};
use super::grid::{Grid, GridSeed, Side, read_shape};
use super::movement::{ProfileTable, movement_from, with_movement};
use crate::engine::{
    Area, Cost, Costs, Fault, FaultKind, Fence, GridKind, Layout, Link, MapSpec, Movement, Point, Profiles, Shape,
    Terrain, Wrap,
};
use crate::http::body;
use crate::http::json::Document;
use crate::http::params::Params;
use crate::http::problem::Problem;
use crate::import::Imported;

with_movement! {
    of a map;
    /// A map: `grid`, or else `width` and `height`.
    #[schema(examples(json!({"grid": ["..#.", ".~#.", "...."], "costs": {".": 1, "~": 3, "#": "blocked"}})))]
    pub struct MapUpload<'a> {
        /// The cells.
        #[serde(borrow)]
        #[schema(value_type = Option<Grid>)]
        grid: Option<&'a RawValue>,
        /// Needed with a `grid` that is a flat list or one string, or with none.
        #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
        width: Option<&'a RawValue>,
        /// Needed without `grid`.
        #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
        height: Option<&'a RawValue>,
        /// Without `grid`: these areas hold terrain 1, and all else terrain 0.
        blocked: Option<Vec<Area>>,
        /// The coordinates of the first cell; `[0, 0]` if not given.
        origin: Option<Point>,
        topology: Option<GridKind>,
        wrap: Option<Wrap>,
        /// Up to 256 areas that only links join, with at least one cell between any two. All else is blocked.
        floors: Option<Vec<Area>>,
        /// Movement rules by name, which a query picks with `profile`.
        profiles: Option<ProfileTable>,
        links: Option<Vec<LinkBody>>,
        fences: Option<Vec<FenceBody>>,
        /// Deletes the map this long after its last write or query. 0, the default, keeps it for good.
        ttl_seconds: Option<u64>,
    }
}

/// What an upload asks the service to store.
pub struct NewMap {
    pub spec: MapSpec,
    /// 0 keeps the map for good.
    pub ttl_seconds: u64,
}

/// What a file cannot say of itself, from the query string. It wins over the same fields of a JSON body.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub costs: Option<Costs>,
    topology: Option<GridKind>,
    wrap: Option<Wrap>,
    floors: Option<Vec<Area>>,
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
            floors: params.take("floors")?,
            movement: movement_from(params)?,
            ttl_seconds: params.take("ttl_seconds")?,
        })
    }

    /// Fills in what these settings leave out from those of a `body`.
    fn or(self, body: Self) -> Self {
        Self {
            costs: self.costs.or(body.costs),
            topology: self.topology.or(body.topology),
            wrap: self.wrap.or(body.wrap),
            floors: self.floors.or(body.floors),
            movement: self.movement.or(&body.movement),
            ttl_seconds: self.ttl_seconds.or(body.ttl_seconds),
        }
    }

    /// Gives `spec` the shape, the floors and the movement rules of these settings.
    fn apply_to(self, spec: MapSpec) -> NewMap {
        let shape = self.shape_over(spec.layout.shape());
        let movement = Movement { costs: self.costs.unwrap_or_else(Costs::standard), ..self.movement };
        let floors = self.floors.unwrap_or_default();
        let spec = MapSpec { layout: spec.layout.with_shape(shape), movement, floors, ..spec };
        NewMap { spec, ttl_seconds: self.ttl_seconds.unwrap_or(0) }
    }

    /// Applies the settings to a file's map, whose costs already include theirs.
    /// Refuses a `topology` other than that of the file's own hexagons, as its cells would get other neighbours.
    pub fn apply_to_file(self, file: Imported) -> Result<NewMap, Fault> {
        let Imported { layout, costs, fences } = file;
        let own = layout.shape();
        if let Some(given) = self.topology.filter(|given| own.is_hexagonal() && *given != own.kind) {
            let detail = format!("topology is {}, but the file's is {}; leave it out", json!(given), json!(own.kind));
            return Err(Fault::field("/topology", detail));
        }
        Ok(Self { costs: Some(costs), ..self }.apply_to(MapSpec { fences, ..MapSpec::new(layout) }))
    }

    /// The shape that a file has stated, changed as the settings state.
    fn shape_over(&self, stated: Shape) -> Shape {
        Shape { kind: self.topology.unwrap_or(stated.kind), wrap: self.wrap.or(stated.wrap) }
    }
}

/// Reads an upload object, or a bare list of rows.
pub fn read_json(body: Bytes, settings: Settings, max_cells: u64) -> Result<NewMap, Problem> {
    let mut upload = JsonMap::read(&body::text(&body)?, max_cells)?;
    // The text may be the largest thing in memory, and the layout is about to be copied.
    drop(body);
    upload.settings = settings.or(upload.settings);
    Ok(upload.into_map(max_cells)?)
}

/// A [`MapUpload`] that has been read whole, and no longer needs its text.
#[derive(Default)]
struct JsonMap {
    grid: Option<Grid>,
    width: Option<Side>,
    height: Option<Side>,
    blocked: Vec<Area>,
    origin: Point,
    settings: Settings,
    profiles: Profiles,
    links: Vec<Link>,
    fences: Vec<Fence>,
}

impl JsonMap {
    fn read(text: &str, max_cells: u64) -> Result<Self, Problem> {
        let read_grid = |grid| read_shape(grid, GridSeed { max_cells });
        if text.trim_start().starts_with('[') {
            return Ok(Self { grid: Some(read_grid(Document::new(text, "the grid"))?), ..Self::default() });
        }
        let mut body: MapUpload = Document::new(text, "the body").read()?;
        let grid =
            body.grid.map(|grid| read_grid(Document::of_field(grid, "grid")).map_err(|problem| problem.at("/grid")));
        let side = |name: &str, value: Option<&RawValue>| {
            let side = value.map(|value| read_shape(Document::of_field(value, name), PhantomData)).transpose();
            side.map_err(|problem| problem.at(format!("/{name}")))
        };
        let (costs, movement) = (body.costs.take(), body.take_movement());
        Ok(Self {
            grid: grid.transpose()?,
            width: side("width", body.width)?,
            height: side("height", body.height)?,
            blocked: body.blocked.unwrap_or_default(),
            origin: body.origin.unwrap_or_default(),
            settings: Settings {
                costs,
                topology: body.topology,
                wrap: body.wrap,
                floors: body.floors,
                movement,
                ttl_seconds: body.ttl_seconds,
            },
            profiles: body.profiles.unwrap_or_default().0,
            links: converted(body.links),
            fences: converted(body.fences),
        })
    }

    fn into_map(mut self, max_cells: u64) -> Result<NewMap, Fault> {
        let layout = self.take_layout(max_cells)?;
        let Self { blocked, mut settings, profiles, links, fences, .. } = self;
        if let Some(costs) =
            settings.costs.as_mut().filter(|costs| !blocked.is_empty() && costs.other.is_some() && !costs.values)
        {
            // The cost of `other` must not cover the areas that the upload calls blocked.
            costs.table.entry(Terrain::Number(1.0)).or_insert(Cost::Blocked);
        }
        Ok(settings.apply_to(MapSpec { profiles, links, fences, ..MapSpec::new(layout) }))
    }

    fn take_layout(&mut self, max_cells: u64) -> Result<Layout, Fault> {
        let (origin, blocked, shape) = (self.origin, &self.blocked, self.settings.shape_over(Shape::default()));
        match (self.grid.take(), self.width, self.height) {
            (Some(_), ..) if !blocked.is_empty() => {
                Err(Fault::field("/blocked", "`blocked` is for a map without `grid`; give one or the other"))
            }
            (Some(grid), width, height) => {
                grid.into_layout(width, height, max_cells)?.with_shape(shape).at_origin(origin)
            }
            (None, Some(Side(width)), Some(Side(height))) => {
                Layout::open(width, height, origin, &[], max_cells)?.with_shape(shape).with_blocked(blocked, max_cells)
            }
            (None, width, height) => {
                let missing = if width.is_some() { "height" } else { height.map_or("grid", |_| "width") };
                let detail = format!("`{missing}` is missing; a map needs `grid`, or both `width` and `height`");
                Err(Fault::new(FaultKind::InvalidMap, detail).at(format!("/{missing}")))
            }
        }
    }
}
