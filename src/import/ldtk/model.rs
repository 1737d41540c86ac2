//! The parts of an LDtk file that hold its levels and their IntGrid layers.

use serde::Deserialize;

use crate::engine::{Layout, LayoutBuilder, Terrain, check_size};
use crate::import::attachments::Attachments;
use crate::import::encoding::decode_text;
use crate::import::error::{ImportError, MAX_QUOTED, Result, broken, invalid, quoted, too_large};
use crate::import::json::{self, Raw};

/// The most levels in a project, and the most layers in a level.
const MAX_ENTRIES: usize = 100_000;

/// A project, a world or a level: each file starts with one of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project or level")]
pub(super) struct Container<'a> {
    #[serde(default)]
    pub identifier: String,
    #[serde(borrow)]
    worlds: Raw<'a>,
    #[serde(borrow)]
    levels: Raw<'a>,
    #[serde(borrow)]
    layer_instances: Raw<'a>,
    pub external_rel_path: Option<String>,
    #[serde(borrow)]
    pub defs: Option<Definitions<'a>>,
    /// [`levels_of`] hands it down to each level.
    pub world_layout: Option<WorldLayout>,
    /// A level's place in pixels, unless the layout is linear.
    pub world_x: Option<i32>,
    pub world_y: Option<i32>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum WorldLayout {
    LinearHorizontal,
    LinearVertical,
    #[serde(other)]
    ByCoordinates,
}

#[derive(Deserialize)]
pub(super) struct Definitions<'a> {
    #[serde(borrow)]
    pub layers: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a layer")]
pub(super) struct LayerInstance<'a> {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid", default)]
    pub width: u64,
    #[serde(rename = "__cHei", default)]
    pub height: u64,
    /// The side of a cell in pixels.
    #[serde(rename = "__gridSize", default)]
    pub cell_size: u32,
    #[serde(rename = "intGridCsv", borrow)]
    values: Raw<'a>,
    /// Before LDtk 0.8: only the filled cells.
    #[serde(rename = "intGrid", borrow)]
    filled: Raw<'a>,
}

#[derive(Deserialize)]
struct FilledCell {
    #[serde(rename = "coordId")]
    index: usize,
    /// Counted from 0, where later versions count from 1.
    v: i32,
}

/// Collects the levels of all worlds. In a project of several worlds, each level is named `World/Level`.
pub(super) fn levels_of(project: Container<'_>) -> Result<Vec<Container<'_>>> {
    if project.layer_instances.is_some() {
        return Ok(vec![project]);
    }
    let (mut worlds, mut levels) = (Vec::new(), Vec::new());
    json::each(project.levels, |level| {
        push_bounded(&mut levels, Container { world_layout: project.world_layout, ..level }, "levels")
    })?;
    json::each(project.worlds, |world: Container<'_>| push_bounded(&mut worlds, world, "worlds"))?;
    for world in &worlds {
        json::each(world.levels, |mut level: Container<'_>| {
            if worlds.len() > 1 && world.identifier.len() <= MAX_QUOTED {
                level.identifier = format!("{}/{}", world.identifier, level.identifier);
            }
            push_bounded(&mut levels, Container { world_layout: world.world_layout, ..level }, "levels")
        })?;
    }
    if levels.is_empty() { Err(invalid("the file has no LDtk levels")) } else { Ok(levels) }
}

fn push_bounded<T>(list: &mut Vec<T>, entry: T, what: &str) -> Result<()> {
    if list.len() == MAX_ENTRIES {
        return Err(too_large(format!("the file has more than {MAX_ENTRIES} {what}; no flag raises that limit")));
    }
    list.push(entry);
    Ok(())
}

/// Calls `take` with the level's IntGrid layers, which may be in an attached file. A level without any is refused.
pub(super) fn with_layers<T>(
    level: &Container<'_>,
    attachments: &Attachments<'_>,
    take: impl FnOnce(&[LayerInstance<'_>]) -> Result<T>,
) -> Result<T> {
    let text;
    let instances = match (level.layer_instances, &level.external_rel_path) {
        (None, Some(path)) => {
            let within = |error: ImportError| error.within_file("level file", path);
            text = decode_text(attachments.find("level file", path)?).map_err(|error| within(error.into()))?;
            json::document::<Container<'_>>(&text).map_err(within)?.layer_instances
        }
        (instances, _) => instances,
    };
    let mut layers = Vec::new();
    json::each(instances, |layer: LayerInstance<'_>| match &*layer.kind {
        "IntGrid" => push_bounded(&mut layers, layer, "layers"),
        _ => Ok(()),
    })?;
    if layers.is_empty() {
        let level = quoted(&level.identifier);
        return Err(invalid(format!("the level {level} has no IntGrid layer; paint its walls in one")));
    }
    take(&layers)
}

impl LayerInstance<'_> {
    pub fn layout(&self, max_cells: u64) -> Result<Layout> {
        let mut builder = LayoutBuilder::new(max_cells);
        self.each_value(max_cells, |value| Ok(builder.push(Terrain::Number(value.into()))?))?;
        Ok(builder.finish(self.width)?)
    }

    /// Calls `take` with the value of each cell, in reading order.
    pub fn each_value(&self, max_cells: u64, take: impl FnMut(i32) -> Result<()>) -> Result<()> {
        self.read_values(max_cells, take)
            .map_err(|error| error.within(format!("the layer {}", quoted(&self.identifier))))
    }

    fn read_values(&self, max_cells: u64, mut take: impl FnMut(i32) -> Result<()>) -> Result<()> {
        let (width, height) = (self.width, self.height);
        check_size(width, height, max_cells)?;
        let mismatch = |how: &str| broken(format!("it has {how} values than its {width} by {height} cells"));
        if self.values.is_none() && self.filled.is_some() {
            let mut values = vec![0; (width * height) as usize];
            json::each(self.filled, |cell: FilledCell| {
                *values.get_mut(cell.index).ok_or_else(|| mismatch("more"))? = cell.v.saturating_add(1);
                Ok(())
            })?;
            return values.into_iter().try_for_each(take);
        }
        let mut cells_left = width * height;
        json::each(self.values, |value| {
            cells_left = cells_left.checked_sub(1).ok_or_else(|| mismatch("more"))?;
            take(value)
        })?;
        if cells_left > 0 { Err(mismatch("fewer")) } else { Ok(()) }
    }

    pub fn filled_cells(&self) -> Option<u64> {
        let mut count = 0;
        let counted = json::each(Some(self.values?), |value: i32| {
            count += u64::from(value != 0);
            Ok(())
        });
        counted.ok().map(|()| count)
    }
}
