//! The choice among the ways to write one answer.

/// How a request has asked for its answer to be written.
#[derive(Clone, Copy, PartialEq)]
pub enum ResultForm {
    Plain,
    /// A path is written with the trace of its search.
    Traced,
    /// A crowd's moves are written as flat lists.
    Packed,
}
