//! How each kind of value is laid out: numbers in little-endian order, and a count before a list.

use std::collections::BTreeMap;

use crate::engine::{
    Area, Cost, Costs, Diagonal, Edit, Ends, Fence, Link, MapSpec, Movement, Paint, Point, Rules, Terrain,
};

pub trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);

    /// Reads a value off the front of `bytes`, if they hold one.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! stored_number {
    ($($number:ty),*) => {$(
        impl Stored for $number {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (number, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*number))
            }
        }
    )*};
}

/// Lays out the fields one after another. A field that is added to the struct fails to compile here.
macro_rules! stored_struct {
    ($name:ty: $($field:ident),*) => {
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Stored::take(bytes)?),* })
            }
        }
    };
}

stored_number!(u8, u32, u64, i32, f64);
stored_struct!(Point: x, y);
stored_struct!(Area: x, y, width, height);
stored_struct!(Ends: from, to);
stored_struct!(Link: from, to, cost, one_way);
stored_struct!(Fence: from, to, one_way);
stored_struct!(Paint: area, terrain);
stored_struct!(Costs: table, values, other);
stored_struct!(Movement: diagonal, straight_cost, diagonal_cost, size, use_links, costs);
stored_struct!(Rules: diagonal, straight_cost, diagonal_cost, size, use_links, costs);
stored_struct!(Edit: set, costs, profiles, remove_links, add_links, remove_fences, add_fences);
stored_struct!(MapSpec: movement, profiles, links, fences, layout);

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl Stored for bool {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        u8::take(bytes)?.try_into().ok()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..u32::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<K: Stored + Ord, V: Stored> Stored for BTreeMap<K, V> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).put(bytes);
        for (key, value) in self {
            key.put(bytes);
            value.put(bytes);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Vec::<(K, V)>::take(bytes).map(Self::from_iter)
    }
}

impl Stored for String {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.as_bytes().to_vec().put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::take(bytes)?).ok()
    }
}

impl Stored for Cost {
    fn put(&self, bytes: &mut Vec<u8>) {
        match *self {
            Self::Blocked => None,
            Self::Enter(cost) => Some(cost),
        }
        .put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(<Option<f64> as Stored>::take(bytes)?.map_or(Self::Blocked, Self::Enter))
    }
}

impl Stored for Diagonal {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push(match self {
            Self::OnlyWhenNoObstacles => 0,
            Self::IfAtMostOneObstacle => 1,
            Self::Always => 2,
            Self::Never => 3,
        });
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let rules = [Self::OnlyWhenNoObstacles, Self::IfAtMostOneObstacle, Self::Always, Self::Never];
        rules.get(usize::from(u8::take(bytes)?)).copied()
    }
}

impl Stored for Terrain {
    fn put(&self, bytes: &mut Vec<u8>) {
        match *self {
            Self::Number(number) => {
                bytes.push(0);
                number.put(bytes);
            }
            Self::Character(character) => {
                bytes.push(1);
                u32::from(character).put(bytes);
            }
            Self::Boolean(boolean) => bytes.extend([2, boolean.into()]),
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match u8::take(bytes)? {
            0 => Self::number(f64::take(bytes)?),
            1 => char::from_u32(u32::take(bytes)?).map(Self::character),
            2 => bool::take(bytes).map(Self::Boolean),
            _ => None,
        }
    }
}
