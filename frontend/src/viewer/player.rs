//! Replays an attempt on the editor's own drawing.

use crate::data::version_key;
use crate::state::{self, Page, go};
use crate::{files, heatmap, timeline, words};
use leptos::prelude::*;
use unblur_frontend::dom::{self, Listener};
use unblur_frontend::draw::{Drawing, stand_ins};
use unblur_frontend::widgets::live;
use unblur_shared::record::Attempt;
use unblur_shared::replay::Replay;
use unblur_shared::units::Ms;

const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

#[derive(Clone, Copy)]
struct Controls {
    /// Milliseconds, with the fraction that a frame leaves.
    time: RwSignal<f64>,
    duration: f64,
    playing: RwSignal<bool>,
    speed: RwSignal<f64>,
    sharp: RwSignal<bool>,
    /// Counts presses of Play, so that an earlier playback knows to end.
    presses: StoredValue<u32>,
}

struct Stage {
    replay: Replay,
    drawing: Drawing,
    /// The heat scale's end: the most that any token has at the end.
    most: f64,
    sharp: bool,
    _scrolling: Listener,
}

pub fn page(id: String) -> AnyView {
    let heading = state::peek(|data| {
        let attempt = data.item(&id)?.attempt()?;
        let key = version_key(&attempt.task, attempt.simulated);
        let about = words::marked(
            &format!(
                "Participant {}, {}",
                words::short(&attempt.participant),
                words::outcome(attempt)
            ),
            attempt.simulated,
        );
        let heatmaps = (!attempt.practice).then(|| view! { <button on:click=move |_| go(Page::Heatmaps(key.clone()))>"All heatmaps of this task"</button> });
        Some(
            view! { <h2>{attempt.task.id.clone()}</h2><span class="muted">{about}</span>{words::flags(data.flags(attempt))}{heatmaps} },
        )
    });
    panel(heading.into_any(), id)
}

pub fn panel(heading: AnyView, id: String) -> AnyView {
    let loaded = RwSignal::new(None);
    leptos::task::spawn_local(async move {
        drop(loaded.try_set(Some(files::whole_attempt(&id).await)))
    });
    let body = live(move || {
        loaded.with(|loaded| match loaded {
            None => view! { <p class="muted">"Loading the events…"</p> }.into_any(),
            Some(Err(error)) => {
                view! { <p class="error">"Cannot replay this attempt. "{error.clone()}</p> }
                    .into_any()
            }
            Some(Ok(attempt)) => player(attempt),
        })
    });
    view! { <section class="card panel replay"><div class="heading">{heading}</div>{body}</section> }.into_any()
}

