//! The field `grid`, whose cells go into the engine's builder as they are parsed.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

use super::terrain::read_terrain;
use crate::engine::{Fault, FaultKind, Layout, LayoutBuilder, Point, Terrain, TerrainBlock, check_size};
use crate::http::json::{ANY_TYPE, Document, FieldError, Token, on_token, schema, whole};
use crate::http::problem::{Code, Problem, explain};

/// `width` or `height`.
#[derive(Clone, Copy)]
pub struct Side(pub u64);

impl<'de> Deserialize<'de> for Side {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let read = on_token(|token| match whole(token) {
            Some(side @ 1..) => Ok(Self(side as u64)),
            _ => Err(FieldError::expected("a whole number of cells, 1 or more", token)),
        });
        read.deserialize(input)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Lists,
    Strings,
    Flat,
    /// The whole grid is one string, with a character a cell.
    Line,
}

impl Form {
    fn item(self) -> &'static str {
        match self {
            Self::Lists => "a list",
            Self::Strings | Self::Line => "a string",
            Self::Flat => "a single cell",
        }
    }
}

pub struct Grid {
    cells: Box<LayoutBuilder>,
    form: Option<Form>,
    rows: u64,
    row_length: u64,
}

impl Grid {
    /// Strings of one character each are a column or a flat list, which only what follows or `width` can tell.
    fn is_single_characters(&self) -> bool {
        self.form == Some(Form::Strings) && self.row_length == 1
    }

    #[inline]
    fn push(&mut self, terrain: Terrain) -> Result<(), FieldError> {
        self.cells.push(terrain).map_err(|fault| {
            let predicate = format!("is a cell too many: {}", explain(&fault));
            if fault.kind == FaultKind::TooLarge {
                FieldError::too_large(predicate)
            } else {
                FieldError::new(predicate)
            }
        })
    }

