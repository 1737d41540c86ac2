//! Applies the options to each layer from the bottom up, and finds the cells' terrain and which are blocked.

use std::ops::Range;

use glam::{DAffine2, DVec2};

use super::Level;
use super::model::{Layer, Object, TileChunk};
use super::raster::Brush;
use super::rules::{Effect, RuleMatcher};
use crate::engine::{Layout, MAX_NAME_CHARS, Terrain};
use crate::import::canvas::{BLOCKED, Canvas, FREE_AND_BLOCKED, NONE, Palette};
use crate::import::error::{ImportError, Result, invalid, quoted};

/// How many tiles' paints a chunk keeps at hand, by their global ids.
const RECENT_TILES: usize = 128;

pub(super) fn paint<'a>(level: Level<'a>, rules: &RuleMatcher<'_>) -> Result<Painting<'a>> {
    let Level { map, library, extent, quota } = level;
    quota.charge_bytes(library.tiles().map(|tiles| tiles.len() * size_of::<Effect<'_>>()).sum())?;
    let of_tiles = library.tiles().map(|tiles| tiles.iter().map(|tile| rules.of_thing(tile.into())).collect());
    let mut palette = Palette::new("terrains");
    palette.index_of(NONE)?;
    let terrain = rules.has_terrain().then(|| Canvas::new(extent.width, extent.height, u64::MAX)).transpose()?;
    let painting = Painting { marks: Canvas::new(extent.width, extent.height, u64::MAX)?, terrain, palette };
    let mut painter = Painter { painting, of_tiles: of_tiles.collect::<Result<_>>()?, level, rules };

    let mut of_layers: Vec<Effect<'a>> = Vec::new();
    for layer in &map.layers {
        let effect = rules.of_layer(layer)?.within(layer.group.map(|group| of_layers[group]).unwrap_or_default());
        of_layers.push(effect);
        painter.layer(layer, effect).map_err(|error| error.within(layer.title()))?;
    }
    painter.painting.marks.cells.iter_mut().for_each(|cell| *cell = rules.blocks(*cell).into());
    Ok(painter.painting)
}

pub(super) struct Painting<'a> {
    /// The rules' marks until all layers are painted, and then 1 for each blocked cell.
    marks: Canvas<u8>,
    /// With a terrain option, each cell's index in `palette`.
    terrain: Option<Canvas<u16>>,
    palette: Palette<&'a str>,
}

/// An [`Effect`] whose terrain is in the palette.
#[derive(Clone, Copy, Default)]
struct Paint {
    marks: u8,
    terrain: Option<u16>,
}

impl<'a> Painting<'a> {
    pub fn blocked_cells(&self) -> usize {
        self.marks.cells.iter().filter(|cell| **cell == 1).count()
    }

    pub fn into_layout(self) -> Result<Layout> {
        let Self { marks, terrain, mut palette } = self;
        let Some(mut canvas) = terrain else { return marks.into_layout(&FREE_AND_BLOCKED, usize::from) };
        let blocked = palette.index_of(BLOCKED)?;
        canvas.cells.iter_mut().zip(marks.cells).filter(|(_, mark)| *mark == 1).for_each(|(cell, _)| *cell = blocked);
        let terrains = palette.entries.iter().map(|text| Terrain::parse(text).ok_or_else(|| not_a_terrain(text)));
        canvas.into_layout(&terrains.collect::<Result<Vec<_>>>()?, usize::from)
    }

    fn mix(&mut self, effect: Effect<'a>) -> Result<Paint> {
        let terrain = match effect.terrain {
            // So that no long text is looked up for each cell.
            Some(text) if text.len() > 4 * MAX_NAME_CHARS => return Err(not_a_terrain(text)),
            text => text.map(|text| self.palette.index_of(text)).transpose()?,
        };
        Ok(Paint { marks: effect.marks, terrain })
    }

    /// Paints the cell at `index`, in reading order.
    fn set(&mut self, index: usize, paint: Paint) {
        self.marks.cells[index] |= paint.marks;
        if let (Some(canvas), Some(terrain)) = (&mut self.terrain, paint.terrain) {
            canvas.cells[index] = terrain;
        }
    }

    /// Paints every `step`th of the `columns` of a row.
    fn fill(&mut self, y: usize, columns: Range<usize>, step: usize, paint: Paint) {
        each_nth(&mut self.marks.row(y)[columns.clone()], step, |cell| *cell |= paint.marks);
        if let (Some(canvas), Some(terrain)) = (&mut self.terrain, paint.terrain) {
            each_nth(&mut canvas.row(y)[columns], step, |cell| *cell = terrain);
        }
    }
}

/// Changes every `step`th of the `cells`. Without gaps, the compiler does many at once.
fn each_nth<T>(cells: &mut [T], step: usize, change: impl Fn(&mut T)) {
    match step {
        1 => cells.iter_mut().for_each(change),
        _ => cells.iter_mut().step_by(step).for_each(change),
    }
}

fn not_a_terrain(text: &str) -> ImportError {
    invalid(format!(
        "{} cannot be a terrain: a name has up to {MAX_NAME_CHARS} characters, and is not other or values",
        quoted(text)
    ))
}

struct Painter<'a, 'b> {
    painting: Painting<'a>,
    /// For each described tile, by range and then by tile.
    of_tiles: Vec<Vec<Effect<'a>>>,
    level: Level<'a>,
    rules: &'b RuleMatcher<'b>,
}

impl<'a> Painter<'a, '_> {
    /// Paints a layer's tiles and objects, each with its own effect within the layer's.
    fn layer(&mut self, layer: &'a Layer<'a>, effect: Effect<'a>) -> Result<()> {
        layer.chunks.iter().try_for_each(|chunk| self.chunk(chunk, effect))?;
        if effect.is_none() && !self.rules.looks_at_objects() {
            return Ok(());
        }
        let mut objects: Vec<&Object> = layer.objects.iter().collect();
        if self.rules.has_terrain() && !layer.keeps_order {
            let height = |object: &Object| self.level.map.projection.place(object.position, 0.0, true).translation.y;
            objects.sort_by(|a, b| height(a).total_cmp(&height(b)));
        }
        objects.into_iter().try_for_each(|object| self.object(object, layer.offset, effect))
    }

    /// Even a chunk that no option selects is decoded, so that a damaged file is never taken for a whole one.
    fn chunk(&mut self, chunk: &TileChunk<'_>, of_layer: Effect<'a>) -> Result<()> {
        let (by_tile, origin) = (self.rules.looks_into(of_layer), self.level.extent.origin);
        let (left, top) = (i64::from(chunk.x) - i64::from(origin.x), i64::from(chunk.y) - i64::from(origin.y));
        let (width, height) = (self.painting.marks.width, self.painting.marks.height);
        let mut recent = [(0, Paint::default()); RECENT_TILES];
        chunk.rows(&mut |row, gids| {
            let Some(y) = usize::try_from(top + i64::from(row)).ok().filter(|y| *y < height) else { return Ok(()) };
            let (first, gids) = (left.max(0) as usize, gids.iter().skip((-left).max(0) as usize));
            if !by_tile {
                let tiles = self.painting.marks.row(y).iter_mut().skip(first).zip(gids);
                tiles.for_each(|(cell, gid)| *cell |= if *gid == 0 { 0 } else { of_layer.marks });
                return Ok(());
            }
            for (x, gid) in (first..width).zip(gids).filter(|(_, gid)| **gid != 0) {
                let (known, paint) = &mut recent[*gid as usize % RECENT_TILES];
                if known != gid {
                    let place = self.level.library.locate(*gid).map_err(Clone::clone)?;
                    let of_tile = place.map(|(range, tile)| self.of_tiles[range][tile]).unwrap_or_default();
                    (*known, *paint) = (*gid, self.painting.mix(of_tile.within(of_layer))?);
                }
                self.painting.set(y * width + x, *paint);
            }
            Ok(())
        })
    }

    fn object(&mut self, object: &'a Object, offset: DVec2, of_layer: Effect<'a>) -> Result<()> {
        let Level { map, library, extent, quota } = self.level;
        let resolved = library.resolve(object).map_err(Clone::clone)?;
        let effect = self.rules.of_thing(resolved.attributes)?.within(of_layer);
        if effect.is_none() || !resolved.shape.has_area() {
            return Ok(());
        }
        let paint = self.painting.mix(effect)?;
        let anchor = resolved.tileset.map(|tileset| tileset.anchor.unwrap_or(map.projection.default_anchor));
        let on_screen = DAffine2::from_translation(offset)
            * (map.projection.place(object.position, resolved.rotation, anchor.is_some())
                * DAffine2::from_translation(-anchor.unwrap_or_default() * resolved.size));
        for lattice in map.projection.lattices(extent.origin)? {
            let ((left, top), (across, down)) = (lattice.first, lattice.step);
            let (width, height) = (extent.width as usize - left, extent.height as usize - top);
            let fill = &mut |row: usize, columns: Range<usize>| {
                if let Some(last) = columns.clone().next_back() {
                    let columns = left + columns.start * across..left + last * across + 1;
                    self.painting.fill(top + row * down, columns, across, paint);
                }
            };
            // Marks are bytes, and are painted 16 at a time. Terrain takes longer, and cells with gaps much longer.
            let cells_a_step = match (across, paint.terrain) {
                (1, None) => 16,
                (1, Some(_)) => 6,
                _ => 1,
            };
            let (width, height) = (width.div_ceil(across), height.div_ceil(down));
            let mut brush = Brush { width, height, fill, cells_a_step, quota };
            brush.shape(resolved.shape, resolved.size, lattice.from_screen * on_screen)?;
        }
        Ok(())
    }
}
