-- The records' JSON, in the order of arrival. Rows are appended, and erased by overwriting them
-- with zeros: deleting would make SQLite move other rows, and leave stale copies of them in the
-- file that a later erasure could not reach.
CREATE TABLE bodies (seq INTEGER PRIMARY KEY, summary BLOB NOT NULL, record BLOB NOT NULL);

-- One row for each record that is not erased.
CREATE TABLE records (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    participant TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    -- Both NULL unless the record is a real attempt at one of the study's tasks.
    task TEXT,
    position INTEGER
);
CREATE INDEX records_by_participant ON records (participant);

CREATE TABLE erased (participant TEXT NOT NULL UNIQUE);

-- Kept up to date here, so that assigning tasks does not slow down as records accumulate.
CREATE TABLE coverage (task TEXT, position INTEGER, count INTEGER, PRIMARY KEY (task, position));
CREATE TRIGGER cover AFTER INSERT ON records WHEN new.task IS NOT NULL BEGIN
    INSERT INTO coverage VALUES (new.task, new.position, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER uncover AFTER DELETE ON records BEGIN
    UPDATE coverage SET count = count - 1 WHERE task = old.task AND position = old.position;
END;

PRAGMA user_version = 1;
