//! A database that is down, silent, full, or reached only over TLS.

use std::thread;

use serde_json::json;

use super::cluster::{Cluster, Relay};
use super::place::assert_refused;
use super::{Place, blocked_cells, listed, noisy_map, open_map, wall};
use crate::support::{Server, eventually};

const MAP: &str = "/maps/m";

/// A server that has [`MAP`] in memory, and `/maps/cold` only in the store.
fn half_cached(address: &str) -> Server {
    let mut server = Server::start(&["--store", address]);
    server.put("/maps/cold", &open_map(4)).expect(201);
    server.restart();
    server.put(MAP, &open_map(4)).expect(201);
    server
}

fn assert_only_the_cache_serves(server: &Server) {
    let query = json!({"start": [0, 0], "goal": [3, 0]});
    let requests = [
        ("PATCH", MAP, wall(1, 0).to_string()),
        ("PUT", MAP, open_map(9).to_string()),
        ("DELETE", MAP, String::new()),
        ("POST", "/maps", open_map(9).to_string()),
        ("POST", "/maps/m/clones", "{}".into()),
        ("POST", "/maps/m/path", json!({"start": [0, 0], "goal": [3, 0], "min_version": 99}).to_string()),
        ("GET", "/maps/cold", String::new()),
        ("GET", "/maps/unknown", String::new()),
        ("GET", "/maps", String::new()),
    ];
    thread::scope(|scope| {
        for (method, path, body) in requests {
            let client = server.client();
            scope.spawn(move || {
                let reply = client.send(method, path, body);
                reply.problem(503, "store_unavailable", "PostgreSQL");
                assert!(reply.header("retry-after").is_some());
            });
        }
        assert_eq!(server.post("/maps/m/path", &query).expect(200)["cost"], 3.0);
    });
    eventually("the outage to be noticed", || (server.metric("gridway_store_up") == 0.0).then_some(()));
    assert_eq!(server.post("/maps/m/path", &query).expect(200)["cost"], 3.0);
    assert_eq!(server.get("/readyz").status, 200);
}

