//! The blurred editor: turns input into calls on the recorder, and draws what the recorder says.

mod clock;
mod editing;
mod keys;
mod listeners;
mod motion;
mod pointer;

pub use editing::Revert;

use clock::Clock;
use editing::History;
use leptos::prelude::{document, window};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use unblur_frontend::dom::{self, Listener};
use unblur_frontend::draw::Drawing;
use unblur_frontend::draw::geometry::{self, Frame, LINE_HEIGHT};
use unblur_shared::event::{EventKind, Unblur, Viewport};
use unblur_shared::record::{Attempt, Outcome};
use unblur_shared::recorder::Recorder;
use unblur_shared::units::{Column, LineNumber, Ms};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

const CLICK_THE_CODE: &str = "Click the code to go on.";

/// What the editor tells the page around it.
pub struct Hooks {
    /// Why an input did nothing, or `None` once one did something.
    pub hint: Box<dyn Fn(Option<&'static str>)>,
    /// The log so far, for safe keeping.
    pub save: Box<dyn Fn(&Recorder)>,
}

/// The editor stops listening when this is dropped.
pub struct Handle {
    editor: Rc<RefCell<Editor>>,
    listeners: Vec<Listener>,
}

#[derive(Clone, Copy, PartialEq)]
struct Caret {
    line: LineNumber,
    column: Column,
}

struct Editor {
    recorder: Recorder,
    clock: Clock,
    hooks: Hooks,
    drawing: Drawing,
    /// Takes keys and compositions. It never holds the code, so it cannot give it away.
    input: HtmlInputElement,
    caret_bar: HtmlElement,
    selection_bar: HtmlElement,
    caret: Caret,
    /// The selection's other end. Only the buggy line has selections.
    anchor: Option<Column>,
    /// The `x` that moving up and down keeps to.
    goal: Option<f64>,
    history: History,
    /// The columns of the text that an input method is composing.
    composing: Option<Range<Column>>,
    /// Where the pointer is in the browser's viewport, while it is over the editor.
    pointer: Option<(f64, f64)>,
    dragging: bool,
    /// What is on screen, as of the last scrolling or resizing that has been dealt with.
    frame: Frame,
    unfocused: bool,
    /// The page was left. If the browser brings it back from its cache, its clock has run on.
    closed: bool,
    drawn: Option<Unblur>,
    viewport: Option<Viewport>,
}

impl Handle {
    /// Draws the code, all blurred. Nothing happens until [`Handle::start`].
    pub fn new(scroller: HtmlElement, recorder: Recorder, idle: Ms, hooks: Hooks) -> Handle {
        let code = recorder.code();
        let drawing = Drawing::new(scroller, code);
        let selection_bar = dom::child(&drawing.sheet, "div", "selection");
        let caret_bar = dom::child(&drawing.sheet, "div", "caret");
        let input = dom::child(&caret_bar, "input", "");
        for (name, value) in [
            ("aria-label", "Code editor. The arrow keys reveal the code."),
            ("autocomplete", "off"),
            ("autocapitalize", "off"),
            ("autocorrect", "off"),
            ("spellcheck", "false"),
            ("disabled", ""),
        ] {
            dom::set_attribute(&input, name, value);
        }
        let line = code.buggy_line().unwrap_or(LineNumber(1));
        let frame = drawing.frame();
        if geometry::top(line) + LINE_HEIGHT > frame.y.end {
            drawing.scroller.scroll_to_with_x_and_y(0.0, geometry::top(line) - frame.y.end / 2.0);
        }
        let mut editor = Editor {
            caret: Caret { line, column: code.row(line).map_or(0, motion::indentation) },
            history: History::of(&recorder),
            clock: Clock::new(&drawing.pane, idle),
            recorder,
            hooks,
            drawing,
            input: input.unchecked_into(),
            caret_bar,
            selection_bar,
            anchor: None,
            goal: None,
            composing: None,
            pointer: None,
            dragging: false,
            frame,
            unfocused: false,
            closed: false,
            drawn: None,
            viewport: None,
        };
        editor.settle_scroll();
        editor.draw_caret();
        Handle { editor: Rc::new(RefCell::new(editor)), listeners: Vec::new() }
    }

    /// Starts the clock, or lets it run on from where the log ends.
    pub fn start(&mut self) {
        self.listeners = listeners::attach(&self.editor);
        let mut editor = self.editor.borrow_mut();
        let elapsed = editor.recorder.now();
        editor.clock.start(elapsed);
        editor.input.set_disabled(false);
        editor.focus();
        editor.resized();
        if document().hidden() {
            editor.note(EventKind::Hidden);
        }
        editor.save();
        clock::keep_beating(Rc::downgrade(&self.editor));
    }

    pub fn revert(&self, how: Revert) {
        let mut editor = self.editor.borrow_mut();
        editor.revert(how);
        editor.focus();
    }

    pub fn finish(self, outcome: Outcome) -> Attempt {
        let editor = self.editor.borrow();
        editor.recorder.clone().finish(editor.clock.now(), outcome)
    }
}

impl Editor {
    fn focus(&self) {
        let _ = self
            .input
            .focus_with_options(dom::object(&[("preventScroll", true.into())]).unchecked_ref());
    }

