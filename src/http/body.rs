//! Reads a request's body: within a size, within a time, and with gzip undone.

use std::borrow::Cow;
use std::io::Read;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, header};
use flate2::read::MultiGzDecoder;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout_at};

use super::problem::{Code, Problem, excerpt};
use crate::import::decode_text;
use crate::service::{BufferShare, JobKind, MEGABYTE, Service, estimate};

/// How long a body may pause.
const PATIENCE: Duration = Duration::from_secs(10);
/// The bytes a second that a body must average once it has used up that patience.
const SLOWEST_RATE: f64 = 16_384.0;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The most that deflate can shrink anything.
const GZIP_RATIO: usize = 1032;
const INFLATE_STEP: u64 = 256 << 10;

/// Returns `bytes` that keep `guard`, such as their share of the buffers, for as long as any part of them lives.
pub fn guarded(bytes: impl AsRef<[u8]> + Send + 'static, guard: impl Send + 'static) -> Bytes {
    struct Guarded<B, G>(B, G);

    impl<B: AsRef<[u8]>, G> AsRef<[u8]> for Guarded<B, G> {
        fn as_ref(&self) -> &[u8] {
            self.0.as_ref()
        }
    }

    Bytes::from_owner(Guarded(bytes, guard))
}

/// The whole body, of at most `limit` bytes both before and after decompression.
pub async fn read(service: &Service, headers: &HeaderMap, body: Body, limit: usize) -> Result<Bytes, Problem> {
    let declared_gzip = declares_gzip(headers)?;
    let bytes = receive(service, body, limit).await?;
    if bytes.is_empty() || !(declared_gzip || bytes.starts_with(&GZIP_MAGIC)) {
        return Ok(bytes);
    }
    let share = service.buffers.hold(0)?;
    let most = bytes.len().saturating_mul(GZIP_RATIO).min(limit);
    service.pool.run(JobKind::Request, estimate::parsing(most), move || inflate(&bytes, share, limit)).await?
}

/// The body as text, in whichever Unicode encoding it came.
pub fn text(body: &[u8]) -> Result<Cow<'_, str>, Problem> {
    decode_text(body).map_err(|error| Problem::new(Code::MalformedBody, error.to_string()))
}

fn declares_gzip(headers: &HeaderMap) -> Result<bool, Problem> {
    let Some(value) = headers.get(header::CONTENT_ENCODING) else { return Ok(false) };
    match String::from_utf8_lossy(value.as_bytes()).trim().to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Ok(true),
        // Some clients put the character set in this header.
        "" | "identity" | "utf-8" | "utf8" => Ok(false),
        other => {
            let detail = format!("the Content-Encoding {:?} is not supported; send gzip, or none", excerpt(other));
            Err(Problem::new(Code::MalformedBody, detail))
        }
    }
}

async fn receive(service: &Service, mut body: Body, limit: usize) -> Result<Bytes, Problem> {
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > limit {
        return Err(too_large(limit));
    }
    let started = Instant::now();
    let mut next = next_chunk(&mut body, started + PATIENCE).await?;
    if let Some(whole) = next.take_if(|first| first.len() == declared && body.is_end_stream()) {
        return Ok(whole);
    }
    // Pages that are reserved but never written cost nothing, so a false length gains its sender nothing.
    let (mut bytes, mut share) = (Vec::new(), service.buffers.hold(0)?);
    bytes.try_reserve_exact(declared).map_err(|_| Problem::new(Code::Overloaded, "memory is short"))?;
    while let Some(chunk) = next {
        if bytes.len() + chunk.len() > limit {
            return Err(too_large(limit));
        }
        share.grow(chunk.len())?;
        bytes.extend_from_slice(&chunk);
        let earned = started + Duration::from_secs_f64(bytes.len() as f64 / SLOWEST_RATE);
        next = next_chunk(&mut body, earned.min(Instant::now()) + PATIENCE).await?;
    }
    Ok(guarded(bytes, share))
}

async fn next_chunk(body: &mut Body, deadline: Instant) -> Result<Option<Bytes>, Problem> {
    let Ok(frame) = timeout_at(deadline, body.frame()).await else {
        let (seconds, rate) = (PATIENCE.as_secs(), SLOWEST_RATE / 1024.0);
        let detail = format!("the body paused for {seconds} s, or came at less than {rate} KB a second");
        return Err(Problem::new(Code::RequestTimeout, detail));
    };
    match frame.transpose() {
        // Trailers are no part of the body.
        Ok(frame) => Ok(frame.map(|frame| frame.into_data().unwrap_or_default())),
        Err(error) => Err(Problem::new(Code::MalformedBody, format!("the body broke off: {error}"))),
    }
}

fn inflate(packed: &[u8], mut share: BufferShare, limit: usize) -> Result<Bytes, Problem> {
    let mut decoder = MultiGzDecoder::new(packed);
    let mut bytes = Vec::new();
    loop {
        match decoder.by_ref().take(INFLATE_STEP).read_to_end(&mut bytes) {
            Ok(0) => return Ok(guarded(bytes, share)),
            Ok(_) if bytes.len() > limit => return Err(too_large(limit)),
            Ok(count) => share.grow(count)?,
            Err(error) => {
                return Err(Problem::new(Code::MalformedBody, format!("the body is not valid gzip: {error}")));
            }
        }
    }
}

fn too_large(limit: usize) -> Problem {
    let megabytes = limit / MEGABYTE;
    let detail = format!(
        "the body has more than {megabytes} MB ({limit} bytes) when decompressed, a limit that --max-body-mb raises"
    );
    Problem::new(Code::TooLarge, detail)
}
