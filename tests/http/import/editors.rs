//! Real files from editors and games, with the maps that they must give.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{form, pixels};
use crate::support::{Server, shared};

#[test]
#[ignore = "needs the public maps in ../shared"]
fn every_editor_file_gives_its_expected_map() {
    let read = |path: &Value| fs::read(shared("maps/editors").join(path.as_str().unwrap())).unwrap();
    let entries: Vec<Value> = serde_json::from_slice(&read(&"expected.json".into())).unwrap();
    assert!(entries.len() >= 51);
    let server = Server::start(&[]);
    let mut wrong = Vec::new();
    for entry in &entries {
        let (name, paths) = (entry["name"].as_str().unwrap(), entry["beside"].as_array().unwrap());
        let files: Vec<_> = paths.iter().map(read).collect();
        let names = paths.iter().map(|path| path.as_str().unwrap().rsplit('/').next().unwrap());
        let beside: Vec<_> = names.zip(files.iter().map(Vec::as_slice)).collect();
        let map = read(&entry["map"]);
        let (client, body) = if beside.is_empty() { (server.client(), map) } else { form(&server, &map, &beside) };
        let reply = client.send("PUT", &format!("/maps/{name}?{}", entry["query"].as_str().unwrap()), body);

        let mut found = reply.json();
        found["http"] = reply.status.into();
        if reply.status == 201 {
            let mask: Vec<u8> = pixels(&server, name).concat().iter().map(|grey| b'0' + u8::from(*grey == 0)).collect();
            found["mask_sha256"] =
                Sha256::digest(mask).iter().map(|byte| format!("{byte:02x}")).collect::<String>().into();
        }
        let fields = ["http", "code", "width", "height", "origin", "blocked_cells", "mask_sha256"];
        if fields.iter().any(|field| found[field] != entry[field]) {
            wrong.push(format!("expected {entry}\n   found {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
