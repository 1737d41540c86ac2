//! Applies the options to each layer from the bottom up, and finds the cells' terrain, which are blocked, and the fences.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use glam::{DAffine2, DVec2};

use super::LoadedMap;
use super::fences::{self, Step};
use super::library::ResolvedObject;
use super::model::{Layer, Object, Shape, TileChunk, TiledMap};
use super::raster::Brush;
use super::rules::{Effect, RuleMatcher, is_freed};
use crate::engine::{Layout, MAX_NAME_CHARS, MAX_SIDE, Terrain};
use crate::import::canvas::{BLOCKED, Canvas, FREE_AND_BLOCKED, NONE, Palette};
use crate::import::error::{ImportError, Result, invalid, quoted};

/// How many tiles' paints a chunk keeps at hand, by their global ids.
const RECENT_TILES: usize = 128;
/// The work of remembering a cell that a thin wall covers.
const STEPS_A_THIN_CELL: usize = 32;
/// A shape that covers more cells is not thin, whatever its size says. A skewed map can stretch it that far.
const MAX_THIN_CELLS: usize = 4 * MAX_SIDE as usize;

pub(super) fn paint<'a>(loaded: LoadedMap<'a>, rules: &RuleMatcher<'_>) -> Result<Painting<'a>> {
    let LoadedMap { map, library, extent, quota, .. } = loaded;
    quota.charge_bytes(library.tiles().map(|tiles| tiles.len() * size_of::<Effect<'_>>()).sum())?;
    let of_tiles =
        library.tiles().map(|tiles| tiles.iter().map(|tile| rules.of_thing(library.of_tile(tile))).collect());
    let mut palette = Palette::new("terrains");
    palette.index_of(NONE.into())?;
    let terrain = rules.has_terrain().then(|| Canvas::new(extent.width, extent.height, u64::MAX)).transpose()?;
    let painting =
        Painting { marks: Canvas::new(extent.width, extent.height, u64::MAX)?, terrain, palette, fenced: Vec::new() };
    let mut painter = Painter {
        painting,
        of_tiles: of_tiles.collect::<Result<_>>()?,
        tile_terrains: HashMap::default(),
        loaded,
        rules,
    };

    let mut of_layers: Vec<Effect<'a>> = Vec::new();
    for layer in &map.layers {
        let effect = rules
            .of_layer(&layer.name, library.of_layer(layer))?
            .within(layer.group.map(|group| of_layers[group]).unwrap_or_default());
        of_layers.push(effect);
        painter.layer(layer, effect).map_err(|error| error.within(layer.title()))?;
    }
    let Painting { marks, fenced, .. } = &mut painter.painting;
    fenced.retain(|step| !step.iter().all(|cell| is_freed(marks.cells[*cell])));
    marks.cells.iter_mut().for_each(|cell| *cell = rules.blocks(*cell).into());
    Ok(painter.painting)
}

pub(super) struct Painting<'a> {
    /// The rules' marks until all layers are painted, and then 1 for each blocked cell.
    marks: Canvas<u8>,
    /// With a terrain option, each cell's index in `palette`.
    terrain: Option<Canvas<u16>>,
    palette: Palette<Cow<'a, str>>,
    /// The steps that lines and thin shapes cut.
    pub fenced: Vec<Step>,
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
        let Self { marks, terrain, mut palette, .. } = self;
        let Some(mut canvas) = terrain else { return marks.into_layout(&FREE_AND_BLOCKED, usize::from) };
        let blocked = palette.index_of(BLOCKED.into())?;
        canvas.cells.iter_mut().zip(marks.cells).filter(|(_, mark)| *mark == 1).for_each(|(cell, _)| *cell = blocked);
        let terrains = palette.entries.iter().map(|text| Terrain::parse(text).ok_or_else(|| not_a_terrain(text)));
        canvas.into_layout(&terrains.collect::<Result<Vec<_>>>()?, usize::from)
    }

    fn mix(&mut self, effect: Effect<'a>) -> Result<Paint> {
        let terrain = match effect.terrain {
            // So that no long text is looked up for each cell.
            Some(text) if text.len() > 4 * MAX_NAME_CHARS => return Err(not_a_terrain(text)),
            text => text.map(|text| self.palette.index_of(text.into())).transpose()?,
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
    /// With `terrain_tile`, the index in the palette of each global id that has been met.
    tile_terrains: HashMap<u32, u16>,
    loaded: LoadedMap<'a>,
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
            let height = |object: &Object| self.loaded.map.projection.place(object.position, 0.0, true).translation.y;
            objects.sort_by(|a, b| height(a).total_cmp(&height(b)));
        }
        objects.into_iter().try_for_each(|object| self.object(object, layer.offset, effect))
    }

    /// Even a chunk that no option selects is decoded, so that a damaged file is never taken for a whole one.
    fn chunk(&mut self, chunk: &TileChunk<'_>, of_layer: Effect<'a>) -> Result<()> {
        let looks_into = self.rules.looks_into(of_layer);
        let (by_tile, origin) = (looks_into || self.rules.names_tiles(), self.loaded.extent.origin);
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
                    (*known, *paint) = (*gid, self.tile(*gid, of_layer, looks_into)?);
                }
                self.painting.set(y * width + x, *paint);
            }
            Ok(())
        })
    }

    /// Returns the paint of the tile `gid`. Its tileset is needed only if an option `looks_into` it.
    fn tile(&mut self, gid: u32, of_layer: Effect<'a>, looks_into: bool) -> Result<Paint> {
        let place = if looks_into { self.loaded.library.locate(gid).map_err(Clone::clone)? } else { None };
        let effect = place.map(|(range, tile)| self.of_tiles[range][tile]).unwrap_or_default().within(of_layer);
        if !self.rules.names_tiles() || effect.is_ignored() {
            return self.painting.mix(effect);
        }
        let terrain = match self.tile_terrains.get(&gid) {
            Some(terrain) => *terrain,
            None => self.new_tile_terrain(gid)?,
        };
        Ok(Paint { marks: effect.marks, terrain: Some(terrain) })
    }

    fn new_tile_terrain(&mut self, gid: u32) -> Result<u16> {
        let (name, known) = (self.loaded.library.tile_name(gid)?, self.painting.palette.entries.len());
        let terrain = self.painting.palette.index_of(name.clone().into())?;
        if usize::from(terrain) < known {
            return Err(invalid(format!("two tilesets have a tile {}; rename one of them in Tiled", quoted(&name))));
        }
        self.tile_terrains.insert(gid, terrain);
        Ok(terrain)
    }

    fn object(&mut self, object: &'a Object, offset: DVec2, of_layer: Effect<'a>) -> Result<()> {
        let LoadedMap { map, library, extent, quota, costs } = self.loaded;
        let resolved = library.resolve(object).map_err(Clone::clone)?;
        let effect = self.rules.of_thing(resolved.attributes)?.within(of_layer);
        let is_wall = effect.is_wall(costs) && !matches!(resolved.shape, Shape::Marker);
        if effect.is_none() || !(is_wall || resolved.shape.has_area()) {
            return Ok(());
        }
        let paint = self.painting.mix(effect)?;
        // A thin wall that is turned covers a centre here and there, and would leave gaps between them.
        let mut is_thin = is_wall && is_thin(&resolved, map);
        let (mut covered, mut covers_any) = (HashSet::default(), false);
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
                    covers_any = true;
                    is_thin &= covered.len() < MAX_THIN_CELLS;
                    if is_thin {
                        let first = (top + row * down) * extent.width as usize;
                        covered.extend(columns.clone().step_by(across).map(|x| first + x));
                    }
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
        quota.charge_steps(covered.len() * STEPS_A_THIN_CELL, "shapes")?;
        if !is_wall || (covers_any && !is_thin) {
            return Ok(());
        }
        let to_cells = map.projection.screen_to_cells(extent.origin) * on_screen;
        fences::outline(resolved.shape, resolved.size).windows(2).try_for_each(|piece| {
            fences::cut(self.loaded, [piece[0], piece[1]].map(|corner| to_cells.transform_point2(corner)), |step| {
                match step.iter().any(|cell| covered.contains(cell)) {
                    true => Ok(()),
                    false => quota.push(&mut self.painting.fenced, step),
                }
            })
        })
    }
}

/// Whether an object is a rectangle, an ellipse or a capsule that is narrower than a cell.
fn is_thin(object: &ResolvedObject<'_>, map: &TiledMap<'_>) -> bool {
    let has_size = matches!(object.shape, Shape::Rectangle | Shape::Ellipse | Shape::Capsule);
    has_size && object.tileset.is_none() && map.projection.is_thin(object.size)
}
