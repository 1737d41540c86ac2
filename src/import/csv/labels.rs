//! Finds a row or a column that has been read as cells, but looks like the labels of a sheet or a data frame.
//!
//! Without a cost for `other` or `values` its terrains would be refused for having no cost. With one they would
//! become ground, and shift the map.

use std::collections::HashSet;

use super::table::is_empty_row;
use crate::engine::{Costs, Layout, Terrain};
use crate::import::error::{Result, invalid};
use crate::import::lines::{CHOOSE_LINES, Excerpt};

/// Fewer cells that count up, or that hold names found nowhere else, may well do so by chance.
const LEAST_LABELS: usize = 3;

pub(super) fn check(layout: &Layout, text: Excerpt<'_>, costs: &Costs) -> Result<()> {
    let (width, height) = (layout.width() as usize, layout.height() as usize);
    if width < 2 || height < 2 || (costs.other.is_none() && !costs.values) {
        return Ok(());
    }
    let sheet = Sheet::of(layout, costs);
    let last_line = text.lines().filter(|line| !is_empty_row(line.text)).last().map_or(height, |line| line.number);
    let first_line = last_line + 1 - height;
    let doubt =
        |line: usize, cause: &str| Err(invalid(format!("line {line} {cause} or a row of the map; {CHOOSE_LINES}")));
    if text.range.first.is_none() {
        if let Some((from, to)) = sheet.counts_up(&sheet.first_row).filter(|_| width > LEAST_LABELS) {
            return doubt(
                first_line,
                &format!("counts from {from} to {to}, so it could be the numbers of the columns"),
            );
        }
        if sheet.are_names(&sheet.first_row) {
            return doubt(first_line, "has names that no other line has, so it could be the names of the columns");
        }
        if sheet.gives_size(width, height - 1) {
            return doubt(first_line, "could be the map's size");
        }
    }
    if text.range.last.is_none() && sheet.are_names(&sheet.last_row) {
        return doubt(last_line, "has names that no other line has, so it could be a note");
    }
    if sheet.counts_up(&sheet.first_column).is_some() || sheet.are_names(&sheet.first_column) {
        return Err(invalid(format!(
            "the first column, from line {first_line}, could be the labels of the rows; remove it, or name its cells \
             in costs"
        )));
    }
    Ok(())
}

/// The terrain ids along the edges of a layout.
struct Sheet<'a> {
    layout: &'a Layout,
    costs: &'a Costs,
    first_row: Vec<u16>,
    last_row: Vec<u16>,
    first_column: Vec<u16>,
}

impl<'a> Sheet<'a> {
    fn of(layout: &'a Layout, costs: &'a Costs) -> Self {
        let (mut first_row, mut row, mut first_column) = (Vec::new(), Vec::new(), Vec::new());
        layout.read_row(0, &mut first_row);
        for y in 0..layout.height() {
            layout.read_row(y, &mut row);
            first_column.push(row[0]);
        }
        Self { layout, costs, first_row, last_row: row, first_column }
    }

    fn terrain(&self, id: u16) -> &Terrain {
        &self.layout.terrains()[usize::from(id)]
    }

    /// Whether just one cell holds the terrain, and `costs` does not name it.
    fn is_lone(&self, id: u16) -> bool {
        self.layout.counts[usize::from(id)] == 1 && !self.costs.table.contains_key(self.terrain(id))
    }

    /// Returns the first and the last number of cells that count up from 0 or 1, if one of them is lone.
    fn counts_up(&self, ids: &[u16]) -> Option<(usize, usize)> {
        let counts_from =
            |first: &usize| ids.iter().zip(*first..).all(|(id, at)| *self.terrain(*id) == Terrain::Number(at as f64));
        let first = [0, 1].into_iter().find(counts_from)?;
        // Where numbers are their own costs, a short rise is an ordinary slope.
        let is_slope = self.costs.values && (first == 1 || ids.len() < 5);
        (ids.len() >= LEAST_LABELS && !is_slope && ids.iter().any(|id| self.is_lone(*id)))
            .then_some((first, first + ids.len() - 1))
    }

    fn are_names(&self, ids: &[u16]) -> bool {
        ids.len() >= LEAST_LABELS
            && ids.iter().all(|id| self.is_lone(*id) && !matches!(self.terrain(*id), Terrain::Number(_)))
    }

    /// Whether the first row starts with this width and height, in either order, as terrains that no other cell has.
    fn gives_size(&self, width: usize, height: usize) -> bool {
        let ids: HashSet<u16> = self.first_row[..2].iter().copied().collect();
        let given: HashSet<&Terrain> = ids.iter().map(|id| self.terrain(*id)).collect();
        let size = [width, height].map(|side| Terrain::Number(side as f64));
        let is_only_here = |id: &u16| self.layout.counts[usize::from(*id)] * ids.len() as u64 == 2;
        height > 1
            && given == size.iter().collect()
            && ids.iter().all(|id| is_only_here(id) && !self.costs.table.contains_key(self.terrain(*id)))
    }
}
