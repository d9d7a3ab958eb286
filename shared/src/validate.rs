//! What must hold for a parsed line before anything computes with it.
//!
//! A `visible_ms` or a patch that disagrees with the events is no error here: refusing the record
//! would lose it. [`crate::quality`] flags those.

use crate::event::EventKind;
use crate::limits;
use crate::line::{BadEdit, Line};
use crate::record::{Attempt, Outcome, Record, Task};
use crate::spans::Spans;
use crate::units::{LineNumber, Ms};

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(format!($($message)*));
        }
    };
}

/// Whether `id` can name a record or a participant, in a URL's path too.
pub fn is_id(id: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    (1..=limits::ID_BYTES).contains(&id.len()) && id.bytes().all(allowed)
}

pub fn record(record: &Record) -> Result<(), String> {
    for (field, id) in [("id", record.id()), ("participant", record.participant())] {
        ensure!(
            is_id(id),
            "`{field}` must be 1 to {} letters, digits, `-`, `_` or `.`",
            limits::ID_BYTES
        );
    }
    match record {
        Record::Attempt(attempt) => task(&attempt.task).and_then(|()| log(attempt)),
        Record::Form(_) => Ok(()),
    }
}

pub fn spans(spans: &Spans) -> Result<(), String> {
    source(&spans.task.source, spans.task.buggy_line)?;
    let length = spans.task.source.chars().count();
    let weighted = spans.spans.iter().map(|&(start, end, _)| (start, end));
    for (start, end) in weighted.chain(spans.shown.iter().flatten().copied()) {
        ensure!(
            start <= end && end.index() <= length,
            "the span [{}, {}] does not fit the source's {length} code points",
            start.0,
            end.0
        );
    }
    let negative = spans.spans.iter().any(|span| span.2 < 0.0);
    ensure!(!negative, "a span's weight is negative");
    let total: f64 = spans.spans.iter().map(|span| span.2).sum();
    ensure!(total.is_finite(), "the weights are too large to add up");
    Ok(())
}

/// Checks a source against the limits, and that it has its buggy line.
pub fn source(source: &str, buggy_line: Option<LineNumber>) -> Result<(), String> {
    let (most_chars, most_lines) = (limits::SOURCE_CHARS, limits::SOURCE_LINES);
    ensure!(
        source.chars().count() <= most_chars,
        "the source has more than {most_chars} characters"
    );
    let mut lines = 0;
    for line in source.split('\n') {
        lines += 1;
        let most = limits::LINE_CHARS;
        ensure!(
            line.chars().count() <= most,
            "line {lines} of the source has more than {most} characters"
        );
    }
    ensure!(lines <= most_lines, "the source has more than {most_lines} lines");
    ensure!(
        buggy_line.is_none_or(|line| line.index() < lines),
        "`buggy_line` must be between 1 and {lines}, the source's last line"
    );
    Ok(())
}

fn task(task: &Task) -> Result<(), String> {
    let most = limits::ID_BYTES;
    ensure!((1..=most).contains(&task.id.len()), "the task's id must have 1 to {most} bytes");
    source(&task.source, task.buggy_line)?;
    let chars: Vec<char> = task.source.chars().collect();
    let mut previous_end = 0;
    for (index, token) in task.tokens.iter().enumerate() {
        let text = chars.get(token.start.index()..token.end.index()).unwrap_or_default();
        ensure!(
            token.start.index() >= previous_end && !text.is_empty() && !text.contains(&'\n'),
            "token {index} is out of order, empty or not within one line of the source"
        );
        previous_end = token.end.index();
    }
    Ok(())
}

fn log(attempt: &Attempt) -> Result<(), String> {
    let count = attempt.task.tokens.len();
    ensure!(
        attempt.visible_ms.len() == count,
        "`visible_ms` needs one entry for each of the {count} tokens"
    );
    ensure!(attempt.reveal.window <= limits::WINDOW, "`window` is above {}", limits::WINDOW);
    let is_repair = attempt.task.buggy_line.is_some();
    ensure!(
        is_repair == attempt.patch.is_some() && is_repair == (attempt.outcome != Outcome::Answered),
        "a task with a buggy line needs a `patch` and no `answered`; any other, the reverse"
    );
    let lines = attempt.task.source.split('\n').count();
    let mut previous = Ms(0);
    for (index, event) in attempt.events.iter().enumerate() {
        ensure!(
            previous <= event.t && event.t <= attempt.duration_ms,
            "event {index} is out of order or after `duration_ms`"
        );
        previous = event.t;
        if let EventKind::Unblur(window) = &event.kind {
            let known = window
                .tokens
                .last()
                .iter()
                .chain(&window.centre.as_ref())
                .all(|t| t.index() < count);
            ensure!(
                known && window.tokens.is_sorted_by(|a, b| a < b) && window.line.index() < lines,
                "event {index} names a line or token that the task lacks, or tokens out of order"
            );
        }
    }
    replayed_line(attempt).map(drop)
}

/// The buggy line after all of an attempt's edits.
pub fn replayed_line(attempt: &Attempt) -> Result<Option<Line>, String> {
    let task = &attempt.task;
    let text = task.buggy_line.and_then(|line| task.source.split('\n').nth(line.index()));
    let mut line = text.map(|text| Line::original(&text.chars().collect::<Vec<_>>()));
    for (index, event) in attempt.events.iter().enumerate() {
        if let EventKind::Edit(edit, _) = &event.kind {
            let applied = line.as_mut().ok_or(BadEdit::ReadOnly).and_then(|line| line.apply(edit));
            applied.map_err(|bad| {
                format!("the edit in event {index} is impossible: {}", bad.reason())
            })?;
        }
    }
    Ok(line)
}
