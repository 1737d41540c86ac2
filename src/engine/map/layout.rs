//! The terrain of each cell, before anything is known of costs or movement.

use std::collections::HashMap;

use super::cells::Cells;
use super::terrain::Terrain;
use super::terrain_block::TerrainBlock;
use crate::engine::fault::{Fault, FaultKind, Limit, for_each};
use crate::engine::geometry::{Area, Frame, Point, Pos, Rect};
use crate::engine::shape::Shape;

pub const MAX_SIDE: u64 = 65_535;
pub const MAX_TERRAINS: usize = 65_536;
/// Keeps every cell's coordinates, and sums of a few of them, within 32 bits.
const MAX_ORIGIN: i32 = 1_000_000_000;

/// Refuses a map of this size, before any memory is spent on it.
pub fn check_size(width: u64, height: u64, max_cells: u64) -> Result<(), Fault> {
    let size = || format!("the map is {width} by {height} cells");
    if width == 0 || height == 0 {
        Err(Fault::new(FaultKind::InvalidMap, format!("{}; a map needs at least one cell", size())))
    } else if width.saturating_mul(height) > max_cells {
        Err(Fault::over(Limit::MapCells, format!("{}, and the limit is {max_cells} cells", size())))
    } else if width.max(height) > MAX_SIDE {
        Err(Fault::over(Limit::MapSide, format!("{}, and the limit is {MAX_SIDE} cells a side", size())))
    } else {
        Ok(())
    }
}

pub(super) fn too_many_terrains() -> Fault {
    Fault::new(
        FaultKind::TooLarge,
        format!("a map holds at most {MAX_TERRAINS} different terrains; no flag raises that"),
    )
}

/// Takes the cells of `rect` from those that may still be painted.
pub(super) fn take_cells(rect: Rect, cells_left: &mut u64) -> Result<(), Fault> {
    *cells_left = cells_left.checked_sub(rect.cells()).ok_or_else(|| {
        Fault::over(Limit::MapCells, "the areas add up to more than 4 times the limit on a map's cells")
    })?;
    Ok(())
}

/// A grid of terrain. Copies are cheap, and share their cells.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) frame: Frame,
    pub(crate) cells: Cells,
    /// By id. Edits may leave terrains here that no cell holds.
    pub(crate) terrains: Vec<Terrain>,
    /// The number of cells with each id.
    pub(crate) counts: Vec<u64>,
    /// Whether the grid came as rows of characters.
    pub from_text: bool,
}

impl Layout {
    /// Terrain 0 everywhere, but 1 in the `blocked` areas, whose sum is at most 4 × `max_cells`.
    pub fn open(width: u64, height: u64, origin: Point, blocked: &[Area], max_cells: u64) -> Result<Self, Fault> {
        check_size(width, height, max_cells)?;
        let frame = Frame::new(width as i32, height as i32);
        Self {
            frame,
            cells: Cells::filled(frame.bounds(), 0),
            terrains: vec![Terrain::Number(0.0), Terrain::Number(1.0)],
            counts: vec![width * height, 0],
            from_text: false,
        }
        .at_origin(origin)?
        .with_blocked(blocked, max_cells)
    }

    /// A grid from [`Self::open`] with more areas `blocked`, whose sum is at most 4 × `max_cells`.
    pub fn with_blocked(mut self, blocked: &[Area], max_cells: u64) -> Result<Self, Fault> {
        let mut cells_left = max_cells.saturating_mul(4);
        for_each("blocked", blocked, |area| self.paint(*area, 1, &mut cells_left))?;
        Ok(self)
    }

    /// The same grid, with its first cell at `origin`.
    pub fn at_origin(mut self, origin: Point) -> Result<Self, Fault> {
        if [origin.x, origin.y].iter().any(|along| !(-MAX_ORIGIN..=MAX_ORIGIN).contains(along)) {
            return Err(Fault::field("/origin", format!("the origin {origin} must lie within {MAX_ORIGIN} of [0, 0]")));
        }
        self.frame.origin = origin;
        Ok(self)
    }

    /// The same cells on another kind of grid. Whether their sides can meet is checked when a map is made of them.
    pub fn with_shape(mut self, shape: Shape) -> Self {
        self.frame.shape = shape;
        self
    }

    /// Gives an area the terrain `id`, and takes its cells from `cells_left`.
    pub(super) fn paint(&mut self, area: Area, id: u16, cells_left: &mut u64) -> Result<(), Fault> {
        for part in self.frame.cells(area)? {
            take_cells(part, cells_left)?;
            self.cells.fill(part, id, &mut self.counts);
        }
        Ok(())
    }

    pub fn width(&self) -> u32 {
        self.frame.width as u32
    }

    pub fn height(&self) -> u32 {
        self.frame.height as u32
    }

    pub fn origin(&self) -> Point {
        self.frame.origin
    }

    pub fn shape(&self) -> Shape {
        self.frame.shape
    }

    /// The terrain that each id stands for.
    pub fn terrains(&self) -> &[Terrain] {
        &self.terrains
    }

    /// Each terrain that some cell holds, with its id.
    pub fn present(&self) -> impl Iterator<Item = (u16, &Terrain)> {
        (0..self.terrains.len()).filter(|id| self.counts[*id] > 0).map(|id| (id as u16, &self.terrains[id]))
    }

