//! The forms in which people write `--store`, and that no password gets into the log.

use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use super::cluster::Cluster;
use super::place::{assert_refused, assert_refused_as, run};
use super::{Place, listed, open_map};
use crate::support::{Server, Tmpfs, command};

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
        format!("postgres://game@/postgres?host={socket}&port={port}&sslmode=require"),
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
        ("postgres://game:1?hunter2=x@127.0.0.1:1/maps", "write ? as %3F"),
    ] {
        let mut command = command();
        command.current_dir(&folder);
        assert!(!assert_refused_as(command, address, cause).contains("hunter2"));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_file_whose_name_looks_like_an_address_opens_by_its_path() {
    let server = Server::start(&["--store", "./password=maps"]);
    server.put("/maps/m", &open_map(4)).expect(201);
    assert!(server.folder().join("password=maps").exists());
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn a_password_may_hold_a_plus_and_come_from_the_password_file() {
    let mut cluster = Cluster::new();
    cluster.admit("host all postgres 127.0.0.1/32 trust\nhost all game 127.0.0.1/32 scram-sha-256");
    cluster.start("");
    run(&cluster.address(), "CREATE ROLE game SUPERUSER LOGIN PASSWORD 'a+b:c'").unwrap();
    run(&cluster.address(), "CREATE DATABASE game").unwrap();
    let (port, home) = (cluster.port, tempfile::tempdir().unwrap());
    let address = format!("postgres://game@127.0.0.1:{port}");
    Server::start(&["--store", &format!("{address}?password=a+b:c")]).put("/maps/m", &open_map(4)).expect(201);

    let file = home.path().join(".pgpass");
    fs::write(&file, format!("# game\n*:*:other:game:wrong\r\n127.0.0.1:{port}:game:*:a+b\\:c\r\n")).unwrap();
    let in_home = || {
        let mut command = command();
        command.env("HOME", home.path());
        command
    };
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    assert_refused_as(in_home(), &address, "chmod 600");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(listed(&Server::start_as(in_home(), &["--store", &address], &[]), ""), ["m"]);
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
