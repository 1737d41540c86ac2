//! Files that people take for maps, but that gridway does not read. Each is refused by its name.

use super::error::{ImportError, Result, invalid};

const IMAGE: &str = "save it as PNG";
const ARCHIVE: &str = "unpack it";

/// First bytes, what the file then is, and what to do with it. A text map may start with the same letters.
const BINARY: [(&[u8], &str, &str); 20] = [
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
const TEXTUAL: [(&[u8], &str, &str); 4] = [
    (b"%PDF-", "a PDF document", "save the map as PNG or as plain text"),
    (b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (b"/* XPM */", "an XPM image", IMAGE),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"),
];

/// Refuses a file whose first bytes leave no doubt, even if it would pass for text or for a table.
pub(super) fn refuse_by_signature(body: &[u8]) -> Result<()> {
    if let Some(kind) = netpbm_kind(body) {
        return Err(refusal(kind, IMAGE));
    }
    look_up(&TEXTUAL, body).map_or(Ok(()), Err)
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