    /// Whether some cell holds the terrain `id`.
    pub(crate) fn holds(&self, id: usize) -> bool {
        self.counts.get(id).is_some_and(|count| *count > 0)
    }

    /// The terrain ids that cells hold both here and in `other`, another version of the map.
    pub(crate) fn shared_ids(&self, other: &Self) -> impl Iterator<Item = usize> {
        (0..self.counts.len()).filter(|id| self.holds(*id) && other.holds(*id))
    }

    /// Replaces the contents of `ids` with the terrain ids of a row, counted from 0.
    pub fn read_row(&self, row: u32, ids: &mut Vec<u16>) {
        self.cells.read_row(row as usize, ids);
    }

    /// Says where the terrain `id` is first found.
    pub(crate) fn first_place(&self, id: u16) -> String {
        let mut ids = Vec::new();
        let first = (0..self.height()).find_map(|y| {
            self.read_row(y, &mut ids);
            Some(Pos::new(ids.iter().position(|other| *other == id)? as i32, y as i32))
        });
        first.map_or_else(String::new, |pos| format!("(first at {})", self.frame.point(pos)))
    }
}

/// One byte a cell, until a map turns out to have more than 256 terrains.
#[derive(Debug)]
enum Ids {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

/// Collects a grid's cells in reading order.
#[derive(Debug)]
pub struct LayoutBuilder {
    ids: Ids,
    terrains: Vec<Terrain>,
    counts: Vec<u64>,
    /// The ids of the whole numbers 0 to 255, then of the ASCII characters: nearly every cell.
    common: [Option<u16>; 384],
    rare: HashMap<Terrain, u16>,
    cells: u64,
    max_cells: u64,
}

impl LayoutBuilder {
    pub fn new(max_cells: u64) -> Self {
        Self {
            ids: Ids::Narrow(Vec::new()),
            terrains: Vec::new(),
            counts: Vec::new(),
            common: [None; 384],
            rare: HashMap::new(),
            cells: 0,
            max_cells,
        }
    }

    /// The cells pushed so far.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    #[inline]
    pub fn push(&mut self, terrain: Terrain) -> Result<(), Fault> {
        let id = self.id_of(&terrain)?;
        self.push_id(id)
    }

    /// Returns the id of `terrain`, which gets one if it is new.
    #[inline]
    pub fn id_of(&mut self, terrain: &Terrain) -> Result<u16, Fault> {
        let slot = match *terrain {
            Terrain::Number(value) if f64::from(value as u8) == value => Some(value as u8 as usize),
            Terrain::Character(character) if character.is_ascii() => Some(256 + character as usize),
            _ => None,
        };
        slot.and_then(|slot| self.common[slot]).map_or_else(|| self.intern(terrain, slot), Ok)
    }

    /// Adds a cell by an id that [`Self::id_of`] gave, which is quicker than looking up its terrain again.
    #[inline]
    pub fn push_id(&mut self, id: u16) -> Result<(), Fault> {
        if self.cells == self.max_cells {
            return Err(Fault::over(Limit::MapCells, format!("the map has more than {} cells", self.max_cells)));
        }
        self.cells += 1;
        self.counts[usize::from(id)] += 1;
        match &mut self.ids {
            Ids::Narrow(ids) => ids.push(id as u8),
            Ids::Wide(ids) => ids.push(id),
        }
        Ok(())
    }

    fn intern(&mut self, terrain: &Terrain, slot: Option<usize>) -> Result<u16, Fault> {
        if let Some(id) = self.rare.get(terrain) {
            return Ok(*id);
        }
        let id = u16::try_from(self.terrains.len()).map_err(|_| too_many_terrains())?;
        self.terrains.push(terrain.clone());
        self.counts.push(0);
        match slot {
            Some(slot) => self.common[slot] = Some(id),
            None => drop(self.rare.insert(terrain.clone(), id)),
        }
        if let (256, Ids::Narrow(ids)) = (id, &self.ids) {
            self.ids = Ids::Wide(ids.iter().map(|id| u16::from(*id)).collect());
        }
        Ok(id)
    }

    /// Makes a block whose first cell lies at `at`. The cells must make one or more whole rows of `width`.
    pub fn into_block(self, at: Point, width: u64) -> TerrainBlock {
        let ids = match self.ids {
            Ids::Narrow(ids) => ids.into_iter().map(u16::from).collect(),
            Ids::Wide(ids) => ids.into(),
        };
        TerrainBlock::new(at, width as usize, self.terrains.into(), ids)
    }

    /// Cuts the cells into rows of `width`. The layout lies at [0, 0] and is not `from_text`.
    pub fn finish(self, width: u64) -> Result<Layout, Fault> {
        if width > 0 && !self.cells.is_multiple_of(width) {
            let detail = format!("{} cells do not make whole rows of width {width}", self.cells);
            return Err(Fault::new(FaultKind::InvalidMap, detail));
        }
        let height = self.cells.checked_div(width).unwrap_or(0);
        check_size(width, height, self.max_cells)?;
        let frame = Frame::new(width as i32, height as i32);
        let cells = match &self.ids {
            Ids::Narrow(ids) => Cells::from_rows(frame.bounds(), ids),
            Ids::Wide(ids) => Cells::from_rows(frame.bounds(), ids),
        };
        Ok(Layout { frame, cells, terrains: self.terrains, counts: self.counts, from_text: false })
    }
}
