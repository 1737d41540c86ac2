//! A store that has no more room.

use serde_json::json;

use super::{Place, blocked_cells, listed, noisy_map, open_map, wall};
use crate::support::{Server, Tmpfs};

const MAP: &str = "/maps/m";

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

/// Uploads `map` until even a second try is refused. Returns the paths of those that were stored.
fn fill(server: &Server, map: impl Fn() -> serde_json::Value) -> Vec<String> {
    let upload = || match server.post("/maps", &map()) {
        reply if reply.status == 201 => reply.header("location").map(str::to_owned),
        reply => reply.problem(507, "store_full", "disk").as_str().map(str::to_owned),
    };
    std::iter::from_fn(|| upload().or_else(upload)).collect()
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn deleting_makes_room_on_a_full_disk() {
    for (size, large_first) in [("size=3m", true), ("size=1m", true), ("size=300k", false)] {
        let place = Place::sqlite();
        let disk = Tmpfs::over(place.file().parent().unwrap(), size);
        let mut server = Server::start_as(disk.command(), &["--store", &place.address()], &[]);
        let mut maps = if large_first { fill(&server, noisy_map) } else { Vec::new() };
        maps.extend(fill(&server, || open_map(4)));
        assert!(maps.len() > 4, "{size}");
        // What little is left goes to another program.
        assert!(std::fs::write(disk.file("logs"), vec![1; 4 << 20]).is_err());
        server.delete(&maps.pop().unwrap()).expect(204);
        server.restart();
        maps.iter().for_each(|map| drop(server.delete(map).expect(204)));
        server.put(MAP, &if large_first { noisy_map() } else { open_map(4) }).expect(201);
        server.restart();
        assert_eq!(listed(&server, ""), ["m"], "{size}");
    }
}
