//! Maps drawn in characters, one a cell.

use std::collections::BTreeSet;
use std::iter::repeat;

use super::error::{Result, invalid, quoted};
use super::lines::{Line, lines};
use crate::engine::{Costs, Layout, LayoutBuilder, Terrain, check_size};

/// No title is longer, or has more lines.
const MAX_TITLE_WIDTH: usize = 400;
const MAX_TITLE_LINES: usize = 16;

pub(super) fn read(text: &str, costs: &Costs, max_cells: u64) -> Result<Layout> {
    // Spaces that have no cost cannot be meant as cells when nothing follows them.
    let padding: &[char] = if costs.get(&Terrain::character(' ')).is_some() { &[] } else { &[' ', '\t'] };
    let all = lines(text).map(|line| Line { text: line.text.trim_end_matches(padding), ..line });
    let title_end = title_end(all.clone(), costs)?;
    let rows = all.skip(title_end).skip_while(|line| line.text.is_empty());

    let (mut width, mut height) = (0, 0);
    for (index, row) in rows.clone().enumerate().filter(|(_, row)| !row.text.is_empty()) {
        (width, height) = (width.max(row.width()), index + 1);
        if let Some(control) = row.text.chars().find(|cell| cell.is_control() && !has_cost(costs, *cell)) {
            let kind = if control == '\t' { "a tab, whose width is unknown" } else { "a control character" };
            return Err(invalid(format!("line {} holds {control:?}, {kind}; a cell is one character", row.number)));
        }
    }
    check_size(width as u64, height as u64, max_cells)?;

    let mut builder = LayoutBuilder::new(max_cells);
    for row in rows.take(height) {
        row.text.chars().chain(repeat(' ')).take(width).try_for_each(|cell| builder.push(Terrain::character(cell)))?;
    }
    let mut layout = builder.finish(width as u64)?;
    layout.from_text = true;
    Ok(layout)
}

pub(super) fn has_cost(costs: &Costs, character: char) -> bool {
    costs.table.contains_key(&Terrain::character(character))
}

/// Finds a title above the map. Returns the number of lines to skip.
///
/// Any line of characters could be a row. So words count as a title only if most of their letters occur nowhere in the
/// map, and they are skipped only if an empty line follows or they cannot be a row. Anything in between is refused.
fn title_end<'a>(all: impl Iterator<Item = Line<'a>> + Clone, costs: &Costs) -> Result<usize> {
    let filled = all.filter(|line| !line.is_blank());
    let title: Vec<_> = filled.clone().take(MAX_TITLE_LINES).take_while(|line| has_word(line.text)).collect();
    let rows = filled.skip(title.len());
    let (Some(first), Some(last), Some(top)) = (title.first(), title.last(), rows.clone().next()) else { return Ok(0) };

    let characters: BTreeSet<char> = title.iter().flat_map(|line| line.text.chars()).filter(|c| *c != ' ').collect();
    let mut title_only: BTreeSet<char> = characters.iter().copied().filter(|c| !has_cost(costs, *c)).collect();
    for cell in rows.flat_map(|row| row.text.chars()) {
        title_only.remove(&cell);
    }
    let letters = |set: &BTreeSet<char>| set.iter().filter(|character| character.is_alphabetic()).count();
    if has_word(top.text) || letters(&title_only) * 2 <= letters(&characters) {
        return Ok(0);
    }
    let set_apart = top.number > last.number + 1;
    let cannot_be_row =
        costs.other.is_none() && characters.iter().all(|c| c.is_ascii_digit() || title_only.contains(c));
    if set_apart || (cannot_be_row && title.iter().all(|line| line.width() != top.width())) {
        return Ok(top.number - 1);
    }
    Err(invalid(format!(
        "line {}, {}, could be a title or a row of the map; put an empty line under a title, or name a row's \
         characters in costs",
        first.number,
        quoted(first.text)
    )))
}

/// Whether a short line has three different letters side by side.
fn has_word(text: &str) -> bool {
    let is_word = |run: &str| run.chars().collect::<BTreeSet<_>>().len() >= 3;
    text.len() <= MAX_TITLE_WIDTH && text.split(|character: char| !character.is_alphabetic()).any(is_word)
}
