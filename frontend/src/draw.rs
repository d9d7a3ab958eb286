//! Draws code: blurred stand-ins for the lines near the viewport, and real text in the window alone.
//!
//! Blurred real text would leak through copying, searching, printing and forced colours. This goes
//! straight to the DOM: a pointer move changes a few text nodes, whatever the length of the code.

pub mod geometry;

use crate::dom::{child, set_attribute, set_px, translate};
use geometry::{Frame, GUTTER, Geometry, LINE_HEIGHT};
use std::ops::Range;
use unblur_shared::code::{Code, Row};
use unblur_shared::event::Unblur;
use unblur_shared::token::Family;
use unblur_shared::units::LineNumber;
use web_sys::{HtmlElement, Text};

/// Lines are made and blurred this many at a time.
const CHUNK: usize = 12;

/// Gives a line's HTML from its tokens and the left edge of each character, in cells.
pub type Painter = dyn Fn(&Row, &[f64]) -> String;

pub struct Drawing {
    pub scroller: HtmlElement,
    pub sheet: HtmlElement,
    /// Holds the window and never changes, which makes it cheap to animate.
    pub pane: HtmlElement,
    window: HtmlElement,
    pub geometry: Geometry,
    gutter: HtmlElement,
    painter: Box<Painter>,
    /// The chunks that exist, each with its index and its lines.
    chunks: Vec<(usize, HtmlElement, Vec<HtmlElement>)>,
    mounted: Range<usize>,
    /// The window's spans, which are reused.
    spans: Vec<(HtmlElement, Text, Option<Family>)>,
    window_is_yellow: bool,
    width: f64,
}

impl Drawing {
    /// Draws into `scroller`, an element of the class `code` that is already in the page.
    pub fn new(scroller: HtmlElement, code: &Code) -> Self {
        set_attribute(&scroller, "translate", "no");
        let sheet = child(&scroller, "div", "sheet");
        let gutter = child(&sheet, "div", "gutter");
        set_attribute(&gutter, "aria-hidden", "true");
        if let Some(line) = code.buggy_line() {
            set_px(&child(&sheet, "div", "stripe"), "top", geometry::top(line));
        }
        let pane = child(&sheet, "div", "");
        let window = child(&pane, "div", "");
        set_attribute(&window, "data-window", "");
        let geometry = Geometry::new(child(&sheet, "div", "ruler"));
        set_px(&sheet, "height", (code.rows().len() + 1) as f64 * LINE_HEIGHT);
        let (chunks, spans) = (Vec::new(), Vec::new());
        let painter = Box::new(stand_ins);
        let mut drawing = Drawing {
            scroller,
            sheet,
            pane,
            window,
            geometry,
            gutter,
            painter,
            chunks,
            mounted: 0..0,
            spans,
            window_is_yellow: false,
            width: 0.0,
        };
        drawing.measure(code);
        drawing
    }

    /// Measures the font and the viewport anew, as after zooming.
    pub fn measure(&mut self, code: &Code) {
        self.geometry.reset();
        code.rows().iter().for_each(|row| self.widen(row));
        self.follow_scroll(code);
    }

    pub fn frame(&self) -> Frame {
        Frame::of(&self.scroller)
    }

    pub fn follow_scroll(&mut self, code: &Code) {
        self.mount(code, &self.frame());
    }

    /// Makes the lines near the viewport, and drops the others.
    pub fn mount(&mut self, code: &Code, frame: &Frame) {
        let chunk_at = |y: f64| (y / LINE_HEIGHT) as usize / CHUNK;
        let count = code.rows().len();
        let wanted = chunk_at(frame.y.start).saturating_sub(1)
            ..count.div_ceil(CHUNK).min(chunk_at(frame.y.end) + 2);
        if wanted == self.mounted {
            return;
        }
        for (_, element, _) in self.chunks.extract_if(.., |(index, ..)| !wanted.contains(index)) {
            element.remove();
        }
        let mut numbers = String::new();
        for index in wanted.clone() {
            let lines = (index * CHUNK..count.min((index + 1) * CHUNK)).map(LineNumber::from_index);
            lines.clone().for_each(|line| numbers += &(line.0.to_string() + "\n"));
            if self.mounted.contains(&index) {
                continue;
            }
            let chunk = child(&self.sheet, "div", "chunk");
            set_attribute(&chunk, "aria-hidden", "true");
            set_px(&chunk, "top", (index * CHUNK) as f64 * LINE_HEIGHT);
            set_px(&chunk, "height", lines.len() as f64 * LINE_HEIGHT);
            let next = self.chunks.iter().position(|(other, ..)| *other > index);
            let _ = self
                .sheet
                .insert_before(&chunk, Some(next.map_or(&self.pane, |next| &self.chunks[next].1)));
            let elements = lines.map(|line| {
                let element = child(&chunk, "div", "");
                set_attribute(&element, "data-line", &line.0.to_string());
                self.paint(code, line, &element);
                element
            });
            let entry = (index, chunk.clone(), elements.collect());
            self.chunks.insert(next.unwrap_or(self.chunks.len()), entry);
        }
        self.gutter.set_text_content(Some(&numbers));
        set_px(&self.gutter, "padding-top", (wanted.start * CHUNK) as f64 * LINE_HEIGHT);
        set_px(&self.gutter, "height", count.min(wanted.end * CHUNK) as f64 * LINE_HEIGHT);
        self.mounted = wanted;
    }

