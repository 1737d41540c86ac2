-- Format 3 adds a layout for blobs, and keeps the tables. Older blobs stay as they are, so that replicas of the
-- release before can go on reading them.

UPDATE gridway_format SET version = 3;
