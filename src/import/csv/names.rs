//! Tables whose cells are names. Only `costs` can tell them from a title or a mistake, so it must have one of them.

use std::collections::HashSet;

use foldhash::HashMap;

use super::fields::{NOT_A_NUMBER, Separator, is_key};
use super::rows::{self, bad_cell};
use super::table::{Table, first_lines, sample};
use crate::engine::{Costs, Layout, MAX_NAME_CHARS, MAX_TERRAINS, Terrain, check_size};
use crate::import::error::{Result, invalid, quoted};
use crate::import::lines::{CHOOSE_LINES, Excerpt, Line};

/// Finds the separator with which some cell of the file is a name in `costs`.
pub(super) fn separator(text: Excerpt<'_>, costs: &Costs) -> Option<Separator> {
    let names = costs.table.keys().filter(|key| !matches!(key, Terrain::Number(_)));
    let keys: foldhash::HashSet<String> = names.map(Terrain::to_string).collect();
    let is_key = |field: &str| keys.contains(field) || (matches!(field.len(), 4 | 5) && is_boolean_key(field, &keys));
    let lines: Vec<&str> = first_lines(text).map(|line| sample(line.text)).collect();
    // A title or a name may hold another separator, but the table's own is in most lines. One column has none.
    let count = |separator: &Separator| lines.iter().filter(|line| separator.is_in(line)).count();
    let most = Separator::USUAL.iter().map(count).max()?;
    let usual = Separator::USUAL.into_iter().find(|separator| count(separator) * 2 > most);
    let separator = Separator::declared_by(lines.first()?).or(usual).unwrap_or(Separator(b','));
    // A mark before a comment, as in `# saved by a script`, is no cell: its line is not as long as the last.
    let width = lines.last().map(|line| separator.fields(line).count());
    let is_row = |line: &Line<'_>| {
        separator != Separator::SPACE
            || Some(separator.fields(sample(line.text)).count()) == width
            || line.text.len() > sample(line.text).len()
    };
    let has_key = |line: Line<'_>| is_row(&line) && separator.fields(line.text).any(is_key);
    (!keys.is_empty() && text.lines().any(has_key)).then_some(separator)
}

fn is_boolean_key(field: &str, keys: &foldhash::HashSet<String>) -> bool {
    ["true", "false"].into_iter().any(|word| field.eq_ignore_ascii_case(word) && keys.contains(word))
}

pub(super) fn read(text: Excerpt<'_>, separator: Separator, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let table = Table { separator, top: first_row(text, separator, costs)?, bare_digits: false };
    check_size(table.width() as u64, 1, max_cells)?;
    let mut ids: HashMap<&str, u16> = HashMap::default();
    rows::read(text, &table, max_cells, |row, builder| {
        for (index, field) in separator.fields(row.text).enumerate() {
            let id = match ids.get(field) {
                Some(id) => *id,
                None => {
                    let id = builder
                        .id_of(&terrain(separator, field).map_err(|cause| bad_cell(row, index, field, &cause))?)?;
                    // One number has any number of spellings.
                    ids.extend((ids.len() < MAX_TERRAINS).then_some((field, id)));
                    id
                }
            };
            builder.push_id(id)?;
        }
        Ok(())
    })
}

/// Reads a cell. Returns its terrain, or the reason that it has none.
fn terrain(separator: Separator, field: &str) -> std::result::Result<Terrain, String> {
    match separator.number(field) {
        Ok(number) => Ok(Terrain::Number(number + 0.0)),
        Err(NOT_A_NUMBER) => Terrain::parse(field).ok_or_else(|| {
            format!("is no name of a terrain, which has up to {MAX_NAME_CHARS} characters and is not other or values")
        }),
        Err(cause) => Err(cause.into()),
    }
}

/// Skips a title: lines of one cell above a wider table, or lines that an empty one parts from it.
fn first_row<'a>(text: Excerpt<'a>, separator: Separator, costs: &Costs) -> Result<Line<'a>> {
    let lines: Vec<Line<'_>> = first_lines(text).filter(|line| Separator::declared_by(line.text).is_none()).collect();
    let cells = |line: &Line<'a>| separator.fields(sample(line.text)).filter(|field| !field.is_empty());
    let width = lines.last().map_or(0, |last| cells(last).count());
    let seen_below = |at: usize| lines[at + 1..].iter().flat_map(cells).collect::<HashSet<_>>();
    let is_title = |at: &usize| {
        let (line, below) = (&lines[*at], seen_below(*at));
        let set_apart = lines[*at..].windows(2).any(|pair| pair[1].number > pair[0].number + 1);
        let count = cells(line).count();
        let is_foreign = cells(line).all(|cell| !is_key(costs, cell) && !below.contains(cell));
        is_foreign && count != width && (count == 1 || set_apart)
    };
    let title = (0..lines.len()).take_while(is_title).count();
    lines.get(title).copied().ok_or_else(|| {
        invalid(format!(
            "the table has no row below {}; {CHOOSE_LINES}",
            quoted(lines.last().map_or("", |line| line.text))
        ))
    })
}
