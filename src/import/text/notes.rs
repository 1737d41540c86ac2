//! Finds the lines above and below a map that are not rows: a title, a size, a header, a legend.
//!
//! The lines at either end that have the form of a note are held against the rest, the body. Only a title that is
//! surely one is dropped. Any other note is refused, and lines that turn out to be like the body are rows.

use std::collections::BTreeSet;

use super::is_named;
use crate::engine::Costs;
use crate::import::error::{ImportError, Result, invalid, quoted};
use crate::import::lines::{CHOOSE_LINES, Line, LineRange};

/// No note is longer.
const MAX_NOTE_BYTES: usize = 400;
/// The most numbers on a line that gives a map's size.
const MAX_NUMBERS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `Level 1`, `# = wall`, `~ 3`.
    Words,
    /// `5 3`, `5x3`, `; 12`, or a ruler such as `0123456`.
    Numbers,
    /// `-----`, or a code block's fence.
    Stray,
    Row,
}

/// Returns the lines without their title. An end that the request has chosen is taken as it is.
pub(super) fn stripped<'a, 'b>(lines: &'b [Line<'a>], range: LineRange, costs: &Costs) -> Result<&'b [Line<'a>]> {
    let filled: Vec<Line<'_>> =
        lines.iter().filter(|line| !line.is_blank()).map(|line| Line { text: line.text.trim_end(), ..*line }).collect();
    let forms = forms(&filled, costs);
    let is_row = |form: &Form| *form == Form::Row;
    let (Some(first), Some(last)) = (forms.iter().position(is_row), forms.iter().rposition(is_row)) else {
        return Ok(lines);
    };
    let top = if range.first.is_some() { 0 } else { first };
    let end = if range.last.is_some() { filled.len() } else { last + 1 };
    if end - top == filled.len() {
        return Ok(lines);
    }
    let body = Body::of(&filled[top..end], &forms[top..end], costs);
    let title = body.title_length(&filled[..=top], &forms);
    if let Some(at) = (title..top).find(|at| body.is_note(filled[*at], forms[*at])) {
        return Err(doubt(filled[at], "a title"));
    }
    if let Some(at) = (end..filled.len()).find(|at| body.is_note(filled[*at], forms[*at]) && !body.fits(filled[*at])) {
        return Err(doubt(filled[at], "a legend"));
    }
    Ok(if title == 0 { lines } else { &lines[filled[title].number - lines[0].number..] })
}

fn doubt(line: Line<'_>, note: &str) -> ImportError {
    invalid(format!("line {}, {}, could be {note} or a row of the map; {CHOOSE_LINES}", line.number, quoted(line.text)))
}

fn forms(lines: &[Line<'_>], costs: &Costs) -> Vec<Form> {
    // In a map of letters every row has words, but no spaces, and is as wide as the next.
    let is_letters = |line: &Line<'_>| has_word(line.text) && !line.text.contains([' ', '=', ':']);
    let is_row_of_letters = |at: usize| {
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| lines.get(at));
        is_letters(&lines[at]) && neighbours.any(|next| next.width() == lines[at].width() && is_letters(next))
    };
    let form = |(at, line): (usize, &Line<'_>)| match numbers(line.text)[..] {
        _ if line.text.len() > MAX_NOTE_BYTES => Form::Row,
        [_, _, ..] => Form::Numbers,
        _ if (has_word(line.text) && !is_row_of_letters(at)) || is_entry(line.text) => Form::Words,
        _ => Form::Row,
    };
    let mut forms: Vec<Form> = lines.iter().enumerate().map(form).collect();

    // The other forms are told by a width that differs from that of the map's middle. A comment may have many lines
    // that hold only its mark, so they have no say in that.
    let rows: Vec<usize> = (0..lines.len()).filter(|at| forms[*at] == Form::Row).collect();
    let widths: Vec<usize> = rows.iter().map(|at| lines[*at].width()).filter(|width| *width > 1).collect();
    let middle = widths.iter().skip(widths.len().saturating_sub(1) / 2).take(2 - widths.len() % 2);
    let usual = middle.max().map_or(1, |width| *width);
    for at in rows.into_iter().filter(|at| lines[*at].text.len() <= MAX_NOTE_BYTES) {
        let (text, misfit) = (lines[at].text.trim(), lines[at].width() != usual);
        let is_one_mark = text.chars().all(|character| text.starts_with(character));
        if !numbers(text).is_empty() && (misfit || text.starts_with("01234") || text.starts_with("12345")) {
            forms[at] = Form::Numbers;
        } else if misfit && (is_one_mark || !text.chars().any(|character| is_named(costs, character))) {
            forms[at] = Form::Stray;
        }
    }
    forms
}

/// Whether a short line has three different letters side by side.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |run: &str| {
        let mut letters = run.chars();
        let first = letters.next();
        let second = letters.find(|letter| Some(*letter) != first);
        letters.any(|letter| ![first, second].contains(&Some(letter)))
    };
    text.len() <= MAX_NOTE_BYTES && text.split(|character: char| !character.is_alphabetic()).any(is_word)
}

