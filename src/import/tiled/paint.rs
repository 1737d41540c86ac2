//! Applies the rules to each layer, and finds the cells that they block.

use glam::{DAffine2, DVec2};

use super::Extent;
use super::library::Library;
use super::model::{Layer, Object, TileChunk, TiledMap};
use super::placement::Projection;
use super::quota::Quota;
use super::raster::Brush;
use super::rules::{BLOCKED, RuleMatcher, WALKABLE};
use crate::engine::Point;
use crate::import::error::Result;
use crate::import::mask::Mask;

pub(super) fn paint(
    map: &TiledMap<'_>,
    library: &Library,
    rules: &RuleMatcher<'_>,
    extent: Extent,
    quota: &Quota,
) -> Result<Mask> {
    let mut painter = Painter {
        mask: Mask::new(extent.width, extent.height, u64::MAX)?,
        origin: extent.origin,
        projection: map.projection,
        blocking: blocking_tiles(library, rules)?,
        library,
        rules,
        quota,
    };
    let mut marks: Vec<u8> = Vec::new();
    for layer in &map.layers {
        let mark = rules.marks(layer)? | layer.group.map_or(0, |group| marks[group]);
        marks.push(mark);
        painter.layer(layer, mark).map_err(|error| error.within(layer.title()))?;
    }
    let free = if rules.has_walkable() { WALKABLE } else { 0 };
    painter.mask.cells.iter_mut().for_each(|cell| *cell = u8::from(*cell != free));
    Ok(painter.mask)
}

/// Applies the rules to every described tile. Returns whether each is blocked, by range and then by tile.
fn blocking_tiles(library: &Library, rules: &RuleMatcher<'_>) -> Result<Vec<Vec<bool>>> {
    library.tiles().map(|tiles| tiles.iter().map(|tile| rules.blocks(tile.into())).collect()).collect()
}

struct Painter<'a> {
    /// Holds `BLOCKED` and `WALKABLE` bits until all layers are painted.
    mask: Mask,
    origin: Point,
    projection: Projection,
    blocking: Vec<Vec<bool>>,
    library: &'a Library,
    rules: &'a RuleMatcher<'a>,
    quota: &'a Quota,
}

impl Painter<'_> {
    /// Paints a layer's tiles and objects. Each gets `mark`, and also `BLOCKED` if a rule matches it.
    fn layer(&mut self, layer: &Layer<'_>, mark: u8) -> Result<()> {
        layer.chunks.iter().try_for_each(|chunk| self.chunk(chunk, mark))?;
        if mark != 0 || self.rules.looks_at_tiles() {
            layer.objects.iter().try_for_each(|object| self.object(object, layer.offset, mark))?;
        }
        Ok(())
    }

    /// Even a chunk that no rule selects is decoded, so that a damaged file is never taken for a whole one.
    fn chunk(&mut self, chunk: &TileChunk<'_>, mark: u8) -> Result<()> {
        let by_tile = mark & BLOCKED == 0 && self.rules.looks_at_tiles();
        let left = i64::from(chunk.x) - i64::from(self.origin.x);
        let top = i64::from(chunk.y) - i64::from(self.origin.y);
        let mut latest = (0, 0);
        chunk.rows(&mut |row, gids| {
            let y = usize::try_from(top + i64::from(row)).ok().filter(|y| *y < self.mask.height);
            let Some(y) = y else { return Ok(()) };
            let cells = self.mask.row(y).iter_mut().skip(left.max(0) as usize);
            let tiles = cells.zip(gids.iter().skip((-left).max(0) as usize));
            if !by_tile {
                tiles.for_each(|(cell, gid)| *cell |= if *gid == 0 { 0 } else { mark });
                return Ok(());
            }
            for (cell, gid) in tiles.filter(|(_, gid)| **gid != 0) {
                if *gid != latest.0 {
                    let place = self.library.locate(*gid).map_err(Clone::clone)?;
                    let blocked = place.is_some_and(|(range, tile)| self.blocking[range][tile]);
                    latest = (*gid, if blocked { mark | BLOCKED } else { mark });
                }
                *cell |= latest.1;
            }
            Ok(())
        })
    }

    fn object(&mut self, object: &Object, offset: DVec2, mark: u8) -> Result<()> {
        let resolved = self.library.resolve(object).map_err(Clone::clone)?;
        let mark = if self.rules.blocks(resolved.attributes)? { mark | BLOCKED } else { mark };
        if mark == 0 {
            return Ok(());
        }
        let anchor = resolved.tileset.map(|tileset| tileset.anchor.unwrap_or(self.projection.default_anchor));
        let on_screen = self.projection.place(object.position, resolved.rotation, anchor.is_some())
            * DAffine2::from_translation(-anchor.unwrap_or_default() * resolved.size);
        let to_cells = self.projection.to_cells(self.origin)? * (DAffine2::from_translation(offset) * on_screen);
        Brush { mask: &mut self.mask, mark, quota: self.quota }.shape(resolved.shape, resolved.size, to_cells)
    }
}
