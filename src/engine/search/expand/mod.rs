//! The successors of a node: its neighbours, or the jump points that it leads to.

pub(crate) mod canonical;
pub(crate) mod grid;
pub(crate) mod jump;
