//! What a participant's browser hands in: attempts and forms. `docs/data.md` lists every field.

use crate::event::Event;
use crate::hash;
use crate::lexer::Language;
use crate::token::Token;
use crate::units::{LineNumber, Ms};
use serde::{Deserialize, Serialize};

/// The version of the record format, stored as `1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Format;

impl From<Format> for u32 {
    fn from(_: Format) -> u32 {
        1
    }
}

impl TryFrom<u32> for Format {
    type Error = String;
    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Format),
            _ => Err(format!("this Unblur reads format 1, not format {version}; use a newer one")),
        }
    }
}

/// The `kind` field of each type of line. It has one value, so a line cannot be misread as another.
pub mod kind {
    macro_rules! kinds {
        ($($name:ident),*) => {$(
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
            #[serde(rename_all = "snake_case")]
            pub enum $name {
                #[default]
                $name,
            }
        )*};
    }
    kinds!(Attempt, Form, Spans, Patch);
}

/// The code of a task as the participant got it, with the tokens that it was split into.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub language: Language,
    pub source: String,
    /// `None` in a question task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buggy_line: Option<LineNumber>,
    pub tokens: Vec<Token>,
}

impl Task {
    pub fn new(id: &str, language: Language, source: &str, buggy_line: Option<LineNumber>) -> Self {
        let tokens = language.tokenize(source);
        Task { id: id.into(), language, source: source.into(), buggy_line, tokens }
    }

    pub fn source_hash(&self) -> String {
        hash::version_of(&self.source)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reveal {
    /// Tokens revealed on each side of the centre.
    pub window: u32,
    pub idle_ms: Ms,
}

impl Default for Reveal {
    fn default() -> Self {
        Reveal { window: 3, idle_ms: Ms(3000) }
    }
}

/// What every record says about the run that it belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// The study's title.
    pub study: String,
    /// When the record was finished by the participant's clock, in ISO 8601 and UTC.
    pub time: String,
    /// The URL parameters that the study asks to record.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recruitment: Vec<Parameter>,
    /// Only in a run's last record: the ids of all its records, this one included.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    FixDone,
    CannotFix,
    Answered,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::FixDone => "fix_done",
            Outcome::CannotFix => "cannot_fix",
            Outcome::Answered => "answered",
        }
    }
}

/// One participant's work on one task.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attempt {
    pub format: Format,
    pub kind: kind::Attempt,
    pub id: String,
    pub participant: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    #[serde(default)]
    pub run: Run,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub practice: bool,
    /// The task's place among the participant's tasks, from 1. `None` for practice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<u32>,
    pub task: Task,
    pub reveal: Reveal,
    pub duration_ms: Ms,
    pub events: Vec<Event>,
    pub outcome: Outcome,
    /// The whole buggy line at the end, whatever the outcome. `None` in a question task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// One entry per token of `task`.
    pub visible_ms: Vec<Ms>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FormPage {
    #[default]
    Consent,
    Questionnaire,
    AfterTask,
    Closing,
}

impl FormPage {
    pub fn name(self) -> &'static str {
        match self {
            FormPage::Consent => "consent",
            FormPage::Questionnaire => "questionnaire",
            FormPage::AfterTask => "after_task",
            FormPage::Closing => "closing",
        }
    }
}

/// Consent, or the answers to one page of questions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Form {
    pub format: Format,
    pub kind: kind::Form,
    pub id: String,
    pub participant: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    #[serde(default)]
    pub run: Run,
    pub page: FormPage,
    /// After a task: the id of the attempt that the questions were about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<String>,
    /// The version of the consent text that was agreed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consent_version: Option<String>,
    #[serde(default)]
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub id: String,
    /// The question as it was worded.
    pub question: String,
    /// What was chosen or typed. Empty if the question was skipped.
    pub values: Vec<String>,
}

/// A record of either kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Record {
    Attempt(Box<Attempt>),
    Form(Box<Form>),
}

macro_rules! either {
    ($record:expr, $inner:ident => $value:expr) => {
        match $record {
            Record::Attempt($inner) => $value,
            Record::Form($inner) => $value,
        }
    };
}

impl Record {
    pub fn id(&self) -> &str {
        either!(self, record => &record.id)
    }

    pub fn participant(&self) -> &str {
        either!(self, record => &record.participant)
    }

    pub fn simulated(&self) -> bool {
        either!(self, record => record.simulated)
    }

    pub fn run(&self) -> &Run {
        either!(self, record => &record.run)
    }

    /// Says whose record this is.
    pub fn sign(&mut self, id: String, participant: String, run: Run) {
        either!(self, record => (record.id, record.participant, record.run) = (id, participant, run))
    }
}

/// What a participant's last record says of their run, if the run is whole: it has a real attempt,
/// and all the records that it lists are among `records`. What the study says by now plays no part.
pub fn whole_run<'a>(records: &[&'a Record]) -> Option<&'a Run> {
    let ids: std::collections::HashSet<&str> = records.iter().map(|record| record.id()).collect();
    let has_work = records
        .iter()
        .any(|record| matches!(record, Record::Attempt(attempt) if !attempt.practice));
    let last = records.iter().map(|record| record.run()).find(|run| !run.records.is_empty())?;
    (has_work && last.records.iter().all(|id| ids.contains(id.as_str()))).then_some(last)
}
