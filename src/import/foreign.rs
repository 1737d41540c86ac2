//! Files that people take for maps, but that gridway does not read. Each is refused by its name.

use super::error::{ImportError, Result, invalid, unclear};
use super::lines::LINE_OPTIONS;

const IMAGE: &str = "save it as PNG";
const ARCHIVE: &str = "unpack it";
const GODOT: &str = "export its TileMapLayer as CSV, with a script that writes get_cell_source_id or a tile's custom data \
    for each cell of get_used_rect";
const RPG_MAKER: &str = "what is passable is in its tilesets, so export CSV from the game, with a script that writes 0 for \
    each passable cell and 1 for any other";
const OGMO: &str = "send the grid2D of a grid layer, or the data2D of a tile layer, as the grid of a JSON upload";
const UNITY: &str = "export its Tilemap as CSV, with a script that writes 1 for each cell of cellBounds where HasTile is \
    true, and 0 for any other";

/// First bytes, what the file then is, and what to do with it. A text map may start with the same letters.
const BINARY: [(&[u8], &str, &str); 25] = [
    (b"RSRC", "a Godot scene or resource", GODOT),
    (b"RSCC", "a Godot scene or resource", GODOT),
    (b"\x04\x08o:\x0dRPG::Map", "an RPG Maker map", RPG_MAKER),
    (b"\x0aLcfMapUnit", "an RPG Maker map", RPG_MAKER),
    (b"UnityFS", "a Unity asset bundle", UNITY),
    (b"\xff\xd8\xff", "a JPEG image", IMAGE),
    (b"GIF87a", "a GIF image", IMAGE),
    (b"GIF89a", "a GIF image", IMAGE),
    (b"RIFF", "a WebP image or other media", IMAGE),
    (b"BM", "a BMP image", IMAGE),
    (b"II*\0", "a TIFF image", IMAGE),
    (b"MM\0*", "a TIFF image", IMAGE),
    (b"8BPS", "a Photoshop image", IMAGE),
    (b"gimp xcf", "a GIMP image", IMAGE),
    (b"qoif", "a QOI image", IMAGE),
    (b"DDS ", "a DDS texture", IMAGE),
    (b"PK\x03\x04", "a zip archive or a workbook", "unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an old Excel workbook or another Office file", "save the sheet as CSV"),
    (b"\x93NUMPY", "a NumPy array", "write it as CSV with numpy.savetxt"),
    (b"\x1f\x8b", "compressed with gzip", ARCHIVE),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", ARCHIVE),
    (b"\xfd7zXZ", "compressed with xz", ARCHIVE),
    (b"BZh", "compressed with bzip2", ARCHIVE),
    (b"7z\xbc\xaf", "a 7-Zip archive", ARCHIVE),
    (b"Rar!", "a RAR archive", ARCHIVE),
];

