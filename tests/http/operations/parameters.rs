//! No route ignores a query parameter or an `If-Match`.

use serde_json::json;

use super::{operations, put_field, short_query};
use crate::support::Server;

#[test]
fn every_route_of_maps_refuses_an_unknown_parameter() {
    let server = Server::start(&[]);
    put_field(&server, 4);
    let before = server.get("/maps/field").header("etag").unwrap().to_owned();
    for (method, template) in operations(&server).into_iter().filter(|(_, path)| path.starts_with("/maps")) {
        let path = format!("{}?dry_run=true", template.replace("{id}", "field"));
        let problem = server.send(&method, &path, []).problem(422, "invalid_field", "`dry_run`");
        assert_eq!(problem["pointer"], "/dry_run", "{method} {path}");
    }
    server.get("/maps/field?min_versoin=1").problem(422, "invalid_field", "min_version");
    server.get("/maps/field?min_version=soon").problem(422, "invalid_field", "min_version");
    assert_eq!(server.get("/maps/field?").header("etag"), Some(&*before));
}

#[test]
fn a_request_that_writes_nothing_obeys_if_match() {
    let server = Server::start(&[]);
    put_field(&server, 4);
    let old = server.with_header("if-match", server.get("/maps/field").header("etag").unwrap());
    let renewed = server.patch("/maps/field", &json!({"ttl_seconds": 0}));
    let current = server.with_header("if-match", renewed.header("etag").unwrap());
    let future = server.with_header("if-match", &u64::MAX.to_string());
    for (client, status) in [(old, 412), (current, 200), (future, 412)] {
        client.post("/maps/field/tick", &json!({"requests": [{"path": short_query()}]})).expect(status);
        client.post("/maps/field/path", &short_query()).expect(status);
        client.get("/maps/field/grid").expect(status);
    }
}
