//! Backups. A backup is a SQLite store, whichever database it was taken of, so taking one and restoring one are the same
//! copy of the tables in opposite directions. Each side of the copy is one transaction, so servers may go on working.

use std::fs;
use std::path::{Path, PathBuf};

use super::connection::Connection;
use super::database::LONG_TIMEOUT;
use super::row::{Field, Row, Value, only};
use super::sqlite::{self, Mode, beside};
use super::unsent::ValueList;
use super::{file, postgres, schema};
use crate::store::StoreError;
use crate::store::address::Address;
use crate::store::record::stamp_after;

/// The rows that one statement copies, unless they pass this many bytes sooner.
const PAGE_ROWS: usize = 500;
const PAGE_BYTES: u64 = 8 << 20;

struct Table {
    name: &'static str,
    /// The first column is the key, and the last is the blob.
    columns: &'static [&'static str],
    /// A value that is less than every key.
    before_keys: Value<'static>,
}

const TABLES: [Table; 2] = [
    Table {
        name: "gridway_maps",
        columns: &["id", "version", "head", "ttl_seconds", "expires_at", "checksum", "outline"],
        before_keys: Value::Text(""),
    },
    Table {
        name: "gridway_revisions",
        columns: &["number", "parent", "checksum", "body"],
        before_keys: Value::Number(0),
    },
];

/// Writes the store, as it is at one moment, to the new file `backup`, which appears only once it is whole. Returns the
/// number of maps.
pub async fn back_up(store: &Address, backup: &Path) -> Result<u64, StoreError> {
    if backup.exists() {
        return Err(StoreError::Unavailable("that file exists already".into()));
    }
    let partial = file::absolute(&beside(backup, &format!(".partial-{}", std::process::id())))?;
    let mut source = Snapshot::of(store).await?;
    let written = async {
        let mut copy = file::connect(&partial, Mode::Create).await?;
        copy.run(sqlite::BEGIN_WRITE, &[]).await?;
        let maps = source.copy_over(copy).await?;
        rename_for_good(&partial, backup).map_err(|error| StoreError::Unavailable(error.to_string()))?;
        Ok(maps)
    };
    let written = written.await.inspect_err(|_| drop(fs::remove_file(&partial)));
    source.connection.close().await;
    written
}

/// Renames a `file`, whose path is absolute, within its folder.
/// Flushing the folder makes the new name outlast a power cut.
fn rename_for_good(file: &Path, new_name: &Path) -> std::io::Result<()> {
    fs::rename(file, new_name)?;
    // Only Unix can open a folder as a file.
    file.parent().filter(|_| cfg!(unix)).map_or(Ok(()), |folder| fs::File::open(folder)?.sync_all())
}

/// Replaces all maps of the store by those of `backup`, or changes nothing. Returns the number of maps, and the new name
/// of the store's file if that was damaged and had to make way.
pub async fn restore(store: &Address, backup: &Path) -> Result<(u64, Option<PathBuf>), StoreError> {
    let of_backup = |error| StoreError::Unavailable(format!("the backup cannot be read: {error}"));
    let mut source = Snapshot::of(&Address::Sqlite(backup.to_owned())).await.map_err(of_backup)?;
    let restored = async {
        let (mut target, set_aside) = match store {
            Address::Sqlite(path) => match file::open(path).await {
                Err(StoreError::Damaged(_)) => {
                    let set_aside = file::set_aside(path)?;
                    (file::open(path).await?.0, Some(set_aside))
                }
                opened => (opened?.0, None),
            },
            Address::Postgres(parameters) => {
                (Connection::Postgres(postgres::Target::new(parameters)?.connect().await?), None)
            }
            Address::Memory => return Err(nothing_kept()),
        };
        let begin = if target.is_postgres() { &postgres::begin_write(LONG_TIMEOUT) } else { sqlite::BEGIN_WRITE };
        target.run(begin, &[]).await?;
        Ok((source.copy_over(target).await?, set_aside))
    };
    let restored = restored.await;
    source.connection.close().await;
    restored
}

fn nothing_kept() -> StoreError {
    StoreError::Unavailable("--store is memory, which has no file to copy or to replace".into())
}

