//! Small files like those that users have reported, with the costs that their cells must have.

use std::fs;

use serde::Deserialize;
use serde_json::json;

use crate::support::{Client, Server, shared};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    map: String,
    query: String,
    /// By row, with 0 for a blocked cell.
    costs: Option<Vec<Vec<f64>>>,
    topology: Option<String>,
    /// A refusal with these words is right too.
    refusal_names: Option<String>,
}

/// Measures what it costs to enter each cell of the map `m`, by a step from a free cell beside it.
fn cell_costs(server: &Client, width: i64, height: i64) -> Vec<Vec<f64>> {
    let cost = |x: i64, y: i64| {
        let step =
            |start| server.post("/maps/m/path", &json!({"start": start, "goal": [x, y]})).json()["cost"].as_f64();
        [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter().find_map(step).unwrap_or(0.0)
    };
    (0..height).map(|y| (0..width).map(|x| cost(x, y)).collect()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_reported_file_gives_its_costs_or_names_its_fault() {
    let read = |name: &str| fs::read(shared("maps/reported").join(name)).unwrap();
    let entries: Vec<Entry> = serde_json::from_slice(&read("expected.json")).unwrap();
    assert!(entries.len() >= 15);
    let server = Server::start(&[]);
    for entry in entries {
        let reply = server.send("PUT", &format!("/maps/m?{}", entry.query), read(&entry.map));
        let answer = reply.json();
        if let (422, Some(words)) = (reply.status, &entry.refusal_names) {
            assert!(answer["detail"].as_str().unwrap().contains(words), "{entry:?}: {reply:?}");
            continue;
        }
        assert!(matches!(reply.status, 200 | 201), "{entry:?}: {reply:?}");
        assert_eq!(answer["topology"], entry.topology.as_deref().unwrap_or("square"), "{entry:?}");
        let [width, height] = ["width", "height"].map(|side| answer[side].as_i64().unwrap());
        assert_eq!(Some(cell_costs(&server, width, height)), entry.costs, "{entry:?}");
    }
}
