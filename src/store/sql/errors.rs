//! Turns each database's errors into the store's.

use std::fmt::Display;
use std::io::ErrorKind;

use crate::store::StoreError;

// SQLite's result codes, from sqlite.org/rescode.html. The low byte of an extended code is its primary one.
const ERROR: i32 = 1;
const CORRUPT: i32 = 11;
const FULL: i32 = 13;
const NOTADB: i32 = 26;
/// A quota or a limit on file size gives these rather than `FULL`.
const IOERR_WRITE: i32 = 778;
const IOERR_SHMSIZE: i32 = 4874;

pub fn from_sqlite(error: sqlx::Error) -> StoreError {
    let Some(database) = error.as_database_error() else {
        return StoreError::Unavailable(format!("SQLite failed: {error}"));
    };
    let (code, message) = (database.code().and_then(|code| code.parse().ok()).unwrap_or(0), database.message());
    match (code & 0xff, code) {
        (FULL, _) | (_, IOERR_WRITE | IOERR_SHMSIZE) => disk_full(message),
        (NOTADB, _) => StoreError::Unreadable("it is not a gridway store, nor any SQLite database".into()),
        (CORRUPT | ERROR, _) => StoreError::damaged(message),
        _ => StoreError::Unavailable(format!("SQLite failed: {message}")),
    }
}

pub fn disk_full(cause: impl Display) -> StoreError {
    StoreError::Full(format!("the store's disk is full or takes no more ({cause}); nothing was changed"))
}

/// What to do about a connection that failed, by a piece of its message.
const REMEDIES: [(&str, &str); 7] = [
    ("UnsupportedCertVersion", REISSUE),
    ("CaUsedAsEndEntity", REISSUE),
    ("not valid for name", "the certificate must have the host as a subjectAltName; its common name does not count"),
    ("UnknownIssuer", "name the file of the authority that signed it as sslrootcert"),
    ("no keys found", "sslkey must be a PEM file that is not encrypted, as sslpassword is not supported"),
    (
        "No such file",
        "check the paths in the address: those of sslrootcert, sslcert and sslkey, or the socket's folder",
    ),
    ("does not support TLS", "turn ssl on in the server, or leave sslmode out"),
];
const REISSUE: &str = "the server needs an X.509 version 3 certificate that is not itself an authority's; \
                       docs/storage.md has the commands that make one";

/// Whether the TLS handshake failed. rustls reports that as invalid data.
pub fn is_of_tls(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::Tls(_)) || matches!(error, sqlx::Error::Io(io) if io.kind() == ErrorKind::InvalidData)
}

pub fn from_postgres(error: sqlx::Error) -> StoreError {
    let Some(database) = error.as_database_error() else {
        let cause = error.to_string();
        let remedy = REMEDIES.iter().find(|(sign, _)| cause.contains(sign)).map(|(_, remedy)| format!("; {remedy}"));
        return StoreError::Unavailable(format!("PostgreSQL cannot be reached: {cause}{}", remedy.unwrap_or_default()));
    };
    let message = database.message();
    match database.code().as_deref() {
        // disk_full
        Some("53100") => disk_full(message),
        // data_corrupted, index_corrupted, undefined_table, undefined_column
        Some("XX001" | "XX002" | "42P01" | "42703") => StoreError::damaged(message),
        // read_only_sql_transaction
        Some("25006") => read_only(),
        _ => StoreError::Unavailable(format!("PostgreSQL says: {message}")),
    }
}

pub fn read_only() -> StoreError {
    StoreError::Unavailable("PostgreSQL is read-only, as a standby is; point --store at the primary".into())
}