    /// Draws a line again after an edit.
    pub fn redraw_line(&mut self, code: &Code, line: LineNumber) {
        self.geometry.forget(line);
        code.row(line).into_iter().for_each(|row| self.widen(row));
        if let Some((_, _, lines)) =
            self.chunks.iter().find(|(index, ..)| *index == line.index() / CHUNK)
        {
            self.paint(code, line, &lines[line.index() % CHUNK]);
        }
    }

    /// Draws the lines in another way from now on.
    pub fn repaint(&mut self, code: &Code, painter: Box<Painter>) {
        self.painter = painter;
        for (index, _, lines) in &self.chunks {
            for (offset, element) in lines.iter().enumerate() {
                self.paint(code, LineNumber::from_index(index * CHUNK + offset), element);
            }
        }
    }

    /// Makes exactly this window sharp.
    pub fn show(&mut self, code: &Code, shown: Option<&Unblur>) {
        let mut used = 0;
        let mut width = 0.0;
        if let Some((shown, row)) = shown.and_then(|shown| Some((shown, code.row(shown.line)?))) {
            let [mut from, to] = shown.columns.map(|column| column.min(row.chars.len()));
            let edges = self.geometry.edges(code, shown.line);
            translate(&self.window, edges[from], geometry::top(shown.line));
            width = edges[to] - edges[from];
            let buggy = Some(shown.line) == code.buggy_line();
            if std::mem::replace(&mut self.window_is_yellow, buggy) != buggy {
                self.window.set_class_name(if buggy { "buggy" } else { "" });
            }
            for piece in &row.pieces {
                if piece.columns.start >= from && piece.columns.end <= to {
                    self.set_span(
                        used,
                        &geometry::display(&row.chars, from..piece.columns.end),
                        piece.family,
                    );
                    (used, from) = (used + 1, piece.columns.end);
                }
            }
        }
        set_px(&self.window, "width", width);
        for (span, ..) in self.spans.drain(used..) {
            span.remove();
        }
    }

    fn set_span(&mut self, index: usize, text: &str, family: Family) {
        if index == self.spans.len() {
            let (span, node) =
                (child(&self.window, "span", ""), leptos::prelude::document().create_text_node(""));
            let _ = span.append_child(&node);
            self.spans.push((span, node, None));
        }
        let (span, node, drawn) = &mut self.spans[index];
        node.set_data(text);
        if drawn.replace(family) != Some(family) {
            span.set_class_name(family.name());
        }
    }

    fn paint(&self, code: &Code, line: LineNumber, element: &HtmlElement) {
        let cells: Vec<f64> =
            self.geometry.edges(code, line).iter().map(|x| x / self.geometry.cell).collect();
        element.set_inner_html(&(self.painter)(&code.rows()[line.index()], &cells));
    }

    fn widen(&mut self, row: &Row) {
        let width = GUTTER + self.geometry.most_width(&row.chars) + 2.0 * geometry::MARGIN;
        if width > self.width {
            self.width = width;
            set_px(&self.sheet, "width", width);
        }
    }
}

/// The [`Painter`] that gives away each token's length and colour, and nothing else.
pub fn stand_ins(row: &Row, cells: &[f64]) -> String {
    let mut html = String::new();
    let mut at = 0;
    for piece in &row.pieces {
        let [start, end] =
            [piece.columns.start, piece.columns.end].map(|column| (cells[column] + 0.5) as usize);
        html += &" ".repeat(start.saturating_sub(at));
        html += &[
            "<span class=",
            piece.family.name(),
            ">",
            &"x".repeat(end.saturating_sub(start)),
            "</span>",
        ]
        .concat();
        at = end;
    }
    html
}
