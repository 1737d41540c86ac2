//! The field `grid`, whose cells go into the engine's builder as they are parsed.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::engine::{Fault, FaultKind, Layout, LayoutBuilder, Terrain, check_size};
use crate::http::json::{Complaint, FromJson, List, Reader, schema};

const ITEM: &str = "a row (a list or a string) or a cell (a number, a character or a boolean)";

/// `width` or `height`.
#[derive(Clone, Copy)]
pub struct Side(pub u64);

impl FromJson for Side {
    const EXPECTED: &str = "a whole number of cells, 1 or more";
    const FAULT: FaultKind = FaultKind::InvalidMap;

    fn number(value: f64) -> Result<Self, Complaint> {
        let side = u64::number(value).ok().filter(|side| *side > 0);
        side.map(Self).ok_or_else(|| Complaint::expected_not_number(Self::EXPECTED, value))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Lists,
    Strings,
    Flat,
}

impl Form {
    fn item(self) -> &'static str {
        match self {
            Self::Lists => "a list",
            Self::Strings => "a string",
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
    fn push(&mut self, terrain: Terrain) -> Result<(), Complaint> {
        self.cells.push(terrain).map_err(too_large)
    }

    #[inline]
    fn keep_to(&mut self, form: Form) -> Result<(), Complaint> {
        match self.form {
            Some(first) if first != form && !(form == Form::Flat && self.is_single_characters()) => {
                let found = format!("{}: a grid keeps to one form", form.item());
                return Err(Complaint::expected(&format!("{} like those before it", first.item()), found));
            }
            _ => self.form = Some(form),
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Complaint> {
        let (row, first) = (self.rows, self.row_length);
        let length = self.cells.cells() - row * first;
        if row > 0 && length != first {
            return Err(Complaint::new(format!("is uneven: row {row} is {length} wide, but row 0 is {first}")));
        }
        if length == 0 {
            return Err(Complaint::new("is empty: row 0 has no cells, and a map needs at least one"));
        }
        (self.rows, self.row_length) = (row + 1, length);
        Ok(())
    }

    #[inline]
    fn add_cell(&mut self, terrain: Result<Terrain, Complaint>) -> Result<(), Complaint> {
        self.keep_to(Form::Flat)?;
        self.push(terrain?)
    }

    fn add_string(&mut self, text: &str) -> Result<(), Complaint> {
        if self.form == Some(Form::Flat) {
            return self.add_cell(Terrain::text(text));
        }
        self.keep_to(Form::Strings)?;
        text.chars().try_for_each(|character| self.push(Terrain::character(character)))?;
        self.end_row()
    }

    pub fn into_layout(self, width: Option<Side>, height: Option<Side>, max_cells: u64) -> Result<Layout, Fault> {
        let refuse = |pointer: &str, detail: String| Err(Fault::new(FaultKind::InvalidMap, detail).at(pointer));
        if let (Some(Side(width)), Some(Side(height))) = (width, height) {
            check_size(width, height, max_cells)?;
        }
        let flat = self.form == Some(Form::Flat) || self.is_single_characters() && width.is_some_and(|side| side.0 > 1);
        let row_length = match width {
            _ if self.form.is_none() => {
                return refuse("/grid", "`grid` is empty; a map needs at least one cell".into());
            }
            Some(Side(width)) if flat => width,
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
        layout.from_text = self.form == Some(Form::Strings);
        Ok(layout)
    }
}

#[cold]
fn too_large(fault: Fault) -> Complaint {
    Complaint::of_kind(fault.kind, format!("is a cell too many: {fault}"))
}

impl FromJson for Grid {
    const EXPECTED: &str = "a list of rows, or a flat list of cells";
    const FAULT: FaultKind = FaultKind::InvalidMap;

    fn list<'de, A: SeqAccess<'de>>(mut list: List<'_, A>) -> Result<Self, A::Error> {
        let reader = list.reader;
        let cells = Box::new(LayoutBuilder::new(reader.max_cells));
        let mut grid = Self { cells, form: None, rows: 0, row_length: 0 };
        while list.next_with(Item { grid: &mut grid, reader })?.is_some() {}
        Ok(grid)
    }
}

schema!(Grid as "Grid" using Terrain: {
    "description": "The cells in reading order: rows of strings with a character a cell, rows of values, or one flat \
        list that `width` cuts into rows.",
    "anyOf": [
        {"type": "array", "minItems": 1, "items": {"type": "string", "minLength": 1}},
        {
            "type": "array", "minItems": 1,
            "items": {"type": "array", "minItems": 1, "items": {"$ref": "#/components/schemas/Terrain"}}
        },
        {"type": "array", "minItems": 1, "items": {"$ref": "#/components/schemas/Terrain"}}
    ]
});

/// Adds the grid's next item to it.
struct Item<'a> {
    grid: &'a mut Grid,
    reader: &'a Reader<'a>,
}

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
        f.write_str(ITEM)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Err(self.reader.fail(Complaint::expected(ITEM, "null")))
    }

    fn visit_map<A: MapAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(self.reader.fail(Complaint::expected(ITEM, "an object")))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.grid.add_cell(Terrain::flag(value)).map_err(|complaint| self.reader.fail(complaint))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    #[inline]
    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.grid.add_cell(FromJson::number(value)).map_err(|complaint| self.reader.fail(complaint))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.grid.add_string(text).map_err(|complaint| self.reader.fail(complaint))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, cells: A) -> Result<(), A::Error> {
        let fail = |complaint| self.reader.fail(complaint);
        self.grid.keep_to(Form::Lists).map_err(fail)?;
        let mut row = List::new(self.reader, cells);
        while let Some(terrain) = row.next_item()? {
            self.grid.push(terrain).map_err(fail)?;
        }
        self.grid.end_row().map_err(fail)
    }
}
