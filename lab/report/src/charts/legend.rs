//! The key above a chart.

use super::MARGIN;
use super::canvas::{Canvas, DASHED, INK, Style, text_width};

const LINE_HEIGHT: f64 = 18.0;

pub enum Key {
    Marker(Style),
    Baseline,
    /// A fill and its further attributes.
    Swatch(&'static str, &'static str),
    Dashed,
}

/// Sets the entries in lines from the top of the canvas, and returns where the chart can start.
pub fn draw<'a>(canvas: &mut Canvas, entries: impl IntoIterator<Item = (Key, &'a str)>) -> f64 {
    let (mut x, mut y) = (MARGIN, MARGIN + 6.0);
    let mut top = MARGIN;
    for (key, name) in entries {
        let width = 18.0 + text_width(name);
        if x > MARGIN && x + width > canvas.width - MARGIN {
            (x, y) = (MARGIN, y + LINE_HEIGHT);
        }
        match key {
            Key::Marker(style) => canvas.marker((x + 6.0, y), style, ""),
            Key::Baseline => canvas.baseline((x + 8.0, y)),
            Key::Swatch(fill, more) => canvas.rect((x + 1.0, y - 5.0), (10.0, 10.0), fill, more),
            Key::Dashed => canvas.line(&[(x + 8.0, y - 6.0), (x + 8.0, y + 6.0)], INK, 1.2, DASHED),
        }
        canvas.text((x + 16.0, y), name, "");
        x += width + 14.0;
        top = y + LINE_HEIGHT;
    }
    top
}
