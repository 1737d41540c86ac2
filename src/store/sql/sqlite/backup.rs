//! Copying a store while servers write to it.

use std::fs;
use std::path::Path;

use super::{DIALECT, connect, connect_to_read, file_at, with_suffix};
use crate::store::StoreError;
use crate::store::sql::connection::Value;

/// Moves the copy's counter past the writes that it will lack once it is restored, so that no version which a client has
/// seen is given out again.
const SKIP_VERSIONS: &str = "UPDATE gridway_changes SET stamp = stamp + 1000000000";

/// Writes the store at `path`, as it is at one moment, to the new file `copy`. That appears only once it is whole.
pub async fn back_up(path: &str, copy: &Path) -> Result<(), StoreError> {
    let failed = |cause: &str| Err(StoreError::Unavailable(cause.to_owned()));
    if !Path::new(path).exists() {
        return failed("there is no such file; --store names the store");
    } else if copy.exists() {
        return failed("that file exists already");
    }
    let partial = with_suffix(copy, &format!(".partial-{}", std::process::id()));
    let Some(name) = partial.to_str() else { return failed("that name is not UTF-8") };
    let rename = |()| fs::rename(&partial, copy).or_else(|error| failed(&error.to_string()));
    write_copy(path, name).await.and_then(rename).inspect_err(|_| drop(fs::remove_file(&partial)))
}

async fn write_copy(path: &str, copy: &str) -> Result<(), StoreError> {
    let copy = file_at(copy)?;
    let mut store = connect_to_read(&file_at(path)?).await?;
    let copied = match DIALECT.recognise(&mut store).await {
        Ok(_) => store.run("VACUUM INTO $1", &[Value::Text(&copy.get_filename().to_string_lossy())]).await,
        Err(error) => Err(error),
    };
    store.close().await;
    copied?;
    let mut copy = connect(&copy).await?;
    let skipped = copy.run(SKIP_VERSIONS, &[]).await;
    copy.close().await;
    skipped.map(drop)
}
