//! The Moving AI benchmark scenarios: each path must be walkable and of the published length.

use std::f64::consts::SQRT_2;
use std::fs;

use serde_json::{Value, json};

use crate::support::movingai::{Scenario, scenarios};
use crate::support::{Server, shared};

/// The steps that the digits 1 to 8 stand for.
const STEPS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// Only rules like a map's own get an index, so on a map stored with these the scenarios never have one. The large
/// unit keeps the map's own index small.
const OTHER_RULES: &str = "?straight_cost=2&size=16";

struct Benchmark {
    name: String,
    file: String,
    free: Vec<Vec<bool>>,
    scenarios: Vec<Scenario>,
}

fn benchmarks() -> Vec<Benchmark> {
    let files = fs::read_dir(shared("maps/movingai")).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        let map = path.with_extension("");
        let file = fs::read_to_string(&map).unwrap();
        Benchmark {
            name: path.file_stem().unwrap().to_str().unwrap().into(),
            free: file.lines().skip(4).map(|row| row.bytes().map(|cell| b".GS".contains(&cell)).collect()).collect(),
            scenarios: scenarios(&map),
            file,
        }
    };
    let all: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "scen")).map(read).collect();
    assert_eq!(all.len(), 13);
    assert!(all.iter().all(|benchmark| benchmark.scenarios.len() > 500));
    all
}

impl Benchmark {
    /// Starts a server that holds this map alone.
    fn serve(&self, query: &str) -> Server {
        let server = Server::start(&["--timeout-ms", "100000"]);
        server.send("PUT", &format!("/maps/m{query}"), &self.file).expect(201);
        server
    }

    /// Checks every `stride`th scenario, and gives the algorithms that answered.
    fn run(&self, server: &Server, defaults: &Value, stride: usize) -> Vec<String> {
        let scenarios: Vec<&Scenario> = self.scenarios.iter().step_by(stride).collect();
        let mut algorithms = Vec::new();
        for batch in scenarios.chunks(500) {
            let queries: Vec<Value> = batch.iter().map(|one| json!({"start": one.start, "goal": one.goal})).collect();
            let answer = server.post("/maps/m/paths", &json!({"defaults": defaults, "queries": queries})).expect(200);
            let results = answer["results"].as_array().unwrap();
            assert_eq!(results.len(), batch.len());
            for (scenario, result) in batch.iter().zip(results) {
                assert!(self.is_right(scenario, result), "{} from {:?}: {result}", self.name, scenario.start);
                algorithms.push(result["stats"]["algorithm"].as_str().unwrap().to_owned());
            }
        }
        algorithms
    }

    fn is_right(&self, scenario: &Scenario, result: &Value) -> bool {
        let steps: Vec<(i32, i32)> = match &result["path"] {
            Value::String(digits) => digits.bytes().map(|digit| STEPS[usize::from(digit - b'1')]).collect(),
            cells => {
                let cells: Vec<(i32, i32)> = serde_json::from_value(cells.clone()).unwrap();
                assert_eq!(cells.first(), Some(&scenario.start));
                cells.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).collect()
            }
        };
        let (Some((end, length)), Some(cost)) = (self.walk(scenario.start, &steps), result["cost"].as_f64()) else {
            return false;
        };
        // The published lengths are rounded.
        (length - scenario.length).abs() <= 0.0051 + 1e-5 * scenario.length
            && (length - cost).abs() <= 1e-6 * length
            && end == scenario.goal
            && result["status"] == "found"
            && result["steps"] == steps.len()
    }

    /// Where the steps end and how long they are, unless one enters a wall or cuts its corner.
    fn walk(&self, (mut x, mut y): (i32, i32), steps: &[(i32, i32)]) -> Option<((i32, i32), f64)> {
        let (free, mut length) = (|x: i32, y: i32| self.free[y as usize][x as usize], 0.0);
        for &(dx, dy) in steps {
            if dx.abs().max(dy.abs()) != 1 || !free(x + dx, y + dy) || !free(x + dx, y) || !free(x, y + dy) {
                return None;
            }
            (x, y) = (x + dx, y + dy);
            length += if dx != 0 && dy != 0 { SQRT_2 } else { 1.0 };
        }
        Some(((x, y), length))
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn every_scenario_is_right_without_an_index() {
    for benchmark in benchmarks() {
        let server = benchmark.serve(OTHER_RULES);
        let algorithms = benchmark.run(&server, &json!({"size": 1, "straight_cost": 1, "format": "directions"}), 1);
        assert!(!algorithms.contains(&"index".into()), "{}", benchmark.name);
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn every_scenario_is_right_with_an_index() {
    for benchmark in benchmarks() {
        let indexed = |_| {
            let server = benchmark.serve("");
            benchmark.run(&server, &json!({}), 100);
            let state = || server.get("/maps/m").expect(200)["index"].clone();
            while state() == "building" {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            (state() == "ready").then_some(server)
        };
        // A build gives way after a minute, which other tests on a small machine can make it meet.
        let server = (0..4).find_map(indexed).unwrap_or_else(|| panic!("no index for {}", benchmark.name));
        let algorithms = benchmark.run(&server, &json!({"format": "directions"}), 1);
        assert!(algorithms.contains(&"index".into()), "{}", benchmark.name);
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn a_sample_is_right_with_each_named_algorithm() {
    for benchmark in benchmarks() {
        let server = benchmark.serve(OTHER_RULES);
        for (algorithm, count) in [("jps", 100), ("astar", 10), ("dijkstra", 5)] {
            let defaults = json!({"size": 1, "straight_cost": 1, "algorithm": algorithm});
            let algorithms = benchmark.run(&server, &defaults, benchmark.scenarios.len() / count);
            assert!(algorithms.iter().all(|ran| ran == algorithm), "{}: {algorithms:?}", benchmark.name);
        }
    }
}
