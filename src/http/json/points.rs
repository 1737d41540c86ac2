//! Writes the points of a path by hand.
//!
//! They are most of what the service writes. Through `serde_json`'s integers, a served batch on `orz900d` takes 35% more
//! CPU with `format: waypoints`, and 66% more with `cells`.

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::write::append;
use crate::engine::Point;

/// For each number below 10,000: its ASCII digits, with the first in the lowest byte, and how many they are.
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

/// Serializes a list of points as one piece of finished JSON.
pub fn serialize_points<S: Serializer>(points: &[Point], output: S) -> Result<S::Ok, S::Error> {
    let mut json = Vec::with_capacity(12 * points.len() + 16);
    for (index, point) in points.iter().enumerate() {
        json.push(if index == 0 { b'[' } else { b',' });
        append_point(&mut json, *point);
    }
    json.extend_from_slice(if points.is_empty() { b"[]" } else { b"]" });
    let json = String::from_utf8(json).map_err(S::Error::custom)?;
    // SAFETY: the text is one list of pairs of integers, with no white space around it.
    unsafe { RawValue::from_string_unchecked(json) }.serialize(output)
}

/// Puts the usual point together in two words, `[x,` and `y]`, with no loop.
#[inline]
fn append_point(out: &mut Vec<u8>, point: Point) {
    let (Some(&(x, x_count)), Some(&(y, y_count))) = (DIGITS.get(point.x as usize), DIGITS.get(point.y as usize))
    else {
        return append(out, &(point.x, point.y));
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
