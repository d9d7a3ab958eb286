//! Reads one task's folder.

use crate::folder::{Folder, TextFile};
use crate::markdown;
use crate::problem::{Problem, Problems};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use toml::Spanned;
use unblur_shared::code::Code;
use unblur_shared::lexer::Language;
use unblur_shared::study::PublicTask;
use unblur_shared::token::Family;
use unblur_shared::units::LineNumber;
use unblur_shared::{limits, validate};

const TASK_FILE: &str = "task.toml";

#[derive(Clone, Debug)]
pub struct StudyTask {
    pub public: PublicTask,
    /// The task's `task.toml`, for messages.
    pub file: PathBuf,
    /// The lines of `file` on which `source`, `fix` and `tests` stand.
    pub key_lines: BTreeMap<&'static str, usize>,
    /// The name of the file that holds `public.source`.
    pub source_name: String,
    pub goal: Goal,
}

/// What a participant is to do, with the parts that must not reach them.
#[derive(Clone, Debug)]
pub enum Goal {
    Repair {
        fix: Option<String>,
        tests: Option<SourceFile>,
        /// The folder's other Java files, which are compiled with the source.
        helpers: Vec<SourceFile>,
    },
    Question {
        /// Any of these is right.
        answers: Vec<String>,
        area: Vec<RangeInclusive<LineNumber>>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskToml {
    title: Option<String>,
    description: Option<String>,
    source: Spanned<String>,
    buggy_line: Option<Spanned<u32>>,
    fix: Option<Spanned<String>>,
    tests: Option<Spanned<String>>,
    question: Option<String>,
    answer: Option<Spanned<toml::Value>>,
    area: Option<Spanned<Vec<toml::Value>>>,
}

pub fn is_task(folder: &Folder, dir: &Path) -> bool {
    // A `Task.toml`, or Notepad's `task.toml.txt`, must not drop its task from the study in silence.
    folder.names(dir).iter().any(|name| name.to_lowercase().trim_end_matches(".txt") == TASK_FILE)
}

pub fn read(folder: &Folder, dir: &Path, problems: &mut Problems) -> Option<StudyTask> {
    let file = problems.keep(folder.read(&dir.join(TASK_FILE)))?;
    let toml: TaskToml = problems.keep(file.toml())?;
    let source = problems.keep(folder.read_named(dir, &toml.source, &file))?;
    let id = dir.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let description =
        [&toml.description, &toml.question].map(|text| text.as_deref().unwrap_or_default());
    let public = PublicTask {
        title: toml.title.clone().unwrap_or_else(|| id.clone()),
        id,
        description: markdown::to_html(&description.join("\n\n")),
        language: Language::Java,
        source: source.text.trim_end_matches('\n').into(),
        buggy_line: toml.buggy_line.as_ref().map(|line| LineNumber(*line.get_ref())),
    };
    if public.id.len() > limits::ID_BYTES {
        problems
            .0
            .push(file.problem(0..0, "the folder's name is too long for a task's id; shorten it"));
    }
    let too_large = |message| Problem { file: source.path.clone(), line: None, message };
    problems.keep(validate::source(&public.source, None).map_err(too_large))?;
    let reader = Reader { file: &file, toml: &toml, code: Code::new(&public.tokenized()) };
    let goal = problems.keep(match &toml.buggy_line {
        Some(line) => reader.repair(line, folder, dir),
        None => reader.question(),
    })?;
    let keys = [("source", Some(toml.source)), ("fix", toml.fix), ("tests", toml.tests)];
    let key_lines = keys
        .into_iter()
        .filter_map(|(key, value)| Some((key, file.line_of(value?.span()))))
        .collect();
    Some(StudyTask { public, source_name: file_name(&source), file: file.path, key_lines, goal })
}

fn file_name(file: &TextFile) -> String {
    file.path.file_name().unwrap_or_default().to_string_lossy().into()
}

struct Reader<'a> {
    file: &'a TextFile,
    toml: &'a TaskToml,
    code: Code,
}

impl Reader<'_> {
    fn ensure(&self, holds: bool, span: Range<usize>, message: &str) -> Result<(), Problem> {
        if holds { Ok(()) } else { Err(self.file.problem(span, message)) }
    }

