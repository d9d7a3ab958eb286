//! An attempt over time: buggy line against context, edits and time away.

use leptos::html::Canvas;
use leptos::prelude::*;
use std::ops::Range;
use unblur_shared::event::EventKind;
use unblur_shared::record::Attempt;
use unblur_shared::units::Ms;
use unblur_shared::visibility;
use wasm_bindgen::JsCast;
use web_sys::CanvasRenderingContext2d;

const BINS: usize = 600;
const LANE: f64 = 16.0;

/// A canvas that `draw` paints in CSS pixels, once it exists.
pub fn canvas(
    width: f64,
    height: f64,
    draw: impl FnOnce(&CanvasRenderingContext2d) + 'static,
) -> AnyView {
    const SHARPNESS: f64 = 2.0;
    let node = NodeRef::<Canvas>::new();
    queue_microtask(move || {
        if let Some(Ok(Some(pen))) =
            node.try_get_untracked().flatten().map(|canvas| canvas.get_context("2d"))
        {
            let pen: CanvasRenderingContext2d = pen.unchecked_into();
            let _ = pen.scale(SHARPNESS, SHARPNESS);
            draw(&pen);
        }
    });
    view! { <canvas node_ref=node width=width * SHARPNESS height=height * SHARPNESS></canvas> }
        .into_any()
}

/// The lanes' names, and their drawing.
pub fn lanes(attempt: &Attempt) -> (AnyView, AnyView) {
    let (events, duration) = (&attempt.events, attempt.duration_ms);
    let reading = |on_buggy_line: bool| {
        let windows = visibility::windows(events, duration);
        let on_line = windows
            .filter(|(_, window)| (Some(window.line) == attempt.task.buggy_line) == on_buggy_line);
        filled(on_line.map(|(time, _)| time), duration)
    };
    let marked = |mut bins: Vec<f64>, is_marked: fn(&EventKind) -> bool| {
        for event in events.iter().filter(|event| is_marked(&event.kind)) {
            bins[(place(event.t, duration) as usize).min(BINS - 1)] = 1.0;
        }
        bins
    };
    let away = marked(filled(visibility::away(events, duration).into_iter(), duration), |kind| {
        matches!(kind, EventKind::Resume(_))
    });
    let lanes = match attempt.task.buggy_line {
        None => vec![("Reading", "#0072b2", reading(false)), ("Away", "#566173", away)],
        Some(_) => vec![
            ("Buggy line", "#e69f00", reading(true)),
            ("Context", "#0072b2", reading(false)),
            (
                "Edits",
                "#009e73",
                marked(vec![0.0; BINS], |kind| matches!(kind, EventKind::Edit(..))),
            ),
            ("Away", "#566173", away),
        ],
    };
    let names =
        lanes.iter().map(|(name, ..)| view! { <div>{*name}</div> }).collect_view().into_any();
    let drawing = canvas(BINS as f64, LANE * lanes.len() as f64, move |pen| {
        for (lane, (_, colour, bins)) in lanes.iter().enumerate() {
            let top = lane as f64 * LANE + 2.0;
            pen.set_fill_style_str("#f0f2f5");
            pen.fill_rect(0.0, top, BINS as f64, LANE - 4.0);
            pen.set_fill_style_str(colour);
            for (bin, share) in bins.iter().enumerate() {
                let height = share * (LANE - 4.0);
                pen.fill_rect(bin as f64, top + LANE - 4.0 - height, 1.0, height);
            }
        }
    });
    (names, drawing)
}

fn place(t: Ms, duration: Ms) -> f64 {
    f64::from(t.0) / f64::from(duration.0.max(1)) * BINS as f64
}

/// The share of each bin that the stretches cover.
fn filled(stretches: impl Iterator<Item = Range<Ms>>, duration: Ms) -> Vec<f64> {
    let mut bins = vec![0.0; BINS];
    for stretch in stretches {
        let (start, end) = (place(stretch.start, duration), place(stretch.end, duration));
        for (bin, share) in
            bins.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize)
        {
            *share += end.min(bin as f64 + 1.0) - start.max(bin as f64);
        }
    }
    bins
}
