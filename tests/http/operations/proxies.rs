//! What proxies and load balancers expect of a server.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Client, Daemon, Raw, Server, free_port};

#[test]
#[ignore = "needs nginx"]
fn a_page_with_a_key_works_behind_nginx_with_its_defaults() {
    let (server, port) = (Server::start(&["--api-keys", "key"]), free_port());
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
    let settings = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
         http {{ access_log off; {} server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {}; }} }} }}",
        folders.concat(),
        server.url("")
    );
    fs::write(server.folder().join("nginx.conf"), settings).unwrap();
    let mut nginx = Command::new("/usr/sbin/nginx");
    let _nginx = Daemon::start(nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(server.folder()), port);

    let page = Client::new(([127, 0, 0, 1], port).into()).with_header("origin", "http://maps.example");
    page.put("/maps/m", &json!({"grid": ["."]})).problem(401, "unauthorized", "key");
    page.with_key("key").put("/maps/m", &json!({"grid": ["."]})).expect(201);
}

#[test]
fn a_connection_idles_for_as_long_as_the_flag_says() {
    let server = Server::start(&["--idle-seconds", "1"]);
    let mut connection = Raw::sent(server.address(), "GET /healthz HTTP/1.1\r\nhost: test\r\n\r\n");
    connection.reply().expect(200);
    // This gives up after 60 s, which is less than the default.
    assert!(connection.rest().is_empty());
}

#[test]
fn a_map_is_not_sent_again_to_a_client_that_holds_its_version() {
    let server = Server::start(&[]);
    for path in ["/maps/m", "/maps/m/grid", "/maps/m/image.png"] {
        let tag = server.put("/maps/m", &json!({"grid": [".."]})).header("etag").unwrap().to_owned();
        let holder = server.with_header("if-none-match", &format!("\"0\", W/{tag}"));
        let reply = holder.get(path);
        assert_eq!((reply.status, reply.header("etag"), reply.body.len()), (304, Some(&*tag), 0), "{path}");
        server.patch("/maps/m", &json!({"set": [{"area": [0, 0], "terrain": "#"}]})).expect(200);
        assert_eq!(holder.get(path).status, 200, "{path}");
    }
    server.with_header("if-none-match", "*").get("/maps/other").expect(404);
}
