use serde_json::json;

use crate::support::{Client, Raw, Reply, Server};

const GAME: &str = "https://game.example";

fn upload(client: &Client) -> Reply {
    client.with_header("content-type", "text/plain").post("/maps", &json!({"grid": ["."]}))
}

fn preflight(client: &Client) -> Reply {
    let asking = client.with_header("access-control-request-method", "PATCH");
    asking.with_header("access-control-request-headers", "authorization,if-match").send("OPTIONS", "/maps/level", [])
}

#[test]
fn other_sites_cannot_write_to_a_local_server() {
    let server = Server::start(&[]);
    for origin in [GAME, "null", "http://127.0.0.1:1", "http://localhost"] {
        let page = server.with_header("origin", origin);
        for reply in [upload(&page), preflight(&page)] {
            reply.problem(403, "forbidden", "--cors-origins");
            assert_eq!(reply.header("access-control-allow-origin"), None);
        }
    }
    assert_eq!(server.get("/maps").expect(200)["maps"], json!([]));
    upload(&server.with_header("origin", &server.url(""))).expect(201);
}

#[test]
fn a_site_that_points_its_name_at_loopback_is_still_another_site() {
    let request = |key: &str| {
        format!("GET /maps HTTP/1.1\r\nhost: rebound.example\r\norigin: http://rebound.example\r\n{key}\r\n")
    };
    for open in [Server::start(&[]), Server::start(&["--listen", "0.0.0.0:0", "--no-auth"])] {
        Raw::sent(open.address(), request("")).reply().problem(403, "forbidden", "rebound.example");
        upload(&open.with_header("origin", GAME)).problem(403, "forbidden", "--cors-origins");
    }
    // With keys, the name may well be that of a proxy in front.
    let keyed = Server::start(&["--api-keys", "key"]);
    Raw::sent(keyed.address(), request("authorization: Bearer key\r\n")).reply().expect(200);
}

#[test]
fn such_a_site_cannot_read_either_and_a_game_server_may_call_by_any_name() {
    let read = |server: &Server, host: &str, headers: &str| {
        Raw::sent(server.address(), format!("GET /maps HTTP/1.1\r\nhost: {host}\r\n{headers}\r\n\r\n")).reply()
    };
    let (open, listing) = (Server::start(&[]), Server::start(&["--cors-origins", "http://maps.example:8000"]));
    for browser in ["user-agent: Mozilla/5.0", "user-agent: node\r\naccept-language: *", "sec-fetch-site: same-origin"]
    {
        read(&open, "rebound.example:8080", browser).problem(403, "forbidden", "http://rebound.example:8080");
        read(&open, "localhost:8080", browser).expect(200);
        read(&open, "[::1]:8080", browser).expect(200);
        read(&listing, "maps.example", browser).expect(200);
    }
    for game in ["accept: */*", "user-agent: node\r\naccept-language: *\r\nsec-fetch-mode: cors"] {
        read(&open, "gridway.internal:8080", game).expect(200);
    }
}

#[test]
fn an_allowed_origin_may_ask_without_a_key_and_read_answers_and_refusals() {
    let server =
        Server::start(&["--cors-origins", "http://localhost:5173,https://Game.example:443/", "--api-keys", "key"]);
    let page = server.with_header("origin", GAME);

    let allowed = preflight(&page);
    assert_eq!(allowed.status, 200);
    assert!(allowed.header("access-control-allow-methods").unwrap().contains("PATCH"));
    assert_eq!(allowed.header("access-control-allow-headers"), Some("authorization,if-match"));

    let (created, refused) = (upload(&page.with_key("key")), upload(&page));
    assert_eq!((created.status, refused.status), (201, 401));
    assert!(created.header("access-control-expose-headers").unwrap().contains("etag"));
    for reply in [allowed, created, refused] {
        assert_eq!(reply.header("access-control-allow-origin"), Some(GAME));
    }
    let lookalike = server.with_header("origin", "https://game.example.net");
    preflight(&lookalike).problem(403, "forbidden", "game.example.net");
}

#[test]
fn a_star_allows_every_origin() {
    let server = Server::start(&["--cors-origins", "*"]);
    let reply = upload(&server.with_header("origin", GAME));
    assert_eq!((reply.status, reply.header("access-control-allow-origin")), (201, Some(GAME)));
}
