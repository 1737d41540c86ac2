use serde_json::json;

use super::command_line::run_with_env;
use super::{operations, put_field, short_query};
use crate::support::{Raw, Server, command};

const KEYS: [&str; 4] = ["--api-keys", "first-full, second-full", "--read-keys", "only-read"];
const PUBLIC: [&str; 5] = ["/", "/docs", "/openapi.yaml", "/healthz", "/readyz"];
/// Listed in full, so that a new route must be put on one side or the other.
const WRITES: [&str; 5] =
    ["POST /maps", "PUT /maps/{id}", "PATCH /maps/{id}", "DELETE /maps/{id}", "POST /maps/{id}/clones"];
const QUESTIONS: [&str; 14] = [
    "path",
    "paths",
    "trace",
    "moves",
    "packed-moves",
    "reachable",
    "flow-field",
    "matrix",
    "line-of-sight",
    "visible",
    "nearest",
    "check",
    "regions",
    "tick",
];

#[test]
fn every_route_with_no_key_a_wrong_one_a_read_key_and_a_full_one() {
    let server = Server::start(&KEYS);
    let (full, read) = (server.with_key("second-full"), server.with_key("only-read"));
    for (method, template) in operations(&server).into_iter().filter(|(_, path)| !PUBLIC.contains(&path.as_str())) {
        let (operation, path) = (format!("{method} {template}"), template.replace("{id}", "field"));
        let writes = WRITES.contains(&operation.as_str());
        assert!(writes || method == "GET" || QUESTIONS.contains(&template.rsplit('/').next().unwrap()), "{operation}");
        full.delete("/maps/field");
        put_field(&full, 4);
        let body = match method.as_str() {
            "GET" | "DELETE" => "",
            "PUT" | "POST" if !path.ends_with("/clones") && writes => r#"{"grid": ["."]}"#,
            _ => "{}",
        };
        let maps = full.get("/maps").expect(200);

        let reply = server.send(&method, &path, body);
        reply.problem(401, "unauthorized", "Authorization: Bearer");
        assert_eq!(reply.header("www-authenticate"), Some("Bearer"));
        for wrong in ["wrong", "second-ful", "second-full2", "first-full, second-full"] {
            server.with_key(wrong).send(&method, &path, body).problem(401, "unauthorized", "not one of");
        }
        let as_reader = read.send(&method, &path, body);
        let ids = |list: serde_json::Value| -> Vec<_> {
            list["maps"].as_array().unwrap().iter().map(|map| (map["id"].clone(), map["version"].clone())).collect()
        };
        assert_eq!(ids(full.get("/maps").expect(200)), ids(maps), "{operation}");
        let as_writer = full.send(&method, &path, body);
        if writes {
            as_reader.problem(403, "forbidden", "read-only");
            assert!(as_writer.status < 300, "{operation}: {as_writer:?}");
        } else {
            assert!([200, 422].contains(&as_writer.status), "{operation}: {as_writer:?}");
            assert_eq!(as_reader.status, as_writer.status, "{operation}");
        }
    }
}

#[test]
fn a_read_key_cannot_edit_through_a_tick() {
    let server = Server::start(&KEYS);
    let (full, read) = (server.with_key("first-full"), server.with_key("only-read"));
    put_field(&full, 4);
    let version = full.get("/maps/field").expect(200)["version"].take();
    let (wall, requests) = (json!({"set": [{"area": [1, 1], "terrain": 1}]}), json!([{"path": short_query()}]));
    let tick = |edit| json!({"edit": edit, "requests": requests});
    for edit in [wall.clone(), json!({}), json!({"ttl_seconds": 1}), json!("faulty")] {
        read.post("/maps/field/tick", &tick(edit)).problem(403, "forbidden", "read-only");
    }
    let answer = read.post("/maps/field/tick", &tick(json!(null))).expect(200);
    assert_eq!((&answer["map_version"], &answer["answers"][0]["path"]["cost"]), (&version, &json!(3)));
    assert!(full.post("/maps/field/tick", &tick(wall)).expect(200)["map_version"].as_u64() > version.as_u64());
}

#[test]
fn pages_and_health_need_no_key() {
    let server = Server::start(&KEYS);
    for path in PUBLIC {
        assert_eq!(server.get(path).status, 200, "{path}");
        assert_eq!(server.with_key("wrong").get(path).status, 200, "{path}");
    }
    server.get("/elsewhere").problem(401, "unauthorized", "key");
}

