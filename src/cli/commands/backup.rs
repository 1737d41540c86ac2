//! `gridway backup` and `gridway restore`.

use std::path::Path;

use tokio::runtime::{Builder, Runtime};

use crate::store::Store;

pub fn back_up(store: &str, file: &Path) -> Result<(), String> {
    let maps = runtime()?.block_on(Store::back_up(store, file));
    let maps = maps.map_err(|error| format!("cannot copy the store (--store) to {file:?}: {error}"))?;
    println!("copied {} to {file:?}", counted(maps));
    Ok(())
}

pub fn restore(store: &str, file: &Path) -> Result<(), String> {
    let restored = runtime()?.block_on(Store::restore(store, file));
    let (maps, damaged) =
        restored.map_err(|error| format!("cannot restore the store (--store) from {file:?}: {error}"))?;
    if let Some(damaged) = damaged {
        println!("the store was damaged, and is kept as {damaged:?}; restart any server that has it open");
    }
    println!("restored {} from {file:?}", counted(maps));
    Ok(())
}

fn counted(maps: u64) -> String {
    format!("{maps} map{}", if maps == 1 { "" } else { "s" })
}

fn runtime() -> Result<Runtime, String> {
    Builder::new_current_thread().enable_all().build().map_err(|error| format!("cannot start: {error}"))
}
