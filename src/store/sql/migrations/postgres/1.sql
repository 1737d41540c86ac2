-- Format 1. docs/store-format.md describes the tables.

CREATE TABLE gridway_format (version BIGINT NOT NULL);
INSERT INTO gridway_format VALUES (1);

CREATE TABLE gridway_maps (
    id          TEXT COLLATE "C" PRIMARY KEY,
    version     BIGINT NOT NULL,
    head        BIGINT NOT NULL,
    ttl_seconds BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    checksum    BIGINT NOT NULL,
    outline     BYTEA NOT NULL
);
CREATE INDEX gridway_maps_by_head ON gridway_maps (head);
CREATE INDEX gridway_maps_by_expiry ON gridway_maps (expires_at) WHERE expires_at > 0;

CREATE TABLE gridway_revisions (
    number   BIGINT PRIMARY KEY,
    parent   BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    body     BYTEA NOT NULL
);
CREATE INDEX gridway_revisions_by_parent ON gridway_revisions (parent);
-- The cells are compressed already.
ALTER TABLE gridway_revisions ALTER COLUMN body SET STORAGE EXTERNAL;

CREATE TABLE gridway_changes (
    stamp BIGINT PRIMARY KEY,
    id    TEXT NOT NULL
);
INSERT INTO gridway_changes VALUES (0, '');

CREATE VIEW gridway_clock AS SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT) AS now_ms;