#[test]
fn head_and_unknown_methods_and_routes_need_a_key() {
    let server = Server::start(&KEYS);
    for (method, path, status) in [("HEAD", "/maps", 200), ("OPTIONS", "/maps", 405), ("POST", "/elsewhere", 404)] {
        assert_eq!(server.send(method, path, []).status, 401, "{method} {path}");
        assert_eq!(server.with_key("only-read").send(method, path, []).status, status, "{method} {path}");
    }
}

#[test]
fn the_scheme_is_bearer_in_any_letter_case() {
    let server = Server::start_with_env(&[], &[("GRIDWAY_API_KEYS", "one,two,")]);
    server.with_header("authorization", "bEARER  one").get("/maps").expect(200);
    for header in ["one", "Basic one", "Bearer", "Bearer ", "Bearer ONE"] {
        server.with_header("authorization", header).get("/maps").problem(401, "unauthorized", "key");
    }
}

#[test]
fn read_keys_alone_allow_no_write() {
    let server = Server::start(&["--read-keys", "only-read"]);
    server.post("/maps", &json!({"grid": ["."]})).problem(401, "unauthorized", "key");
    server.with_key("only-read").post("/maps", &json!({"grid": ["."]})).problem(403, "forbidden", "--api-keys");
}

#[test]
fn a_key_is_checked_before_the_body_is_read() {
    let server = Server::start(&KEYS);
    let head = "PUT /maps/big HTTP/1.1\r\nhost: test\r\ncontent-length: 1000000\r\n";
    for expectation in ["", "expect: 100-continue\r\n"] {
        Raw::sent(server.address(), format!("{head}{expectation}\r\n")).reply().problem(401, "unauthorized", "key");
    }
    // A client that sends all of its body before it reads is told why, too.
    server.send("PUT", "/maps/big", vec![b' '; 20 << 20]).problem(401, "unauthorized", "key");
}

#[test]
fn secrets_reach_neither_the_log_nor_the_help() {
    let server = Server::start_with_env(&["--api-keys", "secret-full"], &[("RUST_LOG", "trace")]);
    put_field(&server.with_key("secret-full"), 4);
    let refusal = server.with_key("secret-wrong").post("/maps/field/path", &short_query());
    assert!(server.log().contains("status=401"));
    assert!(!(server.log() + &refusal.text()).contains("secret"));

    let secrets = ["GRIDWAY_API_KEYS", "GRIDWAY_READ_KEYS", "GRIDWAY_STORE"].map(|name| (name, "secret"));
    let help = String::from_utf8(command().arg("--help").envs(secrets).output().unwrap().stdout).unwrap();
    assert!(help.contains("GRIDWAY_API_KEYS") && !help.contains("secret"), "{help}");
}

#[test]
fn listening_beyond_loopback_needs_keys_or_no_auth() {
    for variables in [&[][..], &[("GRIDWAY_NO_AUTH", "false")], &[("GRIDWAY_NO_AUTH", "")]] {
        let (code, said) = run_with_env(&["--listen", "0.0.0.0:0", "--store", "memory"], variables);
        assert!(code == Some(1) && said.contains("--api-keys") && said.contains("--no-auth"), "{said}");
    }
    let everywhere = [("GRIDWAY_LISTEN", "0.0.0.0:0")];
    put_field(&Server::start_with_env(&["--no-auth"], &everywhere), 4);
    put_field(&Server::start_with_env(&[], &[everywhere[0], ("GRIDWAY_NO_AUTH", "1")]), 4);
    Server::start_with_env(&["--no-auth", "--api-keys", "key"], &everywhere).get("/maps").expect(401);
}

#[test]
fn a_blank_secret_stops_the_start() {
    for (flag, variable) in
        [("--api-keys", "GRIDWAY_API_KEYS"), ("--read-keys", "GRIDWAY_READ_KEYS"), ("--store", "GRIDWAY_STORE")]
    {
        let flags = ["--listen", "127.0.0.1:0", "--no-auth"];
        for blank in ["", " \n"] {
            for (code, said) in
                [run_with_env(&flags, &[(variable, blank)]), run_with_env(&[&flags[..], &[flag, blank]].concat(), &[])]
            {
                assert!(code == Some(1) && said.contains(variable) && said.contains("blank"), "{said}");
            }
        }
    }
    assert!(run_with_env(&["--api-keys", " , "], &[]).1.contains("blank"));
    let server = Server::start_with_env(&["--api-keys", "key"], &[("GRIDWAY_API_KEYS", "")]);
    server.with_key("key").get("/maps").expect(200);
}
