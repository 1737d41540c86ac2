//! Stores in each format, which every later release must open whole. The files in `fixtures/` are never rewritten.
//!
//! The SQLite file and the PostgreSQL dump of a format both hold the maps of its JSON file:
//!
//! 1. Bases, logs with each kind of edit, a compacted log, clones whose source is gone, each kind of terrain and
//!    rule, more than 256 terrains, and an expiry in the next century.
//! 2. Terrain names, each topology and wrap, edits over a seam, sight fields in a map, a profile and an edit, and
//!    logs that mix both formats.
//! 3. Floors, transitions in a map, a profile and an edit, `use_fences`, terrains on links and fences, and logs that
//!    mix all three formats.

use serde_json::Value;

use super::{Place, listed, version, wall};

/// `maps` is the JSON file.
fn assert_whole(place: &Place, format: i64, maps: &str) {
    let expected: Vec<Value> = serde_json::from_str(maps).unwrap();
    let checksums = "SELECT CAST(sum(checksum) AS BIGINT) FROM gridway_revisions";
    let (before, server) = (place.sql(checksums), place.start(&[]));
    assert_eq!(place.sql(checksums), before, "the upgrade rewrote revisions that older replicas still read");
    let ids: Vec<&str> = expected.iter().map(|map| map["info"]["id"].as_str().unwrap()).collect();
    assert_eq!(listed(&server, ""), ids);
    for (id, map) in ids.iter().zip(&expected) {
        for (part, route) in [("info", ""), ("grid", "/grid")] {
            let actual = server.get(&format!("/maps/{id}{route}")).expect(200);
            map[part]
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(name, value)| assert_eq!(&actual[name], value, "{id}: {name}"));
        }
    }
    assert!(server.get("/maps/mortal").expect(200)["expires_at"].as_str() > Some("2100"));
    let newest = ids.iter().map(|id| version(&server.get(&format!("/maps/{id}")), 200)).max();
    assert!(Some(version(&server.patch("/maps/mortal", &wall(0, 0)), 200)) > newest);
    assert_eq!(
        place.sql("SELECT version FROM gridway_format"),
        Some(format),
        "the release before can no longer open it"
    );
}

#[test]
fn a_sqlite_file_in_format_1_opens_whole() {
    let place = Place::sqlite();
    std::fs::write(place.file(), include_bytes!("fixtures/format-1.sqlite")).unwrap();
    assert_whole(&place, 1, include_str!("fixtures/format-1.json"));
    assert_eq!(place.sql("PRAGMA user_version"), Some(1));
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_postgres_dump_in_format_1_opens_whole() {
    let place = Place::postgres();
    place.sql(include_str!("fixtures/format-1.sql"));
    assert_whole(&place, 1, include_str!("fixtures/format-1.json"));
}

#[test]
fn a_sqlite_file_in_format_2_opens_whole() {
    let place = Place::sqlite();
    std::fs::write(place.file(), include_bytes!("fixtures/format-2.sqlite")).unwrap();
    assert_whole(&place, 2, include_str!("fixtures/format-2.json"));
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_postgres_dump_in_format_2_opens_whole() {
    let place = Place::postgres();
    place.sql(include_str!("fixtures/format-2.sql"));
    assert_whole(&place, 2, include_str!("fixtures/format-2.json"));
}

#[test]
fn a_sqlite_file_in_format_3_opens_whole() {
    let place = Place::sqlite();
    std::fs::write(place.file(), include_bytes!("fixtures/format-3.sqlite")).unwrap();
    assert_whole(&place, 3, include_str!("fixtures/format-3.json"));
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_postgres_dump_in_format_3_opens_whole() {
    let place = Place::postgres();
    place.sql(include_str!("fixtures/format-3.sql"));
    assert_whole(&place, 3, include_str!("fixtures/format-3.json"));
}
