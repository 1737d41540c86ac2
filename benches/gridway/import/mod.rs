//! Measures the import of large map files, and the refusal of bombs.

mod files;
pub mod uploads;
