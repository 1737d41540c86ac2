//! Maps of the Tiled editor, as XML (TMX) or JSON (TMJ).
//!
//! `tmx` and `tmj` read a file into the one `model`; `library` adds the tilesets and templates beside it; `paint`
//! applies the `rules`; and if they do not say what is blocked, `offers` lists what could.

mod allowance;
mod data;
mod library;
mod members;
mod model;
mod offers;
mod paint;
mod placement;
mod raster;
mod rules;
mod tmj;
mod tmx;
mod xml;

use allowance::Allowance;
use library::Library;
use model::{Chunk, Document, Map};
pub(super) use rules::Rule;
use rules::Rules;

use super::beside::Beside;
use super::error::{Result, invalid, too_large};
use crate::engine::{Layout, Point, check_size};

/// A row of a chunk takes some time however few tiles it has.
const STEPS_A_ROW: usize = 8;

pub(super) fn read(text: &str, beside: &Beside<'_>, rules: &[Rule], max_cells: u64) -> Result<Layout> {
    let allowance = Allowance::new(max_cells);
    let Document::Map(mut map) = parse(text, &allowance)? else {
        return Err(invalid("the file is a Tiled tileset or template, not a map; send it beside its map"));
    };
    let extent = extent(&map, max_cells)?;
    let rows = map.layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.height as usize);
    allowance.spend(rows.fold(0, usize::saturating_add).saturating_mul(STEPS_A_ROW), "narrow chunks")?;
    let library = Library::load(&mut map, beside, &allowance)?;
    let rules = Rules::new(rules, &allowance);
    if rules.is_empty() {
        return Err(offers::rule_needed(&map, &library, None, &allowance)?);
    }
    let mask = paint::paint(&map, &library, &rules, extent, &allowance)?;
    if let Some(idle) = rules.first_idle() {
        // What it names may be in a file that was left out.
        return Err(match library.first_missing().filter(|_| idle.looks_at_tiles()) {
            Some(missing) => missing.clone(),
            None => offers::rule_needed(&map, &library, Some(idle), &allowance)?,
        });
    }
    let layout = mask.into_layout()?.at_origin(extent.origin);
    layout.map_err(|fault| invalid(format!("the map's chunks lie too far out: {fault}")))
}

fn parse<'a>(text: &'a str, allowance: &Allowance) -> Result<Document<'a>> {
    match text.trim_start().bytes().next() {
        Some(b'<') => tmx::parse(text, allowance),
        Some(b'{') => tmj::parse(text, allowance),
        _ => Err(invalid("a Tiled file is XML or JSON, but this starts with neither < nor {")),
    }
}

/// The cells that a map spans.
#[derive(Clone, Copy, Debug)]
struct Extent {
    origin: Point,
    width: u64,
    height: u64,
}

/// Checks every size that the file declares, before anything is decompressed.
fn extent(map: &Map<'_>, max_cells: u64) -> Result<Extent> {
    let chunks = || map.layers.iter().flat_map(|layer| &layer.chunks).filter(|chunk| chunk.cells() > 0);
    let span = |along: fn(&Chunk<'_>) -> (i32, u32)| {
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
    let (tiles, limit) = (chunks().map(Chunk::cells).fold(0, u64::saturating_add), max_cells.saturating_mul(4));
    if tiles > limit {
        let detail = format!("the layers hold {tiles} tiles together; the limit is {limit}, 4 times --max-cells");
        return Err(too_large(detail));
    }
    Ok(Extent { origin: Point::new(x, y), width, height })
}
