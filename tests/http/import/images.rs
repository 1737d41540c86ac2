//! PNG files as maps, and maps as PNG files.

use serde_json::json;

use super::{grid_of, pixels, png_file, upload, walls_of};
use crate::support::Server;

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const RGBA: u8 = 6;

#[test]
fn every_kind_of_pixel_is_judged_over_white() {
    let server = Server::start(&[]);
    let one_row = |depth, colour, extra: &[_], row: &[u8]| png_file((3, 1), [depth, colour, 0], extra, &[row]);
    let files = [
        ("1 bit", one_row(1, GREY, &[], &[0b0110_0000])),
        ("2 bits", one_row(2, GREY, &[], &[0b0110_1100])),
        ("4 bits", one_row(4, GREY, &[], &[0x78, 0xf0])),
        ("8 bits, at the threshold", one_row(8, GREY, &[], &[127, 128, 129])),
        // 128 of 255 is 0x8080, and the low byte decides.
        ("16 bits", one_row(16, GREY, &[], &[0x80, 0x7f, 0x80, 0x80, 0xff, 0xff])),
        // 0.587 × 218 is 127.966, which must not be rounded.
        ("colour", one_row(8, RGB, &[], &[0, 218, 0, 0, 219, 0, 128, 128, 128])),
        ("grey and alpha", one_row(8, GREY_ALPHA, &[], &[0, 128, 0, 127, 0, 0])),
        ("colour and alpha", one_row(8, RGBA, &[], &[255, 0, 0, 255, 255, 0, 0, 100, 0, 0, 0, 0])),
        ("a clear grey", one_row(8, GREY, &[("tRNS", &[0, 5])], &[4, 5, 200])),
        ("palette", one_row(8, PALETTE, &[("PLTE", &[0, 0, 0, 9, 9, 9, 250, 250, 250]), ("tRNS", &[0])], &[1, 0, 2])),
        ("gamma", one_row(8, GREY, &[("gAMA", &[0, 1, 0x86, 0xa0])], &[127, 128, 129])),
    ];
    for (name, file) in files {
        assert_eq!(walls_of(&server, "threshold=128", file), "#..", "{name}");
    }
}

#[test]
fn an_image_in_colour_is_asked_what_it_means() {
    let server = Server::start(&[]);
    let grass_and_sand = png_file((2, 1), [8, RGB, 0], &[], &[&[0, 160, 0, 240, 220, 130]]);
    for query in ["", r#"costs={"other":1}"#, "alpha=false"] {
        upload(&server, query, &grass_and_sand).problem(422, "invalid_map", "give colors=true");
    }
    assert_eq!(walls_of(&server, "threshold=128", &grass_and_sand), "#.");
    assert_eq!(walls_of(&server, "invert=true", &grass_and_sand), ".#");
    let ink_on_paper = png_file((3, 1), [8, RGBA, 0], &[], &[&[10, 10, 30, 255, 0, 0, 0, 90, 255, 0, 0, 0]]);
    assert_eq!(walls_of(&server, "", ink_on_paper), "#..");
}

#[test]
fn white_on_clear_ground_is_asked_what_it_means() {
    let server = Server::start(&[]);
    let files = [
        png_file((2, 1), [8, RGBA, 0], &[], &[&[255, 255, 255, 255, 0, 0, 0, 0]]),
        png_file((2, 1), [16, GREY_ALPHA, 0], &[], &[&[255, 255, 255, 255, 255, 255, 0, 0]]),
        png_file((2, 1), [8, PALETTE, 0], &[("PLTE", &[0, 0, 0, 255, 255, 255]), ("tRNS", &[0])], &[&[1, 0]]),
    ];
    for file in files {
        for query in ["", "invert=true", r#"colors=true&costs={"other":1}"#] {
            upload(&server, query, &file).problem(422, "invalid_map", "give alpha=true");
        }
        assert_eq!(walls_of(&server, "alpha=true", &file), "#.");
        assert_eq!(walls_of(&server, "alpha=true&invert=true", &file), ".#");
        assert_eq!(walls_of(&server, "alpha=false", &file), "..");
        let query = r##"alpha=true&colors=true&costs={"#fff":null,"none":1}"##;
        assert_eq!(grid_of(&server, query, &file), json!([["#ffffff", "none"]]));
    }
}

#[test]
fn an_interlaced_image_is_put_together() {
    let passes: [&[u8]; 6] = [&[0], &[255], &[255, 0], &[255], &[0], &[0, 0, 255]];
    assert_eq!(walls_of(&Server::start(&[]), "", png_file((3, 3), [8, GREY, 1], &[], &passes)), "#.. ##. .##");
}

#[test]
fn threshold_and_invert_choose_the_walls() {
    let server = Server::start(&[]);
    let file = png_file((3, 1), [8, GREY, 0], &[], &[&[0, 200, 255]]);
    assert_eq!(walls_of(&server, "threshold=200.5", &file), "##.");
    assert_eq!(walls_of(&server, "threshold=0", &file), "...");
    assert_eq!(walls_of(&server, "invert=TRUE", &file), ".##");
    upload(&server, "threshold=300", &file).problem(422, "invalid_field", "from 0 to 255");
    upload(&server, "invert=maybe", &file).problem(422, "invalid_field", "true or false");
}

