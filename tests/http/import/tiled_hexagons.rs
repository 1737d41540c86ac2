//! Hexagonal Tiled maps: their topology, and which hexagons a shape covers.

use std::fs;

use serde_json::{Value, json};

use super::{layer, tmx, upload, walls, walls_of};
use crate::support::{Server, shared};

const RULE: &str = "blocked_layer=Walls";
const STAGGERS: [(&str, &str, &str); 4] = [
    ("y", "odd", "hex_odd_rows"),
    ("y", "even", "hex_even_rows"),
    ("x", "odd", "hex_odd_columns"),
    ("x", "even", "hex_even_columns"),
];

/// A TMX file of 3 by 3 hexagons of 10 pixels, with sides of 4.
fn hexagonal(stagger: &str, contents: &str) -> String {
    tmx(3, 3, contents).replace("\"orthogonal\"", &format!(r#""hexagonal" hexsidelength="4" {stagger}"#))
}

/// A TMJ file, with what it takes to find its hexagons on the screen.
#[derive(Debug)]
struct Board {
    axis: &'static str,
    index: &'static str,
    tile: [i64; 2],
    side: i64,
    /// That of an infinite map.
    origin: Option<[i64; 2]>,
    size: [i64; 2],
}

impl Board {
    fn file(&self, object: &Value) -> String {
        let ([x, y], [width, height]) = (self.origin.unwrap_or_default(), self.size);
        let data = vec![1; (width * height) as usize];
        let chunk = json!({"x": x, "y": y, "width": width, "height": height, "data": data});
        let ground = if self.origin.is_some() { json!({"chunks": [chunk]}) } else { chunk };
        let map = json!({
            "orientation": "hexagonal", "staggeraxis": self.axis, "staggerindex": self.index,
            "tilewidth": self.tile[0], "tileheight": self.tile[1], "hexsidelength": self.side,
            "width": width, "height": height, "infinite": self.origin.is_some(),
            "layers": [ground, {"name": "Walls", "objects": [object]}],
        });
        map.to_string()
    }

    /// The middle of the hexagon that Tiled draws for a cell, by the arithmetic of its `HexagonalRenderer`.
    fn centre(&self, x: i64, y: i64) -> [f64; 2] {
        let (side_x, side_y) = if self.axis == "x" { (self.side, 0) } else { (0, self.side) };
        let (offset_x, offset_y) = ((self.tile[0] - side_x) / 2, (self.tile[1] - side_y) / 2);
        let (column_width, row_height) = (offset_x + side_x, offset_y + side_y);
        let (width, height) = (column_width + offset_x, row_height + offset_y);
        let shifted = |line: i64| i64::from((line.rem_euclid(2) == 0) == (self.index == "even"));
        let (left, top) = match self.axis {
            "x" => (x * column_width, y * height + shifted(x) * row_height),
            _ => (x * width + shifted(y) * column_width, y * row_height),
        };
        [left as f64 + width as f64 / 2.0, top as f64 + height as f64 / 2.0]
    }

    /// Draws the cells whose centres pass a test, as [`walls`] does.
    fn covered(&self, covers: impl Fn([f64; 2]) -> bool) -> String {
        let [left, top] = self.origin.unwrap_or_default();
        let row = |y| (left..left + self.size[0]).map(|x| if covers(self.centre(x, y)) { '#' } else { '.' }).collect();
        (top..top + self.size[1]).map(row).collect::<Vec<String>>().join(" ")
    }
}

#[test]
fn the_stagger_gives_the_topology() {
    let (server, tiles) = (Server::start(&[]), layer("Walls", "0,1,0, 0,0,536870913, 0,0,0"));
    let stated = STAGGERS.map(|(axis, index, name)| (format!(r#"staggeraxis="{axis}" staggerindex="{index}""#), name));
    for (stagger, topology) in stated.into_iter().chain([(String::new(), "hex_odd_rows")]) {
        let reply = upload(&server, RULE, hexagonal(&stagger, &tiles));
        assert_eq!(reply.json()["topology"], topology);
        assert_eq!(walls(&server, reply), ".#. ..# ...");
    }
    upload(&server, RULE, hexagonal(r#"staggeraxis="z""#, &tiles)).problem(422, "invalid_map", "staggeraxis \"z\"");
    upload(&server, RULE, hexagonal(r#"staggerindex="1""#, &tiles)).problem(422, "invalid_map", "staggerindex \"1\"");
}

#[test]
fn a_topology_may_not_contradict_the_hexagons_of_a_file() {
    let (server, tiles) = (Server::start(&[]), layer("Walls", "0,1,0, 0,0,0, 0,0,0"));
    let file = hexagonal(r#"staggerindex="even""#, &tiles);
    for topology in ["square", "hex_odd_rows"] {
        let cause = format!("topology is \"{topology}\", but the file's is \"hex_even_rows\"");
        upload(&server, &format!("{RULE}&topology={topology}"), &file).problem(422, "invalid_field", &cause);
    }
    upload(&server, &format!("{RULE}&diagonal=never"), &file).problem(422, "invalid_field", "hexagons");
    let info = upload(&server, &format!("{RULE}&topology=hex_even_rows&wrap=x"), &file).expect(201);
    assert_eq!((&info["topology"], &info["wrap"]), (&json!("hex_even_rows"), &json!("x")));
    // Some games draw their hexagons on an orthogonal map.
    let info = upload(&server, &format!("{RULE}&topology=hex_odd_columns"), tmx(3, 3, &tiles)).expect(200);
    assert_eq!(info["topology"], "hex_odd_columns");
}

#[test]
fn a_tile_object_covers_the_hexagon_that_it_stands_on() {
    let object = r#"<objectgroup name="Walls"><object gid="1" x="16" y="17" width="8" height="10"/></objectgroup>"#;
    assert_eq!(walls_of(&Server::start(&[]), RULE, hexagonal("", object)), "... .#. ...");
}

#[test]
fn shapes_cover_the_hexagons_whose_centres_tiled_draws_in_them() {
    let (server, mut random) = (Server::start(&[]), fastrand::Rng::with_seed(1));
    let mut with_walls_and_ground = 0;
    for (axis, index, _) in STAGGERS.repeat(40) {
        let (tile, size) = ([(); 2].map(|()| random.i64(9..40)), [(); 2].map(|()| random.i64(1..8)));
        let origin = random.bool().then(|| [(); 2].map(|()| random.i64(-40..9)));
        let board = Board { axis, index, tile, side: random.i64(0..9), origin, size };
        let [left, top] = origin.unwrap_or_default();
        let near = board.centre(left + random.i64(0..size[0]), top + random.i64(0..size[1]));
        let [x, y] = near.map(|along| along + random.f64() * 20.0 - 10.0);
        let [width, height, rotation] = [90.0, 90.0, 360.0].map(|most| 5.0 + random.f64() * most);
        let (is_ellipse, (sin, cos)) = (random.bool(), rotation.to_radians().sin_cos());
        let expected = board.covered(|centre| {
            let (dx, dy) = (centre[0] - x, centre[1] - y);
            let (across, down) = ((dx * cos + dy * sin) / width - 0.5, (dy * cos - dx * sin) / height - 0.5);
            (if is_ellipse { across.hypot(down) } else { across.abs().max(down.abs()) }) <= 0.5
        });
        let object =
            json!({"x": x, "y": y, "width": width, "height": height, "rotation": rotation, "ellipse": is_ellipse});
        assert_eq!(walls_of(&server, RULE, board.file(&object)), expected, "{board:?} {object}");
        with_walls_and_ground += usize::from(expected.contains('#') && expected.contains('.'));
    }
    assert!(with_walls_and_ground > 60, "{with_walls_and_ground}");
}

#[test]
fn hexagons_that_touch_in_tiled_are_neighbours_at_any_origin() {
    let server = Server::start(&[]);
    for (axis, index, _) in STAGGERS {
        for [left, top] in [[-16, -16], [-3, -6], [-2, 5]] {
            let board = Board { axis, index, tile: [32, 32], side: 16, origin: Some([left, top]), size: [3, 3] };
            assert_eq!(upload(&server, RULE, board.file(&json!({"point": true}))).json()["origin"], json!([left, top]));
            let middle = board.centre(left + 1, top + 1);
            for (x, y) in (0..9).map(|cell| (left + cell % 3, top + cell / 3)) {
                let path = server.post("/maps/m/path", &json!({"start": [left + 1, top + 1], "goal": [x, y]}));
                let (steps, centre) = (path.expect(200)["cost"].as_f64().unwrap(), board.centre(x, y));
                let touches = (centre[0] - middle[0]).hypot(centre[1] - middle[1]) <= 32.0;
                assert_eq!(steps <= 1.0, touches, "{board:?} {x} {y}");
            }
        }
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn a_file_that_tiled_has_saved_gives_its_hexagons() {
    let server = Server::start(&[]);
    let file = fs::read(shared("maps/editors/hexagonal/maps/hexagonal/finite_pointy_top_even.tmx")).unwrap();
    let reply = upload(&server, "blocked_layer=Tile Layer 2", file);
    let info = reply.json();
    assert_eq!((&info["topology"], &info["blocked_cells"]), (&json!("hex_even_rows"), &json!(8)));
    assert_eq!(&walls(&server, reply)[33..65], "....###... ...###.... ....##....");
}
