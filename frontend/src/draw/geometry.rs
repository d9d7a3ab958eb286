//! Where characters are on screen. `x` and `y` are CSS pixels from the first line's start.

use crate::dom::property;
use leptos::prelude::document;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use unblur_shared::code::Code;
use unblur_shared::units::{Column, LineNumber};
use web_sys::HtmlElement;

/// As in `style/code.css`.
pub const LINE_HEIGHT: f64 = 24.0;
pub const GUTTER: f64 = 64.0;
/// Room kept beside the caret when scrolling sideways.
pub const MARGIN: f64 = 48.0;
const TAB_STOP: usize = 4;

pub fn top(line: LineNumber) -> f64 {
    line.index() as f64 * LINE_HEIGHT
}

/// The part of the code that is on screen.
pub struct Frame {
    pub x: Range<f64>,
    pub y: Range<f64>,
    /// Where that part begins in the browser's viewport.
    corner: (f64, f64),
}

impl Frame {
    pub fn of(scroller: &HtmlElement) -> Frame {
        let [left, top] = ["scrollLeft", "scrollTop"]
            .map(|name| property(scroller, name).as_f64().unwrap_or(0.0));
        let rect = scroller.get_bounding_client_rect();
        Frame {
            x: left..left + f64::from(scroller.client_width()) - GUTTER,
            y: top..top + f64::from(scroller.client_height()),
            corner: (rect.left() + GUTTER, rect.top()),
        }
    }

    /// From the browser's viewport to the code.
    pub fn locate(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (x - self.corner.0 + self.x.start, y - self.corner.1 + self.y.start)
    }

    /// The least scrolling that shows `x` on a line, if any is needed.
    pub fn scroll_to_show(&self, line: LineNumber, x: f64) -> Option<(f64, f64)> {
        let nearest = |view: &Range<f64>, wanted: Range<f64>| {
            view.start.max(wanted.end - (view.end - view.start)).min(wanted.start).max(0.0)
        };
        let to = (
            nearest(&self.x, x - MARGIN..x + MARGIN),
            nearest(&self.y, top(line)..top(line) + LINE_HEIGHT),
        );
        ((to.0 - self.x.start).abs() >= 1.0 || (to.1 - self.y.start).abs() >= 1.0).then_some(to)
    }
}

pub struct Geometry {
    /// The width of an ASCII character.
    pub cell: f64,
    ruler: HtmlElement,
    /// Lines with other characters, which the browser had to measure.
    measured: RefCell<Vec<(LineNumber, Rc<[f64]>)>>,
}

impl Geometry {
    pub fn new(ruler: HtmlElement) -> Self {
        Geometry { cell: 1.0, ruler, measured: RefCell::default() }
    }

    pub fn reset(&mut self) {
        const SAMPLE: usize = 200;
        self.ruler.set_text_content(Some(&"x".repeat(SAMPLE)));
        self.cell = (self.ruler.get_bounding_client_rect().width() / SAMPLE as f64).max(1.0);
        self.ruler.set_text_content(None);
        self.measured.take();
    }

    pub fn forget(&self, line: LineNumber) {
        self.measured.borrow_mut().retain(|(other, _)| *other != line);
    }

    /// The `x` of each column of a line, its end included.
    pub fn edges(&self, code: &Code, line: LineNumber) -> Rc<[f64]> {
        let chars = code.row(line).map_or(&[][..], |row| &row.chars);
        if chars.iter().all(char::is_ascii) {
            return stops(chars, |_| 1).map(|cells| cells as f64 * self.cell).collect();
        }
        let mut measured = self.measured.borrow_mut();
        if let Some((_, edges)) = measured.iter().find(|(other, _)| *other == line) {
            return edges.clone();
        }
        let edges = self.measure(chars);
        measured.push((line, edges.clone()));
        edges
    }

    /// A width that the line does not exceed, found without measuring it.
    pub fn most_width(&self, chars: &[char]) -> f64 {
        stops(chars, |c| if c.is_ascii() { 1 } else { 3 }).last().unwrap_or(0) as f64 * self.cell
    }

    /// The real text is in the page only while this runs, so nothing can find or paint it.
    fn measure(&self, chars: &[char]) -> Rc<[f64]> {
        let text = document().create_text_node(&display(chars, 0..chars.len()));
        let _ = self.ruler.append_child(&text);
        let range =
            document().create_range().ok().filter(|range| range.set_start(&text, 0).is_ok());
        let width = |units: usize| {
            let range = range.as_ref().filter(|range| range.set_end(&text, units as u32).is_ok());
            range.map_or(0.0, |range| range.get_bounding_client_rect().width())
        };
        let edges = stops(chars, char::len_utf16).map(width).collect();
        text.remove();
        edges
    }
}

/// How many spaces each tab stands for, and 1 for any other character.
fn repeats(chars: &[char]) -> impl Iterator<Item = (char, usize)> {
    chars.iter().scan(0, |at, &c| {
        let count = if c == '\t' { TAB_STOP - *at % TAB_STOP } else { 1 };
        *at += count;
        Some((if c.is_ascii_control() { ' ' } else { c }, count))
    })
}

/// The running total of `size` over a line as it is displayed, at each column.
pub fn stops(chars: &[char], size: fn(char) -> usize) -> impl Iterator<Item = usize> {
    let totals = repeats(chars).scan(0, move |total, (c, count)| {
        *total += size(c) * count;
        Some(*total)
    });
    std::iter::once(0).chain(totals)
}

/// Some columns of a line as they are displayed, with tabs as spaces.
pub fn display(chars: &[char], columns: Range<Column>) -> String {
    let part = repeats(chars).take(columns.end).skip(columns.start);
    part.flat_map(|(c, count)| std::iter::repeat_n(c, count)).collect()
}
