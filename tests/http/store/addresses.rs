//! The forms in which people write `--store`, and that no password gets into the log.

use std::{fs, thread};

use super::cluster::Cluster;
use super::place::{assert_refused, assert_refused_as, run};
use super::{Place, listed, open_map};
use crate::support::{Server, Tmpfs, command, command_under};

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn every_form_of_libpq_leads_to_the_same_database() {
    let mut cluster = Cluster::new();
    cluster.admit("host all postgres 127.0.0.1/32 trust\nhost all game 127.0.0.1/32 scram-sha-256");
    cluster.start("");
    run(&cluster.address(), "CREATE ROLE game SUPERUSER LOGIN PASSWORD 'hunter2#/? x'").unwrap();
    Server::start(&["--store", &cluster.address()]).put("/maps/m", &open_map(4)).expect(201);
    let (port, socket) = (cluster.port, cluster.folder().display());
    for address in [
        format!("host=127.0.0.1 port={port} dbname=postgres user=game password='hunter2#/? x' connect_timeout=10"),
        format!("postgres://game:hunter2#/? x@127.0.0.1:{port}/postgres"),
        format!("postgresql://game:hunter2%23%2F%3F%20x@127.0.0.1:{port}/postgres?sslpassword=hunter2\n"),
        format!("postgres://game@/postgres?host={socket}&port={port}"),
    ] {
        let server = Server::start_with_env(&["--store", &address], &[("RUST_LOG", "trace")]);
        assert_eq!(listed(&server, ""), ["m"], "{address}");
        assert!(!server.log().contains("hunter2"), "{address}");
    }
}

#[test]
fn what_is_no_path_is_refused_with_the_right_form() {
    let folder = tempfile::tempdir().unwrap();
    for (address, cause) in [
        ("Host=127.0.0.1;Username=game;Password=hunter2", "postgres://user:password@host"),
        ("game:hunter2@127.0.0.1/maps", "postgres://user:password@host"),
        ("sqlite:maps.db", "as in maps.db"),
        ("postgres://game:hunter2@127.0.0.1:1,127.0.0.1:2/maps", "a list of hosts"),
        ("postgres://game:hunter2@127.0.0.1:1/maps?sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
    ] {
        let mut command = command();
        command.current_dir(&folder);
        assert!(!assert_refused_as(command, address, cause).contains("hunter2"));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_the_first_release_made_of_such_text_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("password=hunter2");
    Server::start(&["--store", file.to_str().unwrap()]).put("/maps/m", &open_map(4)).expect(201);
    let in_folder = command_under(&["env", "--chdir", folder.path().to_str().unwrap()]);
    let server = Server::start_as(in_folder, &["--store", "password=hunter2"], &[]);
    assert_eq!(listed(&server, ""), ["m"]);
    assert!(server.log().contains("looks like a database's address") && !server.log().contains("hunter2"));
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_folder_that_cannot_be_written_is_named() {
    let place = Place::sqlite();
    let disk = Tmpfs::over(place.file().parent().unwrap(), "ro");
    assert_refused_as(disk.command(), &place.address(), "may not write to");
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
    assert_refused(folder.path().join("absent/maps.db").to_str().unwrap(), "absent\" does not exist");
}
