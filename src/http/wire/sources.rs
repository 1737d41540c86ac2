//! Which fields each item of a list took from the defaults, so that an error points at what the client wrote.

use crate::http::problem::Problem;

/// The fields that the engine may refuse, each with whether it is stated.
pub(super) trait Stated: Iterator<Item = (&'static str, bool)> {}

impl<I: Iterator<Item = (&'static str, bool)>> Stated for I {}

/// A bit for each [`Stated`] field that an item has left out. An item that could not be read has left out none.
#[derive(Clone, Copy, Default)]
pub(super) struct LeftOut(u64);

impl LeftOut {
    pub fn of(fields: impl Stated) -> Self {
        Self(fields.zip(0..).map(|((_, stated), bit)| u64::from(!stated) << bit).sum())
    }

    /// Notes that the item states a field after all. [`FieldSources::bit_of`] gives its `bit`.
    pub fn remove(&mut self, bit: usize) {
        self.0 &= !(1 << bit);
    }
}

pub struct FieldSources {
    in_defaults: Vec<(&'static str, bool)>,
    /// By item.
    left_out: Vec<LeftOut>,
}

impl FieldSources {
    pub(super) fn new(defaults: impl Stated) -> Self {
        Self { in_defaults: defaults.collect(), left_out: Vec::new() }
    }

    /// The bit of the field of this `name`.
    pub(super) fn bit_of(&self, name: &str) -> usize {
        self.in_defaults.iter().position(|field| field.0 == name).expect("a field that the engine may refuse")
    }

    /// Notes the next item.
    pub(super) fn add(&mut self, left_out: LeftOut) {
        self.left_out.push(left_out);
    }

    /// Takes a problem whose pointer is `/LIST/INDEX/FIELD…`, and points it at the defaults if the field came from them.
    pub fn locate(&self, mut problem: Problem) -> Problem {
        let left_out = problem.segment(1).and_then(|index| self.left_out.get(index.parse::<usize>().ok()?));
        let bit = self.in_defaults.iter().position(|&(name, stated)| stated && problem.segment(2) == Some(name));
        if matches!(problem.field(), Some("queries" | "units"))
            && left_out.zip(bit).is_some_and(|(bits, bit)| bits.0 >> bit & 1 == 1)
        {
            let field = problem.pointer.as_deref().and_then(|pointer| pointer.splitn(4, '/').nth(3));
            problem.pointer = field.map(|field| format!("/defaults/{field}"));
        }
        problem
    }
}
