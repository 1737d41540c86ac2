//! Stores that are foreign, newer or damaged.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use super::place::assert_refused;
use super::{Place, blocked_cells, in_stores, listed, open_map, version, wall};
use crate::support::eventually;

in_stores!([sqlite, postgres]: one_damaged_map_leaves_the_others_alone, a_newer_or_incomplete_store_is_refused);

/// As [`assert_refused`]; a file must be named too, and be left as it was, with nothing new beside it.
#[track_caller]
fn assert_refused_untouched(place: &Place, cause: &str) {
    let Place::Sqlite(folder) = place else {
        assert_refused(&place.address(), cause);
        return;
    };
    let files = || -> BTreeMap<OsString, Vec<u8>> {
        let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
        // SQLite's shared memory is an index of the log, which any reader rebuilds.
        let lasting = |name: &OsString, bytes: Vec<u8>| if name == "maps.db-shm" { Vec::new() } else { bytes };
        files.map(|file| (file.file_name(), lasting(&file.file_name(), fs::read(file.path()).unwrap()))).collect()
    };
    let before = files();
    assert!(assert_refused(&place.address(), cause).contains("maps.db"));
    assert!(files() == before, "the refusal changed the files");
}

/// Leaves a few maps in the store, and no server on it.
fn fill(place: &Place) {
    let mut server = place.start(&[]);
    (0..5).for_each(|id| drop(server.put(&format!("/maps/{id}"), &open_map(8)).expect(201)));
    assert!(server.terminate().success());
    // A read that the shutdown cut short may have left SQLite's log behind. Closing a connection folds it in.
    place.count("gridway_maps");
}

#[test]
fn a_file_that_is_not_ours_is_refused() {
    for bytes in ["x".to_owned(), "save game\n".to_owned(), "a longer save game\n".repeat(500)] {
        let place = Place::sqlite();
        fs::write(place.file(), bytes).unwrap();
        assert_refused_untouched(&place, "not a gridway store");
    }
    for journal in ["DELETE", "WAL"] {
        let place = Place::sqlite();
        place.sql(&format!("PRAGMA journal_mode = {journal}; CREATE TABLE players (name TEXT)"));
        assert_refused_untouched(&place, "not a gridway store");
    }
}

#[test]
fn an_empty_file_becomes_a_store_that_is_one_file_again_after_shutdown() {
    let place = Place::sqlite();
    fs::write(place.file(), "").unwrap();
    fill(&place);
    assert_eq!(fs::read_dir(place.file().parent().unwrap()).unwrap().count(), 1);
    assert_eq!(place.count("gridway_maps"), 5);
}

#[test]
fn a_file_that_is_cut_short_or_overwritten_is_refused() {
    let place = Place::sqlite();
    fill(&place);
    // Damage to a page that is free, or whose newer copy is in the log, would rightly go unnoticed.
    place.sql("VACUUM");
    eventually("the log to be folded in", || (!place.file().with_extension("db-wal").exists()).then_some(()));
    let whole = fs::read(place.file()).unwrap();
    fs::write(place.file(), &whole[..whole.len() / 2]).unwrap();
    assert_refused_untouched(&place, "damaged");
    for page in 1..whole.len() / 4096 {
        let mut bytes = whole.clone();
        bytes[page * 4096..][..4096].fill(0xa5);
        fs::write(place.file(), bytes).unwrap();
        assert_refused_untouched(&place, "damaged");
    }
}

#[test]
fn a_newer_file_is_refused_with_its_log_left_in_place() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    server.put("/maps/m", &open_map(4)).expect(201);
    place.sql("PRAGMA user_version = 7");
    server.kill();
    assert!(place.file().with_extension("db-wal").exists());
    assert_refused_untouched(&place, "format 7, newer");
}

fn a_newer_or_incomplete_store_is_refused(place: &Place) {
    fill(place);
    place.sql("UPDATE gridway_format SET version = 4");
    assert_refused_untouched(place, "format 4, newer");
    place.sql("UPDATE gridway_format SET version = 2; DROP TABLE gridway_revisions");
    assert_refused_untouched(place, "damaged");
    place.sql("DROP TABLE gridway_format");
    assert_refused_untouched(place, "not a gridway store");
    assert_eq!(place.count("gridway_maps"), 5);
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_postgres_database_may_hold_other_tables_too() {
    let place = Place::postgres();
    place.sql("CREATE TABLE maps (name TEXT); INSERT INTO maps VALUES ('not ours')");
    fill(&place);
    assert_eq!((place.count("maps"), place.count("gridway_maps")), (1, 5));
}

fn one_damaged_map_leaves_the_others_alone(place: &Place) {
    let damages = [
        ("base", "UPDATE gridway_revisions SET body = substr(body, 2) WHERE number = $base", "fails its checksum"),
        ("edit", "UPDATE gridway_revisions SET body = substr(body, 2) WHERE number = $edit", "fails its checksum"),
        ("graft", "UPDATE gridway_revisions SET parent = $sound WHERE number = $edit", "fails its checksum"),
        ("headless", "DELETE FROM gridway_revisions WHERE number = $edit", "is missing"),
        ("loop", "UPDATE gridway_revisions SET parent = $edit WHERE number = $base", "fails its checksum"),
        ("record", "UPDATE gridway_maps SET head = $base WHERE head = $edit", "record fails its checksum"),
        ("rootless", "DELETE FROM gridway_revisions WHERE number = $base", "is missing"),
    ];
    let mut server = place.start(&[]);
    let sound = version(&server.put("/maps/sound", &open_map(4)), 201);
    for (id, damage, _) in damages {
        let map = format!("/maps/{id}");
        let (base, edit) =
            (version(&server.put(&map, &open_map(4)), 201), version(&server.patch(&map, &wall(0, 0)), 200));
        let damage = damage.replace("$sound", &sound.to_string());
        place.sql(&damage.replace("$base", &base.to_string()).replace("$edit", &edit.to_string()));
    }
    server.restart();
    assert_eq!(listed(&server, "?after=loop"), ["rootless", "sound"]);
    for (id, _, cause) in damages {
        let map = format!("/maps/{id}");
        server.get(&map).problem(500, "internal", cause);
        server.patch(&map, &wall(1, 1)).problem(
            500,
            "internal",
            &format!("map \"{id}\" cannot be read: it is damaged"),
        );
        if id.len() % 2 == 0 {
            server.put(&map, &open_map(4)).expect(200);
            assert_eq!(blocked_cells(&server, &map), 0);
        }
        server.delete(&map).expect(204);
    }
    server.restart();
    assert_eq!(server.patch("/maps/sound", &wall(2, 2)).expect(200)["blocked_cells"], 1);
}