/// A store as it was at one moment.
struct Snapshot {
    connection: Connection,
    format: u8,
}

impl Snapshot {
    async fn of(store: &Address) -> Result<Self, StoreError> {
        let (mut connection, begin) = match store {
            Address::Sqlite(path) if !path.exists() => {
                return Err(StoreError::Unavailable(format!("there is no such file as {path:?}")));
            }
            Address::Sqlite(path) => (file::connect(&file::absolute(path)?, Mode::Inspect).await?, "BEGIN".into()),
            Address::Postgres(parameters) => {
                let connection = postgres::Target::new(parameters)?.connect().await?;
                (Connection::Postgres(connection), postgres::begin_snapshot(LONG_TIMEOUT))
            }
            Address::Memory => return Err(nothing_kept()),
        };
        connection.run(&begin, &[]).await?;
        match schema::recognise(&mut connection).await? {
            0 => Err(StoreError::Unreadable("it is not a gridway store: it has no tables".into())),
            // With a format there is nothing to create, so this only checks the tables.
            _ => Ok(Self { format: schema::set_up(&mut connection).await?, connection }),
        }
    }

    /// Makes `target`, which holds its write lock, a copy of the snapshot, and commits. Returns the number of maps.
    async fn copy_over(&mut self, mut target: Connection) -> Result<u64, StoreError> {
        schema::set_up(&mut target).await?;
        schema::raise(&mut target, self.format).await?;
        for table in &TABLES {
            target.run(&format!("DELETE FROM {}", table.name), &[]).await?;
            self.copy_table(table, &mut target).await?;
        }
        // A replica that no longer finds its place in the feed of changes empties its cache.
        let clock =
            only(target.run("SELECT (SELECT max(stamp) FROM gridway_changes), now_ms FROM gridway_clock", &[]).await?)?;
        let last = self.connection.number("SELECT max(stamp) FROM gridway_changes").await?.max(clock.number(0)?);
        target.run("DELETE FROM gridway_changes", &[]).await?;
        let stamp = Value::Number(stamp_after(last, clock.number(1)?));
        target.run("INSERT INTO gridway_changes VALUES ($1, '')", &[stamp]).await?;
        let maps = target.number("SELECT count(*) FROM gridway_maps").await?;
        target.run("COMMIT", &[]).await?;
        target.close().await;
        Ok(maps)
    }

    /// Copies the rows as they are, with their checksums, a page at a time.
    async fn copy_table(&mut self, table: &Table, target: &mut Connection) -> Result<(), StoreError> {
        let Table { name, columns, before_keys } = table;
        let (key, blob, all) = (columns[0], columns[columns.len() - 1], columns.join(", "));
        let sizes = format!(
            "SELECT {key}, CAST(length({blob}) AS BIGINT) FROM {name} WHERE {key} > $1 ORDER BY {key} LIMIT {PAGE_ROWS}"
        );
        let select = format!("SELECT {all} FROM {name} WHERE {key} > $1 AND {key} <= $2");
        let mut copied: Option<Field> = None;
        loop {
            let after = copied.as_ref().map_or(Ok(*before_keys), Field::as_value)?;
            let Some(last) = last_key_of_page(self.connection.run(&sizes, &[after]).await?)? else { return Ok(()) };
            let rows = self.connection.run(&select, &[after, last.as_value()?]).await?;
            let rows = rows.iter().map(|row| row.0.iter().map(Field::as_value).collect());
            let rows = rows.collect::<Result<Vec<Vec<_>>, _>>()?;
            let mut list = ValueList::new(target.is_postgres());
            if let Some(insert) = list.fill(&format!("INSERT INTO {name} ({all}) VALUES {{}}"), rows.into_iter()) {
                target.run(&insert, &list.values).await?;
            }
            copied = Some(last);
        }
    }
}

/// Each of `sizes` has a key and the bytes of its row's blob. Returns `None` if there are none.
fn last_key_of_page(sizes: Vec<Row>) -> Result<Option<Field>, StoreError> {
    let (mut bytes, mut last) = (0, None);
    for row in sizes {
        bytes += row.number(1)?;
        last = row.0.into_iter().next();
        if bytes >= PAGE_BYTES {
            break;
        }
    }
    Ok(last)
}
