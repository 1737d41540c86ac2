//! What the service says about a stored map.

use std::time::SystemTime;

use serde::Serialize;
use utoipa::ToSchema;

use super::movement::ProfileTable;
use crate::engine::{
    Area, Costs, Diagonal, GridKind, IndexState, Point, PreparedMap, Profiles, TerrainSet, Transitions, Wrap,
};
use crate::service::{MapSummary, MapVersion};

/// About what an entry of a cost table takes as JSON.
const COST_BYTES: usize = 16;

/// One version of a stored map, without its cells.
#[derive(Serialize, ToSchema)]
pub struct MapInfo<'a> {
    id: &'a str,
    /// Rises with each write and is never used again. It is also the `ETag`.
    version: u64,
    width: u32,
    height: u32,
    origin: Point,
    topology: GridKind,
    /// Null if no sides of the map meet.
    // Not described as required, or C# clients would refuse the null.
    wrap: Option<Wrap>,
    /// Left out if there are none, and out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    floors: Option<Vec<Area>>,
    /// How many cells the map's own costs block.
    blocked_cells: u64,
    /// Left out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<&'a Costs>,
    /// Left out if there are none, and out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    transitions: Option<&'a Transitions>,
    diagonal: Diagonal,
    straight_cost: f64,
    diagonal_cost: f64,
    size: u32,
    /// Left out if it is empty, and out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    transparent: Option<&'a TerrainSet>,
    /// Left out if it is empty, and out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    opaque: Option<&'a TerrainSet>,
    /// Left out if it is true, and out of listings.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacles_stop_sight: Option<bool>,
    /// Left out of listings.
    #[schema(value_type = Option<ProfileTable>, nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    profiles: Option<&'a Profiles>,
    /// When the map will be deleted unless it is written or queried first.
    #[schema(required, format = DateTime)]
    expires_at: Option<String>,
    index: IndexState,
}

/// One page of the stored maps, in the order of their ids.
#[derive(Serialize, ToSchema)]
pub struct MapList<'a> {
    pub maps: Vec<MapInfo<'a>>,
    /// Pass it as `after` for the next page; null on the last.
    #[schema(required)]
    pub next: Option<String>,
}

fn timestamp(time: SystemTime) -> String {
    format!("{:.3}", jiff::Timestamp::try_from(time).unwrap_or(jiff::Timestamp::MAX))
}

/// Estimates the bytes that a map's costs, lists of terrains and profiles take as JSON.
pub fn table_bytes(map: &PreparedMap) -> usize {
    let sight = &map.rules().sight;
    let own = map.costs().table.len()
        + sight.transparent.as_slice().len()
        + sight.opaque.as_slice().len()
        + map.rules().transitions.terrains_named();
    (own + map.profiles().values().map(|profile| profile.terrains_named()).sum::<usize>()) * COST_BYTES
}

impl<'a> From<&'a MapVersion> for MapInfo<'a> {
    fn from(version: &'a MapVersion) -> Self {
        let map = &version.map;
        let (layout, rules) = (map.layout(), map.rules());
        Self {
            id: &version.id,
            version: version.version,
            width: layout.width(),
            height: layout.height(),
            origin: layout.origin(),
            topology: layout.shape().kind,
            wrap: layout.shape().wrap,
            blocked_cells: map.blocked_cells(),
            floors: Some(map.floors()).filter(|floors| !floors.is_empty()),
            costs: Some(map.costs()),
            transitions: Some(&rules.transitions).filter(|list| !list.is_empty()),
            diagonal: rules.diagonal,
            straight_cost: rules.straight_cost,
            diagonal_cost: rules.diagonal_cost,
            size: rules.size,
            transparent: Some(&rules.sight.transparent).filter(|list| !list.is_empty()),
            opaque: Some(&rules.sight.opaque).filter(|list| !list.is_empty()),
            obstacles_stop_sight: (!rules.sight.obstacles_stop_sight).then_some(false),
            profiles: Some(map.profiles()),
            expires_at: version.expires_at.map(timestamp),
            index: map.index_state(),
        }
    }
}

impl<'a> From<&'a MapSummary> for MapInfo<'a> {
    fn from(summary: &'a MapSummary) -> Self {
        Self {
            id: &summary.id,
            version: summary.version,
            width: summary.width,
            height: summary.height,
            origin: summary.origin,
            topology: summary.shape.kind,
            wrap: summary.shape.wrap,
            blocked_cells: summary.blocked_cells,
            floors: None,
            costs: None,
            transitions: None,
            diagonal: summary.rules.diagonal,
            straight_cost: summary.rules.straight_cost,
            diagonal_cost: summary.rules.diagonal_cost,
            size: summary.rules.size,
            transparent: None,
            opaque: None,
            obstacles_stop_sight: None,
            profiles: None,
            expires_at: summary.expires_at.map(timestamp),
            index: summary.index,
        }
    }
}
