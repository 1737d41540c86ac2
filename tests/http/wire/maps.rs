//! A map's life: upload, info, listing, edits, clones and deletion, with their versions.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, serving, yard};
use crate::support::{Reply, Server};

/// The version in an answer's info, which must also be its `ETag`.
#[track_caller]
fn version(reply: &Reply, status: u16) -> u64 {
    let version = reply.expect(status)["version"].as_u64().unwrap();
    assert_eq!(reply.header("etag"), Some(format!("\"{version}\"").as_str()));
    version
}

#[test]
fn an_upload_answers_with_its_place_and_its_info() {
    let server = Server::start(&[]);
    let reply = server.post("/maps", &json!({"grid": [".#."]}));
    let (version, info) = (version(&reply, 201), reply.json());
    assert_eq!(reply.header("location"), Some(format!("/maps/{}", info["id"].as_str().unwrap()).as_str()));
    assert!(["ready", "building", "none"].contains(&info["index"].as_str().unwrap()));
    let expected = json!({
        "id": info["id"], "version": version, "width": 3, "height": 1, "origin": [0, 0], "topology": "square", "wrap": null, "blocked_cells": 1,
        "costs": {"0": 1, ".": 1, "1": "blocked", "#": "blocked"}, "diagonal": "only_when_no_obstacles",
        "straight_cost": 1, "diagonal_cost": std::f64::consts::SQRT_2, "size": 1, "profiles": {}, "expires_at": null,
        "index": info["index"]
    });
    assert_eq!(info, expected);
    assert_eq!(server.get(reply.header("location").unwrap()).expect(200)["version"], version);
}

#[test]
fn ids_keep_to_their_form() {
    let server = Server::start(&[]);
    assert_eq!(server.put("/maps/Zone%3A1.a_b-c", &yard()).expect(201)["id"], "Zone:1.a_b-c");
    server.get("/maps/Zone:1.a_b-c").expect(200);
    server.put(&format!("/maps/{}", "a".repeat(128)), &yard()).expect(201);
    for id in ["-a", "a%20b", "a%2Fb", "%C3%A9", "%ff", "a%00", &"a".repeat(129)] {
        server.put(&format!("/maps/{id}"), &yard()).problem(422, "invalid_field", "id");
        server.get(&format!("/maps/{id}")).problem(404, "map_not_found", "");
    }
}

#[test]
fn versions_rise_with_each_write_and_queries_name_them() {
    let server = Server::start(&[]);
    let first = version(&server.put(MAP, &yard()), 201);
    let second = version(&server.put(MAP, &yard()), 200);
    let third = version(&server.patch(MAP, &json!({"set": [{"area": [2, 0], "terrain": "."}]})), 200);
    assert!(first < second && second < third);
    assert_eq!(version(&server.patch(MAP, &json!({})), 200), third);
    assert_eq!(version(&server.get(MAP), 200), third);

    let ask = |least: u64| server.post(PATH, &json!({"start": [0, 0], "goal": [4, 0], "min_version": least}));
    assert_contains(&ask(third).expect(200), &json!({"map_version": third, "cost": 40}));
    ask(third + 1).problem(409, "version_not_reached", &third.to_string());

    assert_eq!(server.delete(MAP).expect(204), Value::Null);
    server.delete(MAP).problem(404, "map_not_found", "m");
    assert!(version(&server.put(MAP, &yard()), 201) > third);
}

#[test]
fn writes_honour_preconditions() {
    let server = Server::start(&[]);
    let edit = json!({"set": [{"area": [0, 0], "terrain": "#"}]});
    let (only_new, only_old) = (server.with_header("if-none-match", "*"), server.with_header("if-match", "*"));
    only_old.put(MAP, &yard()).problem(412, "version_mismatch", "");
    let mut current = version(&only_new.put(MAP, &yard()), 201);
    only_new.put(MAP, &yard()).problem(412, "version_mismatch", "");
    for form in ["\"V\"", "V", "W/\"V\"", "\"999\", \"V\"", "*"] {
        let client = server.with_header("if-match", &form.replace('V', &current.to_string()));
        current = version(&client.put(MAP, &yard()), 200);
    }
    for tag in [format!("\"{}\"", current - 1), "\"nonsense\"".into()] {
        let stale = server.with_header("if-match", &tag);
        for reply in [stale.put(MAP, &yard()), stale.patch(MAP, &edit), stale.delete(MAP)] {
            reply.problem(412, "version_mismatch", &current.to_string());
        }
    }
    assert_eq!(version(&server.get(MAP), 200), current);
    server.with_header("if-match", &format!("\"{current}\"")).delete(MAP).expect(204);
}

