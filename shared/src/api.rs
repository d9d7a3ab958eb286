//! The bodies that the server and its clients exchange, besides records. See `docs/http.md`.

use crate::quality::Quality;
use crate::record::{Attempt, Form, Parameter, Record};
use crate::study::Html;
use serde::{Deserialize, Serialize};

/// The answer to `POST /api/assignment`: task ids, in order.
pub type Assignment = Vec<String>;

/// The body of `POST /api/refusal`.
pub type Recruitment = Vec<Parameter>;

/// Where a participant goes at the end: the answer to `GET /api/completion` and to
/// `POST /api/refusal`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub message: Option<Html>,
    pub code: Option<String>,
    pub url: Option<String>,
}

/// The answer to `GET /api/summaries?after=CURSOR`: the next records in the order of arrival.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summaries {
    /// Empty once there is nothing after the cursor.
    pub records: Vec<Summary>,
    /// What to pass as `after` next.
    pub cursor: u64,
    /// How many participants were ever erased. When it changes, earlier pages are out of date.
    pub erased: u64,
}

/// A record without its events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    Attempt { record: Box<Attempt>, quality: Quality },
    Form { record: Box<Form> },
}

impl From<Record> for Summary {
    fn from(record: Record) -> Self {
        match record {
            Record::Form(record) => Summary::Form { record },
            Record::Attempt(mut record) => {
                let quality = Quality::of(&record);
                record.events = Vec::new();
                Summary::Attempt { record, quality }
            }
        }
    }
}

impl From<Summary> for Record {
    fn from(summary: Summary) -> Self {
        match summary {
            Summary::Attempt { record, .. } => Record::Attempt(record),
            Summary::Form { record } => Record::Form(record),
        }
    }
}

/// The answer to `DELETE /api/participants/{id}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    /// How many records there were.
    pub erased: usize,
}
