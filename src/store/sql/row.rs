//! What goes into a statement and what comes out of it, in a form that both databases share.

use crate::store::StoreError;

/// The value of a parameter: `$1`, `$2` and so on.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(u64),
    Text(&'a str),
    /// A blob of the codec, whose first byte is its format.
    Blob(&'a [u8]),
}

/// One column of a row. A boolean is the number 0 or 1.
pub enum Field {
    Null,
    Number(u64),
    Text(String),
    Blob(Vec<u8>),
}

impl Field {
    pub fn as_value(&self) -> Result<Value<'_>, StoreError> {
        match self {
            Self::Null => Err(unexpected_field()),
            Self::Number(number) => Ok(Value::Number(*number)),
            Self::Text(text) => Ok(Value::Text(text)),
            Self::Blob(bytes) => Ok(Value::Blob(bytes)),
        }
    }
}

pub struct Row(pub Vec<Field>);

impl Row {
    pub fn is_null(&self, column: usize) -> bool {
        matches!(self.0[column], Field::Null)
    }

    pub fn number(&self, column: usize) -> Result<u64, StoreError> {
        match self.0[column] {
            Field::Number(number) => Ok(number),
            Field::Null => Err(missing_row()),
            _ => Err(unexpected_field()),
        }
    }

    pub fn text(&self, column: usize) -> Result<String, StoreError> {
        if let Field::Text(text) = &self.0[column] { Ok(text.clone()) } else { Err(unexpected_field()) }
    }

    /// Moves the blob out of the row, as it may be a whole map.
    pub fn take_blob(&mut self, column: usize) -> Result<Vec<u8>, StoreError> {
        if let Field::Blob(bytes) = &mut self.0[column] { Ok(std::mem::take(bytes)) } else { Err(unexpected_field()) }
    }
}

/// Returns the row of a query that always has one.
pub fn only<T>(mut rows: Vec<T>) -> Result<T, StoreError> {
    rows.pop().ok_or_else(missing_row)
}

fn missing_row() -> StoreError {
    StoreError::damaged("a row that every store has is missing")
}

fn unexpected_field() -> StoreError {
    StoreError::damaged("a column holds a value of the wrong type")
}
