//! The plot of one attempt: read, perhaps leave the page, edit, read again and finish.

use crate::Behaviour;
use crate::reader::Reader;
use fastrand::Rng;
use unblur_shared::code::Code;
use unblur_shared::record::{Attempt, Outcome, Reveal};
use unblur_shared::units::LineNumber;
use unblur_study::{Goal, StudyTask};

/// Of those who do not find the fix, this many give up; the others hand in a wrong one.
const GIVING_UP: f64 = 0.4;

pub fn simulate(task: &StudyTask, reveal: Reveal, behaviour: &Behaviour, rng: &mut Rng) -> Attempt {
    let mut vary = |value: f64| value * (1.0 + behaviour.spread * (2.0 * rng.f64() - 1.0));
    let (length_ms, share) = (vary(behaviour.minutes * 60_000.0), vary(behaviour.share));
    let is_target = |line: LineNumber| match &task.goal {
        Goal::Repair { .. } => task.public.buggy_line == Some(line),
        Goal::Question { area, .. } => area.iter().any(|lines| lines.contains(&line)),
    };
    let code = task.public.tokenized();
    let mut reader = Reader::new(code, reveal, is_target, share, length_ms, rng.fork());

    if rng.f64() < behaviour.distraction {
        reader.read_until(behaviour.edits_from * rng.f64() / 2.0);
        reader.leave_page(behaviour.edits_from * rng.f64() / 4.0);
    }
    let succeeds = rng.f64() < behaviour.success;
    let (outcome, answer) = match &task.goal {
        Goal::Question { answers, .. } => {
            let answer = answers.first().filter(|_| succeeds).cloned();
            (Outcome::Answered, Some(answer.unwrap_or("A simulated wrong answer".into())))
        }
        Goal::Repair { fix, .. } => {
            let remaining = 1.0 - behaviour.edits_from;
            reader.read_until(behaviour.edits_from + remaining * 0.3 * rng.f64());
            let fix = fix.as_ref().filter(|_| succeeds);
            if fix.is_none() || rng.bool() {
                reader.retype(&guess(reader.code(), rng));
                reader.read_until(behaviour.edits_from + remaining * (0.3 + 0.5 * rng.f64()));
            }
            let gives_up = !succeeds && rng.f64() < GIVING_UP;
            if let Some(fix) = fix {
                reader.retype(fix);
            } else if gives_up {
                reader.reset();
            }
            (if gives_up { Outcome::CannotFix } else { Outcome::FixDone }, None)
        }
    };
    reader.read_until(1.0);
    Attempt { answer, ..reader.finish(outcome) }
}

/// The buggy line with one token swapped for another of its family on that line.
fn guess(code: &Code, rng: &mut Rng) -> String {
    let Some(line) = code.buggy_line().and_then(|line| code.row(line)) else {
        return String::new();
    };
    let mut guesses = Vec::new();
    for piece in &line.pieces {
        let (before, after) = (0..piece.columns.start, piece.columns.end..line.chars.len());
        let kin = line.pieces.iter().filter(|other| other.family == piece.family);
        let texts = kin.map(|other| line.text(other.columns.clone()));
        let others = texts.filter(|text| *text != line.text(piece.columns.clone()));
        if let Some(other) = rng.choice(others.collect::<Vec<_>>()) {
            guesses.push(line.text(before) + &other + &line.text(after));
        }
    }
    rng.choice(guesses).unwrap_or_else(|| String::from_iter(&line.chars) + ";")
}
