//! PostgreSQL behind PgBouncer, with its stock settings but for the mode.

use std::{fs, thread};

use super::backups::run_command;
use super::cluster::Cluster;
use super::{blocked_cells, clone, listed, open_map, wall};
use crate::support::{Daemon, Server, free_port};

/// Returns the pooler, and PostgreSQL's address through it.
fn pooler(cluster: &Cluster, settings: &str) -> (Daemon, String) {
    let (port, behind) = (free_port(), cluster.port);
    let settings = format!(
        "[databases]\npostgres = host=127.0.0.1 port={behind} user=postgres\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n{settings}\n"
    );
    fs::write(cluster.folder().join("pgbouncer.ini"), settings).unwrap();
    let daemon = Daemon::start(&mut cluster.command("/usr/sbin/pgbouncer", "--quiet pgbouncer.ini"), port);
    (daemon, format!("postgres://postgres@127.0.0.1:{port}/postgres"))
}

fn two_replicas_share(address: &str) {
    let mut replicas = [(); 2].map(|()| Server::start(&["--store", address]));
    replicas[0].put("/maps/m", &open_map(32)).expect(201);
    thread::scope(|scope| {
        for y in 0..8 {
            let client = replicas[y as usize % 2].client();
            scope.spawn(move || {
                for x in 0..16 {
                    client.patch("/maps/m", &wall(x, y)).expect(200);
                    clone(&client, "/maps/m", &format!("copy-{y}"));
                    assert!(listed(&client, "").contains(&format!("copy-{y}")));
                    client.delete(&format!("/maps/copy-{y}")).expect(204);
                }
            });
        }
    });
    assert_eq!(replicas.each_ref().map(|replica| replica.metric("gridway_store_errors_total")), [0.0; 2]);
    replicas[0].restart();
    assert_eq!(blocked_cells(&replicas[0], "/maps/m"), 8 * 16);
}

#[test]
#[ignore = "needs PostgreSQL's programs and PgBouncer"]
fn replicas_work_in_session_mode() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let (_pooler, address) = pooler(&cluster, "pool_mode = session");
    two_replicas_share(&address);
}

#[test]
#[ignore = "needs PostgreSQL's programs and PgBouncer"]
fn replicas_work_in_transaction_mode_and_leave_nothing_to_other_clients() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let (_pooler, address) = pooler(&cluster, "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1");
    two_replicas_share(&address);
    let left_behind = "SELECT (SELECT count(*) FROM pg_prepared_statements) + count(*) FROM pg_settings
                       WHERE source = 'session' AND name <> ALL ('{application_name,TimeZone,DateStyle}')";
    for _ in 0..3 {
        let printed =
            cluster.command("psql", &format!("--no-psqlrc --tuples-only {address}")).args(["-c", left_behind]).output();
        assert_eq!(String::from_utf8_lossy(&printed.unwrap().stdout).trim(), "0");
    }
}

#[test]
#[ignore = "needs PostgreSQL's programs and PgBouncer"]
fn edits_go_on_after_a_dump_and_a_backup_through_the_pooler() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let (_pooler, address) = pooler(&cluster, "pool_mode = transaction\ndefault_pool_size = 1");
    let mut server = Server::start(&["--store", &address]);
    server.put("/maps/m", &open_map(32)).expect(201);
    cluster.run("pg_dump", &format!("--no-owner --table gridway_* --file dump.sql {address}"));
    server.patch("/maps/m", &wall(0, 0)).expect(200);
    let backup = cluster.folder().join("backup.db");
    run_command("backup", &address, &backup).unwrap();
    server.patch("/maps/m", &wall(1, 0)).expect(200);
    run_command("restore", &address, &backup).unwrap();
    server.restart();
    assert_eq!(blocked_cells(&server, "/maps/m"), 1);
}
