//! The public part of a study: all that a browser may know, served as `study.json`.
//!
//! Fixes, tests, answers, areas and completion codes have no field here, so they cannot leak.

use crate::lexer::Language;
use crate::record::{Reveal, Task};
use crate::units::LineNumber;
use serde::{Deserialize, Serialize};

/// Markdown that was rendered with any HTML in it escaped, so it is safe to put into a page.
pub type Html = String;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicStudy {
    pub title: String,
    /// Whom a participant can ask for help.
    pub contact: Option<String>,
    /// Where `api/` is: empty for the page's own folder, else a URL that ends in `/`. `None` in a
    /// demo, which uploads nothing.
    pub server: Option<String>,
    pub reveal: Reveal,
    pub tasks_per_participant: usize,
    /// The names of the URL parameters to record.
    pub parameters: Vec<String>,
    pub consent: Option<Consent>,
    pub questionnaire: Vec<Question>,
    pub practice: Option<PublicTask>,
    pub tasks: Vec<PublicTask>,
    pub after_task: Vec<Question>,
    pub closing: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    pub text: Html,
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicTask {
    pub id: String,
    pub title: String,
    /// A repair task's description, or a question task's question.
    pub description: Html,
    pub language: Language,
    /// Lines end in `\n` alone, and the last has no end.
    pub source: String,
    /// `None` in a question task.
    pub buggy_line: Option<LineNumber>,
}

impl PublicTask {
    pub fn tokenized(&self) -> Task {
        Task::new(&self.id, self.language, &self.source, self.buggy_line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: String,
    pub text: String,
    #[serde(rename = "type")]
    pub kind: QuestionKind,
    /// What can be chosen. For a scale, the labels of its two ends.
    #[serde(default, alias = "labels")]
    pub choices: Vec<String>,
    /// The ends of a scale, or the bounds of a number.
    pub min: Option<i32>,
    pub max: Option<i32>,
    #[serde(default)]
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    Choice,
    Choices,
    Scale,
    Number,
    Text,
}

impl Question {
    /// A scale's points, 1 to 5 unless it says otherwise.
    pub fn points(&self) -> std::ops::RangeInclusive<i32> {
        self.min.unwrap_or(1)..=self.max.unwrap_or(5)
    }
}
