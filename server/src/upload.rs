//! From a request's body to a checked record, in bounded memory.
//!
//! A body waits in memory while there is room, else in a nameless file. Only a whole one queues for
//! the costly work, so a stalled upload holds up nobody.

use crate::refusal::Refusal;
use crate::store::Row;
use axum::body::{Body, HttpBody};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::StreamExt;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tempfile::SpooledTempFile;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use unblur_shared::api::Summary;
use unblur_shared::entry::Entry;
use unblur_shared::limits::{NESTING, RECORD_BYTES};
use unblur_shared::record::Record;

const WAITING_BYTES: usize = 12 << 20;
/// Each record in hand counts as at least this much, which caps the number of threads.
const LEAST_WEIGHT: usize = RECORD_BYTES / 16;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub struct Intake {
    folder: PathBuf,
    waiting: Arc<Semaphore>,
    in_hand: Arc<Semaphore>,
}

/// A whole body, and the right to the memory that working on it takes.
pub struct Upload {
    body: SpooledTempFile,
    gzip: bool,
    size: usize,
    _memory: (Option<OwnedSemaphorePermit>, Option<OwnedSemaphorePermit>),
}

impl Intake {
    pub fn new(folder: PathBuf) -> Self {
        let [waiting, in_hand] =
            [WAITING_BYTES, RECORD_BYTES].map(|bytes| Arc::new(Semaphore::new(bytes)));
        Intake { folder, waiting, in_hand }
    }

    pub async fn receive(&self, headers: &HeaderMap, body: Body) -> Result<Upload, Refusal> {
        let gzip = match headers.get(header::CONTENT_ENCODING).map(|value| value.as_bytes()) {
            None | Some(b"identity") => false,
            Some(b"gzip") => true,
            Some(_) => {
                return Err(Refusal::new(
                    StatusCode::UNSUPPORTED_MEDIA_TYPE,
                    "send the record plain or as gzip",
                ));
            }
        };
        let declared = within_limit(body.size_hint().lower() as usize)?;
        let waiting = self.waiting.clone().try_acquire_many_owned(declared as u32).ok();
        let mut spool =
            SpooledTempFile::new_in(if waiting.is_some() { declared } else { 0 }, &self.folder);
        let mut chunks = body.into_data_stream();
        let mut size = 0;
        let cut = || Refusal::new(StatusCode::REQUEST_TIMEOUT, "the upload did not arrive whole");
        while let Some(chunk) =
            tokio::time::timeout(LONGEST_SILENCE, chunks.next()).await.map_err(|_| cut())?
        {
            let chunk = chunk.map_err(|_| cut())?;
            size = within_limit(size + chunk.len())?;
            spool.write_all(&chunk)?;
        }
        if gzip {
            size = within_limit(unpacked_size(&mut spool).map_err(|_| bad_gzip())?)?;
        }
        spool.rewind()?;
        let in_hand =
            self.in_hand.clone().acquire_many_owned(size.max(LEAST_WEIGHT) as u32).await.ok();
        Ok(Upload { body: spool, gzip, size, _memory: (waiting, in_hand) })
    }
}

impl Upload {
    /// Parses and validates the body. This blocks.
    pub fn check(&mut self) -> Result<Row, Refusal> {
        let mut bytes = Vec::with_capacity(self.size + 1);
        if self.gzip {
            // The size that the stream claims is the most that is unpacked.
            let mut unpacked =
                flate2::read::GzDecoder::new(&mut self.body).take(self.size as u64 + 1);
            if unpacked.read_to_end(&mut bytes).ok() != Some(self.size) {
                return Err(bad_gzip());
            }
        } else {
            self.body.read_to_end(&mut bytes)?;
        }
        let invalid = |why: String| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("this is no valid record: {why}"))
        };
        let text = String::from_utf8(bytes).map_err(|_| invalid("it is not UTF-8".into()))?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if nesting(text) > NESTING {
            return Err(invalid(format!("it is nested more than {NESTING} deep")));
        }
        let Entry::Record(record) = Entry::parse(text).map_err(invalid)? else {
            return Err(invalid("`kind` must be attempt or form".into()));
        };
        let covers = match &record {
            Record::Attempt(attempt) if !attempt.practice && !attempt.simulated => {
                Some((attempt.task.id.clone(), attempt.position.unwrap_or(0)))
            }
            _ => None,
        };
        Ok(Row {
            id: record.id().into(),
            participant: record.participant().into(),
            covers,
            summary: serde_json::to_vec(&Summary::from(record)).map_err(std::io::Error::from)?,
            // In valid JSON a line break is never inside a string.
            record: text
                .bytes()
                .map(|byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte })
                .collect(),
        })
    }
}

fn within_limit(bytes: usize) -> Result<usize, Refusal> {
    let message = || format!("a record can have at most {} MiB", RECORD_BYTES >> 20);
    if bytes <= RECORD_BYTES {
        Ok(bytes)
    } else {
        Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message()))
    }
}

fn bad_gzip() -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, "the body is not one whole gzip stream")
}

/// A gzip stream ends with the size of its content.
fn unpacked_size(stream: &mut SpooledTempFile) -> std::io::Result<usize> {
    let mut size = [0; 4];
    stream.seek(SeekFrom::End(-4))?;
    stream.read_exact(&mut size)?;
    Ok(u32::from_le_bytes(size) as usize)
}

/// The parser skips unknown fields at any depth, but they are stored, and would overflow the stack
/// of whatever reads the download.
fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'[' | b'{' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    deepest
}
