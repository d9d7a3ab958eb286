//! One version of a task, with what the analysis needs to know about its tokens.

use crate::grouped;
use unblur_shared::code::Code;
use unblur_shared::record::Task;
use unblur_shared::token::Family;
use unblur_shared::units::{Column, LineNumber};
use unblur_shared::window;
use unblur_study::{Goal, Study, StudyTask};

#[derive(Clone, Debug)]
pub struct Version {
    /// The task's id; with the start of its source's hash where the id has several versions.
    pub label: String,
    pub task: Task,
    pub source_hash: String,
    pub code: Code,
    /// For each token, whether it is on the buggy line or in the area of interest. `None` where
    /// neither is known.
    pub target: Option<Vec<bool>>,
    /// The right answers, if the study has this question with this source.
    pub answers: Option<Vec<String>>,
    /// The window that most attempts had, else the study's.
    pub window: u32,
}

#[derive(Clone, Debug)]
pub struct TokenInCode {
    pub index: usize,
    pub line: LineNumber,
    pub column: Column,
    pub text: String,
    pub family: Family,
}

/// The study's task of this id, unless its source is another.
pub fn in_study<'a>(study: &'a Study, id: &str, source: &str) -> Option<&'a StudyTask> {
    study.task(id).filter(|task| task.public.source == source)
}

impl Version {
    pub fn new(task: Task, study: &Study, window: u32) -> Self {
        let question = match in_study(study, &task.id, &task.source).map(|known| &known.goal) {
            Some(Goal::Question { answers, area }) if task.buggy_line.is_none() => {
                Some((answers, area))
            }
            _ => None,
        };
        let code = Code::new(&task);
        let buggy_line = task.buggy_line.map(|line| vec![line..=line]);
        let target = buggy_line.as_ref().or(question.map(|(_, area)| area)).map(|ranges| {
            let rows = code.rows().iter().enumerate().flat_map(|(index, row)| {
                let line = LineNumber::from_index(index);
                std::iter::repeat_n(ranges.iter().any(|r| r.contains(&line)), row.pieces.len())
            });
            rows.collect()
        });
        Version {
            label: task.id.clone(),
            source_hash: task.source_hash(),
            answers: question.map(|(answers, _)| answers.clone()),
            task,
            code,
            target,
            window,
        }
    }

    pub fn is_repair(&self) -> bool {
        self.task.buggy_line.is_some()
    }

    pub fn tokens(&self) -> impl Iterator<Item = TokenInCode> {
        let rows = self.code.rows().iter().enumerate();
        let pieces = rows.flat_map(|(line, row)| row.pieces.iter().map(move |p| (line, row, p)));
        pieces.enumerate().map(|(index, (line, row, piece))| TokenInCode {
            index,
            line: LineNumber::from_index(line),
            column: piece.columns.start,
            text: row.text(piece.columns.clone()),
            family: piece.family,
        })
    }

    /// For each token, how many of the windows centred on each token in turn reveal it. A token is
    /// in the window of exactly those that are in its own.
    pub fn uniform_windows(&self, window: u32) -> Vec<f64> {
        let counts = self.code.rows().iter().map(|row| row.pieces.len());
        let line = |count| (0..count).map(move |place| window::around(place, window, count));
        counts.flat_map(line).map(|places| places.len() as f64).collect()
    }

    /// Whether `answer` is right, apart from letter case and the amount of white space.
    pub fn score(&self, answer: &str) -> Option<bool> {
        let plain =
            |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        Some(self.answers.as_ref()?.iter().any(|right| plain(right) == plain(answer)))
    }
}

/// A label for one of several versions of a task.
pub fn label_with_hash(id: &str, source_hash: &str) -> String {
    let digits = source_hash.rsplit(':').next().unwrap_or_default();
    format!("{id}@{}", digits.chars().take(8).collect::<String>())
}

/// Makes the labels unique. Versions with one source differ in their buggy line or their tokens.
pub fn label(versions: &mut [Version]) {
    let by_id = grouped(versions, |version| version.task.id.clone());
    for versions in by_id.into_values().filter(|versions| versions.len() > 1) {
        for (hash, alike) in grouped(versions, |version| version.source_hash.clone()) {
            let several = alike.len() > 1;
            for (version, number) in alike.into_iter().zip(1..) {
                let suffix = if several { format!("-{number}") } else { String::new() };
                version.label = label_with_hash(&version.task.id, &hash) + &suffix;
            }
        }
    }
}
