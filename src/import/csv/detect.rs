//! Tells a table from a drawing in characters.

use super::fields::{Separator, has_letters, is_digits, is_key};
use super::table::{Table, digit_run, first_lines, is_empty_row, sample};
use crate::engine::Costs;
use crate::import::lines::{Excerpt, Line};
use crate::import::text::is_named;

/// Whether `text` is meant as a table and not as a drawing in characters.
pub(in crate::import) fn is_table(text: Excerpt<'_>, costs: Option<&Costs>) -> bool {
    let lines: Vec<&str> = first_lines(text).map(|line| sample(line.text)).collect();
    let is_terrain = |separator: Separator| costs.is_some_and(|costs| is_named(costs, separator.0.into()));
    let separates_cells = |separator: Separator| {
        let is_row = |line: &&&str| match separator.count_numbers(line) {
            (numbers, filled) if separator == Separator::SPACE => numbers > 1 && numbers * 3 >= filled * 2,
            (numbers, filled) => filled > 1 && numbers * 2 >= filled,
        };
        let rows = lines.iter().filter(is_row).count();
        let solid = lines.iter().filter(|line| line.len() > 1 && is_digits(line)).count();
        let mostly = rows * 2 >= lines.len() || lines.last().is_some_and(|last| is_row(&last));
        rows > 0 && mostly && solid < 2 && !is_terrain(separator)
    };
    let has_numbers = || {
        Separator::USUAL.into_iter().any(separates_cells)
            || (!is_terrain(Separator::SPACE) && Table::of(text).is_some_and(|table| is_one_column(text, table)))
    };
    lines.first().is_some_and(|first| Separator::declared_by(first).is_some())
        || is_table_of_names(&lines, costs)
        || (!is_mostly_drawn(&lines) && has_numbers())
}

/// Whether the lines that are neither numbers nor prose outweigh those of numbers, as in a maze above its start and goal.
fn is_mostly_drawn(lines: &[&str]) -> bool {
    let is_number = |part: &str| part.is_empty() || Separator::SPACE.number(part).is_ok();
    let is_numbers = |line: &str| line.split([' ', '\t', ',', ';', '"', '\'']).all(is_number);
    let is_prose = |line: &str| has_letters(line) && line.contains([' ', '\t', ',', ';', '=', ':']);
    let drawn = lines.iter().filter(|line| !is_numbers(line) && !is_prose(line)).count();
    drawn > 1 && drawn >= lines.iter().filter(|line| is_numbers(line)).count()
}

/// Whether each row is a run of digits, or each is one number, under nothing but a title.
fn is_one_column(text: Excerpt<'_>, table: Table<'_>) -> bool {
    let Table { separator, top, bare_digits } = table;
    let mut above = first_lines(text).take_while(|line| line.number < top.number);
    let mut rows = text.lines().skip_while(|line| line.number < top.number).filter(|line| !is_empty_row(line.text));
    let is_row = |line: Line<'_>| match digit_run(separator, line.text) {
        Some(digits) => bare_digits || digits.len() == 1 || !top.text.contains('.'),
        None => !bare_digits && separator.count_numbers(sample(line.text)) == (1, 1),
    };
    above.all(|line| line.width() != top.width() && line.text.contains(char::is_alphabetic)) && rows.all(is_row)
}

/// Whether the first `lines` of a file look like a table of names and not like a drawing, whatever `costs` has.
fn is_table_of_names(lines: &[&str], costs: Option<&Costs>) -> bool {
    let has_cost = |field: &str| costs.is_some_and(|costs| is_key(costs, field));
    let is_letter = |field: &str| field.chars().count() == 1;
    let is_name = |field: &str| is_letter(field) || field.contains(char::is_alphanumeric) || has_cost(field);
    // No drawing has a use for a cost whose key is a word.
    let is_known_word = |field: &str| !is_letter(field) && has_cost(field);
    let has_known_word = |separator: Separator| lines.iter().any(|line| separator.fields(line).any(is_known_word));
    let has_spaced_word = has_known_word(Separator::SPACE);
    let is_row = |separator: Separator, line: &str| {
        let mut fields = separator.fields(line);
        fields.clone().nth(1).is_some()
            && match separator {
                // Spaces are the ground of many drawings, so they part cells only if they cannot be cells.
                Separator::SPACE if fields.clone().all(is_letter) => {
                    costs.is_none_or(|costs| costs.other.is_none()) && !line.trim().contains("  ")
                }
                Separator::SPACE => has_spaced_word && fields.all(is_name),
                _ => fields.all(is_name),
            }
    };
    let separates_cells = |separator: Separator| {
        let rows = lines.iter().filter(|line| is_row(separator, line)).count();
        // After a space, a known word may be part of a drawing's legend.
        let is_certain = separator != Separator::SPACE && has_known_word(separator);
        (is_certain || rows * 2 > lines.len()) && !costs.is_some_and(|costs| is_named(costs, separator.0.into()))
    };
    Separator::USUAL.into_iter().any(separates_cells)
}