#[test]
fn the_listing_pages_by_id_and_leaves_the_tables_out() {
    let server = Server::start(&[]);
    for id in ["c", "a", "b"] {
        server.put(&format!("/maps/{id}"), &yard()).expect(201);
    }
    let page = |query: &str| server.get(&format!("/maps{query}")).expect(200);
    assert_contains(&page("?limit=2"), &json!({"maps": [{"id": "a"}, {"id": "b"}], "next": "b"}));
    assert_contains(&page("?limit=2&after=b"), &json!({"maps": [{"id": "c"}], "next": null}));
    assert_contains(&page("?limit=&after="), &json!({"maps": [{}, {}, {}], "next": null}));

    let (listed, mut info) = (&page("")["maps"][0], server.get("/maps/a").expect(200));
    info.as_object_mut().unwrap().retain(|field, _| field != "costs" && field != "profiles");
    info["index"] = listed["index"].clone();
    assert_eq!(listed, &info);

    for (query, cause) in
        [("limit=0", "1 to 1000"), ("limit=1001", "1001"), ("limit=x", "whole"), ("limt=1", "`limit`")]
    {
        server.get(&format!("/maps?{query}")).problem(422, "invalid_field", cause);
    }
}

#[test]
fn each_part_of_an_edit_takes_effect() {
    let server = serving(&[], &yard());
    let (link, fence) = (json!({"from": [0, 0], "to": [4, 0], "cost": 3}), json!({"from": [1, 2], "to": [2, 2]}));
    for (edit, cost) in [
        (json!({"add_links": [link]}), json!(3)),
        (json!({"remove_links": [link]}), json!(68)),
        (json!({"add_fences": [fence]}), Value::Null),
        (json!({"remove_fences": [fence], "set": null}), json!(68)),
        (json!({"costs": {"~": 2}, "set": [{"area": [2, 0, 1, 2], "terrain": "~"}]}), json!(50)),
    ] {
        server.patch(MAP, &edit).expect(200);
        assert_eq!(server.post(PATH, &json!({"start": [0, 0], "goal": [4, 0]})).expect(200)["cost"], cost, "{edit}");
    }
    let info = server.patch(MAP, &json!({"profiles": {"big": {"size": 2}}, "ttl_seconds": 3600})).expect(200);
    assert_eq!(info["profiles"], json!({"big": {"size": 2}}));
    let left = jiff::Timestamp::now().duration_until(info["expires_at"].as_str().unwrap().parse().unwrap());
    assert!((3000..=3600).contains(&left.as_secs()), "{info}");
    let info = server.patch(MAP, &json!({"profiles": {}, "ttl_seconds": 0})).expect(200);
    assert_eq!((&info["profiles"], &info["expires_at"]), (&json!({}), &Value::Null));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let server = serving(&[], &yard());
    let before = server.get("/maps/m/grid");
    for (second, code, pointer, cause) in [
        (json!({"area": [0, 0], "terrain": "~"}), "unknown_terrain", "/set/1/terrain", "~"),
        (json!({"area": [4, 0, 2, 1], "terrain": "."}), "out_of_bounds", "/set/1/area", "5 wide"),
        (json!({"area": [0, 0], "terrain": ""}), "invalid_field", "/set/1/terrain", "must be a terrain"),
        (json!({"area": [0, 0], "terain": "."}), "invalid_field", "/set/1/terain", "`terrain`"),
    ] {
        let edit = json!({"set": [{"area": [2, 0], "terrain": "."}, second]});
        assert_eq!(server.patch(MAP, &edit).problem(422, code, cause)["pointer"], pointer);
    }
    let after = server.get("/maps/m/grid");
    assert_eq!((after.header("etag"), after.json()), (before.header("etag"), before.json()));
}

#[test]
fn a_clone_is_its_own_map() {
    let server = serving(&[], &json!({"grid": ["..."], "ttl_seconds": 600}));
    let named = server.post("/maps/m/clones", &json!({"id": "copy"}));
    version(&named, 201);
    assert_eq!((named.header("location"), &named.json()["expires_at"]), (Some("/maps/copy"), &Value::Null));
    server.post("/maps/m/clones", &json!({"id": "copy"})).problem(409, "map_exists", "copy");
    assert_eq!(
        server.post("/maps/m/clones", &json!({"id": "a b"})).problem(422, "invalid_field", "id")["pointer"],
        "/id"
    );
    assert_ne!(server.send("POST", "/maps/m/clones", "").expect(201)["id"], "m");
    assert!(server.post("/maps/m/clones", &json!({"ttl_seconds": 60})).expect(201)["expires_at"].is_string());

    server.patch("/maps/copy", &json!({"set": [{"area": [1, 0], "terrain": "#"}]})).expect(200);
    assert_eq!(server.get(MAP).expect(200)["blocked_cells"], 0);
    server.delete(MAP).expect(204);
    assert_eq!(server.get("/maps/copy").expect(200)["blocked_cells"], 1);
    server.post("/maps/m/clones", &json!({})).problem(404, "map_not_found", "m");
}
