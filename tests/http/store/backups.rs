//! `gridway backup` and `gridway restore`, and that no store gives a version twice.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use super::{Place, blocked_cells, clone, in_stores, listed, noisy_map, open_map, version, wall};
use crate::support::{command, eventually};

in_stores!([sqlite, postgres]:
    a_store_is_copied_while_it_is_edited_and_the_copy_gives_no_version_out_again,
    a_restore_reaches_a_running_server_and_a_second_one_gives_no_version_again,
    a_backup_moves_many_maps_to_another_store_with_their_format,
    a_restore_from_a_bad_file_changes_nothing,
);

/// Runs `backup` or `restore`. Returns what it said, as an error if it failed.
pub fn run_command(name: &str, store: &str, file: &Path) -> Result<String, String> {
    let output = command().arg(name).arg(file).env("GRIDWAY_STORE", store).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

fn back_up(store: &str, copy: &Path) -> Result<String, String> {
    run_command("backup", store, copy)
}

fn a_store_is_copied_while_it_is_edited_and_the_copy_gives_no_version_out_again(place: &Place) {
    let restored = Place::sqlite();
    let server = place.start(&[]);
    (0..20).for_each(|id| drop(server.put(&format!("/maps/n{id}"), &noisy_map()).expect(201)));
    server.put("/maps/m", &open_map(1000)).expect(201);
    let is_done = AtomicBool::new(false);
    let (before, last_version) = thread::scope(|scope| {
        let editor = scope.spawn(|| {
            let cells = (0..).take_while(|_| !is_done.load(Ordering::Relaxed));
            cells.map(|cell| version(&server.patch("/maps/m", &wall(cell % 1000, cell / 1000)), 200)).last()
        });
        let before = eventually("edits", || Some(blocked_cells(&server, "/maps/m")).filter(|count| *count > 10));
        let copied = back_up(&place.address(), &restored.file());
        is_done.store(true, Ordering::Relaxed);
        copied.unwrap();
        (before, editor.join().unwrap().unwrap())
    });
    assert_eq!(fs::read_dir(restored.file().parent().unwrap()).unwrap().count(), 1);
    let copy = restored.start(&[]);
    assert_eq!(listed(&copy, ""), listed(&server, ""));
    assert!(copy.get("/maps/n7/grid").body == server.get("/maps/n7/grid").body);
    assert!((before..=blocked_cells(&server, "/maps/m")).contains(&blocked_cells(&copy, "/maps/m")));
    assert!(version(&copy.patch("/maps/m", &wall(0, 0)), 200) > last_version);
}

#[test]
fn a_backup_that_fails_says_why_and_leaves_no_file() {
    let (place, target) = (Place::sqlite(), Place::sqlite());
    let assert_fails = |store: &str, cause: &str| {
        let said = back_up(store, &target.file()).unwrap_err();
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    };
    assert_fails(&place.address(), "no such file");
    assert_fails("memory", "no file to copy");
    assert_fails("postgres://game:hunter2@127.0.0.1:1/maps", "cannot be reached");
    place.sql("CREATE TABLE players (name TEXT)");
    assert_fails(&place.address(), "not a gridway store");
    assert_eq!(fs::read_dir(target.file().parent().unwrap()).unwrap().count(), 0);
    fs::write(target.file(), "last week's").unwrap();
    assert_fails(&place.address(), "exists already");
}

fn a_restore_reaches_a_running_server_and_a_second_one_gives_no_version_again(place: &Place) {
    let (server, backup) = (place.start(&[]), Place::sqlite());
    let saved = version(&server.put("/maps/m", &open_map(4)), 201);
    back_up(&place.address(), &backup.file()).unwrap();
    let mut given = vec![saved];
    for x in 0..3 {
        given.push(version(&server.patch("/maps/m", &wall(x, 0)), 200));
        for earlier in &given[..given.len() - 1] {
            server.with_header("if-match", &earlier.to_string()).put("/maps/m", &open_map(2)).expect(412);
        }
        server.put("/maps/later", &open_map(4)).expect(201);
        assert!(run_command("restore", &place.address(), &backup.file()).unwrap().contains("restored 1 map "));
        eventually("the restore to show", || (server.get("/maps/later").status == 404).then_some(()));
        assert_eq!((version(&server.get("/maps/m"), 200), blocked_cells(&server, "/maps/m")), (saved, 0));
    }
    assert!(given.is_sorted_by(|a, b| a < b), "{given:?}");
}

#[test]
fn a_store_in_memory_gives_no_version_again_after_a_restart() {
    let mut server = Place::memory().start(&[]);
    let old = version(&server.put("/maps/m", &open_map(4)), 201);
    server.restart();
    assert!(version(&server.put("/maps/m", &open_map(8)), 201) > old);
    server.with_header("if-match", &old.to_string()).put("/maps/m", &open_map(2)).expect(412);
}

fn a_backup_moves_many_maps_to_another_store_with_their_format(place: &Place) {
    let (first, backup) = (Place::sqlite(), Place::sqlite());
    let server = first.start(&[]);
    server.put("/maps/m", &json!({"grid": [["road", "sea"]], "costs": {"road": 1, "sea": null}})).expect(201);
    (0..520).for_each(|id| drop(clone(&server, "/maps/m", &format!("Copy-{id}"))));
    server.patch("/maps/Copy-7", &json!({"set": [{"area": [0, 0], "terrain": "sea"}]})).expect(200);
    assert!(back_up(&first.address(), &backup.file()).unwrap().contains("521 maps"));
    run_command("restore", &place.address(), &backup.file()).unwrap();
    let moved = place.start(&[]);
    assert_eq!(listed(&moved, "?limit=1000"), listed(&server, "?limit=1000"));
    assert_eq!((blocked_cells(&moved, "/maps/Copy-7"), blocked_cells(&moved, "/maps/Copy-99")), (2, 1));
    assert_eq!(place.sql("SELECT version FROM gridway_format"), Some(2));
}

fn a_restore_from_a_bad_file_changes_nothing(place: &Place) {
    let (server, backup) = (place.start(&[]), Place::sqlite());
    let assert_fails = |cause: &str| {
        let said = run_command("restore", &place.address(), &backup.file()).unwrap_err();
        assert!(said.contains(cause), "{said}");
        assert_eq!(listed(&server, ""), ["m"]);
    };
    server.put("/maps/m", &open_map(4)).expect(201);
    assert_fails("no such file");
    for text in ["", "-- PostgreSQL database dump"] {
        fs::write(backup.file(), text).unwrap();
        assert_fails("not a gridway store");
    }
    fs::remove_file(backup.file()).unwrap();
    back_up(&place.address(), &backup.file()).unwrap();
    backup.sql("UPDATE gridway_maps SET id = 'other'; DROP TABLE gridway_revisions");
    assert_fails("the backup cannot be read: it is damaged");
}

#[test]
fn a_restore_sets_a_damaged_file_aside() {
    let (place, backup) = (Place::sqlite(), Place::sqlite());
    place.start(&[]).put("/maps/m", &open_map(4)).expect(201);
    back_up(&place.address(), &backup.file()).unwrap();
    place.sql("DROP TABLE gridway_revisions");
    assert!(run_command("restore", &place.address(), &backup.file()).unwrap().contains("maps.db.damaged-"));
    assert_eq!(blocked_cells(&place.start(&[]), "/maps/m"), 0);
    assert_eq!(
        fs::read_dir(place.file().parent().unwrap())
            .unwrap()
            .flatten()
            .filter(|file| file.path().to_string_lossy().contains("damaged"))
            .count(),
        1
    );
}
