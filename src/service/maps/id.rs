//! Map ids.

use crate::engine::{Fault, FaultKind};
use crate::service::Error;

const MAX_BYTES: usize = 128;

/// Returns 128 random bits in hexadecimal.
pub fn random() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Error::Internal(format!("the system gives no random id: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Refuses an id that no map can be given.
pub fn check_new(id: &str) -> Result<(), Fault> {
    if id.len() <= MAX_BYTES
        && id.starts_with(|first: char| first.is_ascii_alphanumeric())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte))
    {
        return Ok(());
    }
    let detail = format!(
        "{} is not a valid id: an id has 1 to {MAX_BYTES} ASCII letters, digits and the signs . _ : - \
         and starts with a letter or a digit",
        quoted(id)
    );
    Err(Fault::new(FaultKind::InvalidField, detail))
}

/// Fails as not found, without asking the store, if no map can have this id.
pub fn check_may_exist(id: &str) -> Result<(), Error> {
    check_new(id).map_err(|_| not_found(id))
}

pub fn not_found(id: &str) -> Error {
    Error::MapNotFound(format!("there is no map {}", quoted(id)))
}

/// Shortens and escapes an id for a message, as it may be any text that a client sent.
pub fn quoted(id: &str) -> String {
    format!("{:?}", id.chars().take(MAX_BYTES + 1).collect::<String>())
}
