//! The scenario files of the Moving AI benchmarks.

use std::path::{Path, PathBuf};

/// A query, with the published length of its shortest path.
#[derive(Clone, Copy)]
pub struct Scenario {
    pub start: (i32, i32),
    pub goal: (i32, i32),
    pub length: f64,
}

/// Returns the path of the scenario file beside a `.map` file.
pub fn scenario_file(map: &Path) -> PathBuf {
    map.with_extension("map.scen")
}

/// Reads the scenarios of a `.map` file.
pub fn scenarios(map: &Path) -> Vec<Scenario> {
    read(&scenario_file(map))
}

/// The sets of errands for crowds, each with the delay of the peer, Kei18/lacam0.
pub const CROWD_SETS: [(&str, f64); 7] = [
    ("random-32-32-20", 1.81),
    ("room-64-64-8", 2.03),
    ("maze-32-32-2", 1.58),
    ("warehouse-10-20-10-2-1", 1.79),
    ("den520d", 1.32),
    ("ht_mansion_n", 1.48),
    ("brc202d", 1.30),
];

/// Reads a set from `crowds/` in the folder `maps`. Returns its map's file, there or in `movingai/`, and its errands.
pub fn crowd_set(maps: &Path, name: &str) -> (PathBuf, Vec<Scenario>) {
    let [own, shared] = ["crowds", "movingai"].map(|folder| maps.join(format!("{folder}/{name}.map")));
    (if own.exists() { own } else { shared }, read(&maps.join(format!("crowds/{name}.scen"))))
}

fn read(file: &Path) -> Vec<Scenario> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    // The first line names the format's version.
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(scenario).collect()
}

fn scenario(line: &str) -> Scenario {
    // A bucket, and the map's name, width and height, come first.
    let numbers: Vec<f64> = line.split_whitespace().skip(4).map(|field| field.parse().expect("a number")).collect();
    let [x, y, goal_x, goal_y, length] = numbers[..] else { panic!("not a scenario: {line:?}") };
    Scenario { start: (x as i32, y as i32), goal: (goal_x as i32, goal_y as i32), length }
}
