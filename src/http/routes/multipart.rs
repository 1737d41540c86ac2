//! Splits an upload into its map and its attachments.

use std::convert::Infallible;

use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use futures_util::{FutureExt, stream};
use multer::{Field, Multipart};

use crate::http::problem::{Code, Problem, excerpt};

const MAX_ATTACHMENTS: usize = 10_000;
/// A longer `Content-Disposition` is not decoded, as that takes time by the square of its length.
const MAX_DECODED_BYTES: usize = 1024;

pub struct UploadedFiles {
    pub map: Bytes,
    /// Each with the spellings of its file name.
    pub attachments: Vec<(Vec<String>, Bytes)>,
}

impl UploadedFiles {
    /// A body that is not `multipart/form-data` is the map itself.
    pub fn of(headers: &HeaderMap, body: Bytes) -> Result<Self, Problem> {
        let declared =
            headers.get(header::CONTENT_TYPE).and_then(|kind| multer::parse_boundary(kind.to_str().ok()?).ok());
        let Some(boundary) = declared.or_else(|| boundary_in(&body)) else {
            return Ok(Self { map: body, attachments: Vec::new() });
        };
        let parts = Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
        // The whole body is at hand, so the parser would wait only for an end that is missing.
        Self::collect(parts).now_or_never().unwrap_or_else(|| Err(broken(multer::Error::IncompleteStream)))
    }

    async fn collect(mut parts: Multipart<'_>) -> Result<Self, Problem> {
        let (mut map, mut attachments) = (None, Vec::new());
        while let Some(part) = parts.next_field().await.map_err(broken)? {
            let name = part.name().unwrap_or_default().to_owned();
            let spellings = Some(file_names(&part)).filter(|names| !names.is_empty());
            // A part without a file name may be named after its file.
            let spellings = spellings.or_else(|| name.contains('.').then(|| vec![name.clone()]));
            let file = part.bytes().await.map_err(broken)?;
            match spellings {
                _ if name == "map" && map.is_some() => {
                    return Err(refuse("the part \"map\" is repeated; send one map"));
                }
                _ if name == "map" => map = Some(file),
                Some(spellings) if attachments.len() < MAX_ATTACHMENTS => attachments.push((spellings, file)),
                Some(_) => {
                    let detail =
                        format!("an upload has at most {MAX_ATTACHMENTS} files beside its map; no flag raises that");
                    return Err(Problem::new(Code::TooLarge, detail));
                }
                None => {
                    let name = excerpt(&name);
                    return Err(refuse(&format!(
                        "the part \"{name}\" has no file name; options go in the query string"
                    )));
                }
            }
        }
        let missing =
            || Problem::new(Code::InvalidMap, "the upload has no part named \"map\", as in curl -F map=@FILE");
        Ok(Self { map: map.ok_or_else(missing)?, attachments })
    }
}

/// Returns a part's file name as it is written, and as it reads in the encodings of mail headers, which .NET uses:
/// `=?utf-8?B?…?=` (RFC 2047) and `filename*=utf-8''…` (RFC 2231).
fn file_names(part: &Field<'_>) -> Vec<String> {
    let decoded = part.headers().get(header::CONTENT_DISPOSITION).and_then(|value| {
        let line = [b"content-disposition: ", value.as_bytes()].concat();
        let (header, _) = mailparse::parse_header(&line).ok().filter(|_| value.len() <= MAX_DECODED_BYTES)?;
        Some(mailparse::parse_content_disposition(&header.get_value()).params)
    });
    let mut parameters = decoded.unwrap_or_default();
    // Beside a plain `filename`, this one is left as charset'language'name.
    let extended = parameters.get("filename*").and_then(|value| value.splitn(3, '\'').nth(2)).map(str::to_owned);
    [part.file_name().map(str::to_owned), parameters.remove("filename"), extended].into_iter().flatten().collect()
}

/// Reads the boundary from the body's first line, for clients that drop it when their user sets the `Content-Type`.
fn boundary_in(body: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&body[..body.len().min(128)]);
    let (boundary, rest) = start.strip_prefix("--")?.split_once("\r\n")?;
    rest.to_ascii_lowercase().starts_with("content-").then(|| boundary.to_owned())
}

fn broken(error: multer::Error) -> Problem {
    Problem::new(Code::MalformedBody, format!("the multipart body is broken: {}", excerpt(&error.to_string())))
}

fn refuse(detail: &str) -> Problem {
    Problem::new(Code::InvalidField, detail)
}
