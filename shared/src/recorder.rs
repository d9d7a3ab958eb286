//! Rules 2, 3, 4 and 6 in motion: timed inputs go in, the window and the log come out.
//!
//! Whoever draws [`Recorder::window`] after each call draws exactly what the log says.

use crate::code::Code;
use crate::event::{BlurCause, EditCause, Event, EventKind, Input, Unblur};
use crate::line::{BadEdit, Edit, Line};
use crate::record::{Attempt, Format, Outcome, Reveal, Run, Task, kind};
use crate::units::{Column, LineNumber, Ms};
use crate::{visibility, window};
use std::ops::Range;

/// Every place of a line, for callers without a screen.
pub const ALL_IN_VIEW: Range<usize> = 0..usize::MAX;

/// A token on a line, with the places of that line that are on screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub line: LineNumber,
    pub place: usize,
    pub in_view: Range<usize>,
}

#[derive(Clone, Debug)]
struct Open {
    shown: Unblur,
    centre: usize,
    deadline: Ms,
}

#[derive(Clone, Debug)]
pub struct Recorder {
    task: Task,
    code: Code,
    reveal: Reveal,
    events: Vec<Event>,
    open: Option<Open>,
    now: Ms,
}

impl Recorder {
    pub fn new(task: Task, reveal: Reveal) -> Self {
        Recorder {
            code: Code::new(&task),
            task,
            reveal,
            events: Vec::new(),
            open: None,
            now: Ms(0),
        }
    }

    /// Continues a log that was saved at `saved`, after the page was closed for `gap`.
    pub fn resume(task: Task, reveal: Reveal, events: Vec<Event>, saved: Ms, gap: Ms) -> Self {
        let mut recorder = Recorder::new(task, reveal);
        let mut was_open = false;
        for event in &events {
            match &event.kind {
                // These edits were accepted once, on the same task.
                EventKind::Edit(edit, _) => drop(recorder.code.apply(edit)),
                EventKind::Unblur(_) => was_open = true,
                EventKind::Blur(_) => was_open = false,
                _ => {}
            }
        }
        recorder.now = events.last().map_or(saved, |last| last.t.max(saved));
        recorder.events = events;
        if was_open {
            recorder.push(EventKind::Blur(BlurCause::Closed));
        }
        recorder.push(EventKind::Resume(gap));
        recorder
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The latest instant that the recorder was told.
    pub fn now(&self) -> Ms {
        self.now
    }

    /// What is sharp now.
    pub fn window(&self) -> Option<&Unblur> {
        self.open.as_ref().map(|open| &open.shown)
    }

    /// When the window closes unless another input places it.
    pub fn deadline(&self) -> Option<Ms> {
        self.open.as_ref().map(|open| open.deadline)
    }

    /// Moves the clock on. An overdue window is closed at its deadline, not at `t`.
    pub fn tick(&mut self, t: Ms) {
        if let Some(deadline) = self.deadline().filter(|deadline| *deadline <= t) {
            self.now = deadline;
            self.close(BlurCause::Idle);
        }
        self.now = self.now.max(t);
    }

    /// The pointer moved onto a token or, with `None`, off the text.
    pub fn point(&mut self, t: Ms, target: Option<Target>) {
        self.tick(t);
        match target {
            Some(target) => self.place(target, Input::Pointer, self.now + self.reveal.idle_ms),
            None if self.window().is_some_and(|shown| shown.by == Input::Pointer) => {
                self.close(BlurCause::OffText)
            }
            None => {}
        }
    }

    /// The caret moved, or the text around it changed.
    pub fn caret(&mut self, t: Ms, line: LineNumber, column: Column, in_view: Range<usize>) {
        self.tick(t);
        match self.code.row(line).and_then(|row| window::caret_place(&row.pieces, column)) {
            Some(place) => {
                let deadline = self.now + self.reveal.idle_ms;
                self.place(Target { line, place, in_view }, Input::Caret, deadline);
            }
            None => self.close(BlurCause::OffText),
        }
    }

    /// Other places of the window's line are now on screen. That is no input: the deadline stays.
    pub fn view(&mut self, t: Ms, in_view: Range<usize>) {
        self.tick(t);
        if let Some(Open { shown, centre, deadline }) = self.open.clone() {
            self.place(Target { line: shown.line, place: centre, in_view }, shown.by, deadline);
        }
    }

    /// Edits the buggy line. Call [`Recorder::caret`] next, at the same `t`: the window that was
    /// open may hold tokens that are gone.
    pub fn edit(&mut self, t: Ms, edit: Edit, cause: EditCause) -> Result<(), BadEdit> {
        self.tick(t);
        if edit.remove > 0 || !edit.insert.is_empty() {
            self.code.apply(&edit)?;
            self.push(EventKind::Edit(edit, cause));
        }
        Ok(())
    }

    /// Logs something that happened to the page. Leaving it blurs at once.
    pub fn note(&mut self, t: Ms, kind: EventKind) {
        self.tick(t);
        match kind {
            EventKind::Hidden => self.close(BlurCause::Hidden),
            EventKind::FocusLost => self.close(BlurCause::FocusLost),
            _ => {}
        }
        self.push(kind);
    }

    /// Ends the attempt at `t`. The caller adds who made it, and in which run.
    pub fn finish(mut self, t: Ms, outcome: Outcome) -> Attempt {
        self.tick(t);
        Attempt {
            format: Format,
            kind: kind::Attempt::Attempt,
            id: String::new(),
            participant: String::new(),
            simulated: false,
            run: Run::default(),
            practice: false,
            position: None,
            visible_ms: visibility::visible_ms(&self.events, self.now, self.task.tokens.len()),
            task: self.task,
            reveal: self.reveal,
            duration_ms: self.now,
            events: self.events,
            outcome,
            patch: self.code.edited().map(Line::text),
            answer: None,
        }
    }

    fn place(&mut self, target: Target, by: Input, deadline: Ms) {
        let Target { line, place, in_view } = target;
        let pieces = self.code.row(line).map_or(&[][..], |row| &row.pieces);
        let around = window::around(place, self.reveal.window, pieces.len());
        let places = around.start.max(in_view.start)..around.end.min(in_view.end);
        let sharp = pieces.get(places).unwrap_or_default();
        let (Some(first), Some(last), Some(centre)) =
            (sharp.first(), sharp.last(), pieces.get(place))
        else {
            return self.close(BlurCause::OutOfView);
        };
        let shown = Unblur {
            tokens: sharp.iter().filter_map(|piece| piece.original).collect(),
            line,
            columns: [first.columns.start, last.columns.end],
            centre: centre.original,
            by,
        };
        if self.window() != Some(&shown) {
            self.push(EventKind::Unblur(shown.clone()));
        }
        self.open = Some(Open { shown, centre: place, deadline });
    }

    fn close(&mut self, cause: BlurCause) {
        if self.open.take().is_some() {
            self.push(EventKind::Blur(cause));
        }
    }

    fn push(&mut self, kind: EventKind) {
        self.events.push(Event { t: self.now, kind });
    }
}