fn player(attempt: &Attempt) -> AnyView {
    let controls = Controls {
        time: RwSignal::new(0.0),
        duration: attempt.duration_ms.0.into(),
        playing: RwSignal::new(false),
        speed: RwSignal::new(1.0),
        sharp: RwSignal::new(false),
        presses: StoredValue::new(0),
    };
    let Controls { time, duration, playing, speed, sharp, .. } = controls;
    let most = attempt.visible_ms.iter().max().map_or(0.0, |ms| ms.0.into());
    let (replay, stage) = (Replay::new(attempt), StoredValue::new_local(None::<Stage>));
    let code = heatmap::code_box(&attempt.task, "code", move |scroller| {
        let scrolled = move |_: web_sys::Event| {
            stage.update_value(|stage| {
                stage.iter_mut().for_each(|stage| stage.drawing.follow_scroll(stage.replay.code()))
            })
        };
        let _scrolling = dom::listen(&scroller, "scroll", scrolled);
        stage.set_value(Some(Stage {
            drawing: Drawing::new(scroller, replay.code()),
            replay,
            most,
            sharp: false,
            _scrolling,
        }));
        time.notify();
    });
    Effect::new(move || {
        let (t, sharp) = (Ms(time.get() as u32), sharp.get());
        stage.update_value(|stage| stage.iter_mut().for_each(|stage| stage.show(t, sharp)));
    });

    let (names, lanes) = timeline::lanes(attempt);
    let speeds = SPEEDS.map(|option| view! { <option value=option selected=option == 1.0>{format!("{option}×")}</option> });
    let result = [("Patch", &attempt.patch), ("Answer", &attempt.answer)].map(|(label, text)| {
        text.as_ref().map(|text| view! { <p class="result"><span class="muted">{label}</span><code>{text.trim().to_string()}</code></p> })
    });
    view! {
        <div class="controls">
            <button class="primary" on:click=move |_| controls.toggle()>{move || if playing.get() { "Pause" } else { "Play" }}</button>
            <select aria-label="Speed" on:change=move |event| speed.set(event_target_value(&event).parse().unwrap_or(1.0))>{speeds}</select>
            <span class="time">{move || format!("{} / {}", words::clock(Ms(time.get() as u32)), words::clock(Ms(duration as u32)))}</span>
            {move || sharp.get().then(|| heatmap::legend(format!("{:.1} s", most / 1e3)))}
            <label><input type="checkbox" role="switch" on:change=move |event| sharp.set(event_target_checked(&event)) />" Sharp, with heat"</label>
        </div>
        <div class="timeline">
            <div>{names}</div>
            <div class="lanes">
                {lanes}
                <input type="range" aria-label="Time" min="0" max=duration prop:value=move || time.get()
                    on:input=move |event| time.set(event_target_value(&event).parse().unwrap_or(0.0))
                    on:keydown=move |event| controls.step(&event) />
            </div>
        </div>
        {code}
        {result}
    }
    .into_any()
}

impl Controls {
    fn toggle(self) {
        self.playing.update(|playing| *playing = !*playing);
        self.presses.update_value(|presses| *presses += 1);
        if self.playing.get_untracked() {
            self.time.update(|time| *time = if *time < self.duration { *time } else { 0.0 });
            self.play(self.presses.get_value(), dom::monotonic_now());
        }
    }

    fn play(self, press: u32, last_frame: f64) {
        request_animation_frame(move || {
            if self.presses.try_get_value() != Some(press) {
                return;
            }
            let now = dom::monotonic_now();
            self.advance((now - last_frame) * self.speed.get_untracked());
            if self.time.get_untracked() < self.duration {
                self.play(press, now)
            } else {
                self.playing.set(false)
            }
        });
    }

    /// The arrow keys move by a second; the slider's own step is a millisecond.
    fn step(self, event: &web_sys::KeyboardEvent) {
        match &*event.key() {
            "ArrowRight" => self.advance(1e3),
            "ArrowLeft" => self.advance(-1e3),
            _ => return,
        }
        event.prevent_default();
    }

    fn advance(self, ms: f64) {
        self.time.update(|time| *time = (*time + ms).clamp(0.0, self.duration));
    }
}

impl Stage {
    fn show(&mut self, t: Ms, sharp: bool) {
        let Stage { replay, drawing, most, .. } = self;
        let (frame, edited) = (drawing.frame(), replay.seek(t));
        let code = replay.code();
        if let Some(window) = replay.window() {
            let edges = drawing.geometry.edges(code, window.line);
            let middle = edges[window.columns[0].midpoint(window.columns[1]).min(edges.len() - 1)];
            if let Some((x, y)) = frame.scroll_to_show(window.line, middle) {
                drawing.scroller.scroll_to_with_x_and_y(x, y);
            }
        }
        if let Some(line) = code.buggy_line().filter(|_| edited) {
            drawing.redraw_line(code, line);
        }
        if sharp {
            let (visible, most) = (replay.visible_ms(), *most);
            drawing.repaint(
                code,
                heatmap::painter(move |token| heatmap::background(visible[token].0.into(), most)),
            );
        } else if self.sharp {
            drawing.repaint(code, Box::new(stand_ins));
        }
        self.sharp = sharp;
        let _ = drawing.scroller.class_list().toggle_with_force("sharp", sharp);
        drawing.show(code, replay.window());
    }
}
