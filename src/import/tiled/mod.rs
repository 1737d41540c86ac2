//! Maps of the Tiled editor, as XML (TMX) or JSON (TMJ).
//!
//! `tmx` and `tmj` read a file into the one `model`; `library` adds the attached tilesets, templates and `project`;
//! `paint` applies the `rules`, with `raster` for areas and `fences` for lines; and if they do not say what is
//! blocked, `advice` lists the `choices` that could.

mod advice;
mod choices;
mod data;
mod defaults;
mod fences;
mod library;
mod loader;
mod members;
mod model;
mod paint;
mod pattern;
mod placement;
mod project;
mod properties;
mod quota;
mod raster;
mod rules;
mod terrain_sets;
mod tmj;
mod tmx;
mod xml;

use library::Library;
pub(super) use model::GID_BITS;
use model::{Document, TileChunk, TiledMap};
use project::Project;
use quota::Quota;
use rules::RuleMatcher;
pub(super) use rules::{Rule, TerrainSource};

use super::attachments::Attachments;
use super::cause::{Cause, CauseKind};
use super::error::{Result, advised, invalid, too_large};
use crate::engine::{Costs, Fence, Layout, Point, Shape, check_size};

/// The fixed work of decoding one row of a chunk, however few tiles it has.
const STEPS_A_ROW: usize = 8;

/// Returns the map's cells and its fences.
pub(super) fn read(
    file: &[u8],
    attachments: &Attachments<'_>,
    rules: &[Rule],
    terrain: Option<&TerrainSource>,
    costs: &Costs,
    max_cells: u64,
) -> Result<(Layout, Vec<Fence>)> {
    let quota = Quota::new(max_cells);
    let project = Project::load(attachments, &quota)?;
    let text = loader::decode(file)?;
    let Document::Map(mut map) = loader::parse(&text, &project, &quota)? else {
        let cause = Cause::new(CauseKind::NotAMap, "the file is a Tiled tileset or template, not a map");
        return Err(advised(cause, "send it beside its map"));
    };
    let extent = extent(&map, max_cells)?;
    let rows = map.layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.height as usize);
    quota.charge_steps(rows.fold(0, usize::saturating_add).saturating_mul(STEPS_A_ROW), "narrow chunks")?;
    let library = Library::load(&mut map, project, attachments, &quota)?;
    let loaded = LoadedMap { map: &map, library: &library, extent, costs, quota: &quota };
    let rules = RuleMatcher::new(rules, terrain, &quota);
    if !rules.decides_anything() {
        return Err(advice::rule_needed(loaded, None)?);
    }
    let mut painting = paint::paint(loaded, &rules)?;
    if let Some(unmatched) = rules.first_unmatched() {
        // The option might have matched something in a tileset or template that is missing or broken.
        return Err(match library.first_unreadable().filter(|_| unmatched.looks_at_tiles) {
            Some(unreadable) => unreadable.clone(),
            None => advice::rule_needed(loaded, Some(&unmatched))?,
        });
    }
    defaults::check(loaded, &rules)?;
    let shape = Shape { kind: map.projection.kind, wrap: None };
    let fenced = std::mem::take(&mut painting.fenced);
    let layout = painting.into_layout()?.with_shape(shape).at_origin(extent.origin);
    let layout = layout.map_err(|fault| invalid(format!("the map's chunks lie too far out: {fault}")))?;
    Ok((layout, fences::on(fenced, extent)))
}

/// A map with all that is needed to paint it.
#[derive(Clone, Copy)]
struct LoadedMap<'a> {
    map: &'a TiledMap<'a>,
    library: &'a Library,
    extent: Extent,
    costs: &'a Costs,
    quota: &'a Quota,
}

/// The cells that a map spans.
#[derive(Clone, Copy, Debug)]
struct Extent {
    origin: Point,
    width: u64,
    height: u64,
}

/// Checks every size that the file declares, before anything is decompressed. Returns the map's extent.
fn extent(map: &TiledMap<'_>, max_cells: u64) -> Result<Extent> {
    let chunks = || map.layers.iter().flat_map(|layer| &layer.chunks).filter(|chunk| chunk.cells() > 0);
    let span = |along: fn(&TileChunk<'_>) -> (i32, u32)| {
        let first = chunks().map(|chunk| along(chunk).0).min()?;
        let end = chunks().map(along).map(|(start, length)| i64::from(start) + i64::from(length)).max()?;
        Some((first, end.abs_diff(first.into())))
    };
    let spans = match map.infinite {
        true => span(|chunk| (chunk.x, chunk.width)).zip(span(|chunk| (chunk.y, chunk.height))),
        false => Some(((0, map.width), (0, map.height))),
    };
    let ((x, width), (y, height)) = spans.ok_or_else(|| invalid("the infinite map has no tiles, and so no size"))?;
    check_size(width, height, max_cells)?;
    let (tiles, limit) = (chunks().map(TileChunk::cells).fold(0, u64::saturating_add), max_cells.saturating_mul(4));
    if tiles > limit {
        let detail = format!("the layers hold {tiles} tiles together; the limit is {limit}, 4 times --max-cells");
        return Err(too_large(detail));
    }
    Ok(Extent { origin: Point::new(x, y), width, height })
}
