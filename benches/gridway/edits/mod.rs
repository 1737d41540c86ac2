//! Measures what it costs to change, copy and keep maps.
//!
//! `writes` and `instances` measure PostgreSQL too if `GRIDWAY_BENCH_POSTGRES` is the address of a database that they
//! may use.

pub mod doors;
pub mod instances;
pub mod memory;
pub mod ticks;
pub mod uploads;
pub mod writes;
