//! Tells the spaces that are cells from those that an editor or a script has left around a map.

use super::{is_blocked, is_named};
use crate::engine::{Costs, Terrain};
use crate::import::cause::{Cause, CauseKind};
use crate::import::error::{ImportError, Result, invalid, refused};
use crate::import::lines::Line;

/// Returns the rows of the map, and their length in cells.
///
/// Blank lines at either end, and spaces past the longest row, are no part of the map. They are in doubt only if they
/// fill out a rectangle around a map without walls at its top and bottom. There they are cells if `costs` names the
/// space, and are refused if the map's ground may be spaces.
pub(super) fn trimmed<'a, 'b>(lines: &'b [Line<'a>], costs: &Costs) -> Result<(&'b [Line<'a>], usize)> {
    let is_drawn = |line: &Line<'_>| !drawn(line).is_empty();
    let (Some(first), Some(last)) = (lines.iter().position(is_drawn), lines.iter().rposition(is_drawn)) else {
        return Err(refused(CauseKind::EmptyFile, "the file is empty"));
    };
    let rows = &lines[first..=last];
    let drawn_width = rows.iter().map(|row| drawn(row).chars().count()).max().unwrap_or(0);
    if !is_named(costs, ' ') && rows.iter().all(|row| row.text.starts_with(' ')) {
        return Err(doubt(
            rows[0],
            "and every row below it start with spaces",
            " (format=csv skips them before digits)",
        ));
    }

    let full_width = rows[0].width();
    let is_full = |line: &&Line<'_>| line.width() == full_width;
    let above = lines[..first].iter().rev().take_while(is_full).count();
    let below = lines[last + 1..].iter().take_while(is_full).count();
    let has_margins = rows.iter().all(|row| is_full(&row)) && (full_width > drawn_width || above + below > 0);
    let is_wall = |row: &Line<'_>| row.text.chars().take(drawn_width).all(|cell| is_blocked(costs, cell));
    let is_walled = || rows.len() > 2 && is_wall(&rows[0]) && is_wall(&rows[rows.len() - 1]);
    let has_other_ground = || rows.iter().all(|row| !drawn(row).contains(' ')) && !rows.iter().all(is_wall);
    if !has_margins || costs.get(&Terrain::character(' ')).is_none() || is_walled() {
        Ok((rows, drawn_width))
    } else if is_named(costs, ' ') {
        Ok((&lines[first - above..=last + below], full_width))
    } else if has_other_ground() {
        Ok((rows, drawn_width))
    } else if above + below > 0 {
        Err(doubt(lines[if above > 0 { first - 1 } else { last + 1 }], "holds only spaces", ""))
    } else {
        Err(doubt(rows[0], "and every row below it end in spaces", ""))
    }
}

/// A line without the spaces at its end.
fn drawn<'a>(line: &Line<'a>) -> &'a str {
    line.text.trim_end_matches(' ')
}

/// Refuses spaces that may be cells. `aside` is a remark for whoever writes the request.
fn doubt(line: Line<'_>, predicate: &str, aside: &str) -> ImportError {
    let finding = format!("line {} {predicate}", line.number);
    invalid(format!("{finding}{aside}; remove them, or name \" \" in costs if they are cells"))
        .because(Cause::needing(&["costs"], format!("{finding}, which are cells only if a space has a cost")))
}
