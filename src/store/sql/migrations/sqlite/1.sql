-- Format 1. docs/store-format.md describes the tables.

-- "GRID" in ASCII, and the format, for tools that read only the file's header.
PRAGMA application_id = 1196575044;
PRAGMA user_version = 1;

CREATE TABLE gridway_format (version INTEGER NOT NULL) STRICT;
INSERT INTO gridway_format VALUES (1);

CREATE TABLE gridway_maps (
    id          TEXT PRIMARY KEY,
    version     INTEGER NOT NULL,
    head        INTEGER NOT NULL,
    ttl_seconds INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    checksum    INTEGER NOT NULL,
    outline     BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX gridway_maps_by_head ON gridway_maps (head);
CREATE INDEX gridway_maps_by_expiry ON gridway_maps (expires_at) WHERE expires_at > 0;

CREATE TABLE gridway_revisions (
    number   INTEGER PRIMARY KEY,
    parent   INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    body     BLOB NOT NULL
) STRICT;
CREATE INDEX gridway_revisions_by_parent ON gridway_revisions (parent);

CREATE TABLE gridway_changes (
    stamp INTEGER PRIMARY KEY,
    id    TEXT NOT NULL
) STRICT;
INSERT INTO gridway_changes VALUES (0, '');

CREATE VIEW gridway_clock AS SELECT CAST((julianday('now') - 2440587.5) * 86400000 + 0.5 AS INTEGER) AS now_ms;
