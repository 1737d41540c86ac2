//! Tells the spaces that are cells from those that an editor or a script has left around a map.
//!
//! Spaces around the drawing are kept if they fill out a rectangle, on a map that may well have them as its ground.

use super::is_named;
use super::notes::{has_word, numbers};
use crate::engine::{Cost, Costs, Terrain};
use crate::import::error::{ImportError, Result, invalid};
use crate::import::lines::{CHOOSE_LINES, Line, LineRange};

/// Returns the rows of the map, without the spaces that are not cells.
pub(super) fn trimmed<'a>(lines: &[Line<'a>], range: LineRange, costs: &Costs) -> Result<Vec<Line<'a>>> {
    let is_drawn = |line: &Line<'_>| !drawn(line).is_empty();
    let (Some(first), Some(last)) = (lines.iter().position(is_drawn), lines.iter().rposition(is_drawn)) else {
        return Ok(lines.iter().copied().filter(|line| !line.text.is_empty()).collect());
    };
    let drawing = Drawing::of(&lines[first..=last], costs);
    if !drawing.space_is_named {
        drawing.check_no_gap()?;
    }
    let width = drawing.width()?;
    let is_row = |line: &&Line<'_>| line.width() == width && drawing.may_have_margins();
    let above = lines[..first].iter().rev().take_while(is_row).count();
    let below = lines[last + 1..].iter().take_while(is_row).count();
    // A map with open ground all around it has such rows at both ends.
    if !drawing.space_is_named && (above == 0) != (below == 0) {
        let (line, is_chosen) = if above > 0 { (first - 1, range.first) } else { (last + 1, range.last) };
        if is_chosen.is_none() {
            return Err(doubt(lines[line], "holds only spaces", CHOOSE_LINES));
        }
    }
    let cut = |line: &Line<'a>| {
        let surplus = line.width().saturating_sub(width);
        Line { text: &line.text[..line.text.len() - surplus], ..*line }
    };
    Ok(lines[first - above..=last + below].iter().map(cut).collect())
}

/// A line without the spaces at its end.
fn drawn<'a>(line: &Line<'a>) -> &'a str {
    line.text.trim_end_matches(' ')
}

fn indent(line: &Line<'_>) -> usize {
    line.text.len() - line.text.trim_start_matches(' ').len()
}

fn doubt(line: Line<'_>, predicate: &str, remedy: &str) -> ImportError {
    invalid(format!(
        "line {} {predicate}, which may not be meant as cells; {remedy}, or name \" \" in costs",
        line.number
    ))
}

/// The lines from the first to the last that hold more than spaces.
struct Drawing<'a, 'b> {
    rows: &'b [Line<'a>],
    costs: &'b Costs,
    space_is_named: bool,
    /// The columns up to the last character of the longest row.
    drawn_width: usize,
    /// The width of every row, with its spaces, if they all have one.
    full_width: Option<usize>,
    /// Whether all rows that are not blank start in one column and end in one column.
    is_block: bool,
    has_inner_spaces: bool,
    /// Whether it is a block that needs no spaces around it: it has other ground, or walls at its top and bottom.
    is_complete: bool,
}

impl<'a, 'b> Drawing<'a, 'b> {
    fn of(rows: &'b [Line<'a>], costs: &'b Costs) -> Self {
        let filled = || rows.iter().filter(|row| !drawn(row).is_empty());
        let span = |row: &Line<'_>| (indent(row), drawn(row).chars().count());
        let (first, last) = (&rows[0], &rows[rows.len() - 1]);
        let (first_span, first_width) = (span(first), first.width());
        let is_block = filled().all(|row| span(row) == first_span);
        let has_inner_spaces = filled().any(|row| row.text.trim_matches(' ').contains(' '));
        let has_other_ground = || filled().any(|row| !is_wall(row, costs, 1));
        let is_closed = |row: &Line<'_>| is_wall(row, costs, 3) && !row.text.trim_matches(' ').contains(' ');
        let is_framed = filled().count() > 2 && is_closed(first) && is_closed(last);
        Self {
            rows,
            costs,
            space_is_named: is_named(costs, ' '),
            drawn_width: filled().map(|row| span(row).1).max().unwrap_or(0),
            full_width: rows.iter().all(|row| row.width() == first_width).then_some(first_width),
            is_block,
            has_inner_spaces,
            is_complete: is_block && (is_framed || (!has_inner_spaces && !is_named(costs, ' ') && has_other_ground())),
        }
    }

    fn may_have_margins(&self) -> bool {
        let is_indented = indent(&self.rows[0]) > 0;
        self.costs.get(&Terrain::character(' ')).is_some()
            && self.full_width.is_some()
            && (!self.is_complete || is_indented)
    }

    /// Returns the width of the map.
    fn width(&self) -> Result<usize> {
        let (first, is_indented) = (self.rows[0], indent(&self.rows[0]) > 0);
        let padded = self.full_width.filter(|width| *width > self.drawn_width && self.may_have_margins());
        match padded {
            _ if self.space_is_named => {}
            None if self.is_complete && is_indented => {
                return Err(doubt(first, "and every row below it start with spaces", "remove them"));
            }
            Some(_) if self.is_block && !is_indented => {
                return Err(doubt(first, "and every row below it end in spaces", "remove them"));
            }
            _ => {}
        }
        Ok(padded.unwrap_or(self.drawn_width))
    }

    /// Refuses an empty line in a map that has no other spaces, or between what look like two maps.
    fn check_no_gap(&self) -> Result<()> {
        let mut filled = self.rows.iter().filter(|row| !drawn(row).is_empty()).peekable();
        while let (Some(above), Some(below)) = (filled.next(), filled.peek()) {
            let starts_a_map =
                || is_wall(below, self.costs, 3) || has_word(below.text) || !numbers(below.text).is_empty();
            let parts_maps = || self.has_inner_spaces && is_wall(above, self.costs, 3) && starts_a_map();
            if below.number > above.number + 1 && (self.is_complete || parts_maps()) {
                return Err(invalid(format!(
                    "line {} is empty, between two rows; remove it, {CHOOSE_LINES}, or name \" \" in costs",
                    above.number + 1
                )));
            }
        }
        Ok(())
    }
}

/// Whether a row has at least so many characters, and all are blocked. Its spaces do not count.
fn is_wall(row: &Line<'_>, costs: &Costs, least: usize) -> bool {
    let mut cells = row.text.chars().filter(|cell| *cell != ' ');
    cells.clone().nth(least - 1).is_some()
        && cells.all(|cell| costs.get(&Terrain::character(cell)) == Some(Cost::Blocked))
}
