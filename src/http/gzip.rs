//! Compresses large answers for clients that ask.

use std::io::{self, Write};

use axum::body::{Body, BodyDataStream, HttpBody};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::StreamExt;

/// Most clients ask for gzip unbidden, and for a tick's answer it would take longer than the searches.
const LEAST_BYTES: u64 = 64 << 10;
/// What is compressed before other requests get the thread: a fraction of a millisecond.
const STEP_BYTES: usize = 32 << 10;

pub fn is_accepted(headers: &HeaderMap) -> bool {
    let lists = headers.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|value| value.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
        let weight = weight.split_once('=').and_then(|(_, weight)| weight.trim().parse::<f32>().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
    })
}

/// Compresses `response` if that is `accepted` and worth it.
pub fn negotiate(mut response: Response, accepted: bool) -> Response {
    let is_small = response.body().size_hint().upper().is_some_and(|bytes| bytes < LEAST_BYTES);
    let headers = response.headers_mut();
    if is_small
        || headers.contains_key(header::CONTENT_ENCODING)
        || headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind == "image/png")
    {
        return response;
    }
    headers.append(header::VARY, HeaderValue::from_static("accept-encoding"));
    if !accepted {
        return response;
    }
    headers.remove(header::CONTENT_LENGTH);
    headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    response.map(|body| {
        let encoder = GzEncoder::new(Vec::new(), Compression::fast());
        let squeezer = Squeezer { source: body.into_data_stream(), pending: Bytes::new(), encoder };
        Body::from_stream(futures_util::stream::try_unfold(Some(squeezer), Squeezer::next_chunk))
    })
}

struct Squeezer {
    source: BodyDataStream,
    pending: Bytes,
    encoder: GzEncoder<Vec<u8>>,
}

impl Squeezer {
    async fn next_chunk(state: Option<Self>) -> io::Result<Option<(Vec<u8>, Option<Self>)>> {
        let Some(mut this) = state else { return Ok(None) };
        while this.encoder.get_ref().is_empty() {
            if this.pending.is_empty() {
                let Some(bytes) = this.source.next().await else { return Ok(Some((this.encoder.finish()?, None))) };
                this.pending = bytes.map_err(io::Error::other)?;
            }
            this.encoder.write_all(&this.pending.split_to(STEP_BYTES.min(this.pending.len())))?;
            tokio::task::yield_now().await;
        }
        Ok(Some((std::mem::take(this.encoder.get_mut()), Some(this))))
    }
}
