//! The SQLite file. Every call is short, so that no request holds up another.

use anyhow::{Context, bail};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Result, TransactionBehavior, params};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

const VERSION: u32 = 1;
/// A page of a listing ends with the record that takes it past this size.
const PAGE_BYTES: usize = 1 << 20;
/// Above this size, only the same bytes count as the same record: comparing JSON costs memory.
const COMPARED_BYTES: usize = 2 << 20;

pub struct Store(Connection);

/// A checked record, ready to be stored.
pub struct Row {
    pub id: String,
    pub participant: String,
    /// The task and its position from 1 (0 if unknown), if the record counts towards coverage.
    pub covers: Option<(String, u32)>,
    pub summary: Vec<u8>,
    /// One line of JSON.
    pub record: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    New,
    Repeat,
    Conflict,
    Erased,
}

#[derive(Clone, Copy)]
pub enum Part {
    Summary,
    Record,
}

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Store> {
        Self::connect(path).with_context(|| format!("cannot open {}", path.display()))
    }

    fn connect(path: &Path) -> anyhow::Result<Store> {
        // SQLite gives its other files this one's permissions.
        std::fs::File::options().create(true).append(true).mode(0o600).open(path)?;
        let version: u32 = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?
            .pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > VERSION {
            bail!("a newer Unblur wrote it (format {version}, not {VERSION}); upgrade to use it");
        }
        let db = Connection::open(path)?;
        // `fullfsync` is what makes a commit durable on macOS.
        db.execute_batch(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;",
        )?;
        if version == 0 {
            db.execute_batch(concat!("BEGIN;", include_str!("schema.sql"), "COMMIT;"))?;
        }
        Ok(Store(db))
    }

    /// Stores the rows in one durable transaction, or none of them.
    pub fn insert(&mut self, rows: &[Row]) -> Result<Vec<Stored>> {
        let db = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let stored = rows.iter().map(|row| insert(&db, row)).collect::<Result<_>>()?;
        db.commit()?;
        Ok(stored)
    }

    pub fn record(&self, id: &str) -> Result<Option<Vec<u8>>> {
        record(&self.0, id)
    }

    /// The last record's place in the order of arrival, and the size of all records as JSON Lines.
    pub fn extent(&self) -> Result<(i64, i64)> {
        let sql = "SELECT ifnull(max(seq), 0), ifnull(sum(bytes + 1), 0) FROM records";
        self.0.query_one(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The records after `cursor` and up to `last`, each followed by `end`, and the next cursor.
    pub fn page(&self, part: Part, mut cursor: i64, last: i64, end: u8) -> Result<(Vec<u8>, i64)> {
        let column = match part {
            Part::Summary => "summary",
            Part::Record => "record",
        };
        let mut query = self.0.prepare_cached(&format!(
            "SELECT seq, {column} FROM records JOIN bodies USING (seq) WHERE seq > ? AND seq <= ? ORDER BY seq"
        ))?;
        let mut rows = query.query([cursor, last])?;
        let mut page = Vec::new();
        while page.len() < PAGE_BYTES
            && let Some(row) = rows.next()?
        {
            cursor = row.get(0)?;
            page.extend_from_slice(row.get_ref(1)?.as_bytes()?);
            page.push(end);
        }
        Ok((page, cursor))
    }

    /// `None` for an erased participant.
    pub fn summaries_of(&self, participant: &str) -> Result<Option<Vec<Vec<u8>>>> {
        if is_erased(&self.0, participant)? {
            return Ok(None);
        }
        let sql = "SELECT summary FROM records JOIN bodies USING (seq) WHERE participant = ? ORDER BY seq";
        self.0
            .prepare_cached(sql)?
            .query_map([participant], |row| row.get(0))?
            .collect::<Result<_>>()
            .map(Some)
    }

    /// How many records each task has at each position.
    pub fn coverage(&self) -> Result<Vec<(String, u32, u32)>> {
        let mut query = self.0.prepare_cached("SELECT task, position, count FROM coverage")?;
        query.query_map([], |row| row.try_into())?.collect()
    }

    pub fn erased_count(&self) -> Result<i64> {
        self.0.query_one("SELECT ifnull(max(rowid), 0) FROM erased", [], |row| row.get(0))
    }

    /// Removes a participant's records from the files for good, and says how many there were.
    pub fn erase(&mut self, participant: &str) -> Result<usize> {
        let db = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        db.execute("INSERT OR IGNORE INTO erased VALUES (?)", [participant])?;
        db.execute(
            "UPDATE bodies SET summary = zeroblob(length(summary)), record = zeroblob(length(record))
             WHERE seq IN (SELECT seq FROM records WHERE participant = ?)",
            [participant],
        )?;
        let count = db.execute("DELETE FROM records WHERE participant = ?", [participant])?;
        db.commit()?;
        // The log still holds the old pages. Another program that is reading keeps it from emptying.
        match self.0.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            false => Ok(count),
            true => Err(rusqlite::Error::SqliteFailure(
                rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY),
                None,
            )),
        }
    }
}

fn is_erased(db: &Connection, participant: &str) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM erased WHERE participant = ?")?.exists([participant])
}

fn record(db: &Connection, id: &str) -> Result<Option<Vec<u8>>> {
    let sql = "SELECT record FROM records JOIN bodies USING (seq) WHERE id = ?";
    db.prepare_cached(sql)?.query_one([id], |row| row.get(0)).optional()
}

fn insert(db: &Connection, row: &Row) -> Result<Stored> {
    if is_erased(db, &row.participant)? {
        return Ok(Stored::Erased);
    }
    if let Some(earlier) = record(db, &row.id)? {
        return Ok(if same_json(&earlier, &row.record) {
            Stored::Repeat
        } else {
            Stored::Conflict
        });
    }
    let sql = "INSERT INTO bodies (summary, record) VALUES (?, ?)";
    let seq = db.prepare_cached(sql)?.insert([&row.summary, &row.record])?;
    let (task, position) = row.covers.clone().unzip();
    db.prepare_cached("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)")?.execute(params![
        seq,
        row.id,
        row.participant,
        row.record.len() as i64,
        task,
        position
    ])?;
    Ok(Stored::New)
}

fn same_json(a: &[u8], b: &[u8]) -> bool {
    let value = |bytes| serde_json::from_slice::<serde_json::Value>(bytes).ok();
    a == b
        || (a.len().max(b.len()) <= COMPARED_BYTES && value(a).is_some_and(|a| Some(a) == value(b)))
}
