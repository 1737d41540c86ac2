//! Joins the levels of a world into one map, each at its place.

use std::collections::HashSet;

use glam::I64Vec2;

use super::model::{Container, WorldLayout, with_layers};
use crate::engine::{Layout, Point, Terrain, check_size};
use crate::import::attachments::Attachments;
use crate::import::canvas::{BLOCKED, Canvas, Palette, name};
use crate::import::error::{Result, invalid, quoted};
use crate::import::path::FilePath;

/// One level's layer.
struct Patch<'a> {
    level: &'a str,
    /// Its first cell in the world.
    at: I64Vec2,
    size: I64Vec2,
    /// Indexes into the palette, in reading order.
    cells: Vec<u16>,
}

/// Joins the IntGrid `layer` of all `levels`. The cells between them have the terrain `blocked`.
pub(super) fn join(
    levels: &[&Container<'_>],
    layer: &str,
    attachments: &Attachments<'_>,
    max_cells: u64,
) -> Result<Layout> {
    check_own_files(levels)?;
    // An entry is a value, or `None` for the cells between levels, which is what a new canvas is filled with.
    let mut palette = Palette::new("values");
    palette.index_of(None)?;
    let (mut patches, mut first_pixel) = (Vec::<Patch<'_>>::new(), None);
    let (mut min, mut max, mut area) = (I64Vec2::MAX, I64Vec2::MIN, 0);
    for level in levels {
        let patch = with_layers(level, attachments, |layers| {
            let layer = layers.iter().find(|own| own.identifier == layer);
            let layer = layer.ok_or_else(|| invalid("it lacks the layer that the first level has"))?;
            check_size(layer.width, layer.height, max_cells)?;
            let size = I64Vec2::new(layer.width as i64, layer.height as i64);
            let after = |axis: I64Vec2| patches.last().map_or(I64Vec2::ZERO, |last| last.at + last.size * axis);
            let at = match level.world_layout {
                Some(WorldLayout::LinearHorizontal) => after(I64Vec2::X),
                Some(WorldLayout::LinearVertical) => after(I64Vec2::Y),
                _ => place(level, layer.cell_size, &mut first_pixel)?,
            };
            (min, max, area) = (min.min(at), max.max(at + size), area + size.element_product());
            check_size((max - min).x as u64, (max - min).y as u64, max_cells)?;
            // Levels that overlap are found only later, and must not fill the memory until then.
            if area as u64 > max_cells {
                return Err(invalid("it lies over others; upload such levels one by one"));
            }
            let mut cells = Vec::new();
            layer.each_value(max_cells, |value| palette.index_of(Some(value)).map(|index| cells.push(index)))?;
            Ok(Patch { level: &level.identifier, at, size, cells })
        });
        patches.push(patch.map_err(|error| error.within(format!("the level {}", quoted(&level.identifier))))?);
    }

    let mut canvas = Canvas::<u16>::new((max - min).x as u64, (max - min).y as u64, max_cells)?;
    for Patch { level, at, size, cells } in patches {
        for (row, y) in cells.chunks(size.x as usize).zip((at - min).y as usize..) {
            let under = &mut canvas.row(y)[(at - min).x as usize..][..row.len()];
            if under.iter().any(|cell| *cell != 0) {
                return Err(invalid(format!(
                    "the level {} lies over another; upload such levels one by one",
                    quoted(level)
                )));
            }
            under.copy_from_slice(row);
        }
    }
    let terrain = |entry: &Option<i32>| entry.map_or_else(|| name(BLOCKED), |value| Terrain::Number(value.into()));
    let layout = canvas.into_layout(&palette.entries.iter().map(terrain).collect::<Vec<_>>(), usize::from)?;
    layout
        .at_origin(Point::new(min.x as i32, min.y as i32))
        .map_err(|fault| invalid(format!("the levels lie too far out: {fault}")))
}

/// Returns the cell of the world at which a level begins. It must lie whole cells from the level at `first_pixel`.
fn place(level: &Container<'_>, cell_size: u32, first_pixel: &mut Option<I64Vec2>) -> Result<I64Vec2> {
    let (Some(x), Some(y), 1..) = (level.world_x, level.world_y, cell_size) else {
        return Err(invalid("it has no place in the world, as it lacks worldX, worldY or __gridSize"));
    };
    let (pixel, cell) = (I64Vec2::new(x.into(), y.into()), I64Vec2::splat(cell_size.into()));
    if (pixel - *first_pixel.get_or_insert(pixel)) % cell != I64Vec2::ZERO {
        return Err(invalid(format!(
            "its cells are out of line with the first level's; move it by whole cells of {cell_size} pixels"
        )));
    }
    Ok(pixel.div_euclid(cell))
}

/// Refuses levels that share a file, which would be parsed once for each of them.
fn check_own_files(levels: &[&Container<'_>]) -> Result<()> {
    let mut names = HashSet::new();
    let mut paths = levels.iter().filter_map(|level| level.external_rel_path.as_deref());
    match paths.find(|path| !names.insert(FilePath::new(path).folded_name().to_owned())) {
        Some(path) => Err(invalid(format!("several levels have a file with the name of {}", quoted(path)))),
        None => Ok(()),
    }
}