    fn hint(&self, hint: Option<&'static str>) {
        (self.hooks.hint)(hint);
    }

    fn on_buggy_line(&self) -> bool {
        Some(self.caret.line) == self.recorder.code().buggy_line()
    }

    fn selection(&self) -> Range<Column> {
        let (column, anchor) = (self.caret.column, self.anchor.unwrap_or(self.caret.column));
        column.min(anchor)..column.max(anchor)
    }

    fn edges(&self, line: LineNumber) -> Rc<[f64]> {
        self.drawing.geometry.edges(self.recorder.code(), line)
    }

    /// The left and right edge of each token of a line.
    fn token_edges(&self, line: LineNumber) -> Vec<Range<f64>> {
        let (edges, row) = (self.edges(line), self.recorder.code().row(line));
        row.iter()
            .flat_map(|row| &row.pieces)
            .map(|piece| edges[piece.columns.start]..edges[piece.columns.end])
            .collect()
    }

    /// The places of a line that are on screen, wholly or in part.
    fn in_view(&self, line: LineNumber) -> Range<usize> {
        let (top, frame) = (geometry::top(line), &self.frame);
        if top + LINE_HEIGHT <= frame.y.start || top >= frame.y.end {
            return 0..0;
        }
        let tokens = self.token_edges(line);
        tokens.partition_point(|token| token.end <= frame.x.start)
            ..tokens.partition_point(|token| token.start < frame.x.end)
    }

    /// Moves the caret, and selects what it passes on the buggy line if `extend` is set.
    fn move_caret(&mut self, to: Caret, extend: bool) {
        let selects = extend && self.on_buggy_line() && to.line == self.caret.line;
        self.anchor = selects.then(|| self.anchor.unwrap_or(self.caret.column));
        self.caret = to;
        self.history.end_group();
        self.reveal_caret(self.clock.now());
    }

    /// Scrolls to the caret and gives it the window.
    fn reveal_caret(&mut self, t: Ms) {
        let Caret { line, column } = self.caret;
        if let Some((x, y)) = self.frame.scroll_to_show(line, self.edges(line)[column]) {
            self.drawing.scroller.scroll_to_with_x_and_y(x, y);
            self.settle_scroll();
        }
        self.goal = None;
        self.recorder.caret(t, line, column, self.in_view(line));
        self.hint(None);
        self.draw_caret();
        self.draw_window();
    }

    /// Draws the lines that scrolling brought in, and marks that scrolling as dealt with.
    fn settle_scroll(&mut self) {
        self.frame = self.drawing.frame();
        self.drawing.mount(self.recorder.code(), &self.frame);
    }

    /// Takes out of the window what is no longer on screen.
    fn clip_window(&mut self, t: Ms) {
        if let Some(line) = self.recorder.window().map(|window| window.line) {
            self.recorder.view(t, self.in_view(line));
        }
        self.draw_window();
    }

    fn draw_caret(&mut self) {
        let (edges, top, selection) =
            (self.edges(self.caret.line), geometry::top(self.caret.line), self.selection());
        dom::translate(&self.caret_bar, edges[self.caret.column] - 1.0, top);

        if !selection.is_empty() {
            dom::translate(&self.selection_bar, edges[selection.start], top);
        }
        dom::set_px(&self.selection_bar, "width", edges[selection.end] - edges[selection.start]);
    }

    fn draw_window(&mut self) {
        if self.drawn.as_ref() != self.recorder.window() {
            self.drawn = self.recorder.window().cloned();
            self.drawing.show(self.recorder.code(), self.drawn.as_ref());
        }
        if let Some(deadline) = self.recorder.deadline() {
            self.clock.hide_window_at(deadline, self.recorder.now());
        }
    }

    fn note(&mut self, kind: EventKind) {
        self.recorder.note(self.clock.now(), kind);
        self.draw_window();
    }

    fn set_focused(&mut self, focused: bool) {
        if focused == self.unfocused {
            self.unfocused = !focused;
            self.note(if focused { EventKind::Focus } else { EventKind::FocusLost });
            self.hint((!focused).then_some(CLICK_THE_CODE));
            self.save();
        }
    }

    fn resized(&mut self) {
        let size = |name| dom::property(&window(), name).as_f64().unwrap_or(0.0) as u32;
        let zoom = (window().device_pixel_ratio() * 100.0 + 0.5) as u32;
        let viewport = Viewport { width: size("innerWidth"), height: size("innerHeight"), zoom };
        if self.viewport.replace(viewport) != Some(viewport) {
            self.note(EventKind::Viewport(viewport));
        }
        self.drawing.measure(self.recorder.code());
        self.drawing.show(self.recorder.code(), self.drawn.as_ref());
        self.settle_scroll();
        self.clip_window(self.clock.now());
        self.draw_caret();
    }

    fn save(&mut self) {
        if self.closed {
            return;
        }
        self.recorder.tick(self.clock.now());
        self.draw_window();
        self.clock.saved();
        (self.hooks.save)(&self.recorder);
    }
}
