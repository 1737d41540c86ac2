//! The new rows of writes that share a transaction. They go to the database together, as one statement for many rows
//! costs little more than one for a single row.

use super::row::Value::{self, Blob, Number, Text};
use crate::store::{Record, Revision};

const REVISIONS: &str = "INSERT INTO gridway_revisions (number, parent, checksum, body) VALUES {}";
const RECORDS: &str = "
    INSERT INTO gridway_maps (id, version, head, ttl_seconds, expires_at, checksum, outline) VALUES {}
    ON CONFLICT (id) DO UPDATE
    SET version = excluded.version, head = excluded.head, ttl_seconds = excluded.ttl_seconds,
        expires_at = excluded.expires_at, checksum = excluded.checksum, outline = excluded.outline";
const CHANGES: &str = "INSERT INTO gridway_changes (stamp, id) VALUES {}";

#[derive(Default)]
pub struct UnsentRows {
    /// Each with its number, parent and checksum.
    revisions: Vec<([u64; 3], Vec<u8>)>,
    /// No two have the same id, as a map is locked until its write is committed.
    pub records: Vec<Record>,
    /// The stamp and the map's id of each write, for the feed that replicas follow.
    pub changes: Vec<(u64, String)>,
}

impl UnsentRows {
    pub fn add_revision(&mut self, revision: Revision<'_>) {
        self.revisions.push(([revision.number, revision.parent, revision.checksum()], revision.body.to_vec()));
    }

    pub fn is_empty(&self) -> bool {
        self.revisions.is_empty() && self.records.is_empty() && self.changes.is_empty()
    }

    /// Returns the size of the revisions, beside which the rest is small.
    pub fn bytes(&self) -> usize {
        self.revisions.iter().map(|(_, body)| body.len()).sum()
    }

    /// Returns the SQL that stores all rows in one round trip, and its values. There must be some.
    pub fn statement(&self, for_postgres: bool) -> (String, Vec<Value<'_>>) {
        let revisions = self.revisions.iter().map(|([number, parent, checksum], body)| {
            [Number(*number), Number(*parent), Number(*checksum), Blob(body)]
        });
        let changes = self.changes.iter().map(|(stamp, id)| [Number(*stamp), Text(id)]);
        let mut list = ValueList::new(for_postgres);
        let inserts = [
            list.fill(REVISIONS, revisions),
            list.fill(RECORDS, self.records.iter().map(record_row)),
            list.fill(CHANGES, changes),
        ];
        let inserts = inserts.into_iter().flatten();
        // With parameters, PostgreSQL takes only one statement.
        let sql = if for_postgres {
            let parts: Vec<String> = inserts.enumerate().map(|(n, insert)| format!("rows{n} AS ({insert})")).collect();
            format!("WITH {} SELECT 1", parts.join(", "))
        } else {
            inserts.collect::<Vec<_>>().join("; ")
        };
        (sql, list.values)
    }
}

fn record_row(record: &Record) -> [Value<'_>; 7] {
    [
        Text(&record.id),
        Number(record.version),
        Number(record.head),
        Number(record.ttl_seconds),
        Number(record.expires_at),
        Number(record.checksum()),
        Blob(&record.outline),
    ]
}

/// The values of a statement that is being written.
pub struct ValueList<'a> {
    pub values: Vec<Value<'a>>,
    /// Whether parameters are `$1, $2`, and not `?, ?`. SQLite takes both, but is slow over hundreds of the first.
    is_numbered: bool,
}

impl<'a> ValueList<'a> {
    pub fn new(for_postgres: bool) -> Self {
        Self { values: Vec::new(), is_numbered: for_postgres }
    }

    /// Adds the values of `rows`. Returns `sql` with their parameters in place of its `{}`, if there are any.
    pub fn fill(&mut self, sql: &str, rows: impl Iterator<Item: IntoIterator<Item = Value<'a>>>) -> Option<String> {
        let rows = rows.map(|row| row.into_iter().map(|value| self.add(value)).collect::<Vec<_>>().join(","));
        let rows: Vec<String> = rows.map(|parameters| format!("({parameters})")).collect();
        (!rows.is_empty()).then(|| sql.replace("{}", &rows.join(",")))
    }

    /// Adds a value, and returns its parameter.
    fn add(&mut self, value: Value<'a>) -> String {
        self.values.push(value);
        if self.is_numbered { format!("${}", self.values.len()) } else { "?".into() }
    }
}
