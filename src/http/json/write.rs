//! Writes values straight into an answer's buffer.

use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use serde::Serialize;

use crate::engine::Point;
use crate::http::problem::Problem;

pub trait ToJson {
    fn write(&self, out: &mut Vec<u8>);

    /// Whether a field with this value is left out of its object.
    fn is_left_out(&self) -> bool {
        false
    }

    fn to_json(&self) -> Vec<u8> {
        // Room for the answer to a short query.
        let mut out = Vec::with_capacity(512);
        self.write(&mut out);
        out
    }
}

/// A 200 answer whose body is JSON.
pub fn response(body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

/// `lead` is all that comes before the value, such as `,"cost":`.
#[inline]
pub fn write_member(out: &mut Vec<u8>, lead: &str, value: &(impl ToJson + ?Sized)) {
    if !value.is_left_out() {
        out.extend_from_slice(lead.as_bytes());
        value.write(out);
    }
}

#[inline]
pub fn write_list<T: ToJson>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>) {
    out.push(b'[');
    let empty = out.len();
    for item in items {
        item.write(out);
        out.push(b',');
    }
    if out.len() > empty {
        out.pop();
    }
    out.push(b']');
}

fn serialize(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("a Vec takes every write");
}

/// A field that is left out when it is `None`.
pub struct IfAny<T>(pub Option<T>);

impl<T: ToJson> ToJson for IfAny<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn is_left_out(&self) -> bool {
        self.0.is_none()
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.extend_from_slice(b"null"),
        }
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }

    fn is_left_out(&self) -> bool {
        T::is_left_out(self)
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(out, self);
    }
}

macro_rules! as_serde_does {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                serialize(out, self);
            }
        }
    )*};
}

as_serde_does!(bool, i32, u32, u64, usize, char, str, String, Problem);

/// A whole number has no fraction, so that a client in a typed language may read whole costs as integers.
impl ToJson for f64 {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let whole = *self as i64;
        if whole as Self == *self && whole < i64::MAX { serialize(out, &whole) } else { serialize(out, self) }
    }
}

/// The digits of each number below 10,000 in ASCII, first digit lowest, and above them how many they are.
static DIGITS: [(u32, u8); 10_000] = {
    let mut table = [(0, 0); 10_000];
    let mut number = 0;
    while number < table.len() {
        let (before, count) = if number < 10 { (0, 0) } else { table[number / 10] };
        table[number] = (before | (b'0' as u32 + number as u32 % 10) << (8 * count), count + 1);
        number += 1;
    }
    table
};

/// Points are most of what the service writes, so the usual one is put together in two words, with no loop.
impl ToJson for Point {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let (Some(&(x, x_count)), Some(&(y, y_count))) = (DIGITS.get(self.x as usize), DIGITS.get(self.y as usize))
        else {
            return write_list(out, [self.x, self.y]);
        };
        let (start, x_count, y_count) = (out.len(), usize::from(x_count), usize::from(y_count));
        out.extend_from_slice(&[0; 16]);
        let room = &mut out[start..start + 16];
        let first = u64::from(b'[') | u64::from(x) << 8 | u64::from(b',') << (8 * x_count + 8);
        let second = u64::from(y) | u64::from(b']') << (8 * y_count);
        room[..8].copy_from_slice(&first.to_le_bytes());
        room[x_count + 2..x_count + 10].copy_from_slice(&second.to_le_bytes());
        out.truncate(start + x_count + y_count + 3);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(value: &impl ToJson) -> String {
        String::from_utf8(value.to_json()).unwrap()
    }

    #[test]
    fn points_of_every_length_are_written_as_format_would() {
        let others = [0, 7, 10, 99, 100, 1000, 9999, 10_000, -1, i32::MIN, i32::MAX];
        for (x, y) in (-10..10_010).flat_map(|x| others.map(|y| (x, y))) {
            assert_eq!(text(&vec![Point::new(x, y), Point::new(y, x)]), format!("[[{x},{y}],[{y},{x}]]"));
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
