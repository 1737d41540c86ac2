//! Finds the transition that applies to a step.

use std::collections::HashMap;

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::map::cells::Cells;
use crate::engine::map::{Layout, MAX_TRANSITIONS, TerrainSet, Transition, Transitions};
use crate::engine::memory::MemoryCharge;

/// A bit for each row of the transitions.
type Rows = [u64; MAX_TRANSITIONS / 64];

/// The rows that match one terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Matches {
    leaving: Rows,
    entering: Rows,
}

impl Matches {
    /// Whether any row matches a step off the terrain, and whether any matches a step onto it.
    #[inline]
    pub fn any(&self) -> [bool; 2] {
        [self.leaving != Rows::default(), self.entering != Rows::default()]
    }
}

/// The transitions of some rules on one version of a map.
#[derive(Debug)]
pub(crate) struct TransitionTable {
    pub terrain: Cells,
    /// By terrain id.
    pub matches: Vec<Matches>,
    /// By row; infinite where it blocks.
    costs: Vec<f64>,
    /// The costs of the rows that match terrains which the map has.
    pub live_costs: Vec<f64>,
    _charge: MemoryCharge,
}

impl TransitionTable {
    /// Returns `None` if no row matches a step onto free terrain. `terrain_costs` are by terrain id.
    pub(super) fn new(
        layout: &Layout,
        transitions: &Transitions,
        terrain_costs: &[f64],
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        if transitions.is_empty() {
            return Ok(None);
        }
        budget.spend((2 * terrain_costs.len() + transitions.terrains_named()) as u64)?;
        let ids: HashMap<_, usize> = layout.terrains().iter().zip(0..).collect();
        let rows = transitions.as_slice();
        let rows_by_id = |list_of: fn(&Transition) -> &Option<TerrainSet>| {
            let (mut named, mut wildcards) = (vec![Rows::default(); ids.len()], Rows::default());
            for (row, transition) in rows.iter().enumerate() {
                let mark = |rows: &mut Rows| rows[row / 64] |= 1 << (row % 64);
                match list_of(transition) {
                    Some(list) => {
                        list.as_slice().iter().filter_map(|it| ids.get(it)).for_each(|id| mark(&mut named[*id]))
                    }
                    None => mark(&mut wildcards),
                }
            }
            named.into_iter().map(move |rows| union(rows, wildcards))
        };
        let (leaving, entering) = (rows_by_id(|row| &row.from), rows_by_id(|row| &row.to));
        let matches: Vec<_> = leaving.zip(entering).map(|(leaving, entering)| Matches { leaving, entering }).collect();

        let (mut left, mut entered) = (Rows::default(), Rows::default());
        for (id, own) in matches.iter().enumerate().filter(|(id, _)| layout.holds(*id)) {
            left = union(left, own.leaving);
            entered = if terrain_costs[id].is_finite() { union(entered, own.entering) } else { entered };
        }
        let costs: Vec<f64> = rows.iter().map(|row| row.cost.as_number()).collect();
        let live_rows = (0..rows.len()).filter(|row| (left[row / 64] & entered[row / 64]) >> (row % 64) & 1 == 1);
        let live_costs: Vec<f64> = live_rows.map(|row| costs[row]).collect();
        let charge = MemoryCharge::shared(size_of::<Self>() + size_of_val(&*matches) + 2 * size_of_val(&*costs));
        let table = Self { terrain: layout.cells.clone(), matches, costs, live_costs, _charge: charge };
        Ok((!table.live_costs.is_empty()).then_some(table))
    }

    /// The cost of the first row that matches a step between terrains with these ids.
    #[inline]
    pub fn between_terrains(&self, from: usize, to: usize) -> Option<f64> {
        let words = self.matches[from].leaving.iter().zip(&self.matches[to].entering).map(|(from, to)| from & to);
        let (word, rows) = words.enumerate().find(|(_, rows)| *rows != 0)?;
        Some(self.costs[64 * word + rows.trailing_zeros() as usize])
    }

    /// The same for a step between two cells.
    #[inline]
    pub fn between(&self, from: Pos, to: Pos) -> Option<f64> {
        self.between_terrains(self.terrain.get(from).into(), self.terrain.get(to).into())
    }

    #[inline]
    pub fn forbids(&self, from: Pos, to: Pos) -> bool {
        self.between(from, to) == Some(f64::INFINITY)
    }

    /// Whether each terrain id that both tables have means the same in `other`.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.costs == other.costs && self.matches.iter().zip(&other.matches).all(|(ours, theirs)| ours == theirs)
    }
}

fn union(a: Rows, b: Rows) -> Rows {
    std::array::from_fn(|word| a[word] | b[word])
}
