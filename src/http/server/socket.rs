//! A TCP stream that reports its traffic, and that comes back when hyper is done with it.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::http::StatusCode;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::oneshot;

use super::activity::Activity;

/// What is left of a connection.
pub struct Remains {
    pub stream: TcpStream,
    /// The status with which hyper meant to refuse bytes that are not HTTP.
    pub refusal: Option<StatusCode>,
}

pub struct Socket {
    lent: Option<(Remains, oneshot::Sender<Remains>)>,
    activity: Arc<Activity>,
    /// The requests that had begun at the last write.
    begun: u64,
}

impl Socket {
    pub fn new(stream: TcpStream, activity: Arc<Activity>) -> (Self, oneshot::Receiver<Remains>) {
        let (owner, remains) = oneshot::channel();
        (Self { lent: Some((Remains { stream, refusal: None }, owner)), activity, begun: 0 }, remains)
    }

    fn remains(&mut self) -> &mut Remains {
        &mut self.lent.as_mut().expect("only drop takes the stream").0
    }

    /// hyper refuses what it cannot parse with an empty answer, and has no hook to change that. Such an
    /// answer is the only one that no request came before, so it can be held back for a problem to replace it.
    fn unasked_refusal(&self, bytes: &[u8]) -> Option<StatusCode> {
        if self.activity.is_open() || self.activity.begun() != self.begun {
            return None;
        }
        StatusCode::from_bytes(bytes.strip_prefix(b"HTTP/1.1 ")?.get(..3)?).ok()
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some((remains, owner)) = self.lent.take() {
            let _ = owner.send(remains);
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.remains().stream).poll_read(cx, buffer))?;
        if buffer.filled().len() > before {
            self.activity.heard();
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(mut self: Pin<&mut Self>, cx: &mut Context, slices: &[IoSlice]) -> Poll<io::Result<usize>> {
        if let Some(status) = slices.first().and_then(|bytes| self.unasked_refusal(bytes)) {
            self.remains().refusal = Some(status);
            return Poll::Ready(Err(io::ErrorKind::InvalidData.into()));
        }
        let written = ready!(Pin::new(&mut self.remains().stream).poll_write_vectored(cx, slices))?;
        self.begun = self.activity.begun();
        self.activity.wrote(written);
        Poll::Ready(Ok(written))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// The owner closes the stream, perhaps after a last word.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
