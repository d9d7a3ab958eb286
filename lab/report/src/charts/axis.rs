//! Linear axes with round ticks.

use super::canvas::{Canvas, END, GRID, INK, MIDDLE, text_width};
use std::ops::Range;

const TICK: f64 = 4.0;
/// Below a plot, for the ticks and the label.
pub const BOTTOM: f64 = 44.0;

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    /// The axis covers at least this, whatever the values.
    pub range: Range<f64>,
    pub percent: bool,
    /// The smallest step between ticks.
    pub finest: f64,
}

impl Axis {
    pub fn new(label: &str, range: Range<f64>) -> Self {
        Axis { label: label.into(), range, percent: false, finest: 0.0 }
    }

    pub fn percent(label: &str, range: Range<f64>) -> Self {
        Axis { percent: true, ..Axis::new(label, range) }
    }

    pub fn whole(label: &str, range: Range<f64>) -> Self {
        Axis { finest: 1.0, ..Axis::new(label, range) }
    }

    /// Widens the axis to hold `values` and to end on ticks, about `steps` of them apart.
    pub fn fit(&self, values: impl IntoIterator<Item = f64>, steps: f64) -> Ticks<'_> {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((self.range.start, self.range.end), widen);
        let rough = ((high - low) / steps).max(self.finest).max(1e-6);
        let power = 10f64.powf(rough.log10().floor());
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
        let step = round.find(|step| *step >= rough * (1.0 - 1e-9)).unwrap_or(10.0 * power);
        let first = (low / step + 1e-6).floor() as i64;
        Ticks { axis: self, step, first, last: ((high / step - 1e-6).ceil() as i64).max(first + 1) }
    }
}

pub struct Ticks<'a> {
    axis: &'a Axis,
    step: f64,
    /// In steps from zero.
    first: i64,
    last: i64,
}

impl Ticks<'_> {
    /// Where `value` lies when the axis runs from one end of `span` to the other.
    pub fn place(&self, value: f64, span: &Range<f64>) -> f64 {
        let along = (value / self.step - self.first as f64) / (self.last - self.first) as f64;
        span.start + along * (span.end - span.start)
    }

    fn labelled(&self) -> impl Iterator<Item = (f64, String)> {
        let (scale, unit) = if self.axis.percent { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(self.step * scale).log10() - 1e-6).ceil().max(0.0) as usize;
        (self.first..=self.last).map(move |steps| {
            let value = steps as f64 * self.step;
            (value, format!("{:.decimals$}{unit}", value * scale).replace('-', "−"))
        })
    }

    /// The room that the axis needs on the left of its plot.
    pub fn left_width(&self) -> f64 {
        self.labelled().map(|(_, label)| text_width(&label)).fold(0.0, f64::max) + 28.0
    }

    pub fn draw_grid(&self, canvas: &mut Canvas, frame: &Frame) {
        for (value, _) in self.labelled() {
            let x = self.place(value, &frame.x);
            canvas.line(&[(x, frame.y.start), (x, frame.y.end)], GRID, 1.0, "");
        }
    }

    /// The ticks' labels alone, centred on the height `y`.
    pub fn draw_labels(&self, canvas: &mut Canvas, frame: &Frame, y: f64) {
        for (value, label) in self.labelled() {
            canvas.text((self.place(value, &frame.x), y), &label, MIDDLE);
        }
    }

    pub fn draw_below(&self, canvas: &mut Canvas, frame: &Frame) {
        let y = frame.y.start;
        canvas.line(&[(frame.x.start, y), (frame.x.end, y)], INK, 1.0, "");
        for (value, _) in self.labelled() {
            let x = self.place(value, &frame.x);
            canvas.line(&[(x, y), (x, y + TICK)], INK, 1.0, "");
        }
        self.draw_labels(canvas, frame, y + 13.0);
        canvas.text(((frame.x.start + frame.x.end) / 2.0, y + 31.0), &self.axis.label, MIDDLE);
    }

    /// With its grid lines. Its label is centred on the canvas's column `label_x`.
    pub fn draw_left(&self, canvas: &mut Canvas, frame: &Frame, label_x: f64) {
        let x = frame.x.start;
        for (value, label) in self.labelled() {
            let y = self.place(value, &frame.y);
            canvas.line(&[(x, y), (frame.x.end, y)], GRID, 1.0, "");
            canvas.line(&[(x - TICK, y), (x, y)], INK, 1.0, "");
            canvas.text((x - TICK - 3.0, y), &label, END);
        }
        canvas.line(&[(x, frame.y.start), (x, frame.y.end)], INK, 1.0, "");
        canvas.upright_text((label_x, (frame.y.start + frame.y.end) / 2.0), &self.axis.label);
    }
}

/// A plot's place on the canvas: from left to right, and from bottom to top.
pub struct Frame {
    pub x: Range<f64>,
    pub y: Range<f64>,
}
