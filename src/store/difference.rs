//! The one edit that leads from a map to a later version of it. Compaction stores it in place of a log.

use std::collections::HashSet;

use crate::engine::{Area, Costs, Edit, Fence, Layout, Link, Paint, PreparedMap};

/// Returns the edit that turns `old` into `new`, which must descend from it. Returns `None` if that edit needs
/// more than `max_areas` areas.
pub fn difference(old: &PreparedMap, new: &PreparedMap, max_areas: usize) -> Option<Edit> {
    let mut edit = Edit {
        set: repainted(old.layout(), new.layout(), max_areas)?,
        // Edits only ever merge costs in, so the new table covers the old one.
        costs: if old.costs() == new.costs() { Costs::default() } else { new.costs().clone() },
        profiles: (old.profiles() != new.profiles()).then(|| new.profiles().clone()),
        ..Edit::default()
    };
    if old.links() != new.links() {
        // All are replaced, as a map remembers their order.
        edit.remove_links = old.links().iter().map(Link::ends).collect();
        edit.add_links = new.links().to_vec();
    }
    let (old_fences, new_fences) = (old.fences(), new.fences());
    edit.remove_fences = missing(&old_fences, &new_fences).map(Fence::ends).collect();
    edit.add_fences = missing(&new_fences, &old_fences).cloned().collect();
    Some(edit)
}

/// Returns the `fences` that are not among the `others`.
fn missing<'a>(fences: &'a [Fence], others: &'a [Fence]) -> impl Iterator<Item = &'a Fence> {
    let others: HashSet<&Fence> = others.iter().collect();
    fences.iter().filter(move |fence| !others.contains(fence))
}

/// Returns an area for each run of one terrain, along a row of `new`, that differs from `old`.
fn repainted(old: &Layout, new: &Layout, max_areas: usize) -> Option<Vec<Paint>> {
    let (mut paints, mut old_row, mut new_row) = (Vec::new(), Vec::new(), Vec::new());
    let ids_agree = new.terrains().starts_with(old.terrains());
    for y in 0..new.height() {
        old.read_row(y, &mut old_row);
        new.read_row(y, &mut new_row);
        if ids_agree && old_row == new_row {
            continue;
        }
        let mut x = 0;
        for run in new_row.chunk_by(u16::eq) {
            let terrain = &new.terrains()[usize::from(run[0])];
            let differs = |id: &u16| old.terrains()[usize::from(*id)] != *terrain;
            let before = &old_row[x..][..run.len()];
            if let (Some(first), Some(last)) = (before.iter().position(differs), before.iter().rposition(differs)) {
                let (left, top) = (new.origin().x + (x + first) as i32, new.origin().y + y as i32);
                let area = Area::new(left, top, (last - first + 1) as i32, 1);
                paints.push(Paint::Fill { area, terrain: terrain.clone() });
            }
            x += run.len();
        }
        if paints.len() > max_areas {
            return None;
        }
    }
    Some(paints)
}
