//! A task's code once for each group, each token coloured by its share of the attention.

use super::MARGIN;
use super::canvas::{BOLD, Canvas, END, FAINT, GRID, INK, Point, escaped, shortened, text_width};
use crate::table::Unit;
use unblur_analysis::task::Version;
use unblur_shared::heat;
use unicode_width::UnicodeWidthChar;

const CODE_FONT: &str = r#"font-family="'DejaVu Sans Mono', Menlo, 'Liberation Mono', 'Courier New', monospace" font-size="11""#;
/// The advance of those fonts at that size.
const CELL: f64 = 6.62;
const LINE_HEIGHT: f64 = 16.0;
const TAB: usize = 4;
/// A longer line continues below.
const WRAP: usize = 90;
const GUTTER: f64 = 38.0;
const HEAD: f64 = 22.0;
const FOOT: f64 = 56.0;
const GAP: f64 = 18.0;
const LEAST_WIDTH: f64 = 300.0;
/// Panels stand side by side up to this width, and at least in twos.
const ROW_WIDTH: f64 = 1650.0;
const UNSEEN: &str = "#dcdfe3";

pub struct Panel {
    pub name: String,
    pub detail: String,
    /// For each token. `None` where no subject had any attention.
    pub shares: Option<Vec<f64>>,
    pub seen: Vec<bool>,
}

/// A token's text and place, in character cells.
struct Placed {
    text: String,
    row: usize,
    column: usize,
    width: usize,
}

struct Layout {
    tokens: Vec<Placed>,
    /// The row on which each line starts.
    lines: Vec<usize>,
    rows: usize,
    width: f64,
}

impl Layout {
    fn of(version: &Version) -> Self {
        let (mut tokens, mut lines, mut rows) = (Vec::new(), Vec::new(), 0);
        let advance = |column: usize, c: &char| match c {
            '\t' => column + TAB - column % TAB,
            c => column + c.width().unwrap_or(1),
        };
        for line in version.code.rows() {
            lines.push(rows);
            let (mut column, mut done) = (0, 0);
            for piece in &line.pieces {
                column = line.chars[done..piece.columns.start].iter().fold(column, advance);
                let text = line.text(piece.columns.clone()).replace('\t', " ");
                let width = text.chars().fold(0, |width, c| advance(width, &c));
                if column + width > WRAP && column > 2 * TAB {
                    (rows, column) = (rows + 1, 2 * TAB);
                }
                tokens.push(Placed { text, row: rows, column, width });
                (column, done) = (column + width, piece.columns.end);
            }
            rows += 1;
        }
        let columns = tokens.iter().map(|token| token.column + token.width).max().unwrap_or(0);
        Layout { tokens, lines, rows, width: GUTTER + CELL * columns as f64 + 6.0 }
    }
}

pub fn draw(version: &Version, panels: &[Panel]) -> Canvas {
    let layout = Layout::of(version);
    let title = |panel: &Panel| {
        1.1 * text_width(&shortened(&panel.name)) + text_width(&panel.detail) + 16.0
    };
    let width = panels.iter().map(title).fold(layout.width.max(LEAST_WIDTH), f64::max);
    let height = HEAD + LINE_HEIGHT * layout.rows as f64 + FOOT;
    let across = ((ROW_WIDTH / width) as usize).max(2).min(panels.len());
    let mut canvas = Canvas::new(2.0 * MARGIN + (width + GAP) * across as f64 - GAP);
    for (index, panel) in panels.iter().enumerate() {
        let (column, row) = ((index % across) as f64, (index / across) as f64);
        let corner = (MARGIN + (width + GAP) * column, MARGIN + height * row);
        draw_panel(&mut canvas, version, &layout, panel, corner, width);
    }
    canvas.height = height * panels.len().div_ceil(across) as f64;
    canvas
}

fn draw_panel(
    canvas: &mut Canvas,
    version: &Version,
    layout: &Layout,
    panel: &Panel,
    (left, head): Point,
    width: f64,
) {
    let faint = format!(r#"fill="{FAINT}""#);
    canvas.text((left, head + 6.0), &shortened(&panel.name), BOLD);
    canvas.text((left + width, head + 6.0), &panel.detail, &format!("{END} {faint}"));
    let top = head + HEAD;
    let height = LINE_HEIGHT * layout.rows as f64;
    canvas.rect((left, top - 4.0), (width, height + 8.0), "none", &format!(r#"stroke="{GRID}""#));
    let row_top = |row: usize| top + LINE_HEIGHT * row as f64;
    let most = panel.shares.iter().flatten().copied().fold(0.0, f64::max);

    canvas.raw(&format!(r#"<g {CODE_FONT} xml:space="preserve">"#));
    for (index, &row) in layout.lines.iter().enumerate() {
        let y = row_top(row) + LINE_HEIGHT / 2.0;
        canvas.text(
            (left + GUTTER - 10.0, y),
            &(index + 1).to_string(),
            &format!(r#"{END} font-size="9" {faint}"#),
        );
    }
    let mut marked = None;
    for (index, token) in layout.tokens.iter().enumerate() {
        let (x, y) = (left + GUTTER + CELL * token.column as f64, row_top(token.row));
        let fill = match panel.shares.as_ref().map(|shares| shares[index]) {
            Some(share) if share > 0.0 => Some(heat::css(share, most)),
            _ => (!panel.seen[index]).then(|| UNSEEN.into()),
        };
        if let Some(fill) = fill {
            canvas.rect((x, y + 1.0), (CELL * token.width as f64, LINE_HEIGHT - 2.0), &fill, "");
        }
        canvas.raw(&format!(
            r#"<text x="{x:.1}" y="{:.1}">{}</text>"#,
            y + 12.0,
            escaped(&token.text)
        ));
        let is_target = version.target.as_ref().is_some_and(|target| target[index]);
        if is_target && marked.replace(token.row) != Some(token.row) {
            canvas.rect((left + GUTTER - 7.0, y), (3.0, LINE_HEIGHT), INK, "");
        }
    }
    canvas.raw("</g>");
    draw_key(canvas, version, panel, most, (left, top + height + 16.0));
}

fn draw_key(canvas: &mut Canvas, version: &Version, panel: &Panel, most: f64, (left, y): Point) {
    const STEPS: usize = 20;
    let small = format!(r#"font-size="10" fill="{FAINT}""#);
    if panel.shares.is_some() {
        canvas.text((left, y), "0", &small);
        for step in 0..STEPS {
            let fill = heat::css(step as f64, (STEPS - 1) as f64);
            canvas.rect((left + 10.0 + 4.0 * step as f64, y - 4.0), (4.3, 9.0), &fill, "");
        }
        canvas.text(
            (left + 95.0, y),
            &format!("{} of the attention on one token", Unit::Share.show(Some(most))),
            &small,
        );
    } else {
        canvas.text((left, y), "No attention on any token", &small);
    }
    let (mut x, y) = (left, y + 15.0);
    if version.target.is_some() {
        canvas.rect((x + 1.0, y - 5.0), (3.0, 11.0), INK, "");
        canvas.text(
            (x + 10.0, y),
            if version.is_repair() { "buggy line" } else { "area of interest" },
            &small,
        );
        x += 95.0;
    }
    if panel.seen.contains(&false) {
        canvas.rect((x, y - 4.0), (14.0, 9.0), UNSEEN, "");
        canvas.text((x + 19.0, y), "not shown to the subject", &small);
    }
}
