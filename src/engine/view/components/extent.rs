//! The pieces that make up the components, for a question about their sizes and their positions.

use super::{Components, Label};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::{CHUNK_SHIFT, chunk_rect};
use crate::engine::view::bitmap::set_bits;

/// The positions of one chunk that steps within that chunk join.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub positions: u64,
    pub bounds: Rect,
    /// Its first position in reading order.
    pub first: Pos,
}

impl Components {
    /// There are at least this many components. It takes no look at any piece.
    pub fn fewest(&self) -> u64 {
        let inside = self.pieces.iter().map(|pieces| u64::from(pieces.count - pieces.at_edge));
        inside.sum::<u64>().saturating_sub(self.linked.len() as u64)
    }

    /// Calls `each` with every piece for whose label `wanted` returns something. The order depends on the ground alone.
    pub fn for_each_piece<T>(
        &self,
        budget: &mut Budget,
        wanted: impl Fn(Label) -> Option<T>,
        mut each: impl FnMut(T, Piece, &mut Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for (chunk, (at, pieces)) in self.chunks.positions().zip(&self.pieces).enumerate() {
            budget.spend(1 + u64::from(pieces.count) / 2)?;
            let corner = chunk_rect(at).min;
            let pos = |x: u8, y: u8| Pos::new(corner.x + i32::from(x), corner.y + i32::from(y));
            for number in 0..pieces.count {
                let Some(found) = wanted(self.label_of(chunk, number)) else { continue };
                let size = pieces.sizes(|| self.free.block(at), budget)?[usize::from(number)];
                let bounds = Rect::new(pos(size.left, size.top), pos(size.right, size.bottom));
                each(
                    found,
                    Piece { positions: size.positions.into(), bounds, first: pos(size.first, size.top) },
                    budget,
                )?;
            }
        }
        Ok(())
    }

    /// The positions of a piece in reading order.
    pub fn positions_of(&self, piece: Piece) -> impl Iterator<Item = Pos> {
        let ((chunk, number), column) = (self.piece(piece.first), piece.first.x >> CHUNK_SHIFT);
        (piece.bounds.min.y..=piece.bounds.max.y).flat_map(move |y| {
            let word = self.pieces[chunk].select(y, self.free.word(y, column), |other| other == number);
            set_bits(word).map(move |x| Pos::new(column * 64 + x, y))
        })
    }
}
