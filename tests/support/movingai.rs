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
    let file = scenario_file(map);
    let text = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    // The first line names the format's version.
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(scenario).collect()
}

fn scenario(line: &str) -> Scenario {
    // A bucket, and the map's name, width and height, come first.
    let numbers: Vec<f64> = line.split_whitespace().skip(4).map(|field| field.parse().expect("a number")).collect();
    let [x, y, goal_x, goal_y, length] = numbers[..] else { panic!("not a scenario: {line:?}") };
    Scenario { start: (x as i32, y as i32), goal: (goal_x as i32, goal_y as i32), length }
}
