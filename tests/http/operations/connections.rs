use std::io::Read;
use std::thread;
use std::time::Duration;

use flate2::read::GzDecoder;
use serde_json::json;

use super::{await_metric, put_field, short_query};
use crate::support::{Raw, Server, eventually};

const HEALTH: &str = "GET /healthz HTTP/1.1\r\nhost: test\r\n\r\n";

/// They share a test, as each has to sit out the same ten seconds.
#[test]
fn silent_slow_half_sent_and_never_reading_clients_are_let_go_but_an_idle_one_is_kept() {
    let server = Server::start(&["--timeout-ms", "60000"]);
    let address = server.address();
    put_field(&server, 1024);
    let mut idle = Raw::sent(address, HEALTH);
    idle.reply().expect(200);

    let mut silent = Raw::connect(address);
    let mut half_head = Raw::sent(address, "GET /healthz HTTP/1.1\r\nho");
    let mut second_head = Raw::sent(address, HEALTH);
    second_head.reply().expect(200);
    second_head.send("GET /hea").unwrap();
    let mut half_body = Raw::sent(address, "POST /maps HTTP/1.1\r\nhost: test\r\ncontent-length: 99\r\n\r\n{\"grid\"");
    let trickle = thread::spawn(move || {
        let mut raw = Raw::sent(address, "GET /healthz HTTP/1.1\r\nslow: ");
        (0..120).any(|_| {
            thread::sleep(Duration::from_millis(250));
            raw.send("z").is_err()
        })
    });
    // The answer is more than the system's socket buffers take.
    let everywhere = json!({"start": [0, 0], "max_cost": 1000});
    let mut never_reading = Raw::posted(address, "/maps/field/reachable", &everywhere);
    let answer_bytes =
        eventually("the answer", || Some(server.metric("gridway_buffer_bytes")).filter(|&held| held > 1e7));
    assert_eq!(server.post("/maps/field/path", &short_query()).expect(200)["status"], "found");

    assert_eq!(silent.rest(), b"");
    for raw in [&mut half_head, &mut second_head] {
        raw.reply().problem(408, "request_timeout", "headers took more than 10 s");
        assert_eq!(raw.rest(), b"");
    }
    half_body.reply().problem(408, "request_timeout", "body");
    await_metric(&server, "gridway_buffer_bytes", 0);
    assert!((never_reading.rest().len() as f64) < answer_bytes);
    assert!(trickle.join().unwrap(), "a byte now and then kept the connection open");
    idle.send(HEALTH).unwrap();
    idle.reply().expect(200);
}

#[test]
fn one_connection_serves_request_after_request_even_pipelined() {
    let server = Server::start(&[]);
    put_field(&server, 8);
    let query = Raw::post("/maps/field/path", &short_query());
    let mut raw = Raw::sent(server.address(), [&query, "GET /nowhere HTTP/1.1\r\nhost: test\r\n\r\n", &query].concat());
    assert_eq!([(); 3].map(|()| raw.reply().status), [200, 404, 200]);
    // A refusal without a body is not to be taken for one of hyper's own.
    raw.send("HEAD /nowhere HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\r\n").unwrap();
    let head = String::from_utf8(raw.rest()).unwrap();
    assert!(head.starts_with("HTTP/1.1 404") && head.ends_with("\r\n\r\n"), "{head}");
}

#[test]
fn a_refusal_that_leaves_the_body_unread_says_that_the_connection_closes() {
    let server = Server::start(&["--max-body-mb", "1"]);
    let half_sent = "POST /maps HTTP/1.1\r\nhost: test\r\ncontent-length: 9999999\r\n\r\n{";
    let refused = Raw::sent(server.address(), half_sent).reply();
    assert_eq!((refused.status, refused.header("connection")), (413, Some("close")));
    let read_whole = server.send("POST", "/maps", "{");
    assert_eq!((read_whole.status, read_whole.header("connection")), (400, None));
}

