//! Finds the steps of a block on which a transition or a toll may bear.

use super::layers::{Bits, beside, read_cells};
use super::scale::LaneScale;
use super::tiling::{BlockWindow, Cell, LARGE};
use crate::engine::topology::{Dir, Dirs};
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::scene::Scene;

/// Calls `each` with those of a block's `steps` that may have an edge cost, and with their costs. The cost of a blocked
/// transition is `None`. Returns `None` if a cost is no whole number of quanta.
pub(super) fn for_each_edge_step<const N: usize>(
    scene: &Scene,
    scale: &LaneScale,
    window: BlockWindow,
    (free, steps): (&Bits, &[[u64; LARGE]; 9]),
    mut each: impl FnMut(Cell, Dir, Option<u64>),
) -> Option<()> {
    let (topology, view) = (scene.topology(), &*scene.view);
    // By row, `fenced` has a bit for each cell with a toll fence. `left` and `entered` have one for each free cell
    // whose terrain some transition leaves, or enters.
    let (mut fenced, mut left, mut entered, mut ids) = ([0; N], [0; N], [0; N], [[0; N]; N]);
    if let Some(tolls) = &view.fencing.tolls {
        read_cells(&tolls.marks, window, &mut ids);
        for (bits, marks) in fenced.iter_mut().zip(&ids).filter(|(_, marks)| **marks != [0; N]) {
            *bits = (0..N).fold(0, |row, x| row | u64::from(marks[x] != 0) << x);
        }
    }
    if let Some(table) = &view.transitions {
        read_cells(&table.terrain, window, &mut ids);
        for y in 0..N {
            for x in set_bits(free[y + 1]) {
                let [is_left, is_entered] = table.matches[ids[y][x as usize] as usize].any();
                (left[y], entered[y]) = (left[y] | u64::from(is_left) << x, entered[y] | u64::from(is_entered) << x);
            }
        }
    }
    for (way, y) in Dirs::ALL.flat_map(|way| (0..N).map(move |y| (way, y))) {
        let (steps, next) = (steps[usize::from(way.0)][y], y.wrapping_add_signed(way.dy() as isize) % N);
        let may_pay_toll = fenced[y] | if way.is_diagonal() { beside(fenced[y], way.dx()) | fenced[next] } else { 0 };
        for x in set_bits(steps & (may_pay_toll | left[y] & beside(entered[next], way.dx()))) {
            let (from, to) = ((x as usize, y), ((x + way.dx()) as usize, next));
            let id = |(x, y): (usize, usize)| ids[y][x] as usize;
            let transition = view.transitions.as_ref().and_then(|table| table.between_terrains(id(from), id(to)));
            if transition == Some(f64::INFINITY) {
                each(from, way, None);
            } else if transition.is_some() || may_pay_toll >> x & 1 != 0 {
                let dir = topology.unrolled().direction(window.position(from), window.position(to));
                let cost = scene.step_cost(topology.seams().fold(window.position(from)), dir);
                each(from, way, Some(scale.quanta(cost)?));
            }
        }
    }
    Some(())
}