    fn repair(&self, line: &Spanned<u32>, folder: &Folder, dir: &Path) -> Result<Goal, Problem> {
        let TaskToml { fix, tests, question, answer, area, description, .. } = self.toml;
        let only_repair = question.is_none() && answer.is_none() && area.is_none();
        self.ensure(
            only_repair,
            line.span(),
            "keep either `buggy_line`, or `question`, `answer` and `area`",
        )?;
        self.ensure(
            description.is_some(),
            0..0,
            "add the key `description`: what the code should do",
        )?;
        let row = self.code.row(LineNumber(*line.get_ref())).ok_or_else(|| {
            let last = self.code.rows().len();
            self.file.problem(
                line.span(),
                format!("`buggy_line` must be between 1 and {last}, the source's last line"),
            )
        })?;
        let has_code = row.pieces.iter().any(|piece| piece.family != Family::Comment);
        self.ensure(
            has_code,
            line.span(),
            "this line of the source has no code; count its lines from 1",
        )?;
        if let Some(fix) = fix {
            let words = |text: &str| Language::Java.code_words(text);
            self.ensure(
                !fix.get_ref().trim().contains('\n'),
                fix.span(),
                "`fix` must be one line",
            )?;
            let differs = words(fix.get_ref()) != words(&String::from_iter(&row.chars));
            self.ensure(
                differs,
                fix.span(),
                "`fix` is the buggy line itself; give the right line",
            )?;
        }
        let source_file = |file: TextFile| SourceFile { name: file_name(&file), text: file.text };
        let tests =
            tests.as_ref().map(|name| folder.read_named(dir, name, self.file)).transpose()?;
        let source = folder.read_named(dir, &self.toml.source, self.file)?;
        let mut helpers = Vec::new();
        for name in folder.names(dir) {
            let named = tests.iter().chain([&source]).any(|file| file_name(file) == name);
            if name.ends_with(".java") && !name.starts_with('.') && !named {
                helpers.push(source_file(folder.read(&dir.join(name))?));
            }
        }
        let fix = fix.as_ref().map(|fix| fix.get_ref().trim_matches('\n').into());
        Ok(Goal::Repair { fix, tests: tests.map(source_file), helpers })
    }

    fn question(&self) -> Result<Goal, Problem> {
        let TaskToml {
            question: Some(_),
            answer: Some(answer),
            area: Some(area),
            fix: None,
            tests: None,
            ..
        } = self.toml
        else {
            let message = "add `buggy_line` for a repair task; a question task has `question`, `answer` and `area`, and no `fix` or `tests`";
            return Err(self.file.problem(0..0, message));
        };
        let text = |value: &toml::Value| {
            value.as_str().map(String::from).or(value.as_integer().map(|n| n.to_string()))
        };
        let answers = match answer.get_ref() {
            toml::Value::Array(values) => values.iter().map(text).collect(),
            value => text(value).map(|answer| vec![answer]),
        };
        let answers: Vec<String> = answers.unwrap_or_default();
        self.ensure(
            !answers.is_empty(),
            answer.span(),
            "`answer` must be a text in quotes, or a list of them",
        )?;

        let last = self.code.rows().len() as i64;
        let line = |value: &toml::Value| {
            value.as_integer().filter(|n| (1..=last).contains(n)).map(|n| LineNumber(n as u32))
        };
        let range = |value: &toml::Value| match value.as_array()?.as_slice() {
            [first, last] => Some(line(first)?..=line(last)?).filter(|range| !range.is_empty()),
            _ => None,
        };
        let ranges: Vec<_> =
            area.get_ref().iter().map(range).collect::<Option<_>>().unwrap_or_default();
        let message = format!(
            "`area` must list first and last lines between 1 and {last}, like [[3, 4], [9, 9]]"
        );
        self.ensure(!ranges.is_empty(), area.span(), &message)?;
        Ok(Goal::Question { answers, area: ranges })
    }
}
