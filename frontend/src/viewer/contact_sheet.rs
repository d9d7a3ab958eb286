//! All attempts at a task as thumbnails, to spot outliers.

use crate::data::{Data, Version};
use crate::{state, timeline, words};
use leptos::prelude::*;
use unblur_frontend::draw::geometry;
use unblur_shared::code::Code;
use unblur_shared::heat;
use unblur_shared::record::Attempt;
use unblur_shared::units::LineNumber;
use web_sys::CanvasRenderingContext2d;

const WIDTH: f64 = 150.0;
const LINE: f64 = 5.0;
const TALLEST: f64 = 200.0;

pub fn section(data: &Data, version: &Version, chosen: RwSignal<String>) -> AnyView {
    let height = TALLEST.min(LINE * version.task.source.split('\n').count() as f64);
    let thumbnail = |attempt: &Attempt| {
        let [id, drawn, pressed] = [(); 3].map(|()| attempt.id.clone());
        let canvas = timeline::canvas(WIDTH, height, move |pen| {
            state::peek(|data| {
                data.item(&drawn)
                    .and_then(|item| item.attempt())
                    .map_or((), |attempt| draw(pen, attempt, height))
            })
        });
        let choose = move |_| {
            chosen.set(id.clone());
            window().scroll_to_with_x_and_y(0.0, 0.0);
        };
        view! {
            <button class="thumbnail" aria-pressed=move || chosen.with(|id| *id == pressed).to_string() on:click=choose>
                {canvas}
                <span><code>{words::short(&attempt.participant)}</code>{words::clock(attempt.duration_ms)}</span>
                {words::flags(data.flags(attempt))}
            </button>
        }
    };
    let thumbnails: Vec<_> = data.attempts(version).map(thumbnail).collect();
    let heading = words::marked("Every attempt", version.simulated);
    (!thumbnails.is_empty()).then(|| view! { <section class="card"><h2>{heading}</h2><div class="sheet-of-attempts">{thumbnails}</div></section> }).into_any()
}

fn draw(pen: &CanvasRenderingContext2d, attempt: &Attempt, height: f64) {
    let code = Code::new(&attempt.task);
    let cells: Vec<Vec<usize>> =
        code.rows().iter().map(|row| geometry::stops(&row.chars, |_| 1).collect()).collect();
    let longest = cells.iter().filter_map(|row| row.last()).fold(1, |a, b| a.max(*b));
    let (cell, line) = ((WIDTH - LINE) / longest as f64, height / cells.len() as f64);
    let most = attempt.visible_ms.iter().max().map_or(0.0, |ms| ms.0.into());
    for (index, (row, cells)) in code.rows().iter().zip(&cells).enumerate() {
        let top = index as f64 * line;
        if Some(LineNumber::from_index(index)) == code.buggy_line() {
            pen.set_fill_style_str("#56b4e9");
            pen.fill_rect(0.0, top, LINE / 2.0, line.max(2.0));
        }
        for piece in &row.pieces {
            let ms = piece.original.map_or(0, |token| attempt.visible_ms[token.index()].0);
            let [left, right] = [piece.columns.start, piece.columns.end]
                .map(|column| LINE + cells[column] as f64 * cell);
            // On a dark ground, so that tokens nobody read still show the code's shape.
            pen.set_fill_style_str(&heat::css(ms.into(), most));
            pen.fill_rect(left, top, right - left, line * 0.8);
        }
    }
}
