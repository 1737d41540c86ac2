//! Map files, uploaded as their editors save them.

mod bombs;
mod causes;
mod editors;
mod images;
mod ldtk;
mod ldtk_worlds;
mod multipart;
mod named_tables;
mod reported;
mod tables;
mod text_notes;
mod texts;
mod tiled_advice;
mod tiled_classes;
mod tiled_fences;
mod tiled_files;
mod tiled_hexagons;
mod tiled_objects;
mod tiled_rules;
mod tiled_terrain;
mod tiled_tiles;
mod walls;
mod widths;

use std::io::{Cursor, Write};

use base64::Engine as _;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::Value;

use crate::support::{Client, Reply};

type File<'a> = (&'a str, &'a [u8]);

/// Uploads `file` as the map `m`. The values of `query` are encoded here, so it may hold anything but `&`.
fn upload(server: &Client, query: &str, file: impl AsRef<[u8]>) -> Reply {
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    server.send("PUT", &format!("/maps/m?{query}"), file)
}

/// A client that says it sends a form, and the form: a `map` and the files `beside` it.
fn form(server: &Client, map: &[u8], beside: &[File<'_>]) -> (Client, Vec<u8>) {
    let mut body = Vec::new();
    let parts = beside.iter().map(|file| ("file", *file)).chain([("map", ("level", map))]);
    for (name, (file_name, file)) in parts {
        write!(body, "--cut\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"{file_name}\"\r\n\r\n")
            .unwrap();
        body.extend([file, b"\r\n"].concat());
    }
    body.extend(b"--cut--\r\n");
    (server.with_header("content-type", "multipart/form-data; boundary=cut"), body)
}

fn upload_with(server: &Client, query: &str, map: &str, beside: &[(&str, &str)]) -> Reply {
    let beside: Vec<File<'_>> = beside.iter().map(|(name, file)| (*name, file.as_bytes())).collect();
    let (client, body) = form(server, map.as_bytes(), &beside);
    upload(&client, query, body)
}

/// The query string that the refusal of a Tiled map suggests.
fn example_in(problem: &Value) -> Option<&str> {
    problem["detail"].as_str()?.split_once("Try ?")?.1.split(' ').next()
}

/// The rows of a map's image.
fn pixels(server: &Client, id: &str) -> Vec<Vec<u8>> {
    let reply = server.get(&format!("/maps/{id}/image.png"));
    assert_eq!((reply.status, reply.header("content-type")), (200, Some("image/png")), "{reply:?}");
    let mut reader = png::Decoder::new(Cursor::new(reply.body)).read_info().unwrap();
    let mut image = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut image).unwrap();
    image.chunks(frame.width as usize).map(<[u8]>::to_vec).collect()
}

/// The map that an upload made, as rows of `#` for blocked and `.` for free, joined by spaces.
#[track_caller]
fn walls(server: &Client, reply: Reply) -> String {
    assert!(matches!(reply.status, 200 | 201), "{reply:?}");
    let row = |row: &Vec<u8>| row.iter().map(|grey| if *grey == 0 { '#' } else { '.' }).collect::<String>();
    pixels(server, "m").iter().map(row).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn walls_of(server: &Client, query: &str, file: impl AsRef<[u8]>) -> String {
    walls(server, upload(server, query, file))
}

/// The terrain of the map that a file makes.
#[track_caller]
fn grid_of(server: &Client, query: &str, file: impl AsRef<[u8]>) -> Value {
    let reply = upload(server, query, &file);
    assert!(matches!(reply.status, 200 | 201), "{:?}: {reply:?}", String::from_utf8_lossy(file.as_ref()));
    server.get("/maps/m/grid").expect(200)["grid"].take()
}

/// The pairs of cells of the map `m` that have a fence between them, in order.
fn fences(server: &Client) -> Vec<[[i64; 2]; 2]> {
    let grid = server.get("/maps/m/grid").expect(200);
    let ends = |fence: &Value| ["from", "to"].map(|end| serde_json::from_value(fence[end].clone()).unwrap());
    let mut pairs: Vec<[[i64; 2]; 2]> = grid["fences"].as_array().into_iter().flatten().map(ends).collect();
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}

/// A TMX file with square tiles of 10 pixels.
fn tmx(width: usize, height: usize, contents: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="10" tileheight="10""#);
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map orientation=\"orthogonal\" {size}>\n{contents}\n</map>\n")
}

/// A tile layer of the map's size.
fn layer(name: &str, csv: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{csv}</data></layer>"#)
}

fn packed_layer(compression: &str, packed: &[u8]) -> String {
    let text = base64::engine::general_purpose::STANDARD.encode(packed);
    format!("<layer name=\"Walls\"><data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data></layer>")
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// A PNG file. `form` is its bit depth, colour type and interlace method; each of the `rows` gets no filter.
fn png_file(size: (u32, u32), form: [u8; 3], extra: &[File<'_>], rows: &[&[u8]]) -> Vec<u8> {
    let header = [&size.0.to_be_bytes()[..], &size.1.to_be_bytes(), &[form[0], form[1], 0, 0, form[2]]].concat();
    let data = zlib(&rows.iter().flat_map(|row| [&[0][..], row].concat()).collect::<Vec<u8>>());
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, contents) in [&[("IHDR", &header[..])], extra, &[("IDAT", &data), ("IEND", &[])]].concat() {
        let chunk = [kind.as_bytes(), contents].concat();
        file.extend(
            [&(contents.len() as u32).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat(),
        );
    }
    file
}
