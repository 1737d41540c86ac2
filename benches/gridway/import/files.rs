//! The files that the benchmark uploads.

use std::io::Write;

use base64::Engine as _;
use flate2::Compression;
use flate2::write::ZlibEncoder;

/// Scattered tiles from 1 to 40, the same in every run.
fn tiles(side: usize) -> impl Iterator<Item = u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..side * side).map(move |_| random.u32(1..=40))
}

/// A map in which one kind of tile in five is solid.
fn tmx(side: usize, layers: &str) -> Vec<u8> {
    let tile = |id| format!(r#"<tile id="{id}"><properties><property name="solid" value="true"/></properties></tile>"#);
    let tiles: String = (0..40).step_by(5).map(tile).collect();
    let size = format!(r#"width="{side}" height="{side}" tilewidth="16" tileheight="16""#);
    format!(r#"<map orientation="orthogonal" {size}><tileset firstgid="1">{tiles}</tileset>{layers}</map>"#)
        .into_bytes()
}

fn packed_tmx(side: usize, compression: &str, packed: &[u8]) -> Vec<u8> {
    let text = base64::engine::general_purpose::STANDARD.encode(packed);
    tmx(side, &format!(r#"<layer><data encoding="base64" compression="{compression}">{text}</data></layer>"#))
}

pub fn csv_tmx(side: usize) -> Vec<u8> {
    let csv = tiles(side).map(|gid| gid.to_string()).collect::<Vec<_>>().join(",");
    tmx(side, &format!(r#"<layer><data encoding="csv">{csv}</data></layer>"#))
}

pub fn zlib_tmx(side: usize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&tiles(side).flat_map(u32::to_le_bytes).collect::<Vec<_>>()).expect("memory");
    packed_tmx(side, "zlib", &encoder.finish().expect("memory"))
}

/// The same tiles, of which one kind in five has a cost.
pub fn costly_tmx(side: usize) -> Vec<u8> {
    let text = String::from_utf8(zlib_tmx(side)).expect("XML");
    text.replace(r#"name="solid" value="true""#, r#"name="cost" value="3""#).into_bytes()
}

/// A table or a drawing, in which one cell in five is the second of the `cells`.
pub fn lines(side: usize, cells: [&str; 2], separator: &str) -> Vec<u8> {
    let all: Vec<&str> = tiles(side).map(|tile| cells[usize::from(tile % 5 == 0)]).collect();
    all.chunks(side).flat_map(|row| (row.join(separator) + "\n").into_bytes()).collect()
}

pub fn many_names() -> Vec<u8> {
    let row = |y| (0..1000).map(|x| format!("n{x}_{y},")).collect::<String>() + "wall\n";
    (0..1000).map(row).collect::<String>().into_bytes()
}

/// An image in which every pixel has a colour of its own.
pub fn rainbow() -> Vec<u8> {
    let pixels: Vec<u8> = (0..2048 * 2048_u32).flat_map(|pixel| (pixel << 8 | 255).to_be_bytes()).collect();
    png_file(2048, |writer| writer.write_image_data(&pixels))
}

pub fn image(side: usize) -> Vec<u8> {
    let pixels: Vec<u8> =
        tiles(side).flat_map(|tile| if tile % 5 == 0 { [30, 20, 10, 255] } else { [255; 4] }).collect();
    png_file(side as u32, |writer| writer.write_image_data(&pixels))
}

pub fn huge_image() -> Vec<u8> {
    png_file(65_535, |writer| writer.write_chunk(png::chunk::IDAT, &[0x78, 0x01]))
}

fn png_file(
    side: u32,
    write: impl FnOnce(&mut png::Writer<&mut Vec<u8>>) -> Result<(), png::EncodingError>,
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    write(&mut encoder.write_header().expect("a header")).expect("image data");
    file
}

/// After a flush, the blocks for one more megabyte of zeros can be repeated as they are.
pub fn zlib_bomb(side: usize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let [first, second] = [(); 2].map(|()| {
        encoder.write_all(&vec![0; 1 << 20]).and_then(|()| encoder.flush()).expect("memory");
        std::mem::take(encoder.get_mut())
    });
    packed_tmx(side, "zlib", &[first, second.repeat(1023)].concat())
}

/// A frame with an 8 MB window, and blocks that each repeat one byte 128 KB times.
pub fn zstd_bomb() -> Vec<u8> {
    packed_tmx(64, "zstd", &[&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x68][..], &[2, 0, 16, 0].repeat(1 << 16)].concat())
}

pub fn entity_bomb() -> Vec<u8> {
    let tenfold = |level: u32| format!("<!ENTITY e{level} \"{}\">", format!("&e{};", level - 1).repeat(10));
    let doctype = format!("<!DOCTYPE map [<!ENTITY e0 \"ha\">{}]>", (1..=9).map(tenfold).collect::<String>());
    [doctype.into_bytes(), tmx(1, r#"<layer name="&e9;"/>"#)].concat()
}

pub fn shape_bomb() -> Vec<u8> {
    tmx(2048, &format!("<objectgroup>{}</objectgroup>", r#"<object width="32768" height="32768"/>"#.repeat(100_000)))
}

pub fn line_bomb() -> Vec<u8> {
    let points = "0,0 32768,32768 ".repeat(100_000);
    tmx(2048, &format!(r#"<objectgroup><object><polyline points="{points}"/></object></objectgroup>"#))
}

/// The same shapes where they are slowest to draw: with a cost, and on columns of hexagons.
pub fn hexagon_bomb() -> Vec<u8> {
    let text = String::from_utf8(shape_bomb()).expect("XML");
    let costly = r#"<objectgroup><properties><property name="cost" value="3"/></properties>"#;
    text.replace("orthogonal", r#"hexagonal" staggeraxis="x"#).replace("<objectgroup>", costly).into_bytes()
}
