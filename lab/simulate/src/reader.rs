//! A simulated hand on the mouse and keyboard.

use fastrand::Rng;
use unblur_shared::code::Code;
use unblur_shared::event::{EditCause, EventKind, Viewport};
use unblur_shared::line::{Edit, Line};
use unblur_shared::record::{Attempt, Outcome, Reveal, Task};
use unblur_shared::recorder::{ALL_IN_VIEW, Recorder, Target};
use unblur_shared::token::Family;
use unblur_shared::units::{Column, LineNumber, Ms};

const VIEWPORT: Viewport = Viewport { width: 1440, height: 800, zoom: 100 };
const MEAN_DWELL_MS: f64 = 260.0;
const MEAN_KEYSTROKE_MS: f64 = 180.0;
/// After a line, the chances of a long thought and of a look at the description.
const THINKING: f64 = 0.04;
const LOOKING_ASIDE: f64 = 0.08;
/// How far, in milliseconds summed over tokens, attention strays from the planned share.
const SLACK: f64 = 15_000.0;

pub struct Reader {
    recorder: Recorder,
    rng: Rng,
    length_ms: f64,
    /// The lines with tokens that are the buggy line or the area of interest, and the others.
    target: Vec<LineNumber>,
    context: Vec<LineNumber>,
    next_context: usize,
    share: f64,
    /// Milliseconds summed over tokens so far.
    on_target: f64,
    in_all: f64,
}

impl Reader {
    pub fn new(
        task: Task,
        reveal: Reveal,
        is_target: impl Fn(LineNumber) -> bool,
        share: f64,
        length_ms: f64,
        rng: Rng,
    ) -> Self {
        let mut recorder = Recorder::new(task, reveal);
        recorder.note(Ms(0), EventKind::Viewport(VIEWPORT));
        let rows = recorder.code().rows().iter().enumerate();
        let (target, context) = rows
            .filter(|(_, row)| !row.pieces.is_empty())
            .map(|(index, _)| LineNumber::from_index(index))
            .partition(|line| is_target(*line));
        let (next_context, on_target, in_all) = (0, 0.0, 0.0);
        Reader { recorder, rng, length_ms, target, context, next_context, share, on_target, in_all }
    }

    pub fn code(&self) -> &Code {
        self.recorder.code()
    }

    /// Reads line after line until this fraction of the attempt has passed.
    pub fn read_until(&mut self, fraction: f64) {
        let end = Ms((self.length_ms * fraction) as u32);
        while self.recorder.now() < end {
            if let Some(line) = self.next_line() {
                self.sweep(line, end);
            }
            let pause = match self.rng.f64() {
                chance if chance < THINKING => 4000.0,
                chance if chance < THINKING + LOOKING_ASIDE => {
                    self.recorder.point(self.recorder.now(), None);
                    2500.0
                }
                _ => 40.0,
            };
            let pause = self.about(pause);
            self.wait(pause.min(end - self.recorder.now()));
        }
    }

    /// Hides the tab for this fraction of the attempt.
    pub fn leave_page(&mut self, fraction: f64) {
        self.recorder.note(self.recorder.now(), EventKind::Hidden);
        self.wait(Ms((self.length_ms * fraction) as u32));
        self.recorder.note(self.recorder.now(), EventKind::Visible);
    }

    /// Turns the buggy line into `wanted`, key by key, and keeps its indentation.
    pub fn retype(&mut self, wanted: &str) {
        let old = self.code().edited().map_or(&[][..], Line::chars).to_vec();
        let indentation = old.iter().copied().take_while(|c| c.is_whitespace());
        let new: Vec<char> = indentation.chain(wanted.trim_start().chars()).collect();
        let before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
        let after = ends.take_while(|(a, b)| a == b).count();
        self.move_caret(old.len() - after);
        for column in (before..old.len() - after).rev() {
            self.edit(Edit::typed(column..column + 1, ""), EditCause::Typing);
        }
        for (character, column) in new[before..new.len() - after].iter().zip(before..) {
            self.edit(Edit::typed(column..column, &character.to_string()), EditCause::Typing);
        }
    }

    pub fn reset(&mut self) {
        if let (Some(edited), Some(original)) = (self.code().edited(), self.code().unedited()) {
            self.edit(edited.edit_to(&original), EditCause::Reset);
        }
    }

    pub fn finish(self, outcome: Outcome) -> Attempt {
        let end = self.recorder.now();
        self.recorder.finish(end, outcome)
    }

    /// The target when it has had less than its share, which grows towards the end; else mostly
    /// the next line of the context.
    fn next_line(&mut self) -> Option<LineNumber> {
        let progress = (f64::from(self.recorder.now().0) / self.length_ms).min(1.0);
        let due = self.share * (0.6 + 0.4 * progress) * self.in_all;
        let slack = SLACK.min(self.in_all * self.share) * (2.0 * self.rng.f64() - 1.0);
        if self.context.is_empty() || self.on_target + slack < due {
            return self.rng.choice(&self.target).copied();
        }
        if self.rng.f64() < 0.3 {
            self.next_context = self.rng.usize(..self.context.len());
        }
        self.next_context += 1;
        Some(self.context[(self.next_context - 1) % self.context.len()])
    }

    /// Moves the pointer along part of a line, and lingers on what carries meaning.
    fn sweep(&mut self, line: LineNumber, end: Ms) {
        let count = self.code().rows()[line.index()].pieces.len();
        let mut place = self.rng.usize(..count.div_ceil(2).max(1));
        while place < count && self.recorder.now() < end {
            let interest = match self.code().rows()[line.index()].pieces[place].family {
                Family::Identifier | Family::Operator | Family::Literal => 1.4,
                Family::Keyword | Family::Type | Family::Comment => 0.9,
                Family::Separator | Family::Modifier | Family::Annotation => 0.5,
            };
            let target = Target { line, place, in_view: ALL_IN_VIEW };
            self.recorder.point(self.recorder.now(), Some(target));
            let dwell = self.about(MEAN_DWELL_MS * interest);
            self.wait(dwell.min(end - self.recorder.now()));
            place += if self.rng.f64() < 0.1 { count } else { self.rng.usize(1..=2) };
        }
    }

    fn edit(&mut self, edit: Edit, cause: EditCause) {
        let column = edit.end();
        // Like the editor, this ignores a key that would make the line too long.
        if self.recorder.edit(self.recorder.now(), edit, cause).is_ok() {
            self.move_caret(column);
        }
    }

    fn move_caret(&mut self, column: Column) {
        if let Some(line) = self.code().buggy_line() {
            self.recorder.caret(self.recorder.now(), line, column, ALL_IN_VIEW);
            let pause = self.about(MEAN_KEYSTROKE_MS);
            self.wait(pause);
        }
    }

    fn wait(&mut self, time: Ms) {
        let (now, until) = (self.recorder.now(), self.recorder.now() + time);
        if let (Some(window), Some(deadline)) = (self.recorder.window(), self.recorder.deadline()) {
            let credit = f64::from((until.min(deadline) - now).0) * window.tokens.len() as f64;
            self.in_all += credit;
            if self.target.binary_search(&window.line).is_ok() {
                self.on_target += credit;
            }
        }
        self.recorder.tick(until);
    }

    /// A time with this mean: often shorter, sometimes much longer, and never zero.
    fn about(&mut self, mean_ms: f64) -> Ms {
        Ms(1 + (mean_ms * (0.25 + 3.0 * self.rng.f64() * self.rng.f64())) as u32)
    }
}