#[test]
fn what_is_not_http_is_refused_with_a_status() {
    let server = Server::start(&[]);
    let refusal = |bytes: &str| Raw::sent(server.address(), bytes).reply();
    assert_eq!(refusal("\x16\x03\x01 hello\r\n\r\n").status, 400);
    assert_eq!(refusal("POST /maps HTTP/1.1\r\ncontent-length: many\r\n\r\n").status, 400);
    assert_eq!(refusal(&format!("GET /{} HTTP/1.1\r\n\r\n", "a".repeat(70_000))).status, 414);
    assert_eq!(refusal(&format!("GET / HTTP/1.1\r\nlong: {}\r\n\r\n", "a".repeat(400_000))).status, 431);

    let mut raw = Raw::sent(server.address(), HEALTH);
    raw.reply().expect(200);
    raw.send("not http\r\n\r\n").unwrap();
    assert_eq!(raw.reply().status, 400);
}

#[test]
fn connections_over_the_cap_get_a_503_until_one_closes() {
    let server = Server::start(&["--max-connections", "2"]);
    let ask = || {
        let mut raw = Raw::sent(server.address(), "GET /maps HTTP/1.1\r\nhost: test\r\n\r\n");
        (raw.reply(), raw)
    };
    let (first, second) = (ask(), ask());
    assert_eq!((first.0.status, second.0.status), (200, 200));
    let (refusal, _) = ask();
    refusal.problem(503, "overloaded", "--max-connections");
    assert_eq!(refusal.header("retry-after"), Some("1"));
    // Silent connections do not keep the probes out either.
    let _silent: Vec<Raw> = (0..100).map(|_| Raw::connect(server.address())).collect();
    for probe in ["/healthz", "/readyz", "/metrics"] {
        let reply = server.get(probe);
        assert_eq!((reply.status, reply.header("connection")), (200, Some("close")), "{probe}");
    }
    drop(first);
    eventually("a free place", || (ask().0.status == 200).then_some(()));
}

#[tokio::test]
async fn cleartext_http2_carries_many_queries_on_one_connection() {
    let server = Server::start(&[]);
    put_field(&server, 64);
    let stream = tokio::net::TcpStream::connect(server.address()).await.unwrap();
    let (client, connection) = h2::client::handshake(stream).await.unwrap();
    tokio::spawn(connection);
    let mut answers = Vec::new();
    for x in 0..20 {
        let request = ureq::http::Request::post(server.url("/maps/field/path")).body(()).unwrap();
        let (answer, mut body) = client.clone().ready().await.unwrap().send_request(request, false).unwrap();
        body.send_data(json!({"start": [0, 0], "goal": [x, 0]}).to_string().into(), true).unwrap();
        answers.push(answer);
    }
    for (x, answer) in answers.into_iter().enumerate() {
        let body = answer.await.unwrap().into_body().data().await.unwrap().unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&body).unwrap()["steps"], x);
    }
}

#[test]
fn large_answers_are_gzipped_when_that_is_asked() {
    let server = Server::start(&[]);
    put_field(&server, 300);
    let accepting = |codings: &str| server.with_header("accept-encoding", codings);
    let flow = json!({"goal": [7, 7]}).to_string();
    for (method, path, body) in [("POST", "/maps/field/flow-field", flow.as_str()), ("GET", "/maps/field/grid", "")] {
        let (plain, packed) = (server.send(method, path, body), accepting("br, GZIP;q=0.5").send(method, path, body));
        assert_eq!((plain.header("content-encoding"), packed.header("content-encoding")), (None, Some("gzip")));
        assert_eq!(plain.header("vary"), Some("accept-encoding"));
        let mut unpacked = Vec::new();
        GzDecoder::new(&packed.body[..]).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == plain.body && packed.body.len() < plain.body.len() / 4);
        assert_eq!(accepting("gzip;q=0, br").send(method, path, body).header("content-encoding"), None);
    }
    assert_eq!(accepting("gzip").post("/maps/field/path", &short_query()).header("content-encoding"), None);
}

#[test]
fn a_client_that_accepts_no_coding_on_offer_gets_a_plain_answer() {
    let server = Server::start(&[]);
    for codings in ["br, identity;q=0", "*;q=0", "identity;q=0, *;q=0"] {
        let reply = server.with_header("accept-encoding", codings).post("/maps", &json!({"grid": ["."]}));
        assert_eq!((reply.status, reply.header("content-encoding")), (201, None), "{codings}");
    }
}
