//! Writes an answer's JSON.

use std::io::{self, Write};

use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

/// Returns a 200 answer whose body is JSON.
pub fn response(body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

pub fn to_vec(value: &impl Serialize) -> Vec<u8> {
    to_vec_with_capacity(value, 512)
}

pub fn to_vec_with_capacity(value: &impl Serialize, capacity: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(capacity);
    append(&mut out, value);
    out
}

pub(super) fn append(out: &mut Vec<u8>, value: &impl Serialize) {
    value.serialize(&mut Serializer::with_formatter(out, ApiFormatter)).expect("every key is a string");
}

struct ApiFormatter;

impl Formatter for ApiFormatter {
    /// Writes `68.0` as `68`, so that a client in a typed language may read whole costs as integers.
    #[inline]
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        let whole = number as i64;
        if whole as f64 == number && whole < i64::MAX {
            self.write_i64(out, whole)
        } else {
            CompactFormatter.write_f64(out, number)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Point, Route};

    fn text(value: &impl Serialize) -> String {
        String::from_utf8(to_vec(value)).unwrap()
    }

    #[test]
    fn points_of_every_length_are_written_as_format_would() {
        let others = [0, 7, 10, 99, 100, 1000, 9999, 10_000, -1, i32::MIN, i32::MAX];
        for (x, y) in (-10..10_010).flat_map(|x| others.map(|y| (x, y))) {
            assert_eq!(
                text(&Route::Points(vec![Point::new(x, y), Point::new(y, x)])),
                format!("[[{x},{y}],[{y},{x}]]")
            );
        }
    }

    #[test]
    fn whole_costs_have_no_fraction() {
        assert_eq!(text(&vec![68.0, 0.0, -3.0, 2.5, 1e15]), "[68,0,-3,2.5,1000000000000000]");
        for large in [2f64.powi(63), 1e300] {
            assert_eq!(text(&large).parse::<f64>(), Ok(large));
        }
    }
}
