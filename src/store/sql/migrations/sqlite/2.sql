-- Format 2 adds a layout for blobs, and keeps the tables. Blobs of format 1 stay as they are, so that processes of the
-- release before can go on reading them.

PRAGMA user_version = 2;
UPDATE gridway_format SET version = 2;
