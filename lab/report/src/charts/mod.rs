//! Figures as plain SVG: real text, no style sheet and no ids, so that they can be edited, converted
//! and put side by side in one page.

mod axis;
mod canvas;
pub mod curves;
pub mod dots;
pub mod heatmap;
pub mod histograms;
mod legend;

pub use axis::Axis;
pub use canvas::{Canvas, Style};

/// About the width of a page's text.
const WIDTH: f64 = 680.0;
const MARGIN: f64 = 10.0;

pub struct Figure {
    /// The file's name, without its ending.
    pub name: String,
    pub caption: String,
    /// The page shows it only when asked.
    pub folded: bool,
    pub canvas: Canvas,
}

impl Figure {
    pub fn path(&self) -> String {
        format!("figures/{}.svg", self.name)
    }

    /// A figure travels without its page, so it says itself when it shows simulated data.
    pub fn svg(&self, simulated: bool) -> String {
        self.canvas.svg(&self.caption, simulated.then_some("From a report with simulated data"))
    }
}
