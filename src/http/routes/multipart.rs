//! Splits an upload into its map and its attachments.

use std::convert::Infallible;

use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use futures_util::{FutureExt, stream};
use multer::Multipart;

use crate::http::problem::{Code, Problem, excerpt};

const MAX_PARTS: usize = 10_000;

pub struct UploadedFiles {
    pub map: Bytes,
    /// Each with its file name.
    pub attachments: Vec<(String, Bytes)>,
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
            let file_name = part.file_name().or(name.contains('.').then_some(&name)).map(str::to_owned);
            let file = part.bytes().await.map_err(broken)?;
            match file_name {
                _ if name == "map" && map.is_some() => {
                    return Err(refuse("the part \"map\" is repeated; send one map"));
                }
                _ if name == "map" => map = Some(file),
                Some(file_name) if attachments.len() < MAX_PARTS => attachments.push((file_name, file)),
                Some(_) => {
                    let detail = format!("an upload has at most {MAX_PARTS} files beside its map; no flag raises that");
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
