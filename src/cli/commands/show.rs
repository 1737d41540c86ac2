//! `gridway show`: draws a map, and a path on it, as text.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;

use clap::Args;
use serde::Deserialize;
use serde_json::json;
use terminal_size::{Height, Width, terminal_size_of};

use super::remote::{Remote, escaped};

/// The columns and lines of output that is not a terminal.
const PAGE: (u16, u16) = (120, 60);
/// The cells leave these to the ruler above them, the lines below them and the shell's prompt.
const SPARE_LINES: u16 = 6;
/// The ruler has a number about every so many characters.
const RULER_STEP: i64 = 10;

type Point = [i64; 2];

#[derive(Args)]
pub struct Show {
    /// The map's id
    id: String,
    /// Draws a cheapest path from this cell
    #[arg(long, requires = "to", value_parser = point, value_name = "X,Y", allow_hyphen_values = true)]
    from: Option<Point>,
    /// The cell that the path leads to
    #[arg(long, requires = "from", value_parser = point, value_name = "X,Y", allow_hyphen_values = true)]
    to: Option<Point>,
}

fn point(text: &str) -> Result<Point, &'static str> {
    let numbers = || text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    numbers().ok_or("a cell is its column and its row with a comma between them, as in 3,4")
}

#[derive(Deserialize)]
struct Info {
    width: i64,
    height: i64,
    origin: Point,
    topology: String,
}

#[derive(Deserialize)]
struct PathAnswer {
    path: Vec<Point>,
    cost: Option<f64>,
    reason: Option<String>,
}

impl Show {
    pub fn run(&self) -> Result<String, String> {
        let (server, map) = (Remote::from_variables(), format!("/maps/{}", escaped(&self.id)));
        let info = Info::deserialize(server.get_json(&map)?).map_err(unreadable)?;
        let (mut marks, mut summary) = (Vec::new(), String::new());
        if let Some((from, to)) = self.from.zip(self.to) {
            let answer = server.post(&format!("{map}/path"), json!({"start": from, "goal": to}).to_string())?;
            let answer = PathAnswer::deserialize(answer).map_err(unreadable)?;
            marks.extend(answer.path.iter().map(|cell| (*cell, '*')).chain([(to, 'G'), (from, 'S')]));
            summary = answer.summary();
        }
        let window = Window::around(&marks, &info);
        let image = server.get(&format!("{map}/image.png"))?;
        let drawing = window.draw(&image, &marks.into_iter().collect(), &info).map_err(unreadable)?;
        Ok(format!("{drawing}{}: {}{summary}", self.id, window.caption(&info)))
    }
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("the server's answer cannot be read: {error}")
}

impl PathAnswer {
    fn summary(&self) -> String {
        match (self.cost, self.reason.as_deref()) {
            (Some(cost), _) => {
                format!("\nThe path from S to G has {} steps, and costs {cost}.", self.path.len().saturating_sub(1))
            }
            (None, Some("timeout")) => "\nThe search for a path from S to G ran out of time.".into(),
            (None, reason) => format!("\nThere is no path from S to G: {}.", reason.unwrap_or_default()),
        }
    }
}

/// The part of a map that fits the terminal.
struct Window {
    /// The columns and the rows, in the map's coordinates.
    spans: [Range<i64>; 2],
    /// Whether there is room for a space after each cell, which makes cells about square.
    is_spaced: bool,
    /// The characters that the number of a row takes, with the space after it.
    margin: usize,
}

impl Window {
    /// Centres a window on all the `marks` if they fit, and else on the last of them. Without marks, the window is
    /// centred on the map.
    fn around(marks: &[(Point, char)], info: &Info) -> Self {
        let size = terminal_size_of(std::io::stdout()).map(|(Width(columns), Height(lines))| (columns, lines));
        let (columns, lines) = size.unwrap_or(PAGE);
        let margin = 1 + info.origin[1].to_string().len().max((info.origin[1] + info.height - 1).to_string().len());
        let columns = columns.saturating_sub(margin as u16);
        let span = |axis: usize, length: i64, room: u16| {
            let (first, room) = (info.origin[axis], i64::from(room).clamp(1, length.max(1)));
            let places = || marks.iter().map(|(cell, _)| cell[axis]);
            let middle = match (places().min(), places().max(), places().next_back()) {
                (Some(least), Some(most), _) if most - least < room => (least + most + 1).div_euclid(2),
                (_, _, last) => last.unwrap_or(first + length / 2),
            };
            let start = (middle - room / 2).min(first + length - room).max(first);
            start..start + room
        };
        let spans = [span(0, info.width, columns), span(1, info.height, lines.saturating_sub(SPARE_LINES))];
        Self { spans, is_spaced: 2 * info.width <= i64::from(columns), margin }
    }

    /// Returns a line with the numbers of the first column and of round ones. Each begins above its column.
    fn ruler(&self) -> String {
        let (columns, cell_width, mut line) = (&self.spans[0], 1 + i64::from(self.is_spaced), String::new());
        let place = |x: i64| self.margin + ((x - columns.start) * cell_width) as usize;
        for x in columns.clone().filter(|x| *x == columns.start || x % (RULER_STEP / cell_width) == 0) {
            let number = x.to_string();
            if line.len() < place(x) && place(x) + number.len() <= place(columns.end) {
                line = format!("{line:0$}{number}", place(x));
            }
        }
        line + "\n"
    }

    /// The map's `image` has a grey pixel for each cell.
    fn draw(&self, image: &[u8], marks: &HashMap<Point, char>, info: &Info) -> Result<String, png::DecodingError> {
        let (mut reader, mut text) = (png::Decoder::new(Cursor::new(image)).read_info()?, self.ruler());
        let [columns, rows] = &self.spans;
        for y in info.origin[1]..rows.end {
            let Some(row) = reader.next_row()?.filter(|_| y >= rows.start) else { continue };
            let cells = (info.origin[0]..).zip(row.data()).filter(|(x, _)| columns.contains(x));
            let signs = cells.map(|(x, grey)| marks.get(&[x, y]).copied().unwrap_or_else(|| sign(*grey)).to_string());
            let is_shifted = info.topology == ["hex_even_rows", "hex_odd_rows"][(y & 1) as usize];
            text += &format!("{y:>0$} ", self.margin - 1);
            text += if is_shifted && self.is_spaced { " " } else { "" };
            text += &signs.collect::<Vec<_>>().join(if self.is_spaced { " " } else { "" });
            text += "\n";
        }
        Ok(text)
    }

    fn caption(&self, Info { width, height, .. }: &Info) -> String {
        let [(left, right), (top, bottom)] = self.spans.clone().map(|span| (span.start, span.end - 1));
        let cropped = if (right - left + 1, bottom - top + 1) == (*width, *height) { "" } else { "cropped to " };
        format!(
            "{width} × {height} cells, {cropped}x from {left} to {right} and y from {top} to {bottom}.\n\
             # is blocked, . is the cheapest ground, and : + % are ever dearer."
        )
    }
}

fn sign(grey: u8) -> char {
    match grey {
        0 => '#',
        1..=126 => '%',
        127..=190 => '+',
        191..=254 => ':',
        255 => '.',
    }
}
