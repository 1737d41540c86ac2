//! One connection, in HTTP/1.1 or cleartext HTTP/2, from its first byte to its close.

use std::convert::Infallible;
use std::io::{self, Write};
use std::pin::{Pin, pin};
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::Router;
use axum::body::{Bytes, HttpBody};
use axum::http::{Request, Version, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::{Instant, interval_at, timeout};
use tokio_util::io::{InspectReader, InspectWriter};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use super::activity::{Activity, CHECK_INTERVAL, Exchange, HEADER_SECONDS, Phase, Watchdog};
use super::incoming::Incoming;
use crate::http::body::guarded;
use crate::http::middleware::OverCapacity;
use crate::http::problem::{Code, Problem};
use crate::http::request_id::{self, REQUEST_ID};
use crate::service::{BufferShare, Error, Service};

/// A connection's read buffer, and so the most that a request's line and headers may take.
const BUFFER_BYTES: usize = 128 << 10;
const MAX_STREAMS: u32 = 128;
/// A closing connection is read for this long at most.
const LINGER: Duration = Duration::from_secs(10);
/// The reading ends sooner once the client has been silent for this long.
const LINGER_SILENCE: Duration = Duration::from_secs(1);
/// How long a connection stays open for one more request during a shutdown, or over the limit. To close it at once
/// would cross the next call of a game, which could then not tell whether its edit was stored.
const LAST_REQUEST: Duration = Duration::from_secs(1);

static PROTOCOLS: LazyLock<Builder<TokioExecutor>> = LazyLock::new(|| {
    let mut builder = Builder::new(TokioExecutor::new());
    // hyper's own header timeout would close idle connections just as soon.
    builder.http1().header_read_timeout(None).max_buf_size(BUFFER_BYTES);
    builder.http2().max_concurrent_streams(MAX_STREAMS).max_header_list_size(BUFFER_BYTES as u32);
    builder
});

/// What all connections share.
pub struct Server {
    pub app: Router,
    pub service: Arc<Service>,
    pub idle_seconds: u32,
    /// Counts the connections that are still taking or answering requests.
    pub answering: TaskTracker,
    /// Is cancelled at the end of a shutdown, to close the connections that are left.
    pub cut_off: CancellationToken,
}

/// Returns the task that serves a connection. One that is `over_capacity` gets a single answer.
pub fn serve(stream: TcpStream, server: Arc<Server>, over_capacity: Option<OverCapacity>) -> impl Future<Output = ()> {
    // With Nagle's algorithm, an answer's last segment may wait for the client's delayed acknowledgement.
    let _ = stream.set_nodelay(true);
    let (stream, answering) = (Arc::new(Mutex::new(stream)), server.answering.token());
    async move {
        // hyper wants to own its stream. It gets a guard, so that the stream is free again once hyper drops that.
        let problem = answer_requests(Arc::clone(&stream).lock_owned().await, server, over_capacity).await;
        drop(answering);
        close(&mut *stream.lock().await, problem).await;
    }
}

/// Answers requests until the client leaves, a timeout passes or the server closes.
/// Returns the problem to send if that leaves an HTTP/1 request without its answer.
async fn answer_requests(
    stream: OwnedMutexGuard<TcpStream>,
    server: Arc<Server>,
    over_capacity: Option<OverCapacity>,
) -> Option<Problem> {
    let activity = &Arc::new(Activity::default());
    let (reads, writes) = (Arc::clone(activity), Arc::clone(activity));
    let stream = InspectReader::new(Pin::new(stream), move |bytes| {
        if !bytes.is_empty() {
            reads.heard();
        }
    });
    let stream = InspectWriter::new(stream, move |bytes| writes.wrote(bytes.len()));
    let handler = service_fn(|request: Request<hyper::body::Incoming>| {
        let is_http2 = request.version() == Version::HTTP_2;
        let (server, exchange) = (Arc::clone(&server), activity.begin(is_http2));
        async move {
            let (mut head, body) = request.into_parts();
            if let Some(mark) = over_capacity {
                head.extensions.insert(mark);
            }
            let (body, unread) = Incoming::new(body);
            let Ok(mut response) = server.app.clone().oneshot(Request::from_parts(head, body)).await;
            // hyper silently closes after an unread body, and the client would send its next request in vain.
            let is_last =
                unread.load(Ordering::Relaxed) || over_capacity.is_some() || server.service.shutdown.is_cancelled();
            if is_last && !is_http2 {
                response.headers_mut().insert(header::CONNECTION, header::HeaderValue::from_static("close"));
            }
            Ok::<_, Infallible>(keep_until_written(response, exchange))
        }
    });
    let mut connection = pin!(PROTOCOLS.serve_connection(TokioIo::new(stream), handler));
    let why_closed = || over_capacity.map_or_else(|| Error::ShuttingDown.into(), Problem::from);
    let until_closed = async {
        if over_capacity.is_none() && server.service.shutdown.run_until_cancelled(&mut connection).await.is_some()
            || timeout(LAST_REQUEST, &mut connection).await.is_ok()
        {
            return None;
        }
        if !activity.is_open() {
            return Some(why_closed());
        }
        connection.as_mut().graceful_shutdown();
        server.cut_off.run_until_cancelled(&mut connection).await.is_none().then(why_closed)
    };
    let problem = tokio::select! {
        biased;
        problem = until_closed => problem?,
        phase = overdue(activity, Watchdog::new(server.idle_seconds)) => {
            tracing::debug!(?phase, "a connection timed out");
            Problem::new(Code::RequestTimeout, format!("the request's headers took more than {HEADER_SECONDS} s"))
        }
    };
    if activity.awaits_answer() {
        return Some(problem);
    }
    // This sends HTTP/2's GOAWAY.
    connection.as_mut().graceful_shutdown();
    let _ = timeout(CHECK_INTERVAL, connection).await;
    None
}

/// Keeps the request in flight, and its answer's share of the buffers held, until the last byte has gone to the system.
/// hyper drops a body as soon as it has queued the bytes, so it is the bytes that carry both.
fn keep_until_written(
    mut response: Response,
    mut exchange: Exchange,
) -> Response<impl HttpBody<Data = Bytes, Error = axum::Error>> {
    exchange.answer();
    let guards = Arc::new((exchange, response.extensions_mut().remove::<Arc<BufferShare>>()));
    let carry = move |bytes: Bytes| guarded(bytes, Arc::clone(&guards));
    response.map(|body| body.map_frame(move |frame| frame.map_data(&carry)))
}

/// Waits until the connection has spent too long in one phase. Returns that phase.
async fn overdue(activity: &Activity, mut watchdog: Watchdog) -> Phase {
    let mut ticks = interval_at(Instant::now() + CHECK_INTERVAL, CHECK_INTERVAL);
    // After a pause of the whole process, missed ticks are no fault of the client's.
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        if let Some(phase) = watchdog.check(activity) {
            return phase;
        }
    }
}