#[test]
fn other_does_not_unblock_what_the_threshold_blocks() {
    let (server, file) = (Server::start(&[]), png_file((2, 1), [8, GREY, 0], &[], &[&[0, 255]]));
    assert_eq!(walls_of(&server, r#"costs={"other":2}"#, &file), "#.");
    assert_eq!(walls_of(&server, r#"invert=true&costs={"other":2}"#, &file), ".#");
    assert_eq!(walls_of(&server, r#"costs={"1":5,"other":2}"#, &file), "..");
}

#[test]
fn a_colour_laid_over_white_is_a_terrain() {
    let (server, any) = (Server::start(&[]), r#"colors=true&costs={"other":1}"#);
    let one_row = |depth, colour, extra: &[_], row: &[u8]| png_file((2, 1), [depth, colour, 0], extra, &[row]);
    let files = [
        (one_row(8, RGB, &[], &[0, 128, 10, 255, 0, 171]), ["#00800a", "#ff00ab"]),
        (one_row(8, RGBA, &[], &[255, 0, 0, 128, 9, 9, 9, 0]), ["#ff7f7f", "#ffffff"]),
        (one_row(2, GREY, &[], &[0b0100_0000]), ["#555555", "#000000"]),
        (one_row(16, GREY, &[], &[0x80, 0x80, 0x00, 0xff]), ["#808080", "#010101"]),
        (one_row(8, PALETTE, &[("PLTE", &[1, 2, 3, 4, 5, 6]), ("tRNS", &[0])], &[1, 0]), ["#040506", "#ffffff"]),
    ];
    for (file, colours) in files {
        assert_eq!(grid_of(&server, any, file), json!([colours]));
    }
    let passes: [&[u8]; 3] = [&[1], &[2], &[3, 4]];
    let interlaced = grid_of(&server, any, png_file((2, 2), [8, GREY, 1], &[], &passes));
    assert_eq!(interlaced, json!([["#010101", "#020202"], ["#030303", "#040404"]]));
}

#[test]
fn colours_take_costs_and_a_threshold() {
    let server = Server::start(&[]);
    let file = png_file((3, 1), [8, RGB, 0], &[], &[&[0, 0, 255, 255, 170, 0, 255, 255, 255]]);
    assert_eq!(walls_of(&server, r##"colors=true&costs={"#0000FF":null,"#fa0":null,"other":1}"##, &file), "##.");
    let dark = grid_of(&server, r#"colors=true&threshold=100&costs={"other":1}"#, &file);
    assert_eq!((dark, pixels(&server, "m")[0][0]), (json!([["blocked", "#ffaa00", "#ffffff"]]), 0));
    let missing = r##""#0000ff" (first at [0, 0]) has no cost, nor has "#ffaa00", "#ffffff";"##;
    upload(&server, "colors=true", &file).problem(422, "unknown_terrain", missing);
    upload(&server, r#"colors=true&costs={"blue":null,"other":1}"#, &file).problem(422, "invalid_field", "#rrggbb");
    upload(&server, "colors=true", "0,1").problem(422, "invalid_field", "option for png files");
}

#[test]
fn a_damaged_image_is_refused() {
    let server = Server::start(&[]);
    let file = png_file((2, 2), [8, GREY, 0], &[], &[&[0, 0], &[9, 9]]);
    upload(&server, "", &file[..45]).problem(422, "invalid_map", "cut short");
    upload(&server, "", png_file((2, 2), [8, GREY, 0], &[], &[&[0, 0]])).problem(422, "invalid_map", "PNG");
    upload(&server, "format=png", "0,1,0,1,0,1").problem(422, "invalid_map", "not a valid PNG");
}

#[test]
fn a_maps_image_darkens_with_cost_and_follows_edits() {
    let server = Server::start(&[]);
    let costs = json!({"#": "blocked", ".": 2, "a": 2.01, "b": 3, "c": 10_000, "u": 0.5});
    upload(&server, &format!("costs={costs}"), "#.a\nbc.").expect(201);
    let image = pixels(&server, "m").concat();
    assert_eq!((image[0], image[1], image[5]), (0, 255, 255));
    assert!(image[1..5].is_sorted_by(|a, b| a > b) && image[4] > 0, "{image:?}");

    let edited = server.patch("/maps/m", &json!({"set": [{"area": [2, 1], "terrain": "#"}]}));
    assert_eq!(pixels(&server, "m")[1][2], 0);
    assert_eq!(server.get("/maps/m/image.png").header("etag"), edited.header("etag"));
    assert_eq!(walls_of(&server, "threshold=1", server.get("/maps/m/image.png").body), "#.. ..#");
    assert_eq!(
        walls_of(&server, "threshold=1", server.get("/maps/m/image.png?scale=2").body),
        "##.... ##.... ....## ....##"
    );
    server.get("/maps/m/image.png?scale=0").problem(422, "invalid_field", "from 1 to 64");
    server.put("/maps/wide", &json!({"width": 4096, "height": 4096})).expect(201);
    server.get("/maps/wide/image.png?scale=3").problem(413, "too_large", "--max-cells");
    server.get("/maps/none/image.png").problem(404, "map_not_found", "none");
}
