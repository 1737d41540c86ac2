//! The committed `openapi.yaml` is the one that the server generates.

use std::fs;

use crate::support::Server;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");

#[test]
fn the_committed_file_is_up_to_date() {
    let reply = Server::start(&[]).get("/openapi.yaml");
    assert_eq!(reply.status, 200);
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(FILE, &reply.body).unwrap();
    }
    let is_current = fs::read_to_string(FILE).unwrap().lines().eq(reply.text().lines());
    assert!(is_current, "openapi.yaml is stale; run: UPDATE_OPENAPI=1 cargo test --test http openapi");
}

#[test]
fn every_reference_leads_somewhere() {
    let text = Server::start(&[]).get("/openapi.yaml").text();
    let (_, components) = text.split_once("\ncomponents:\n").unwrap();
    let names: Vec<&str> = text.lines().filter_map(|line| line.split_once("$ref: ")?.1.rsplit('/').next()).collect();
    assert!(names.len() > 100);
    for name in names.iter().map(|name| name.trim_end_matches('\'')) {
        assert!(components.contains(&format!("\n    {name}:\n")), "{name} is not defined");
    }
}
