//! How a body may be encoded, and what is said when it cannot be read.

use std::io::{Read, Write};
use std::net::TcpStream;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::{MAP, PATH, serving, yard};
use crate::support::Server;

const QUERY: &str = r#"{"start": [0, 0], "goal": [4, 0]}"#;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    vec![format!("\r\n {text}\r\n").into(), gzip(text.as_bytes()), gzip(&little), marked.into(), little, big]
}

/// Sends `request` as it is, and gives all that comes back.
fn exchange(server: &Server, request: &str) -> String {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = Vec::new();
    while !answer.ends_with(b"}") {
        let mut chunk = [0; 4096];
        let count = stream.read(&mut chunk).unwrap();
        assert!(count > 0, "the answer broke off: {}", String::from_utf8_lossy(&answer));
        answer.extend_from_slice(&chunk[..count]);
    }
    String::from_utf8(answer).unwrap()
}

#[test]
fn any_content_type_will_do() {
    let server = serving(&[], &yard());
    for kind in ["application/json", "application/x-www-form-urlencoded", "text/plain; charset=utf-8", "image/png"] {
        let client = server.with_header("content-type", kind);
        client.put(MAP, &yard()).expect(200);
        let reply = client.send("POST", PATH, QUERY);
        assert_eq!(reply.expect(200)["cost"], 68);
        assert_eq!(reply.header("content-type"), Some("application/json"));
    }
}

#[test]
fn marks_utf16_and_gzip_are_undone() {
    let server = serving(&[], &yard());
    for body in encodings(QUERY) {
        assert_eq!(server.send("POST", PATH, body).expect(200)["cost"], 68);
    }
    let declared = server.with_header("content-encoding", "GZIP");
    assert_eq!(declared.send("POST", PATH, gzip(QUERY.as_bytes())).expect(200)["cost"], 68);
    for body in encodings(r#"{"grid": ["é🌲é"], "costs": {"é": 1, "🌲": null}}"#) {
        let info = server.send("PUT", MAP, body).expect(200);
        assert_eq!((&info["width"], &info["blocked_cells"]), (&json!(3), &json!(1)));
    }
}

#[test]
fn bad_syntax_is_located() {
    let server = serving(&[], &yard());
    for (body, cause) in [
        ("{\"start\": [0, 0],\n \"goal\": [4 0]}", "line 2 column 13"),
        ("{\"start\": [0, 0], \"goal\": [4, 0],}", "line 1 column 34"),
        ("{\"start\": [0, 0], \"goal\": [4, 0]} x", "trailing characters at line 1 column 35"),
        ("{\"start\": [0, 0], \"goal\": [4, 0]}{}", "trailing characters"),
        ("{\"strat\": [0, 0], \"goal\": [4", "line 1 column 28"),
        ("{\"start\": [NaN, 0]}", "line 1 column 12"),
        ("{\"é🌲\": é}", r#"line 1 column 8, near "{\"é🌲\": é}""#),
        ("start=0,0", "line 1 column 1"),
        ("", "empty"),
        (&"[".repeat(100_000), "line 1 column 100000"),
    ] {
        server.send("POST", PATH, body).problem(400, "malformed_body", cause);
    }
    server.send("POST", PATH, b"{\n\"\xff\": 1}").problem(400, "malformed_body", "UTF-8 at line 2 column 2");
    server.send("POST", "/maps/m/paths", r#"{"queries": [{"start": }]}"#).problem(400, "malformed_body", "column 24");
    server.send("PUT", MAP, r#"{"grid": [[0, 0], [0, 0}"#).problem(400, "malformed_body", "line 1 column 24");
    server.send("PATCH", MAP, "").problem(400, "malformed_body", "empty");
}

#[test]
fn bad_compression_is_named() {
    let server = serving(&[], &yard());
    let packed = gzip(QUERY.as_bytes());
    server.send("POST", PATH, &packed[..packed.len() - 5]).problem(400, "malformed_body", "gzip");
    server.with_header("content-encoding", "gzip").send("POST", PATH, QUERY).problem(400, "malformed_body", "gzip");
    server.with_header("content-encoding", "br").send("POST", PATH, QUERY).problem(400, "malformed_body", "\"br\"");
}

#[test]
fn the_size_limit_is_exact_and_counts_after_decompression() {
    let server = serving(&["--max-body-mb", "1"], &yard());
    let padded = |length: usize| format!("{QUERY}{}", " ".repeat(length - QUERY.len()));
    for (length, fits) in [(1 << 20, true), ((1 << 20) + 1, false), (8 << 20, false)] {
        for body in [gzip(padded(length).as_bytes()), padded(length).into_bytes()] {
            let reply = server.send("POST", PATH, &body);
            if fits {
                reply.expect(200);
            } else {
                reply.problem(413, "too_large", "--max-body-mb");
                server.send("PUT", MAP, body).problem(413, "too_large", "1 MB");
            }
        }
    }
}

#[test]
fn a_body_may_come_in_chunks_up_to_the_limit() {
    let server = serving(&["--max-body-mb", "1"], &yard());
    let chunked = |chunks: &[&str]| {
        let chunks: String = chunks.iter().map(|chunk| format!("{:x}\r\n{chunk}\r\n", chunk.len())).collect();
        exchange(
            &server,
            &format!("POST {PATH} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}"),
        )
    };
    assert!(chunked(&[&QUERY[..9], &QUERY[9..], ""]).contains(r#""cost":68,"#));
    assert!(chunked(&[QUERY, &" ".repeat(1 << 20), ""]).starts_with("HTTP/1.1 413"));
}

#[test]
fn a_declared_length_over_the_limit_is_refused_unread() {
    let server = Server::start(&[]);
    let answer = exchange(&server, "POST /maps HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n");
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("256 MB"), "{answer}");
}

#[test]
fn a_body_that_stalls_times_out() {
    let server = Server::start(&[]);
    let answer = exchange(&server, "POST /maps HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{\"grid\"");
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains(r#""code":"request_timeout""#), "{answer}");
    assert!(answer.contains("paused for 10 s"), "{answer}");
}

#[test]
fn wrong_routes_and_methods_are_problems_too() {
    let server = serving(&[], &yard());
    server.get("/nowhere").problem(404, "route_not_found", "GET /nowhere");
    server.post("/maps/m/route", &json!({})).problem(404, "route_not_found", "/maps/m/route");
    for (method, path, allowed) in [("GET", PATH, "POST"), ("DELETE", "/maps", "GET"), ("POST", "/openapi.yaml", "GET")]
    {
        let reply = server.send(method, path, "");
        reply.problem(405, "method_not_allowed", method);
        assert!(reply.header("allow").unwrap().contains(allowed));
    }
    server.get("/maps/%ff").problem(404, "map_not_found", "%ff");
    server.send("POST", "/maps/other/path", QUERY).problem(404, "map_not_found", "other");
    server.post("/maps/other/reachable", &json!({})).problem(404, "map_not_found", "other");
}
