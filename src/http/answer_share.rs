//! Counts an answer against `--buffer-mb` until it is written.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::response::Response;

use crate::service::{Buffers, Error};

/// Smaller answers do not count, as the number of connections bounds them well enough.
const UNCOUNTED_BYTES: u64 = 16 << 10;

/// Marks the answer of a route that is open to read keys, but has written. No layer may turn it into a refusal.
#[derive(Clone, Copy)]
pub struct Written;

/// Gives a large answer its share of the buffers, or fails as overloaded. The share is an `Arc<BufferShare>` among its
/// extensions, which the server keeps until the answer is written.
pub fn hold_answer(buffers: &Buffers, response: &mut Response) -> Result<(), Error> {
    let length = response.body().size_hint().lower();
    if length > UNCOUNTED_BYTES {
        response.extensions_mut().insert(Arc::new(buffers.hold(length as usize)?));
    }
    Ok(())
}
