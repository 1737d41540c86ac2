//! Where a field of view is written down.

use crate::engine::geometry::{Frame, Period, Pos, Rect, Seams};

/// Some cells within a rectangle of the map.
pub(crate) struct Seen {
    /// It is unrolled, and starts on the map.
    pub square: Rect,
    seams: Seams,
    /// For each cell of the square in reading order, the digit `1` if it is seen and else `0`.
    pub digits: Vec<u8>,
    width: usize,
}

impl Seen {
    pub fn nothing_of(square: Rect, seams: Seams) -> Self {
        Self { square, seams, width: square.width() as usize, digits: vec![b'0'; square.cells() as usize] }
    }

    /// The place of a cell of the map among the digits, if it is in a column of the square and not above it.
    #[inline(always)]
    fn index(&self, cell: Pos) -> Option<usize> {
        let Pos { x, y } = self.seams.fold(Pos { x: cell.x - self.square.min.x, y: cell.y - self.square.min.y });
        (x >= 0 && y >= 0 && (x as usize) < self.width).then(|| y as usize * self.width + x as usize)
    }

    #[inline(always)]
    pub fn mark(&mut self, cell: Pos) {
        if let Some(digit) = self.index(cell).and_then(|index| self.digits.get_mut(index)) {
            *digit = b'1';
        }
    }

    #[inline]
    pub fn has(&self, cell: Pos) -> bool {
        self.index(cell).is_some_and(|index| self.digits.get(index) == Some(&b'1'))
    }

    /// The cells in row `y` of the square that are not seen, but may touch one that is.
    pub fn fringe(&self, y: usize) -> impl Iterator<Item = Pos> {
        let (width, height) = (self.width, self.square.height() as usize);
        // The sides of a square that goes all the way round are neighbours.
        let [above, row, below] = [y + height - 1, y, y + 1].map(|y| &self.digits[y % height * width..][..width]);
        let has_seen = move |x: usize| above[x] | row[x] | below[x] == b'1';
        let is_beside_seen = move |x: usize| {
            has_seen(x.checked_sub(1).unwrap_or(width - 1))
                || has_seen(x)
                || has_seen(if x + 1 < width { x + 1 } else { 0 })
        };
        let cell =
            move |x: usize| self.seams.fold(Pos::new(self.square.min.x + x as i32, self.square.min.y + y as i32));
        // In the open, most rows are seen whole.
        let columns = if row.contains(&b'0') { 0..width } else { 0..0 };
        columns.filter(move |x| row[*x] == b'0' && is_beside_seen(*x)).map(cell)
    }

    /// The cells that are seen, as runs along the rows of the map. Equal runs in rows that follow each other are one.
    pub fn rects(&self, frame: &Frame) -> Vec<Rect> {
        let (mut all, mut above, mut here) = (Vec::<Rect>::new(), Vec::new(), Vec::new());
        for (row, y) in self.digits.chunks(self.width).zip(self.square.min.y..) {
            let (mut x, mut earlier) = (self.square.min.x, above.iter().copied().peekable());
            for run in row.chunk_by(u8::eq) {
                let rect = Rect::new(Pos::new(x, y), Pos::new(x + run.len() as i32 - 1, y));
                x = rect.max.x + 1;
                while earlier.next_if(|index: &usize| all[*index].min.x < rect.min.x).is_some() {}
                if run[0] == b'1' {
                    let same =
                        earlier.next_if(|index| (all[*index].min.x, all[*index].max.x) == (rect.min.x, rect.max.x));
                    here.push(same.unwrap_or(all.len()));
                    match same {
                        Some(index) => all[index].max.y = y,
                        None => all.push(rect),
                    }
                }
            }
            above = std::mem::take(&mut here);
        }
        all.into_iter().flat_map(|rect| frame.split(rect)).collect()
    }
}

/// The columns and rows of the map that lie up to `reach` from `cells`, as an unrolled rectangle that starts on the
/// map. Where they go all the way round, they start at the map's edge.
pub(crate) fn square_around(cells: Rect, reach: i32, frame: &Frame) -> Rect {
    let span = |first: i32, length: i32, side: i32, period: Period| match period.0 {
        0 => ((first - reach).max(0), (first + length - 1 + reach).min(side - 1)),
        _ if length + 2 * reach >= side => (0, side - 1),
        _ => (period.fold(first - reach), period.fold(first - reach) + length - 1 + 2 * reach),
    };
    let (left, right) = span(cells.min.x, cells.width(), frame.width, frame.seams().x());
    let (top, bottom) = span(cells.min.y, cells.height(), frame.height, frame.seams().y());
    Rect::new(Pos::new(left, top), Pos::new(right, bottom))
}
