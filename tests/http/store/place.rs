//! A new, empty store, and a way into its tables.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use rusqlite::Batch;
use rusqlite::fallible_iterator::FallibleIterator;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::{NoTls, SimpleQueryMessage};

use crate::support::{Server, command, eventually};

pub enum Place {
    Memory,
    Sqlite(TempDir),
    /// A database of its own, on the server that the superuser's address leads to.
    Postgres {
        superuser: String,
        database: String,
    },
}

impl Place {
    pub fn memory() -> Self {
        Self::Memory
    }

    pub fn sqlite() -> Self {
        Self::Sqlite(TempDir::new().unwrap())
    }

    pub fn postgres() -> Self {
        Self::postgres_at(std::env::var("GRIDWAY_TEST_POSTGRES").expect("GRIDWAY_TEST_POSTGRES, a superuser's address"))
    }

    pub fn postgres_at(superuser: String) -> Self {
        let database = format!("gridway_test_{:x}", fastrand::u64(..));
        // Not the order of bytes, so that a listing which relies on the database's order shows.
        let locale = "TEMPLATE template0 ENCODING 'UTF8' LOCALE_PROVIDER icu ICU_LOCALE 'en'";
        run(&superuser, &format!("CREATE DATABASE {database} {locale}")).unwrap();
        Self::Postgres { superuser, database }
    }

    pub fn file(&self) -> PathBuf {
        self.address().into()
    }

    /// The value of `--store`.
    pub fn address(&self) -> String {
        match self {
            Self::Memory => "memory".into(),
            Self::Sqlite(folder) => folder.path().join("maps.db").to_str().unwrap().into(),
            Self::Postgres { superuser, database } => {
                format!("{superuser}{}dbname={database}", if superuser.contains('?') { '&' } else { '?' })
            }
        }
    }

    pub fn start(&self, flags: &[&str]) -> Server {
        Server::start(&[&["--store", &self.address()], flags].concat())
    }

    /// Runs statements, and gives the first column of the last row, if that is a number.
    #[track_caller]
    pub fn sql(&self, statements: &str) -> Option<i64> {
        run(&self.address(), statements).unwrap()
    }

    #[track_caller]
    pub fn count(&self, rows: &str) -> i64 {
        self.sql(&format!("SELECT count(*) FROM {rows}")).unwrap()
    }

    /// Runs statements that begin a transaction, whose locks are held until the result is dropped.
    pub fn hold(&self, statements: &'static str) -> OpenTransaction {
        let connection = AnyConnection::open(&self.address()).unwrap();
        connection.run(statements).unwrap();
        OpenTransaction(connection)
    }

    /// Waits until no edit of [`super::long_wall`]'s length is left.
    pub fn await_compaction(&self) {
        let long_edits = "gridway_revisions WHERE length(body) > 150000";
        eventually("the log to be compacted", || (self.count(long_edits) == 0).then_some(()));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Self::Postgres { superuser, database } = self {
            // The test may have stopped the server.
            let _ = run(superuser, &format!("DROP DATABASE {database} WITH (FORCE)"));
        }
    }
}

pub struct OpenTransaction(AnyConnection);

impl Drop for OpenTransaction {
    fn drop(&mut self) {
        self.0.run("ROLLBACK").unwrap();
    }
}

type AnyError = Box<dyn std::error::Error>;

enum AnyConnection {
    Postgres(tokio_postgres::Client, Runtime),
    Sqlite(rusqlite::Connection),
}

impl AnyConnection {
    fn open(address: &str) -> Result<Self, AnyError> {
        if !address.contains("://") {
            return Ok(Self::Sqlite(rusqlite::Connection::open(address)?));
        }
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (client, driver) = runtime.block_on(tokio_postgres::connect(address, NoTls))?;
        runtime.spawn(driver);
        Ok(Self::Postgres(client, runtime))
    }

    fn run(&self, statements: &str) -> Result<Option<i64>, AnyError> {
        let mut number = None;
        match self {
            Self::Postgres(client, runtime) => {
                for message in runtime.block_on(client.simple_query(statements))? {
                    if let SimpleQueryMessage::Row(row) = message {
                        number = row.get(0).and_then(|text| text.parse().ok());
                    }
                }
            }
            Self::Sqlite(connection) => {
                let mut batch = Batch::new(connection, statements);
                while let Some(mut statement) = batch.next()? {
                    number = statement.raw_query().map(|row| Ok(row.get(0).ok())).last()?.unwrap_or(number);
                }
            }
        }
        Ok(number)
    }
}

pub fn run(address: &str, statements: &str) -> Result<Option<i64>, AnyError> {
    AnyConnection::open(address)?.run(statements)
}

/// Asserts that the server will not start on that store and says `cause`. Gives all that it said.
#[track_caller]
pub fn assert_refused(address: &str, cause: &str) -> String {
    assert_refused_as(command(), address, cause)
}

#[track_caller]
pub fn assert_refused_as(mut command: Command, address: &str, cause: &str) -> String {
    command.args(["--listen", "127.0.0.1:0", "--store", address]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let started = std::time::Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed().as_secs() < 30 {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.code() == Some(1) && said.contains(cause), "{}, and no {cause:?} in: {said}", output.status);
    said
}
