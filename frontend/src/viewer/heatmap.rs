//! Code coloured by attention, with a legend.

use leptos::html::Div;
use leptos::prelude::*;
use std::fmt::Write;
use unblur_frontend::dom;
use unblur_frontend::draw::geometry::{self, LINE_HEIGHT};
use unblur_frontend::draw::{Drawing, Painter};
use unblur_shared::code::Code;
use unblur_shared::heat;
use unblur_shared::record::{Attempt, Task};
use unblur_shared::spans::Spans;
use web_sys::{Element, Event, HtmlElement};

/// Attention on each token of a task.
#[derive(Clone)]
pub struct Heat {
    task: Task,
    /// The mean of the subjects' shares, so that a slow reader counts no more than a quick one.
    shares: Vec<f64>,
    /// Mean seconds visible, for people in the editor.
    seconds: Option<Vec<f64>>,
    /// Whether any subject received the token.
    shown: Vec<bool>,
    note: String,
}

impl Heat {
    pub fn of_attempts(task: &Task, attempts: &[&Attempt]) -> Heat {
        let alike = attempts.iter().filter(|attempt| attempt.task.tokens == task.tokens);
        let times: Vec<Vec<f64>> = alike
            .map(|attempt| attempt.visible_ms.iter().map(|ms| f64::from(ms.0) / 1e3).collect())
            .collect();
        let note = match (times.len(), attempts.len() - times.len()) {
            (1, 0) => "Share of the visible time".into(),
            (_, 0) => "Mean share of the visible time".into(),
            (_, others) => {
                format!("Mean share, without {others} whose code was split into other tokens")
            }
        };
        let count = task.tokens.len();
        Heat {
            task: task.clone(),
            shares: mean_shares(&times, count),
            seconds: Some(mean(&times, count)),
            shown: vec![true; count],
            note,
        }
    }

    pub fn of_spans(task: &Task, subjects: &[&Spans]) -> Heat {
        let (weights, lost): (Vec<_>, Vec<_>) = subjects
            .iter()
            .map(|spans| spans.weights(&task.tokens))
            .map(|split| (split.weights, split.off_tokens))
            .unzip();
        let lost: f64 = lost.iter().sum();
        let note = match lost > 0.0 {
            true => format!(
                "Share of attention; {:.1}% of the weight fell on no token",
                100.0 * lost / (lost + weights.iter().flatten().sum::<f64>())
            ),
            false => "Share of attention".into(),
        };
        let mut shown = vec![false; task.tokens.len()];
        for spans in subjects {
            shown
                .iter_mut()
                .zip(spans.shown_tokens(&task.tokens))
                .for_each(|(any, this)| *any |= this);
        }
        Heat {
            task: task.clone(),
            shares: mean_shares(&weights, shown.len()),
            seconds: None,
            shown,
            note,
        }
    }

    fn tip(&self, token: usize) -> String {
        let share = format!("{:.2}%", 100.0 * self.shares[token]);
        match &self.seconds {
            _ if !self.shown[token] => "not shown to this subject".into(),
            Some(seconds) => format!("{:.1} s, {share}", seconds[token]),
            None => share,
        }
    }
}

fn mean(vectors: &[Vec<f64>], length: usize) -> Vec<f64> {
    (0..length)
        .map(|index| {
            vectors.iter().map(|vector| vector[index]).sum::<f64>() / vectors.len().max(1) as f64
        })
        .collect()
}

/// A subject who looked at nothing has no shares, and is left out.
fn mean_shares(vectors: &[Vec<f64>], length: usize) -> Vec<f64> {
    let shares = |vector: &Vec<f64>| {
        let total: f64 = vector.iter().sum();
        (total > 0.0).then(|| vector.iter().map(|value| value / total).collect())
    };
    mean(&Vec::from_iter(vectors.iter().filter_map(shares)), length)
}

/// Paints the real text. `attributes` gives each original token's own, by its index.
pub fn painter(attributes: impl Fn(usize) -> String + 'static) -> Box<Painter> {
    Box::new(move |row, _| {
        let text = |columns| {
            geometry::display(&row.chars, columns).replace('&', "&amp;").replace('<', "&lt;")
        };
        let (mut html, mut at) = (String::new(), 0);
        for piece in &row.pieces {
            let attributes =
                piece.original.map_or("class=typed".into(), |token| attributes(token.index()));
            let _ = write!(
                html,
                "{}<span {attributes}>{}</span>",
                text(at..piece.columns.start),
                text(piece.columns.clone())
            );
            at = piece.columns.end;
        }
        html
    })
}

pub fn background(value: f64, most: f64) -> String {
    format!("style=background:{}", heat::css(value, most))
}

pub fn legend(most: String) -> AnyView {
    let stops: Vec<String> = (0..=6).map(|step| heat::css(step.into(), 6.0)).collect();
    view! { <span class="scale">"0"<i style:background=format!("linear-gradient(90deg,{})", stops.join(","))></i>{most}</span> }.into_any()
}

/// A box as high as the code, up to what the style sheet allows. `draw` gets it once it is in the page.
pub fn code_box(
    task: &Task,
    class: &'static str,
    draw: impl FnOnce(HtmlElement) + 'static,
) -> AnyView {
    let node = NodeRef::<Div>::new();
    queue_microtask(move || {
        node.try_get_untracked().flatten().map_or((), |scroller| draw(scroller.into()))
    });
    let height = (task.source.split('\n').count() + 2) as f64 * LINE_HEIGHT;
    view! { <div node_ref=node class=class tabindex="0" style:height=format!("{height}px")></div> }
        .into_any()
}

pub fn panel(heading: AnyView, heat: Heat) -> AnyView {
    let most = heat.shares.iter().copied().fold(0.0, f64::max);
    let (note, task) = (heat.note.clone(), heat.task.clone());
    let hovered = RwSignal::new(None);
    let hover = move |event: web_sys::MouseEvent| {
        let token: Element = event_target(&event);
        hovered.set(
            token
                .get_attribute("title")
                .map(|tip| format!("{}: {tip}", token.text_content().unwrap_or_default())),
        );
    };
    let listeners = StoredValue::new_local(Vec::new());
    let code = code_box(&task, "code sharp", move |scroller| {
        let code = Code::new(&heat.task);
        let mut drawing = Drawing::new(scroller.clone(), &code);
        let attributes = move |token: usize| {
            let look = if heat.shown[token] {
                background(heat.shares[token], most)
            } else {
                "class=unseen".into()
            };
            format!("{look} title=\"{}\"", heat.tip(token))
        };
        drawing.repaint(&code, painter(attributes));
        let drawing = std::cell::RefCell::new(drawing);
        let scrolled = move |_: Event| drawing.borrow_mut().follow_scroll(&code);
        listeners.set_value(vec![dom::listen(&scroller, "scroll", scrolled)]);
    });
    view! {
        <section class="card panel heatmap" on:mouseover=hover>
            <div class="heading">{heading}</div>
            <p class="legend"><span>{move || hovered.get().unwrap_or(note.clone())}</span>{legend(format!("{:.1}%", 100.0 * most))}</p>
            {code}
        </section>
    }
    .into_any()
}
