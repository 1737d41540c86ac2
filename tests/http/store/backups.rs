//! `gridway backup`.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::{Place, blocked_cells, listed, noisy_map, open_map, version, wall};
use crate::support::{command, eventually};

/// Returns what it said if it failed.
fn back_up(store: &str, copy: &Path) -> Result<(), String> {
    let output = command().arg("backup").arg(copy).env("GRIDWAY_STORE", store).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn a_store_is_copied_while_it_is_edited_and_the_copy_gives_no_version_out_again() {
    let (place, restored) = (Place::sqlite(), Place::sqlite());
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
    assert!(version(&copy.patch("/maps/m", &wall(0, 0)), 200) > last_version + 1000);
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
    assert_fails("postgres://game:hunter2@127.0.0.1:1/maps", "pg_dump");
    place.sql("CREATE TABLE players (name TEXT)");
    assert_fails(&place.address(), "not a gridway store");
    assert_eq!(fs::read_dir(target.file().parent().unwrap()).unwrap().count(), 0);
    fs::write(target.file(), "last week's").unwrap();
    assert_fails(&place.address(), "exists already");
}
