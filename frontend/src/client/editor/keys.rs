//! What each key does.

use super::{Caret, Editor, Revert, motion};
use unblur_frontend::draw::geometry::LINE_HEIGHT;
use unblur_shared::code::Row;
use unblur_shared::event::EditCause;
use unblur_shared::units::{Column, LineNumber};
use web_sys::KeyboardEvent;

pub const ONE_LINE: &str = "The fix has to stay on one line.";
/// The code of a key that an input method has taken, such as Safari's confirming Enter.
const TAKEN_BY_IME: u32 = 229;

impl Editor {
    /// Returns whether the key was dealt with. Text arrives by other events.
    pub(super) fn key(&mut self, event: &KeyboardEvent) -> bool {
        if event.is_composing() || event.key_code() == TAKEN_BY_IME || self.composing.is_some() {
            return false;
        }
        let (shift, meta) = (event.shift_key(), event.meta_key());
        let by_word = event.ctrl_key() || event.alt_key();
        // Windows reports AltGr as Ctrl and Alt.
        let command = (event.ctrl_key() || meta) && !event.alt_key();
        let last = self.recorder.code().rows().len() - 1;
        let key = event.key();
        let forward = matches!(&*key, "ArrowRight" | "ArrowDown" | "PageDown" | "End" | "Delete");
        match &*key {
            "Home" | "End" if command => {
                self.go_to_end_of(if forward { last } else { 0 }, forward, shift)
            }
            "ArrowUp" | "ArrowDown" if meta => {
                self.go_to_end_of(if forward { last } else { 0 }, forward, shift)
            }
            "ArrowLeft" | "ArrowRight" if !meta => self.go_sideways(forward, by_word, shift),
            "End" | "ArrowRight" => self.go_to(self.row().chars.len(), shift),
            "Home" | "ArrowLeft" => {
                let indentation = motion::indentation(self.row());
                self.go_to(if self.caret.column == indentation { 0 } else { indentation }, shift);
            }
            "ArrowUp" | "ArrowDown" => self.go_vertically(1, forward),
            "PageUp" | "PageDown" if !command => {
                let view = &self.frame.y;
                let lines = (((view.end - view.start) / LINE_HEIGHT) as usize).max(2) - 1;
                let distance = lines as f64 * LINE_HEIGHT;
                self.drawing
                    .scroller
                    .scroll_by_with_x_and_y(0.0, if forward { distance } else { -distance });
                self.settle_scroll();
                self.go_vertically(lines, forward);
            }
            // Shift and Delete cuts.
            "Delete" if shift && !by_word => return false,
            "Backspace" | "Delete" => self.delete(forward, by_word),
            "Enter" if self.on_buggy_line() => self.hint(Some(ONE_LINE)),
            "Enter" => drop(self.replace(0..0, "", EditCause::Typing)),
            "Escape" => self.go_to(self.caret.column, false),
            // By code, so that these work on keyboards without Latin letters.
            _ if command => match char::from_u32(event.key_code()) {
                Some('Z') => self.revert(if shift { Revert::Redo } else { Revert::Undo }),
                Some('Y') => self.revert(Revert::Redo),
                Some('A') => self.select_line(),
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    pub(super) fn row(&self) -> &Row {
        &self.recorder.code().rows()[self.caret.line.index()]
    }

    pub(super) fn go_to(&mut self, column: Column, extend: bool) {
        self.move_caret(Caret { column, ..self.caret }, extend);
    }

    pub(super) fn select_line(&mut self) {
        self.anchor = Some(motion::indentation(self.row()));
        self.go_to(self.row().chars.len(), true);
    }

    fn go_to_end_of(&mut self, index: usize, far_end: bool, extend: bool) {
        let column = if far_end { self.recorder.code().rows()[index].chars.len() } else { 0 };
        self.move_caret(Caret { line: LineNumber::from_index(index), column }, extend);
    }

    fn next_column(&self, forward: bool, by_word: bool) -> Option<Column> {
        match by_word {
            true => motion::jump(self.row(), self.caret.column, forward),
            false => motion::step(&self.edges(self.caret.line), self.caret.column, forward),
        }
    }

    fn go_sideways(&mut self, forward: bool, by_word: bool, extend: bool) {
        let selection = self.selection();
        let neighbour = self.caret.line.index().wrapping_add_signed(if forward { 1 } else { -1 });
        let stays =
            (extend && self.on_buggy_line()) || neighbour >= self.recorder.code().rows().len();
        match self.next_column(forward, by_word) {
            _ if !(selection.is_empty() || extend || by_word) => {
                self.go_to(if forward { selection.end } else { selection.start }, false)
            }
            Some(column) => self.go_to(column, extend),
            None if stays => self.go_to(self.caret.column, extend),
            None => self.go_to_end_of(neighbour, !forward, false),
        }
    }

    fn go_vertically(&mut self, lines: usize, down: bool) {
        let goal = self.goal.unwrap_or(self.edges(self.caret.line)[self.caret.column]);
        let (index, last) = (self.caret.line.index(), self.recorder.code().rows().len() - 1);
        let line = LineNumber::from_index(if down {
            last.min(index + lines)
        } else {
            index.saturating_sub(lines)
        });
        self.move_caret(Caret { line, column: motion::nearest(&self.edges(line), goal) }, false);
        self.goal = Some(goal);
    }

    fn delete(&mut self, forward: bool, by_word: bool) {
        let column = self.caret.column;
        let columns = match self.next_column(forward, by_word) {
            _ if !self.selection().is_empty() => self.selection(),
            Some(other) => other.min(column)..other.max(column),
            None => column..column,
        };
        self.replace(columns, "", EditCause::Typing);
    }
}
