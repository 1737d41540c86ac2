//! Maps of the Moving AI benchmarks: `type`, `height`, `width` and `map` lines, then a character a cell.

use super::error::{Result, invalid, quoted};
use super::lines::{Excerpt, Line};
use crate::engine::{Costs, Fault, Layout, LayoutBuilder, Terrain, check_size, freed_wall};

const WALLS: &str = "@OTW";
const HEADER_WORDS: [&str; 4] = ["type", "height", "width", "map"];

pub(super) fn costs() -> Costs {
    Costs::of_characters(".GS", WALLS)
}

/// Refuses costs that leave the format's walls to `other`, and block nothing.
pub(super) fn check_walls(layout: &Layout, costs: &Costs) -> std::result::Result<(), Fault> {
    let mut walls = layout.present().filter(|(_, terrain)| terrain.as_character().is_some_and(|c| WALLS.contains(c)));
    match walls.find(|(_, wall)| costs.blocks_nothing() && costs.named(wall).is_none()) {
        Some((id, wall)) => Err(freed_wall(wall, &layout.first_place(id))),
        None => Ok(()),
    }
}

/// Parses a header line. Returns its word, in lower case, and its value.
fn header_line(text: &str) -> Option<(&'static str, &str)> {
    let text = text.trim();
    let (word, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let word = HEADER_WORDS.into_iter().find(|known| known.eq_ignore_ascii_case(word))?;
    ((word == "map") == value.is_empty()).then_some((word, value.trim_start()))
}

/// Whether `text` starts like a Moving AI map. One header line is not enough, as it may be the title of a table.
pub(super) fn has_header(text: &str) -> bool {
    let header: Vec<_> = filled_lines(text).take(8).filter_map(|line| header_line(line.text)).collect();
    header.len() > 1 || header.iter().any(|(_, value)| value.eq_ignore_ascii_case("octile"))
}

/// Blank lines and padding can be dropped safely, as the header gives the size.
fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    Excerpt::whole(text).lines().filter(|line| !line.is_blank()).map(|line| Line { text: line.text.trim(), ..line })
}

pub(super) fn read(text: &str, max_cells: u64) -> Result<Layout> {
    let mut lines = filled_lines(text).peekable();
    let mut header: Vec<(&str, &str, usize)> = Vec::new();
    while let Some((line, (word, value))) = lines.peek().and_then(|line| Some((*line, header_line(line.text)?))) {
        if header.iter().any(|(known, ..)| *known == word) {
            return Err(invalid(format!("line {} repeats the header's \"{word}\"", line.number)));
        }
        header.push((word, value, line.number));
        lines.next();
    }
    let end = lines.peek().map_or_else(|| "the file's end".to_owned(), |line| format!("line {}", line.number));
    let entry = |word: &str| {
        let missing = || invalid(format!("the Moving AI header has no \"{word}\" line before {end}"));
        header.iter().find(|(known, ..)| *known == word).ok_or_else(missing)
    };
    let side = |word: &str| {
        let (_, value, number) = entry(word)?;
        let refuse = |_| invalid(format!("line {number}: the {word} must be a whole number, not {}", quoted(value)));
        value.parse::<u64>().map_err(refuse)
    };
    let (width, height) = (side("width")?, side("height")?);
    entry("map")?;
    check_size(width, height, max_cells)?;
    read_rows(lines, width, height)
}

fn read_rows<'a>(rows: impl Iterator<Item = Line<'a>>, width: u64, height: u64) -> Result<Layout> {
    let mut builder = LayoutBuilder::new(width * height);
    for row in rows {
        let (number, cells) = (row.number, row.width());
        if builder.cells() == width * height {
            return Err(invalid(format!("line {number} is a row too many: the header says height {height}")));
        }
        if cells as u64 != width {
            return Err(invalid(format!("line {number} has {cells} cells, but the header says width {width}")));
        }
        row.text.chars().try_for_each(|cell| builder.push(Terrain::character(cell)))?;
    }
    let rows = builder.cells() / width;
    if rows < height {
        return Err(invalid(format!("the file ends after {rows} rows, but the header says height {height}")));
    }
    let mut layout = builder.finish(width)?;
    layout.from_text = true;
    Ok(layout)
}
