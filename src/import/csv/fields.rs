//! The fields of one line of a table, and the numbers and names in them.

use crate::engine::{Costs, Terrain};

pub(super) const NOT_A_NUMBER: &str = "is not a number";

/// The character between fields. A space stands for any run of white space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Separator(pub u8);

impl Separator {
    pub const SPACE: Self = Self(b' ');
    /// Commas come late, as they may be decimal commas between the others.
    pub const USUAL: [Self; 4] = [Self(b';'), Self(b'\t'), Self(b','), Self::SPACE];

    /// The separator that a spreadsheet's first line, such as `sep=;`, declares.
    pub fn declared_by(line: &str) -> Option<Self> {
        let (word, rest) = line.trim_start_matches([' ', '"']).split_at_checked(4)?;
        let separator = rest.bytes().next().filter(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())?;
        word.eq_ignore_ascii_case("sep=").then_some(Self(separator))
    }

    pub fn is_in(self, line: &str) -> bool {
        line.trim().contains(char::from(self.0))
    }

    /// Splits a line. Yields its fields without padding and quotes, and drops empty fields at the line's end.
    pub fn fields(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        let line = line.trim_start().trim_end_matches(|c: char| c.is_whitespace() || c == char::from(self.0));
        let mut rest = Some(line.strip_suffix("\"\"").map_or(line, |line| self.without_empty_end(line)));
        std::iter::from_fn(move || {
            let line = rest.filter(|line| !line.is_empty())?;
            let mut in_quotes = false;
            let end = line.bytes().position(|byte| {
                in_quotes ^= byte == b'"';
                !in_quotes && (byte == self.0 || (self == Self::SPACE && byte == b'\t'))
            });
            rest = end.map(|end| if self == Self::SPACE { line[end..].trim_start() } else { &line[end + 1..] });
            Some(unquoted(&line[..end.unwrap_or(line.len())]))
        })
    }

    /// Strips empty fields from the end of a line, for writers that quote even those.
    fn without_empty_end(self, mut line: &str) -> &str {
        while let Some(shorter) = line.strip_suffix(char::from(self.0)) {
            line = shorter.strip_suffix("\"\"").unwrap_or(shorter);
        }
        line
    }

    /// Parses `field`. Returns its finite number, or the reason that it has none.
    pub fn number(self, field: &str) -> Result<f64, &'static str> {
        if let [digit @ b'0'..=b'9'] = field.as_bytes() {
            return Ok(f64::from(digit - b'0'));
        }
        let number = match field.split_once(',') {
            None => field.parse().or_else(|_| field.replace('−', "-").parse()).ok(),
            Some((whole, part)) if self == Self::SPACE || whole.is_empty() || part.is_empty() => None,
            Some(_) if self.0 != b';' && could_mark_thousands(field, ',') => {
                return Err("has a comma that could mark decimals or thousands; write it with a point or without");
            }
            Some((whole, part)) => format!("{whole}.{part}").parse().ok(),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or(NOT_A_NUMBER)
    }

    /// Returns how many fields of `line` are numbers, and how many are not empty.
    pub fn count_numbers(self, line: &str) -> (usize, usize) {
        let filled = self.fields(line).filter(|field| !field.is_empty());
        filled.fold((0, 0), |(numbers, all), field| (numbers + usize::from(self.number(field).is_ok()), all + 1))
    }
}

fn unquoted(field: &str) -> &str {
    let field = field.trim();
    match field.as_bytes() {
        [b'"', .., b'"'] | [b'\'', .., b'\''] => field[1..field.len() - 1].trim(),
        _ => field,
    }
}

pub(super) fn could_mark_thousands(field: &str, mark: char) -> bool {
    field.split_once(mark).is_some_and(|(whole, part)| whole != "0" && part.len() == 3 && is_digits(part))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text has two letters side by side.
pub(super) fn has_letters(text: &str) -> bool {
    text.split(|character: char| !character.is_alphabetic()).any(|run| run.chars().nth(1).is_some())
}

/// Whether `field` is a terrain that `costs` has, and no number.
pub(super) fn is_key(costs: &Costs, field: &str) -> bool {
    Terrain::parse(field)
        .is_some_and(|terrain| !matches!(terrain, Terrain::Number(_)) && costs.table.contains_key(&terrain))
}