fn assert_recovered(server: &Server) {
    eventually("the store to be back", || (server.metric("gridway_store_up") == 1.0).then_some(()));
    assert_eq!(server.patch(MAP, &wall(2, 2)).expect(200)["blocked_cells"], 1);
    assert_eq!(listed(server, ""), ["cold", "m"]);
    server.get("/maps/cold").expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn cached_maps_are_served_while_postgres_is_down() {
    let mut cluster = Cluster::new();
    let place = cluster.place();
    let server = half_cached(&place.address());
    cluster.crash();
    assert_only_the_cache_serves(&server);
    cluster.start("");
    assert_recovered(&server);

    // The connections from before a restart are dead, which no request should notice.
    cluster.crash();
    cluster.start("");
    server.patch(MAP, &wall(3, 3)).expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn cached_maps_are_served_while_postgres_is_silent() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let relay = Relay::to(cluster.port);
    let server = half_cached(&format!("postgres://postgres@127.0.0.1:{}/postgres", relay.port));
    let frozen = relay.flow.write().unwrap();
    assert_only_the_cache_serves(&server);
    drop(frozen);
    assert_recovered(&server);
}

#[test]
#[ignore = "needs PostgreSQL's programs and openssl"]
fn postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    let mut cluster = Cluster::new();
    let certificate = |name: &str, more: &str| {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
        cluster.run("openssl", &format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"));
    };
    certificate("authority", "");
    certificate("stranger", "");
    let signed = "-CA authority.crt -CAkey authority.key -addext basicConstraints=CA:FALSE";
    certificate("server", &format!("{signed} -addext subjectAltName=IP:127.0.0.1"));
    std::fs::write(cluster.folder().join("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
    cluster.start("-c ssl=on -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key");

    let trusting = |name: &str| {
        format!("{}?sslmode=verify-full&sslrootcert={}/{name}.crt", cluster.address(), cluster.folder().display())
    };
    Server::start(&["--store", &trusting("authority")]).put(MAP, &open_map(4)).expect(201);
    assert_refused(&trusting("stranger"), "certificate");
    assert_refused(&format!("{}?sslmode=disable", cluster.address()), "no encryption");
}

#[test]
fn a_store_that_cannot_be_reached_is_named_without_its_password() {
    // It takes the connection and hangs up.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    thread::spawn(move || listener.incoming().for_each(drop));
    for (address, cause) in [
        (format!("postgres://game:hunter2@{host}/maps"), format!("postgres://game@{host}/maps")),
        (format!("postgres://game:hunter2@{host}/maps?sslmode=maybe"), "address is not valid".into()),
        (format!("mysql://game:hunter2@{host}/maps"), "a SQLite file, a postgres:// address, or memory".into()),
    ] {
        assert!(!assert_refused(&address, &cause).contains("hunter2"));
    }
    let folder = tempfile::tempdir().unwrap();
    assert_refused(folder.path().join("absent/maps.db").to_str().unwrap(), "absent/maps.db");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_the_write_and_loses_nothing() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    let limit_files = |server: &Server, bytes| {
        let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call only reads `limit`, and the process is a child that has not been reaped.
        let result = unsafe { libc::prlimit(server.pid() as _, libc::RLIMIT_FSIZE, &limit, std::ptr::null_mut()) };
        assert_eq!(result, 0);
    };
    server.put(MAP, &open_map(4)).expect(201);
    limit_files(&server, 600_000);
    let mut stored = vec!["m".to_owned()];
    let mut refusals = 0;
    for id in 10..24 {
        match server.put(&format!("/maps/n{id}"), &noisy_map()) {
            reply if reply.status == 201 => stored.push(format!("n{id}")),
            reply => {
                reply.problem(507, "store_full", "disk");
                server.get(&format!("/maps/n{id}")).expect(404);
                refusals += 1;
            }
        }
    }
    assert!(refusals > 1 && stored.len() > 1, "{refusals} refusals, and {stored:?} stored");
    server.put(MAP, &noisy_map()).problem(507, "store_full", "disk");
    // Its question may be answered by the time that the commit fails.
    let edit = json!({"set": vec![&wall(1, 1)["set"][0]; 30_000]});
    let tick = json!({"edit": edit, "requests": [{"nearest": {"point": [1, 1]}}]});
    server.post("/maps/m/tick", &tick).problem(507, "store_full", "disk");
    assert_eq!((server.get(MAP).expect(200)["width"].as_u64(), blocked_cells(&server, MAP)), (Some(4), 0));

    limit_files(&server, libc::RLIM_INFINITY);
    server.patch(MAP, &wall(0, 0)).expect(200);
    server.restart();
    assert_eq!((listed(&server, ""), blocked_cells(&server, MAP)), (stored.clone(), 1));
    stored.iter().for_each(|id| drop(server.get(&format!("/maps/{id}")).expect(200)));
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_write_that_postgres_has_no_room_to_finish_is_undone() {
    let place = Place::postgres();
    let server = place.start(&[]);
    server.put(MAP, &open_map(4)).expect(201);
    // The error of a full disk, at the last of a write's statements.
    place.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE TRIGGER no_room BEFORE INSERT ON gridway_changes EXECUTE FUNCTION no_room()",
    );
    server.patch(MAP, &wall(0, 0)).problem(507, "store_full", "disk");
    assert_eq!((blocked_cells(&server, MAP), place.count("gridway_revisions")), (0, 1));
    place.sql("DROP TRIGGER no_room ON gridway_changes");
    assert_eq!(server.patch(MAP, &wall(1, 1)).expect(200)["blocked_cells"], 1);
}

#[test]
fn writes_fail_together_while_another_process_locks_the_file() {
    let place = Place::sqlite();
    let server = place.start(&[]);
    server.put(MAP, &open_map(4)).expect(201);
    let lock = place.hold("BEGIN IMMEDIATE");
    thread::scope(|scope| {
        for client in [(); 8].map(|()| server.client()) {
            scope.spawn(move || client.patch(MAP, &wall(0, 0)).problem(503, "store_unavailable", "locked"));
        }
        assert_eq!(blocked_cells(&server, MAP), 0);
    });
    assert!(server.metric("gridway_store_errors_total") < 4.0, "each write waited out the lock in its turn");
    drop(lock);
    server.patch(MAP, &wall(0, 0)).expect(200);
}
