//! What stands between the fields of a table, and whether a file has fields at all.

use super::is_digits;
use crate::engine::{Costs, Terrain};
use crate::import::lines::Excerpt;
use crate::import::text::{is_named, is_spaced_out};

pub(super) const NOT_A_NUMBER: &str = "is not a number";
/// A longer field is not copied only to learn that it is no number.
const MAX_NUMBER_BYTES: usize = 1024;

/// The character between fields. A space stands for any run of spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Separator(pub u8);

/// Whether a file is a table and not a drawing: half of its lines have a separator that `costs` does not name.
/// Spaces are the ground of many drawings, so they separate only numbers, words, or characters if they have no cost.
pub(in crate::import) fn is_table(excerpt: Excerpt<'_>, costs: Option<&Costs>) -> bool {
    let (head, standard) = (excerpt.head(), Costs::standard());
    let costs = costs.unwrap_or(&standard);
    let is_numbers =
        |line: &&&str| !is_digits(line) && line.split_whitespace().all(|field| field.parse::<f64>().is_ok());
    let is_word = |field: &str| {
        Terrain::parse(field).is_some_and(|word| word.as_character().is_none() && costs.table.contains_key(&word))
    };
    let is_spaced = || {
        head.iter().filter(is_numbers).count() * 2 >= head.len()
            || head.iter().any(|line| is_word(line) || line.split_whitespace().any(is_word))
            || (costs.other.is_none() && head.iter().all(|line| is_spaced_out(line)))
    };
    head.first().is_some_and(|first| declared_by(first).is_some())
        || mark_in(&head).is_some_and(|mark| !is_named(costs, mark.0.into()))
        || (!is_named(costs, ' ') && is_spaced())
}

/// The separator that a spreadsheet's first line, such as `sep=;`, declares.
pub(super) fn declared_by(line: &str) -> Option<Separator> {
    let (word, rest) = line.trim_start_matches([' ', '"']).split_at_checked(4)?;
    let separator = rest.bytes().next().filter(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())?;
    word.eq_ignore_ascii_case("sep=").then_some(Separator(separator))
}

/// Of comma, tab and semicolon, the one that the most `lines` have, if half of them do.
/// A comma loses a tie, as it may be a decimal comma between the others.
fn mark_in(lines: &[&str]) -> Option<Separator> {
    let count = |mark: &char| lines.iter().filter(|line| line.contains(*mark)).count();
    let inside = |mark: &char| lines.iter().filter(|line| line.trim_end_matches(*mark).contains(*mark)).count();
    let marks = [',', '\t', ';'].into_iter().filter(|mark| count(mark) * 2 >= lines.len());
    marks.max_by_key(inside).map(|mark| Separator(mark as u8))
}

impl Separator {
    pub const SPACE: Self = Self(b' ');

    pub fn of(excerpt: Excerpt<'_>) -> Self {
        let head = excerpt.head();
        let is_spaced = head.iter().filter(|line| line.contains(' ')).count() * 2 >= head.len();
        let declared = head.first().and_then(|first| declared_by(first));
        declared.or_else(|| mark_in(&head)).unwrap_or(if is_spaced { Self::SPACE } else { Self(b',') })
    }

    pub fn is_empty_row(self, line: &str) -> bool {
        line.chars().all(|character| character.is_whitespace() || character == '"' || character == char::from(self.0))
    }

    /// Parses `field`. Returns its finite number, or the reason that it has none.
    pub fn number(self, field: &str) -> Result<f64, &'static str> {
        let number = match field.split_once(',') {
            _ if field.len() > MAX_NUMBER_BYTES => None,
            None => field.parse().or_else(|_| field.replace('−', "-").parse()).ok(),
            Some((whole, part)) if self == Self::SPACE || whole.is_empty() || part.is_empty() => None,
            Some(_) if self.0 != b';' && could_mark_thousands(field, ',') => {
                return Err("has a comma that could mark decimals or thousands; write it with a point or without");
            }
            Some((whole, part)) => format!("{whole}.{part}").replace('−', "-").parse().ok(),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or(NOT_A_NUMBER)
    }
}

pub(super) fn could_mark_thousands(field: &str, mark: char) -> bool {
    field.split_once(mark).is_some_and(|(whole, part)| whole != "0" && part.len() == 3 && is_digits(part))
}
