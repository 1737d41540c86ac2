//! `gridway backup` and `gridway restore`.

use std::path::Path;

use tokio::runtime::{Builder, Runtime};

use crate::store::Store;

pub fn back_up(store: &str, file: &Path) -> Result<String, String> {
    let maps = runtime()?.block_on(Store::back_up(store, file));
    let maps = maps.map_err(|error| format!("cannot copy the store (--store) to {file:?}: {error}"))?;
    Ok(format!("copied {} to {file:?}", counted(maps)))
}

pub fn restore(store: &str, file: &Path) -> Result<String, String> {
    let restored = runtime()?.block_on(Store::restore(store, file));
    let (maps, damaged) =
        restored.map_err(|error| format!("cannot restore the store (--store) from {file:?}: {error}"))?;
    let warning = damaged
        .map(|kept| format!("the store was damaged, and is kept as {kept:?}; restart any server that has it open\n"));
    Ok(format!("{}restored {} from {file:?}", warning.unwrap_or_default(), counted(maps)))
}

fn counted(maps: u64) -> String {
    format!("{maps} map{}", if maps == 1 { "" } else { "s" })
}

fn runtime() -> Result<Runtime, String> {
    Builder::new_current_thread().enable_all().build().map_err(|error| format!("cannot start: {error}"))
}
