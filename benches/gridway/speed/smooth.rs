//! Smooth paths: how much longer they are than the shortest lines through cell centres, and what they cost to serve.

use std::path::Path;

use serde_json::{Value, json};

use super::level::{Cell, Level, Query, UNIFORM, WEIGHTED, scenario_rounds};
use super::served::{BATCH, Served};
use crate::measure::{mean, quantile};
use crate::report::Report;

/// The second search for the shortest lines may turn at any cell this near to the lines of the first.
const CORRIDOR: i32 = 1;

pub fn served(folder: &Path) {
    println!("\n## Smooth paths\n\n| map | `waypoints` µs | `smooth` µs | points |\n|---|--:|--:|--:|");
    for name in ["Aftershock", "den520d", "16room_000", "maze512-8-0", "random512-10-0", "battleground"] {
        let file = folder.join(format!("{name}.map"));
        let is_weighted = name == "battleground";
        let (level, served) = (Level::read(&file, if is_weighted { WEIGHTED } else { UNIFORM }), Served::start());
        let rounds = if is_weighted { level.random_rounds() } else { scenario_rounds(&file) };
        served.upload_and_index("map", &level);
        let [waypoints, smooth] =
            ["waypoints", "smooth"].map(|format| served.time("map", &rounds, &json!({"format": format})).micros);
        let paths = smooth_paths(&served, &rounds[0]);
        let points = paths.iter().map(Vec::len).sum::<usize>() as f64 / paths.len() as f64;
        println!("| {name} | {waypoints:.1} | {smooth:.1} | {points:.1} |");
    }
}

pub fn taut(report: &mut Report, folder: &Path) {
    let file = folder.join("Aftershock.map");
    let (level, served) = (Level::read(&file, UNIFORM), Served::start());
    served.upload_and_index("map", &level);
    let is_free = |x: i32, y: i32| level.cost((x, y)) > 0;
    let is_at_corner = |&(x, y): &Cell| {
        let corner = |(dx, dy): Cell| !is_free(x + dx, y + dy) && is_free(x + dx, y) && is_free(x, y + dy);
        is_free(x, y) && [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(corner)
    };
    let corners: Vec<Cell> = level.cells().filter(is_at_corner).collect();
    let excess = |path: &Vec<Cell>| {
        assert!(path.windows(2).all(|ends| is_clear(&level, ends[0], ends[1])), "{path:?} cannot be walked");
        let rough = shortest(&level, path, corners.clone());
        length(path) / length(&shortest(&level, &rough, corridor(&level, &rough))) - 1.0
    };
    let paths = smooth_paths(&served, &scenario_rounds(&file)[0]);
    let excesses: Vec<f64> = paths.iter().filter(|path| path.len() > 1).map(excess).collect();
    let what = format!("{} smooth paths on {}: mean excess over the shortest lines", excesses.len(), level.name);
    report.at_most(&what, 100.0 * mean(&excesses), "%", 0.6);
    report.figure("greatest excess", 100.0 * quantile(&excesses, 1.0), "%");
}

fn smooth_paths(served: &Served, queries: &[Query]) -> Vec<Vec<Cell>> {
    let results = queries.chunks(BATCH).flat_map(|batch| served.batch("map", batch, json!({"format": "smooth"})).1);
    results.map(|mut result: Value| serde_json::from_value(result["path"].take()).expect("points")).collect()
}

fn distance(a: Cell, b: Cell) -> f64 {
    f64::from((a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)).sqrt()
}

fn length(path: &[Cell]) -> f64 {
    path.windows(2).map(|ends| distance(ends[0], ends[1])).sum()
}

/// Calls `passes` with each cell that the line between two centres enters or touches, until one fails.
fn all_on_line((mut x, mut y): Cell, to: Cell, mut passes: impl FnMut(Cell) -> bool) -> bool {
    let (across, down, dx, dy) = ((to.0 - x).abs(), (to.1 - y).abs(), (to.0 - x).signum(), (to.1 - y).signum());
    let mut error = down - across;
    while passes((x, y)) && (x, y) != to {
        if error == 0 && !(passes((x + dx, y)) && passes((x, y + dy))) {
            return false;
        }
        let (sideways, upright) = (i32::from(error <= 0), i32::from(error >= 0));
        (x, y, error) = (x + sideways * dx, y + upright * dy, error + 2 * (sideways * down - upright * across));
    }
    (x, y) == to
}

fn is_clear(level: &Level, from: Cell, to: Cell) -> bool {
    all_on_line(from, to, |cell| level.cost(cell) > 0)
}

/// The free cells on and near the lines of a path.
fn corridor(level: &Level, path: &[Cell]) -> Vec<Cell> {
    let (mut cells, near) = (Vec::new(), || -CORRIDOR..=CORRIDOR);
    for ends in path.windows(2) {
        all_on_line(ends[0], ends[1], |(x, y)| {
            cells.extend(near().flat_map(|dx| near().map(move |dy| (x + dx, y + dy))));
            true
        });
    }
    cells.retain(|cell| level.cost(*cell) > 0);
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// A* over all the clear lines between `turns` and the points of a `known` path, from its start to its end.
fn shortest(level: &Level, known: &[Cell], turns: Vec<Cell>) -> Vec<Cell> {
    let (start, goal, most) = (known[0], known[known.len() - 1], length(known) + 1e-6);
    let within = turns.iter().chain(known).filter(|cell| distance(start, **cell) + distance(**cell, goal) <= most);
    // Each node with its least length so far, the straight line that is left, and its parent's place in `closed`.
    let mut open: Vec<_> = within.map(|cell| (*cell, f64::INFINITY, distance(*cell, goal), 0)).collect();
    let mut closed = vec![(start, 0.0, 0.0, 0)];
    while let Some(&(at, so_far, ..)) = closed.last().filter(|node| node.0 != goal) {
        for (cell, least, left, parent) in &mut open {
            let through = so_far + distance(at, *cell);
            if through < *least - 1e-9 && through + *left <= most && is_clear(level, at, *cell) {
                (*least, *parent) = (through, closed.len() - 1);
            }
        }
        let best = (0..open.len()).min_by(|a, b| (open[*a].1 + open[*a].2).total_cmp(&(open[*b].1 + open[*b].2)));
        closed.push(open.swap_remove(best.expect("the goal is open")));
    }
    let back = std::iter::successors(Some(closed.len() - 1), |place| (*place > 0).then(|| closed[*place].3));
    let mut path: Vec<Cell> = back.map(|place| closed[place].0).collect();
    path.reverse();
    path
}