/// Whether a line says what one character stands for, however briefly: `#=0`, `w: 5`, `~ 3`, `# 壁`.
fn is_entry(text: &str) -> bool {
    let mut characters = text.trim_start().chars();
    let rest = characters.next().map_or("", |_| characters.as_str());
    let value = rest.trim_start_matches([' ', '\t', '=', ':', '-']);
    let gap = &rest[..rest.len() - value.len()];
    let is_value = value.starts_with(char::is_alphanumeric) && value.chars().all(|c| c.is_alphanumeric() || c == '.');
    is_value && (gap.contains(['=', ':']) || (gap == " " && !value.starts_with(|c: char| c.is_ascii_alphabetic())))
}

/// Returns the whole numbers of a line that holds a few of them and nothing else, but perhaps the mark of a comment.
pub(super) fn numbers(text: &str) -> Vec<&str> {
    let text = text.trim_start();
    let text = ["# ", "% ", "//", "--"].iter().find_map(|mark| text.strip_prefix(mark)).unwrap_or(text);
    let text = &text[..text.floor_char_boundary(MAX_NOTE_BYTES)];
    let parts: Vec<&str> = text.split([' ', '\t', ',', ';', 'x', '×', '*']).filter(|part| !part.is_empty()).collect();
    let are_numbers = parts.len() <= MAX_NUMBERS && parts.iter().all(|part| part.bytes().all(|b| b.is_ascii_digit()));
    if are_numbers { parts } else { Vec::new() }
}

/// What the rows between the possible notes are like.
struct Body<'a> {
    costs: &'a Costs,
    /// By code point, whether a row has the character.
    holds: Vec<bool>,
    width: usize,
    height: usize,
    /// Whether there are several rows, and all of one width.
    is_rectangle: bool,
}

impl<'a> Body<'a> {
    fn of(rows: &[Line<'_>], forms: &[Form], costs: &'a Costs) -> Self {
        let mut holds = vec![false; char::MAX as usize + 1];
        let drawn = rows.iter().zip(forms).filter(|(row, form)| **form != Form::Words || !row.text.contains(' '));
        drawn.flat_map(|(row, _)| row.text.chars()).for_each(|cell| holds[cell as usize] = true);
        let width = rows.iter().map(Line::width).max().unwrap_or(0);
        let is_rectangle = rows.len() > 1 && rows.iter().all(|row| row.width() == width);
        Self { costs, holds, width, height: rows.len(), is_rectangle }
    }

    fn is_foreign(&self, character: char) -> bool {
        !self.holds[character as usize] && !is_named(self.costs, character)
    }

    /// Whether most of a line's letters, or its digits if it has none, are foreign to the map.
    fn has_foreign_words(&self, line: Line<'_>) -> bool {
        let kind = if line.text.contains(char::is_alphabetic) { char::is_alphabetic } else { char::is_numeric };
        let letters: BTreeSet<char> = line.text.chars().filter(|character| kind(*character)).collect();
        letters.iter().filter(|letter| self.is_foreign(**letter)).count() * 2 > letters.len()
    }

    fn is_note(&self, line: Line<'_>, form: Form) -> bool {
        let misfit = line.width() != self.width;
        let mut marks = line.text.chars().filter(|character| *character != ' ');
        match form {
            Form::Words => {
                self.has_foreign_words(line) || (misfit && self.is_rectangle && !self.holds[usize::from(b' ')])
            }
            Form::Numbers => {
                let numbers = numbers(line.text);
                let gives = |side: usize| side > 1 && numbers.contains(&&*side.to_string());
                let sides = usize::from(gives(self.width)) + usize::from(gives(self.height));
                let is_new = |character: char| !self.holds[character as usize];
                sides == 2
                    || ((misfit || self.height > 1) && marks.any(|mark| self.is_foreign(mark)))
                    || (misfit && (sides == 1 || line.text.trim().chars().any(is_new)))
            }
            Form::Stray => misfit && self.is_rectangle && marks.all(|mark| self.is_foreign(mark)),
            Form::Row => false,
        }
    }

    /// Whether a line is as wide as the map and mostly made of its cells, like a last row with a few items in it.
    fn fits(&self, line: Line<'_>) -> bool {
        line.width() == self.width && line.text.chars().filter(|cell| self.is_foreign(*cell)).count() * 2 <= self.width
    }

    /// Counts the lines that are surely a title. `lines` run from the first to the body's first.
    ///
    /// Foreign words are a title if an empty line follows them, or if they have no costs and so cannot be a row.
    fn title_length(&self, lines: &[Line<'_>], forms: &[Form]) -> usize {
        let is_title = |at: usize| forms[at] == Form::Words && self.has_foreign_words(lines[at]);
        let Some(first) = (0..lines.len() - 1).find(|at| is_title(*at)) else { return 0 };
        if let Some(below) = (first + 1..lines.len()).rfind(|at| lines[*at].number > lines[at - 1].number + 1) {
            return below;
        }
        let cannot_be_row = |at: &usize| {
            let is_unknown = |c: char| c == ' ' || c.is_ascii_digit() || self.is_foreign(c);
            is_title(*at) && lines[*at].width() != self.width && lines[*at].text.chars().all(is_unknown)
        };
        if self.costs.other.is_some() { 0 } else { (0..lines.len() - 1).take_while(cannot_be_row).count() }
    }
}
