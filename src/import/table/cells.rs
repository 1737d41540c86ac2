//! The terrains of a table's fields.

use foldhash::HashMap;

use super::separator::{NOT_A_NUMBER, Separator, could_mark_thousands};
use super::{AS_TEXT, ROW_OPTIONS};
use crate::engine::{Costs, Layout, LayoutBuilder, MAX_NAME_CHARS, MAX_TERRAINS, Terrain};
use crate::import::error::{ImportError, Result, invalid, quoted, unclear};
use crate::import::lines::{CHOOSE_LINES, Line};
use crate::import::tiled::GID_BITS;

/// No tileset has so many tiles, so a number with more than this below its flip bits is just a large number.
const MAX_TILE_ID: u32 = 1 << 20;

/// Whether `field` is surely a cell: a number, or a name that `costs` has.
pub(super) fn is_cell(field: &str, separator: Separator, costs: &Costs) -> bool {
    separator.number(field).is_ok() || Terrain::parse(field).is_some_and(|name| costs.table.contains_key(&name))
}

/// Whether `field` is one character, or a word that is neither a spreadsheet's error nor holds a control character.
fn could_be_name(field: &str) -> bool {
    let is_error = field == "#N/A" || (field.starts_with('#') && field.ends_with(['!', '?']));
    let is_word = field.contains(char::is_alphanumeric) && !field.contains(char::is_control) && !is_error;
    is_word || field.chars().nth(1).is_none()
}

/// Collects cells. Some are faults only if others are there, or are not; their errors wait for [`Cells::finish`].
pub(super) struct Cells<'a> {
    builder: LayoutBuilder,
    /// Whether the rows were runs of digits.
    from_text: bool,
    separator: Separator,
    costs: &'a Costs,
    /// The terrain ids of the fields that have been seen.
    ids: HashMap<Box<str>, u16>,
    /// Names are mistakes unless `costs` has one of them.
    first_name: Option<ImportError>,
    has_name_with_cost: bool,
    /// Among decimal commas, the point of `1.200` is likely to mark thousands.
    first_thousand: Option<ImportError>,
    has_decimal_comma: bool,
}

impl<'a> Cells<'a> {
    pub fn new(separator: Separator, costs: &'a Costs, max_cells: u64) -> Self {
        Self {
            builder: LayoutBuilder::new(max_cells),
            from_text: false,
            separator,
            costs,
            ids: HashMap::default(),
            first_name: None,
            has_name_with_cost: false,
            first_thousand: None,
            has_decimal_comma: false,
        }
    }

    pub fn count(&self) -> u64 {
        self.builder.cells()
    }

    pub fn has_names(&self) -> bool {
        self.has_name_with_cost
    }

    /// Adds a cell for each digit.
    pub fn push_digits(&mut self, digits: &str) -> Result<()> {
        self.from_text = true;
        Ok(digits.chars().try_for_each(|digit| self.builder.push(Terrain::character(digit)))?)
    }

    /// Adds the cell of a field, which stands in `column` of `line`.
    #[inline]
    pub fn push(&mut self, field: &str, line: Line<'_>, column: usize) -> Result<()> {
        let id = match field.as_bytes() {
            [digit @ b'0'..=b'9'] => self.builder.id_of(&Terrain::Number((digit - b'0').into()))?,
            _ => self.ids.get(field).copied().map_or_else(|| self.add_terrain(field, line, column), Ok)?,
        };
        Ok(self.builder.push_id(id)?)
    }

    /// Reads a field that has not been seen yet. Returns its terrain's id.
    fn add_terrain(&mut self, field: &str, line: Line<'_>, column: usize) -> Result<u16> {
        let finding = |predicate: &str| format!("line {}, column {column}: {} {predicate}", line.number, quoted(field));
        let fault = |predicate: &str| invalid(finding(predicate));
        let terrain = match self.separator.number(field) {
            Ok(number) => {
                self.has_decimal_comma |= field.contains(',');
                if self.first_thousand.is_none() && could_mark_thousands(field, '.') {
                    self.first_thousand = Some(fault("has a point among decimal commas, so it could mark thousands"));
                }
                // Adding zero turns -0 into 0.
                Terrain::Number(self.unflipped(number) + 0.0)
            }
            Err(NOT_A_NUMBER) if field.is_empty() => {
                let finding = format!("line {}, column {column} is empty", line.number);
                return Err(unclear(finding, &format!("fill it in, or {AS_TEXT}"), &["format"]));
            }
            Err(NOT_A_NUMBER) => {
                let has_cost = is_cell(field, self.separator, self.costs);
                let if_no_row = || format!("if the line is no row, {CHOOSE_LINES}; {AS_TEXT}");
                let name = Terrain::parse(field).filter(|_| has_cost || could_be_name(field)).ok_or_else(|| {
                    let predicate = format!(
                        "is no name of a terrain, which is a word of up to {MAX_NAME_CHARS} characters but not other \
                         or values"
                    );
                    unclear(finding(&predicate), &if_no_row(), ROW_OPTIONS)
                })?;
                self.has_name_with_cost |= has_cost;
                self.first_name.get_or_insert_with(|| {
                    let remedy = format!("cells may be names if costs has one of them; {}", if_no_row());
                    unclear(finding(NOT_A_NUMBER), &remedy, &[&["costs"], ROW_OPTIONS].concat())
                });
                name
            }
            Err(cause) => return Err(fault(cause)),
        };
        let id = self.builder.id_of(&terrain)?;
        // One number has any number of spellings.
        self.ids.extend((self.ids.len() < MAX_TERRAINS).then(|| (field.into(), id)));
        Ok(id)
    }

    /// Tiled's export adds the bits that flip and rotate a tile to its id. Returns the id, unless `costs` has the sum.
    fn unflipped(&self, number: f64) -> f64 {
        let is_32_bits = number.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&number);
        let id = number as i64 as u32 & GID_BITS;
        let is_tile = is_32_bits && id < MAX_TILE_ID && !self.costs.table.contains_key(&Terrain::Number(number));
        if is_tile { id.into() } else { number }
    }

    /// Cuts the cells into rows of `width`.
    pub fn finish(self, width: u64) -> Result<Layout> {
        let name = self.first_name.filter(|_| !self.has_name_with_cost);
        if let Some(fault) = name.or(self.first_thousand.filter(|_| self.has_decimal_comma)) {
            return Err(fault);
        }
        Ok(Layout { from_text: self.from_text, ..self.builder.finish(width)? })
    }
}
