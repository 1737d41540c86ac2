//! Feeds every file reader. It compiles only the readers and the engine, which keeps the build short.
//!
//! An input is a query string on one line, and then a map. A line `--` starts the one file beside it, named `b`.
//! That file is the Tiled project if it starts with `{"propertyTypes"`.
//! A parameter that is no option, such as `wall=`, gives costs that block a terrain of its name and have `other`.

#![no_main]
#![allow(dead_code, unused_imports, reason = "the readers use a part of the engine")]

#[path = "../../../src/engine/mod.rs"]
mod engine;
#[path = "../../../src/import/mod.rs"]
mod import;

use engine::{Cost, Costs, Terrain};
use import::{Attachments, Options};

const MAX_CELLS: u64 = 4096;

fn split<'a>(bytes: &'a [u8], at: &[u8]) -> (&'a [u8], &'a [u8]) {
    memchr::memmem::find(bytes, at).map_or((bytes, &[]), |index| (&bytes[..index], &bytes[index + at.len()..]))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (query, files) = split(input, b"\n");
    let (map, other) = split(files, b"\n--\n");
    let mut options = Options::default();
    for (name, value) in form_urlencoded::parse(query) {
        if options.set(&name, &value).is_err() {
            let costs = options.costs.get_or_insert(Costs { other: Some(Cost::Enter(1.0)), ..Costs::standard() });
            costs.table.extend(Terrain::parse(&name).map(|terrain| (terrain, Cost::Blocked)));
        }
    }
    let mut attachments = Attachments::default();
    let name = if other.starts_with(br#"{"propertyTypes""#) { "b.tiled-project" } else { "b" };
    attachments.add(&[name.into()], other);
    if let Ok(Some(format)) = import::detect(map, &options)
        && let Ok(imported) = import::read(format, map, &attachments, &options, MAX_CELLS)
    {
        let cells = u64::from(imported.layout.width()) * u64::from(imported.layout.height());
        assert!((1..=MAX_CELLS).contains(&cells));
        // Every terrain has a cost, and can be written out and read again.
        for (_, terrain) in imported.layout.present() {
            assert!(imported.costs.get(terrain).is_some());
            assert_eq!(Terrain::parse(&terrain.to_string()).as_ref(), Some(terrain));
        }
    }
});