/// The same for files that may be all text.
const TEXTUAL: [(&[u8], &str, &str); 9] = [
    (b"[gd_scene", "a Godot scene", GODOT),
    (b"[gd_resource", "a Godot resource", GODOT),
    (b"<level ", "an Ogmo Editor 2 level", "save the rows of a grid layer as a text file"),
    (b"%YAML 1.1\n%TAG !u!", "a Unity scene or asset in YAML", UNITY),
    (b"%YAML 1.1\r\n%TAG !u!", "a Unity scene or asset in YAML", UNITY),
    (b"%PDF-", "a PDF document", "save the map as PNG or as plain text"),
    (b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (b"/* XPM */", "an XPM image", IMAGE),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"),
];

/// Keys of which two show who wrote a JSON file, what the file then is, and what to do with it.
const JSON: [(&[&str], &str, &str); 4] = [
    (&["autoplayBgm", "autoplayBgs", "scrollType", "tilesetId", "events"], "an RPG Maker map", RPG_MAKER),
    (&["ogmoVersion", "offsetX", "layers", "levelPaths"], "an Ogmo Editor level or project", OGMO),
    (&["$GMRoom", "%Name", "creationCodeFile", "isDnd", "roomSettings"], "a GameMaker room", "export its tiles as CSV"),
    (
        &["automappingRulesFile", "extensionsPath", "folders", "propertyTypes"],
        "a Tiled project",
        "send it beside a map",
    ),
];

/// Refuses a JSON object if `has_two` of the keys of an editor that gridway does not read.
pub(super) fn refuse_by_keys(has_two: impl Fn(&[&str]) -> bool) -> Result<()> {
    JSON.iter().find(|(keys, ..)| has_two(keys)).map_or(Ok(()), |(_, kind, remedy)| Err(refusal(kind, remedy)))
}

/// Refuses a file if most of its first `lines`, but for comments, are `key: value` or a list's `- item` below a key.
pub(super) fn refuse_yaml(lines: &[&str]) -> Result<()> {
    let is_entry = |line: &str| {
        let (key, value) = line.split_once(':').unwrap_or_default();
        key.starts_with(char::is_alphabetic)
            && key.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-'))
            && (value.is_empty() || value.starts_with(' '))
    };
    let lines = || lines.iter().filter(|line| !line.starts_with("# ") && !line.starts_with("---"));
    let entries = lines().skip_while(|line| !is_entry(line)).filter(|line| is_entry(line) || line.starts_with("- "));
    if entries.count() * 2 <= lines().count() {
        return Ok(());
    }
    Err(match lines().any(|line| line.starts_with("occupied_thresh:")) {
        true => refusal("the YAML of a ROS map", "send the image that it names, saved as PNG"),
        false => {
            let remedy = "export its cells as CSV, or if it has rows of them, give first_line and last_line";
            unclear("the file is YAML", remedy, LINE_OPTIONS)
        }
    })
}

/// Refuses a file whose `head`, the start of it read as text, leaves no doubt, even if it would pass for a map.
pub(super) fn refuse_by_signature(head: &str) -> Result<()> {
    if let Some(kind) = netpbm_kind(head.as_bytes()) {
        return Err(refusal(kind, IMAGE));
    }
    look_up(&TEXTUAL, head.as_bytes()).map_or(Ok(()), Err)
}

/// Refuses a file whose `head`, the start of it read as text, has control characters.
pub(super) fn refuse_binary(body: &[u8], head: &str) -> Result<()> {
    if !head.contains(|character| matches!(character, '\0'..='\x08')) {
        return Ok(());
    }
    let unknown = || refusal("neither text nor a PNG image", "text must be UTF-8, or UTF-16 with its byte-order mark");
    Err(look_up(&BINARY, body).unwrap_or_else(unknown))
}

/// A Netpbm image starts with `P` and a digit, and goes on with its size, a comment or (in PAM) a keyword.
fn netpbm_kind(body: &[u8]) -> Option<&'static str> {
    let [b'P', digit, gap, rest @ ..] = body else { return None };
    let kind = match digit {
        b'1' | b'4' => "a PBM image",
        b'2' | b'5' => "a PGM image",
        b'3' | b'6' => "a PPM image",
        b'7' => "a PAM image",
        _ => return None,
    };
    let mut header = rest.split(|byte| *byte == b'\n').take(64).filter(|line| !line.starts_with(b"#"));
    let next = header.find_map(|line| line.trim_ascii_start().first())?;
    (gap.is_ascii_whitespace() && (next.is_ascii_digit() || *digit == b'7')).then_some(kind)
}

fn look_up(signatures: &[(&[u8], &str, &str)], body: &[u8]) -> Option<ImportError> {
    signatures.iter().find(|(start, ..)| body.starts_with(start)).map(|(_, kind, remedy)| refusal(kind, remedy))
}

fn refusal(kind: &str, remedy: &str) -> ImportError {
    invalid(format!("the file is {kind}; {remedy}"))
}
