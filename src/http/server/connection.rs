//! One connection, in HTTP/1.1 or cleartext HTTP/2, from its first byte to its close.

use std::convert::Infallible;
use std::io::{self, Write};
use std::pin::pin;
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, StatusCode, Version, header};
use axum::response::IntoResponse;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, interval_at, timeout};

use super::activity::{Activity, HEADER_SECONDS, Phase, TICK, Watchdog};
use super::incoming::Incoming;
use super::outgoing::Outgoing;
use super::socket::Socket;
use crate::http::app::App;
use crate::http::problem::{Code, Problem};
use crate::http::request_id;
use crate::service::Error;

/// A connection's read buffer, and so the most that a request's line and headers may take.
const BUFFER_BYTES: usize = 128 << 10;
const MAX_STREAMS: u32 = 128;
/// A closing connection is read for this long at most, and until it has been silent for this long.
const LINGER: Duration = Duration::from_secs(10);
const LINGER_SILENCE: Duration = Duration::from_secs(1);

static PROTOCOLS: LazyLock<Builder<TokioExecutor>> = LazyLock::new(|| {
    let mut builder = Builder::new(TokioExecutor::new());
    // hyper's own header timeout would close idle connections just as soon.
    builder.http1().header_read_timeout(None).max_buf_size(BUFFER_BYTES);
    builder.http2().max_concurrent_streams(MAX_STREAMS).max_header_list_size(BUFFER_BYTES as u32);
    builder
});

pub async fn serve(stream: TcpStream, app: Arc<App>, mut closing: watch::Receiver<bool>) {
    // Without it, an answer's last segment may wait for the client's delayed acknowledgement.
    let _ = stream.set_nodelay(true);
    let activity = Arc::new(Activity::default());
    let (socket, remains) = Socket::new(stream, Arc::clone(&activity));
    let last_word = converse(socket, app, &activity, &mut closing).await;
    if let Ok(remains) = remains.await {
        close(remains.stream, last_word.or(remains.refusal.map(not_http))).await;
    }
}

/// Answers requests until the client leaves, dawdles or is told to go. Gives what it is still owed.
async fn converse(
    socket: Socket,
    app: Arc<App>,
    activity: &Arc<Activity>,
    closing: &mut watch::Receiver<bool>,
) -> Option<Problem> {
    let handler = service_fn(|request: Request<hyper::body::Incoming>| {
        let is_http2 = request.version() == Version::HTTP_2;
        let (app, exchange) = (Arc::clone(&app), activity.begin(is_http2));
        async move {
            let (head, body) = request.into_parts();
            let (body, unread) = Incoming::new(body);
            let mut response = app.answer(Request::from_parts(head, Body::new(body))).await;
            // hyper closes such a connection without a word, and the client would send its next request into it.
            if !is_http2 && unread.load(Ordering::Relaxed) {
                response.headers_mut().insert(header::CONNECTION, header::HeaderValue::from_static("close"));
            }
            let held = response.extensions_mut().remove();
            Ok::<_, Infallible>(response.map(|body| Outgoing::new(body, exchange, held)))
        }
    });
    let mut connection = pin!(PROTOCOLS.serve_connection(TokioIo::new(socket), handler));
    let problem = tokio::select! {
        biased;
        _ = &mut connection => return None,
        phase = overdue(activity) => {
            tracing::debug!(?phase, "a connection timed out");
            Problem::new(Code::RequestTimeout, format!("the request's headers took more than {HEADER_SECONDS} s"))
        }
        _ = closing.changed() => Error::ShuttingDown.into(),
    };
    if activity.awaits_answer() {
        return Some(problem);
    }
    // This sends HTTP/2's GOAWAY.
    connection.as_mut().graceful_shutdown();
    let _ = timeout(TICK, connection).await;
    None
}

async fn overdue(activity: &Activity) -> Phase {
    let (mut ticks, mut watchdog) = (interval_at(Instant::now() + TICK, TICK), Watchdog::new());
    // After a pause of the whole process, missed ticks are no fault of the client's.
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        if let Some(phase) = watchdog.tick(activity) {
            return phase;
        }
    }
}

fn not_http(status: StatusCode) -> Problem {
    let (code, detail) = match status {
        StatusCode::BAD_REQUEST => (Code::MalformedBody, "the request is not valid HTTP (the server speaks no TLS)"),
        StatusCode::URI_TOO_LONG => (Code::TooLarge, "the request's address is over the fixed limit of 64 KB"),
        _ => (Code::TooLarge, "the request's headers are over the fixed limit of 100 lines or 128 KB"),
    };
    Problem { status: status.as_u16(), ..Problem::new(code, detail) }
}

/// Closes the stream, after `last_word` in HTTP/1.1.
///
/// To close with unread bytes would reset the connection, and a client that is still sending a
/// refused body would never see why. So what arrives is discarded for a while.
pub async fn close(mut stream: TcpStream, last_word: Option<Problem>) {
    let linger = async {
        if let Some(problem) = last_word {
            stream.write_all(&encode(problem).await?).await?;
        }
        stream.shutdown().await?;
        let mut discarded = vec![0; 16 << 10];
        while timeout(LINGER_SILENCE, stream.read(&mut discarded)).await?? > 0 {}
        io::Result::Ok(())
    };
    let _ = timeout(LINGER, linger).await;
}

async fn encode(problem: Problem) -> io::Result<Vec<u8>> {
    let id = request_id::random();
    request_id::span(&id).in_scope(|| tracing::info!(status = problem.status, detail = problem.detail, "closed"));
    let (mut head, body) = problem.into_response().into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.map_err(io::Error::other)?;
    head.headers.insert(header::CONNECTION, header::HeaderValue::from_static("close"));
    head.headers.insert(header::CONTENT_LENGTH, body.len().into());
    head.headers.insert(request_id::HEADER, id);
    let mut bytes = Vec::new();
    write!(bytes, "HTTP/1.1 {}\r\n", head.status)?;
    for (name, value) in &head.headers {
        write!(bytes, "{name}: {}\r\n", value.to_str().map_err(io::Error::other)?)?;
    }
    bytes.extend([b"\r\n", &body[..]].concat());
    Ok(bytes)
}
