//! An answer's body, which keeps its request open until the last byte has gone to the system.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::Body;
use bytes::{Buf, Bytes};
use http_body::{Frame, SizeHint};

use super::activity::Exchange;
use crate::service::Held;

/// hyper drops a body as soon as it has queued the bytes, so each chunk carries this too.
type Claim = Arc<(Exchange, Option<Arc<Held>>)>;

pub struct Outgoing {
    body: Body,
    claim: Claim,
}

impl Outgoing {
    pub fn new(body: Body, mut exchange: Exchange, held: Option<Arc<Held>>) -> Self {
        exchange.answer();
        Self { body, claim: Arc::new((exchange, held)) }
    }
}

impl http_body::Body for Outgoing {
    type Data = Chunk;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Result<Frame<Chunk>, axum::Error>>> {
        let frame = Pin::new(&mut self.body).poll_frame(cx);
        frame.map_ok(|frame| frame.map_data(|bytes| Chunk { bytes, _claim: Arc::clone(&self.claim) }))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

pub struct Chunk {
    bytes: Bytes,
    _claim: Claim,
}

impl Buf for Chunk {
    fn remaining(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&self) -> &[u8] {
        &self.bytes
    }

    fn advance(&mut self, count: usize) {
        self.bytes.advance(count);
    }
}
