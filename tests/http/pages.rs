//! The playground and the API reference: how they are served, and the suite that uses them in a browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Server, command};

const PLAYGROUND: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/playground");

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_asset_is_in_the_binary_and_needs_no_key() {
    let server = Server::start(&["--api-keys", "a-key-for-the-tests"]);
    let assets = Path::new(PLAYGROUND).join("assets");
    let mut served = 0;
    for file in files_under(&assets) {
        let media_type = match file.extension().and_then(|extension| extension.to_str()) {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => continue,
        };
        let name = file.strip_prefix(&assets).unwrap().to_str().unwrap().replace('\\', "/");
        let reply = server.get(&format!("/assets/{name}"));
        assert_eq!((reply.status, reply.header("content-type")), (200, Some(media_type)), "{name}");
        assert!(reply.body == fs::read(&file).unwrap(), "{name} differs from the file");
        served += 1;
    }
    assert!(served > 10, "only {served} assets were found");
    assert_eq!(server.get("/assets/swagger-ui-bundle.js").status, 200);
}

#[test]
fn pages_need_no_key_and_allow_only_their_own_scripts() {
    let server = Server::start(&["--api-keys", "a-key-for-the-tests"]);
    for (path, title) in [("/", "gridway playground"), ("/docs", "gridway API reference")] {
        let reply = server.get(path);
        assert_eq!((reply.status, reply.header("content-type")), (200, Some("text/html; charset=utf-8")));
        assert!(reply.text().contains(title));
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self';") && !policy.contains("unsafe"), "{policy}");
    }
}

#[test]
fn an_unchanged_asset_is_not_sent_again() {
    let server = Server::start(&[]);
    let first = server.get("/assets/js/main.js");
    let holding = server.with_header("if-none-match", first.header("etag").unwrap());
    assert_eq!(holding.get("/assets/js/main.js").status, 304);
    assert_eq!(holding.get("/assets/js/api.js").status, 200);
}

#[test]
fn an_unknown_asset_is_a_problem() {
    let server = Server::start(&[]);
    server.get("/assets/js/missing.js").problem(404, "route_not_found", "js/missing.js");
    server.send("POST", "/docs", []).problem(405, "method_not_allowed", "does not take POST");
}

#[test]
#[ignore = "needs Node.js, `npm ci` in playground/, and Chromium on PATH"]
fn the_pages_work_in_a_browser() {
    let mut suite = Command::new("npm");
    suite.arg("test").current_dir(PLAYGROUND).env("GRIDWAY_BIN", command().get_program());
    assert!(suite.status().expect("npm on PATH").success(), "the browser tests failed");
}