    #[inline]
    fn keep_to(&mut self, form: Form) -> Result<(), FieldError> {
        match self.form {
            Some(first) if first != form && !(form == Form::Flat && self.is_single_characters()) => {
                let (expected, found) = (first.item(), form.item());
                let predicate =
                    format!("must be {expected} like those before it, not {found}: a grid keeps to one form");
                return Err(FieldError::new(predicate));
            }
            _ => self.form = Some(form),
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), FieldError> {
        let (row, first) = (self.rows, self.row_length);
        let length = self.cells.cells() - row * first;
        if row > 0 && length != first {
            return Err(FieldError::new(format!("is uneven: row {row} is {length} wide, but row 0 is {first}")));
        }
        if length == 0 {
            return Err(FieldError::new("is empty: row 0 has no cells, and it needs at least one"));
        }
        (self.rows, self.row_length) = (row + 1, length);
        Ok(())
    }

    #[inline]
    fn add_cell(&mut self, cell: Token<'_>) -> Result<(), FieldError> {
        self.keep_to(Form::Flat)?;
        self.push(read_terrain(cell)?)
    }

    fn add_string(&mut self, text: &str) -> Result<(), FieldError> {
        if self.form == Some(Form::Flat) {
            return self.add_cell(Token::Str(text));
        }
        self.keep_to(Form::Strings)?;
        text.chars().try_for_each(|character| self.push(Terrain::character(character)))?;
        self.end_row()
    }

    /// Makes the block of an edit, which has no `width` to cut a flat list by. Errors call the grid `name`.
    pub fn into_block(self, at: Point, name: &str) -> Result<TerrainBlock, Problem> {
        let refusal = match self.form {
            None => "is empty; a block needs at least one cell",
            Some(Form::Flat) => "must be a list of rows, not of single cells; write one row as [[…]]",
            Some(Form::Line) => "must be a list of rows, not one string; write one row as [\"…\"]",
            Some(form) => {
                let mut block = self.cells.into_block(at, self.row_length);
                block.from_text = form == Form::Strings;
                return Ok(block);
            }
        };
        Err(Problem::new(Code::InvalidMap, format!("`{name}` {refusal}")))
    }

    pub fn into_layout(self, width: Option<Side>, height: Option<Side>, max_cells: u64) -> Result<Layout, Fault> {
        let refuse = |pointer: &str, detail: String| Err(Fault::new(FaultKind::InvalidMap, detail).at(pointer));
        if let (Some(Side(width)), Some(Side(height))) = (width, height) {
            check_size(width, height, max_cells)?;
        }
        let flat = matches!(self.form, Some(Form::Flat | Form::Line))
            || self.is_single_characters() && width.is_some_and(|side| side.0 > 1);
        let row_length = match width {
            _ if self.form.is_none() => {
                return refuse("/grid", "`grid` is empty; a map needs at least one cell".into());
            }
            Some(Side(width)) if flat => width,
            None if self.form == Some(Form::Line) => {
                return refuse("/width", "a `grid` of one string needs `width`; or make it a list of rows".into());
            }
            None if flat => return refuse("/width", "a flat `grid` needs `width`, the length of a row".into()),
            Some(Side(width)) if width != self.row_length => {
                let detail = format!("`width` is {width}, but the rows of `grid` are {} wide", self.row_length);
                return refuse("/width", detail);
            }
            _ => self.row_length,
        };
        let mut layout = self.cells.finish(row_length).map_err(|fault| fault.at("/grid"))?;
        if let Some(Side(height)) = height.filter(|side| side.0 != u64::from(layout.height())) {
            return refuse("/height", format!("`height` is {height}, but `grid` is {} high", layout.height()));
        }
        layout.from_text = matches!(self.form, Some(Form::Strings | Form::Line));
        Ok(layout)
    }
}

/// Reads a [`Grid`], and stops at its first cell past `max_cells`.
#[derive(Clone, Copy)]
pub struct GridSeed {
    pub max_cells: u64,
}

impl<'de> DeserializeSeed<'de> for GridSeed {
    type Value = Grid;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Grid, D::Error> {
        let cells = Box::new(LayoutBuilder::new(self.max_cells));
        input.deserialize_any(Grid { cells, form: None, rows: 0, row_length: 0 })
    }
}

impl<'de> Visitor<'de> for Grid {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows, a flat list of cells, or one string of cells")
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<Self, E> {
        if text.contains(['\n', '\r']) {
            return Err(FieldError::new("is one string with line ends in it; make it a list, a string a row").raise());
        }
        self.form = (!text.is_empty()).then_some(Form::Line);
        text.chars().try_for_each(|character| self.push(Terrain::character(character))).map_err(FieldError::raise)?;
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element_seed(Item(&mut self))?.is_some() {}
        Ok(self)
    }
}

schema!(Grid as "Grid": {
    "description": "The rows, from the top: each a string with a character a cell, or each a list of terrains. An \
        upload may also have one flat list of terrains, or one string, which `width` cuts into rows.",
    "type": "array", "minItems": 1, "items": {"type": ANY_TYPE}, "examples": [["..#.", ".~#."], [[0, 1], [0, 0]]]
});

/// Adds the grid's next item to it.
struct Item<'a>(&'a mut Grid);

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Item<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row (a list or a string) or a cell (a number, a boolean, a character or a name)")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.0.add_cell(Token::Bool(value)).map_err(FieldError::raise)
    }

    #[inline]
    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.0.add_cell(Token::Float(number)).map_err(FieldError::raise)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.0.add_string(text).map_err(FieldError::raise)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut row: A) -> Result<(), A::Error> {
        self.0.keep_to(Form::Lists).map_err(FieldError::raise)?;
        while let Some(terrain) = row.next_element()? {
            self.0.push(terrain).map_err(FieldError::raise)?;
        }
        self.0.end_row().map_err(FieldError::raise)
    }
}

/// Reads a value that shapes a map's cells: a grid or a side. A fault in it is an `invalid_map`.
pub fn read_shape<'a, S: DeserializeSeed<'a> + Copy>(value: Document<'a>, seed: S) -> Result<S::Value, Problem> {
    value.read_with(seed).map_err(|problem| match problem.code {
        Code::InvalidField => Problem { pointer: problem.pointer, ..Problem::new(Code::InvalidMap, problem.detail) },
        _ => problem,
    })
}
