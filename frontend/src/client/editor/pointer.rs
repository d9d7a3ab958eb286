//! What pointing, clicking and scrolling do.

use super::{Caret, Editor, motion};
use unblur_frontend::draw::geometry::LINE_HEIGHT;
use unblur_shared::recorder::Target;
use unblur_shared::units::{LineNumber, Ms};
use unblur_shared::window;

impl Editor {
    /// The pointer is at this point of the browser's viewport, or has left the editor.
    pub(super) fn pointer_moved(&mut self, to: Option<(f64, f64)>, pressed: bool) {
        // Browsers repeat the last position when the page changes under a still pointer.
        if to == self.pointer {
            return;
        }
        self.pointer = to;
        self.dragging &= pressed;
        match to.filter(|_| self.dragging) {
            Some(point) => self.go_to(
                motion::nearest(&self.edges(self.caret.line), self.frame.locate(point).0),
                true,
            ),
            None => self.point(self.clock.now()),
        }
        self.draw_window();
    }

    /// `clicks` is 2 for a double click.
    pub(super) fn pressed(&mut self, point: (f64, f64), clicks: i32, extend: bool) {
        let (x, y) = self.frame.locate(point);
        if x >= self.frame.x.end || y >= self.frame.y.end {
            return; // On a scrollbar.
        }
        let line = LineNumber::from_index(
            ((y / LINE_HEIGHT) as usize).min(self.recorder.code().rows().len() - 1),
        );
        self.move_caret(Caret { line, column: motion::nearest(&self.edges(line), x) }, extend);
        self.dragging = clicks == 1 && self.on_buggy_line();
        match window::pointer_place(&self.token_edges(line), x) {
            _ if clicks > 2 => self.select_line(),
            Some(place) if clicks == 2 => {
                let token = self.row().pieces[place].columns.clone();
                self.anchor = Some(token.start);
                self.go_to(token.end, true);
            }
            _ => {}
        }
    }

    /// Scrolling that the caret did not cause counts as a pointer move.
    pub(super) fn scrolled(&mut self) {
        let (t, before) = (self.clock.now(), (self.frame.x.start, self.frame.y.start));
        self.settle_scroll();
        if before != (self.frame.x.start, self.frame.y.start) {
            self.point(t);
            self.clip_window(t);
        }
    }

    fn point(&mut self, t: Ms) {
        let frame = &self.frame;
        let on_screen = |(x, y): &(f64, f64)| frame.x.contains(x) && frame.y.contains(y);
        let at = self
            .pointer
            .map(|point| frame.locate(point))
            .filter(on_screen)
            .filter(|_| !self.unfocused);
        let target = at.and_then(|(x, y)| {
            let line = LineNumber::from_index((y / LINE_HEIGHT) as usize);
            let place = window::pointer_place(&self.token_edges(line), x)?;
            Some(Target { line, place, in_view: self.in_view(line) })
        });
        self.recorder.point(t, target);
    }
}
