//! The body of an upload, and the settings that its query string may hold.

use axum::body::Bytes;

use super::geometry::{FenceBody, LinkBody, converted};
use super::grid::{Grid, Side};
use super::movement::ProfileTable;
use crate::engine::{Area, Costs, Diagonal, Fault, FaultKind, Layout, MapSpec, Movement, Point, Profiles};
use crate::http::body;
use crate::http::json::{Reader, parse, request};
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};

request! {
    /// A map: `grid`, or else `width` and `height`.
    #[derive(Default)]
    #[schema(examples(json!({"grid": ["..#.", ".~#.", "...."], "costs": {".": 1, "~": 3, "#": "blocked"}})))]
    pub struct MapUpload {
        grid: Option<Grid>,
        /// Needed with a flat `grid`, or with none.
        #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
        width: Option<Side>,
        /// Needed without `grid`.
        #[schema(value_type = Option<u32>, minimum = 1, maximum = 65_535)]
        height: Option<Side>,
        /// Without `grid`: these areas hold terrain 1, and all else terrain 0.
        blocked: Option<Vec<Area>>,
        /// The coordinates of the first cell; `[0, 0]` if not given.
        origin: Option<Point>,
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
        #[schema(value_type = Option<ProfileTable>)]
        profiles: Option<Profiles>,
        links: Option<Vec<LinkBody>>,
        fences: Option<Vec<FenceBody>>,
        /// Deletes the map this long after its last write. 0, the default, keeps it for good.
        ttl_seconds: Option<u64>,
    }
}

/// What a file cannot say of itself, from the query string. It wins over the same fields of a JSON body.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub costs: Option<Costs>,
    diagonal: Option<Diagonal>,
    straight_cost: Option<f64>,
    diagonal_cost: Option<f64>,
    size: Option<u32>,
    ttl_seconds: Option<u64>,
}

impl Settings {
    pub fn from_params(params: &mut Params) -> Result<Self, Problem> {
        Ok(Self {
            costs: params.take("costs")?,
            diagonal: params.take("diagonal")?,
            straight_cost: params.take("straight_cost")?,
            diagonal_cost: params.take("diagonal_cost")?,
            size: params.take("size")?,
            ttl_seconds: params.take("ttl_seconds")?,
        })
    }

    /// The map of `layout` under these settings, and its `ttl_seconds`. `costs` serve unless the settings have theirs.
    pub fn into_spec(self, layout: Layout, costs: Costs) -> (MapSpec, u64) {
        let Self { diagonal, straight_cost, diagonal_cost, size, .. } = self;
        let costs = self.costs.unwrap_or(costs);
        let movement = Movement { diagonal, straight_cost, diagonal_cost, size, use_links: None, costs };
        (MapSpec { movement, ..MapSpec::new(layout) }, self.ttl_seconds.unwrap_or(0))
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
    let reader = Reader::new(text).with_max_cells(max_cells);
    if !text.trim_start().starts_with('[') {
        return parse(&reader, "the body");
    }
    match parse(&reader, "the grid") {
        Ok(grid) => Ok(MapUpload { grid: Some(grid), ..MapUpload::default() }),
        Err(problem) if problem.code == Code::InvalidField => {
            Err(Problem { pointer: problem.pointer, ..Problem::new(Code::InvalidMap, problem.detail) })
        }
        Err(problem) => Err(problem),
    }
}

impl MapUpload {
    fn into_spec(mut self, given: Settings, max_cells: u64) -> Result<(MapSpec, u64), Fault> {
        let layout = self.take_layout(max_cells)?;
        let settings = Settings {
            costs: given.costs.or(self.costs),
            diagonal: given.diagonal.or(self.diagonal),
            straight_cost: given.straight_cost.or(self.straight_cost),
            diagonal_cost: given.diagonal_cost.or(self.diagonal_cost.filter(|_| given.straight_cost.is_none())),
            size: given.size.or(self.size),
            ttl_seconds: given.ttl_seconds.or(self.ttl_seconds),
        };
        let (spec, ttl_seconds) = settings.into_spec(layout, Costs::standard());
        let (profiles, links, fences) =
            (self.profiles.unwrap_or_default(), converted(self.links), converted(self.fences));
        Ok((MapSpec { profiles, links, fences, ..spec }, ttl_seconds))
    }

    fn take_layout(&mut self, max_cells: u64) -> Result<Layout, Fault> {
        let (origin, blocked) = (self.origin.unwrap_or_default(), self.blocked.take().unwrap_or_default());
        match (self.grid.take(), self.width, self.height) {
            (Some(_), ..) if !blocked.is_empty() => {
                Err(Fault::field("/blocked", "`blocked` is for a map without `grid`; give one or the other"))
            }
            (Some(grid), width, height) => grid.into_layout(width, height, max_cells)?.at_origin(origin),
            (None, Some(Side(width)), Some(Side(height))) => Layout::open(width, height, origin, &blocked, max_cells),
            (None, width, height) => {
                let missing = if width.is_some() { "height" } else { height.map_or("grid", |_| "width") };
                let detail = format!("`{missing}` is missing; a map needs `grid`, or both `width` and `height`");
                Err(Fault::new(FaultKind::InvalidMap, detail).at(format!("/{missing}")))
            }
        }
    }
}
