//! Refuses a row or a column at the edge of a text or a table that looks like its labels.
//!
//! Without a cost for `other` or `values`, labels are refused for having no cost. With one they would become ground,
//! and shift the map.

use foldhash::{HashMap, HashSet};

use super::error::{Result, quoted, unclear};
use super::lines::{CHOOSE_LINES, LINE_OPTIONS, Line, LineRange};
use crate::engine::{Costs, Layout, Terrain};

/// `ends` are the lines of the first row and of the last. A line that `range` names is not doubted.
pub(super) fn check(layout: &Layout, ends: [Line<'_>; 2], range: LineRange, costs: &Costs) -> Result<()> {
    let ([top, bottom], width, height) = (ends, layout.width(), layout.height());
    if width < 2 || top.number == bottom.number || (costs.other.is_none() && !costs.values) {
        return Ok(());
    }
    let edge = |ids| Edge { ids, layout, costs };
    for (y, line, chosen, option) in
        [(0, top, range.first, "first_line"), (height - 1, bottom, range.last, "last_line")]
    {
        let mut ids = Vec::new();
        layout.read_row(y, &mut ids);
        let row = edge(ids);
        let size = (y == 0).then_some([width, height - 1]);
        if let Some(labels) = row.measures(line.text, size).or_else(|| row.labels(4)).filter(|_| chosen.is_none()) {
            let (number, text) = (line.number, quoted(line.text));
            let remedy = format!("{CHOOSE_LINES} ({option}={number} takes it as a row)");
            return Err(unclear(format!("line {number}, {text}, could be {labels}"), &remedy, LINE_OPTIONS));
        }
    }
    for (ids, side) in end_columns(layout).into_iter().zip(["first", "last"]).filter(|_| !layout.from_text) {
        if let Some(labels) = edge(ids).labels(3) {
            let finding = format!("the {side} column, from line {}, could be {labels}", top.number);
            return Err(unclear(finding, "remove it, or name its cells in costs", &["costs"]));
        }
    }
    Ok(())
}

/// Returns the terrain ids of the first column and of the last.
fn end_columns(layout: &Layout) -> [Vec<u16>; 2] {
    let (mut first, mut last, mut row) = (Vec::new(), Vec::new(), Vec::new());
    for y in 0..layout.height() {
        layout.read_row(y, &mut row);
        first.extend(row.first());
        last.extend(row.last());
    }
    [first, last]
}

/// The terrain ids of a row or a column.
struct Edge<'a> {
    ids: Vec<u16>,
    layout: &'a Layout,
    costs: &'a Costs,
}

impl Edge<'_> {
    fn terrain(&self, id: u16) -> &Terrain {
        &self.layout.terrains()[usize::from(id)]
    }

    /// The terrains that no cell outside this edge holds, and that `costs` does not name.
    fn strays(&self) -> HashSet<u16> {
        let mut counts: HashMap<u16, u64> = HashMap::default();
        self.ids.iter().for_each(|id| *counts.entry(*id).or_default() += 1);
        counts.retain(|id, count| *count == self.layout.counts[usize::from(*id)]);
        counts.into_keys().filter(|id| !self.costs.table.contains_key(self.terrain(*id))).collect()
    }

    /// Says what a row's `line` could be if it gives numbers: the `size` of the rest of the map or, in a text, any two
    /// numbers or a setting such as `w=3`.
    fn measures(&self, line: &str, size: Option<[u32; 2]>) -> Option<&'static str> {
        let parts = line.split([' ', '\t', ',', ';', 'x']).filter(|part| !part.is_empty());
        let numbers: Option<Vec<u32>> = parts.take(3).map(|number| number.parse().ok()).collect();
        let pair = numbers.and_then(|numbers| <[u32; 2]>::try_from(numbers).ok());
        if pair.is_some_and(|[a, b]| size == Some([a, b]) || size == Some([b, a]))
            && self.strays().contains(&self.ids[0])
        {
            return Some("the map's size");
        }
        let is_setting = line
            .split_once('=')
            .is_some_and(|(key, value)| key.starts_with(char::is_alphabetic) && value.trim().parse::<u32>().is_ok());
        let is_unnamed = !self.costs.table.contains_key(self.terrain(self.ids[0]));
        (self.layout.from_text && is_unnamed && (pair.is_some() || is_setting)).then_some("a size or a position")
    }

    /// Says which labels the cells could be: `least_numbers` or more that count up, or mostly stray names or letters.
    fn labels(&self, least_numbers: usize) -> Option<&'static str> {
        let (strays, from_text) = (self.strays(), self.layout.from_text);
        // A ruler over a text starts again after 9. Where numbers are their own costs, a short rise is a slope.
        let number = |at: usize| Terrain::Number(if from_text { at % 10 } else { at } as f64);
        let counts_from = |first| self.ids.iter().zip(first..).all(|(id, at)| *self.terrain(*id) == number(at));
        let least_numbers = if self.costs.values { 5 } else { least_numbers };
        if self.ids.len() >= least_numbers && !strays.is_empty() && (counts_from(0) || counts_from(1)) {
            return Some("the numbers of the columns or the rows");
        }
        // One terrain alone is a river or a border, and two characters are a start and a goal.
        let is_number = |id: &u16| matches!(self.terrain(*id), Terrain::Number(_));
        let is_prose = from_text && !self.ids.iter().all(is_number);
        let is_word = |id: &&u16| strays.contains(id) && (is_prose || !is_number(id));
        let words: Vec<&u16> = self.ids.iter().filter(is_word).collect();
        let are_most = match from_text {
            true => words.len() > 2 && words.len() * 2 >= self.ids.len(),
            false => words.len() * 2 > self.ids.len(),
        };
        (are_most && words.iter().any(|id| *id != words[0]))
            .then_some("a title or labels, as the rest has no such cells")
    }
}
