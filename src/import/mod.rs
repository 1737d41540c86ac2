//! Turns a map file's bytes into a grid. Nothing here opens a file or an address.

mod encoding;

pub use encoding::{NotText, decode_text};
