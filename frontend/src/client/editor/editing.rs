//! Changing the buggy line: typing, composing, the clipboard, undo and reset.

use super::Editor;
use std::ops::Range;
use unblur_shared::event::{EditCause, EventKind};
use unblur_shared::line::{BadEdit, Edit, Line};
use unblur_shared::recorder::Recorder;
use unblur_shared::units::Column;

const UNDO_STEPS: usize = 500;

#[derive(Clone, Copy)]
pub enum Revert {
    Undo,
    Redo,
    Reset,
}

/// Earlier and later states of the line, identities included.
#[derive(Default)]
pub struct History {
    past: Vec<Line>,
    future: Vec<Line>,
    /// The last edit, while the next may join its step.
    group: Option<Edit>,
    /// Set while a composition goes on, all of which is one step.
    holding: bool,
}

impl History {
    /// The history of a log, so that undo still works after a reload.
    pub fn of(recorder: &Recorder) -> History {
        let mut history = History::default();
        let mut line = recorder.code().unedited().unwrap_or_default();
        for event in recorder.events() {
            if let EventKind::Edit(edit, cause) = &event.kind {
                history.add(line.clone(), edit, *cause);
                let _ = line.apply(edit);
            }
        }
        history.end_group();
        history
    }

    pub fn end_group(&mut self) {
        self.group = None;
    }

    fn add(&mut self, before: Line, edit: &Edit, cause: EditCause) {
        // A word that is typed, or a run of deletions, is one step.
        let continues = |last: Edit| match (last.insert.is_empty(), edit.insert.is_empty()) {
            _ if self.holding => true,
            (false, false) => edit.at == last.end() && edit.remove == 0 && edit.insert != " ",
            (true, true) => edit.at == last.at || edit.at + edit.remove == last.at,
            _ => false,
        };
        let joins = self.group.take().is_some_and(continues) && cause == EditCause::Typing;
        match cause {
            EditCause::Undo => {
                // A history that was rebuilt from the log has fewer steps, and may lack this one.
                let mut after = before.clone();
                let _ = after.apply(edit);
                self.past.pop_if(|top| *top == after);
                self.future.push(before);
            }
            EditCause::Redo => {
                self.future.pop();
                self.past.push(before);
            }
            _ => {
                self.future.clear();
                self.past.extend((!joins).then_some(before));
            }
        }
        if self.past.len() > UNDO_STEPS {
            self.past.remove(0);
        }
        self.group = (cause == EditCause::Typing).then(|| edit.clone());
    }
}

impl Editor {
    /// Replaces some columns of the caret's line, if it is the buggy one.
    pub(super) fn replace(&mut self, columns: Range<Column>, text: &str, cause: EditCause) -> bool {
        if !self.on_buggy_line() {
            self.hint(Some(match self.recorder.code().buggy_line() {
                Some(_) => "Only the yellow line can be edited.",
                None => "This code cannot be edited. Type your answer in the box.",
            }));
            return false;
        }
        self.apply(Edit::typed(columns, text), cause)
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.note(EventKind::Paste(text.chars().count() as u32));
        let mut lines: Vec<&str> = text.split(['\n', '\r']).collect();
        if lines.len() > 1 {
            lines = lines.into_iter().map(str::trim).filter(|line| !line.is_empty()).collect();
        }
        self.replace(self.selection(), &lines.join(" "), EditCause::Paste);
    }

    /// The selected text, if all of it is sharp.
    pub(super) fn copy(&mut self) -> Option<String> {
        self.recorder.tick(self.clock.now());
        let (selection, line) = (self.selection(), self.caret.line);
        let row = self.recorder.code().row(line)?;
        let [from, to] = self
            .recorder
            .window()
            .filter(|window| window.line == line)
            .map_or([0, 0], |window| window.columns);
        let readable = selection
            .clone()
            .all(|column| (from..to).contains(&column) || row.chars[column].is_whitespace());
        let copied = (readable && !selection.is_empty()).then(|| row.text(selection));
        self.hint(
            copied
                .is_none()
                .then_some("Only selected text that is sharp, on the yellow line, can be copied."),
        );
        copied
    }

    /// Shows what an input method has composed so far, in place of what it had before.
    pub(super) fn compose(&mut self, text: &str) {
        let Some(columns) = self.composing.clone() else { return };
        let unchanged = self
            .recorder
            .code()
            .row(self.caret.line)
            .is_some_and(|row| row.text(columns.clone()) == text);
        if !(unchanged && self.history.holding)
            && self.replace(columns.clone(), text, EditCause::Typing)
        {
            self.composing = Some(columns.start..self.caret.column);
            self.history.holding = true;
        }
    }

    pub(super) fn end_composition(&mut self, text: &str) {
        self.compose(text);
        self.composing = None;
        self.history.holding = false;
    }

    pub(super) fn revert(&mut self, how: Revert) {
        let code = self.recorder.code();
        let (target, cause) = match how {
            Revert::Undo => (self.history.past.last().cloned(), EditCause::Undo),
            Revert::Redo => (self.history.future.last().cloned(), EditCause::Redo),
            Revert::Reset => (code.unedited(), EditCause::Reset),
        };
        let Some((line, target)) = code.edited().zip(target) else { return };
        match how {
            _ if *line != target => drop(self.apply(line.edit_to(&target), cause)),
            // A cancelled composition leaves a step that changes nothing.
            Revert::Undo if self.history.past.pop().is_some() => self.revert(how),
            _ => {}
        }
    }

    fn apply(&mut self, edit: Edit, cause: EditCause) -> bool {
        let (t, code) = (self.clock.now(), self.recorder.code());
        let Some((line, before)) = code.buggy_line().zip(code.edited().cloned()) else {
            return false;
        };
        if let Err(bad) = self.recorder.edit(t, edit.clone(), cause) {
            self.hint(Some(if bad == BadEdit::TooLong {
                "The line cannot be that long."
            } else {
                super::keys::ONE_LINE
            }));
            return false;
        }
        if edit.remove > 0 || !edit.insert.is_empty() {
            self.history.add(before, &edit, cause);
        }
        (self.caret.line, self.caret.column, self.anchor) = (line, edit.end(), None);
        self.drawing.redraw_line(self.recorder.code(), line);
        // The same window may now hold other text.
        self.drawn = None;
        self.reveal_caret(t);
        if self.drawn.is_none() {
            self.drawing.show(self.recorder.code(), None);
        }
        self.clock.save_soon();
        true
    }
}
