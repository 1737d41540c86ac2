//! Small files like those that users have reported, with the costs that their cells must have.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{fences, form};
use crate::support::{Client, Server};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    map: String,
    #[serde(default)]
    beside: Vec<String>,
    query: String,
    /// By row, with 0 for a blocked cell.
    costs: Option<Vec<Vec<f64>>>,
    #[serde(default)]
    fences: Vec<[[i64; 2]; 2]>,
    topology: Option<String>,
    /// A refusal with these words is right too.
    refusal_names: Option<String>,
}

/// Returns what it costs to enter each cell of the map `m`, by row, with 0 for a blocked cell.
fn cell_costs(server: &Client) -> Vec<Vec<f64>> {
    let map = server.get("/maps/m/grid").expect(200);
    let cost = |terrain: String| {
        let own = terrain.parse::<f64>().ok().filter(|_| map["costs"]["values"] == true).map(|own| json!(own.max(0.0)));
        let cost = map["costs"].get(&terrain).or(own.as_ref()).unwrap_or(&map["costs"]["other"]);
        if cost == "blocked" { 0.0 } else { cost.as_f64().unwrap() }
    };
    let row = |row: &Value| match row {
        Value::String(text) => text.chars().map(|cell| cost(cell.into())).collect(),
        row => row.as_array().unwrap().iter().map(|cell| cost(cell.to_string().replace('"', ""))).collect(),
    };
    map["grid"].as_array().unwrap().iter().map(row).collect()
}

/// Uploads each entry of the `expected.json` in a `folder`, which has at least so many.
fn check_folder(folder: &str, least_entries: usize) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/http/import/files").join(folder);
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    let entries: Vec<Entry> = serde_json::from_slice(&read("expected.json")).unwrap();
    assert!(entries.len() >= least_entries);
    let server = Server::start(&[]);
    for entry in entries {
        let files: Vec<Vec<u8>> = entry.beside.iter().map(|name| read(name)).collect();
        let beside: Vec<_> = entry.beside.iter().map(String::as_str).zip(files.iter().map(Vec::as_slice)).collect();
        let map = read(&entry.map);
        let (client, body) = if beside.is_empty() { (server.client(), map) } else { form(&server, &map, &beside) };
        let reply = client.send("PUT", &format!("/maps/m?{}", entry.query), body);
        let answer = reply.json();
        if let (422, Some(words)) = (reply.status, &entry.refusal_names) {
            assert!(answer["detail"].as_str().unwrap().contains(words), "{entry:?}: {reply:?}");
            continue;
        }
        assert!(matches!(reply.status, 200 | 201), "{entry:?}: {reply:?}");
        assert_eq!(answer["topology"], entry.topology.as_deref().unwrap_or("square"), "{entry:?}");
        assert_eq!(Some(cell_costs(&server)), entry.costs, "{entry:?}");
        assert_eq!(fences(&server), entry.fences, "{entry:?}");
    }
}

#[test]
fn every_reported_file_gives_its_costs_or_names_its_fault() {
    check_folder("reported", 15);
}

#[test]
fn every_file_that_is_easy_to_misread_gives_its_costs_or_names_its_fault() {
    check_folder("misread", 25);
}