/// Closes the stream, after sending `problem` in HTTP/1.1.
///
/// To close with unread bytes would reset the connection, and a client that is still sending a
/// refused body would never see why. So what arrives is discarded for a while.
async fn close(stream: &mut TcpStream, problem: Option<Problem>) {
    let linger = async {
        if let Some(problem) = problem {
            stream.write_all(&encode(problem).await?).await?;
        }
        stream.shutdown().await?;
        let mut discarded = vec![0; 16 << 10];
        while timeout(LINGER_SILENCE, stream.read(&mut discarded)).await?? > 0 {}
        io::Result::Ok(())
    };
    let _ = timeout(LINGER, linger).await;
}

/// Logs `problem`, and returns it as the bytes of an HTTP/1.1 answer.
async fn encode(problem: Problem) -> io::Result<Vec<u8>> {
    let id = request_id::random();
    request_id::span(&id).in_scope(|| tracing::info!(status = problem.status, detail = problem.detail, "closed"));
    let (mut head, body) = problem.into_response().into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.map_err(io::Error::other)?;
    head.headers.insert(header::CONNECTION, header::HeaderValue::from_static("close"));
    head.headers.insert(header::CONTENT_LENGTH, body.len().into());
    head.headers.insert(REQUEST_ID, id);
    let mut bytes = Vec::new();
    write!(bytes, "HTTP/1.1 {}\r\n", head.status)?;
    for (name, value) in &head.headers {
        write!(bytes, "{name}: {}\r\n", value.to_str().map_err(io::Error::other)?)?;
    }
    bytes.extend([b"\r\n", &body[..]].concat());
    Ok(bytes)
}
