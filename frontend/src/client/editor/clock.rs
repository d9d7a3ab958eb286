//! The editor's time: the task's clock, the idle blur, stalls and when to save.

use super::Editor;
use js_sys::{Array, Object};
use leptos::prelude::document;
use std::cell::RefCell;
use std::rc::Weak;
use unblur_frontend::dom::{self, monotonic_now};
use unblur_shared::event::EventKind;
use unblur_shared::units::Ms;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

const BEAT: Ms = Ms(250);
/// A beat that comes this late is logged as a stall.
const STALL: Ms = Ms(250);
/// What a crash can cost. Edits are saved at the next beat.
const SAVE_EVERY: Ms = Ms(1000);
/// Restarting the fade costs a frame, so while the window keeps moving it is restarted only this
/// often in one idle time. It is set exactly once the window has rested for `REST`.
const FADES_PER_IDLE: u32 = 6;
const REST: Ms = Ms(100);

#[wasm_bindgen]
extern "C" {
    type Animated;
    #[wasm_bindgen(method)]
    fn animate(this: &Animated, keyframes: &Object, options: &Object) -> Animation;

    type Animation;
    #[wasm_bindgen(method, setter = startTime)]
    fn set_start_time(this: &Animation, time: f64);
}

pub struct Clock {
    /// The browser's monotonic time at which this clock read zero.
    origin: f64,
    idle: Ms,
    /// Hides the window at its deadline from the compositor, which is on time when timers are late.
    fade: Animation,
    fade_deadline: Ms,
    next_save: Ms,
    /// When the next beat is due, unless the tab was hidden since, which delays timers.
    due: Option<Ms>,
}

impl Clock {
    pub fn new(pane: &HtmlElement, idle: Ms) -> Clock {
        let opacity = dom::object(&[("opacity", Array::of2(&1.into(), &0.into()).into())]);
        // Not a `delay`: Chromium waits that out on the main thread.
        let timing = [
            ("duration", idle.0.into()),
            ("easing", "step-end".into()),
            ("fill", "forwards".into()),
        ];
        Clock {
            origin: monotonic_now(),
            idle,
            fade: pane.unchecked_ref::<Animated>().animate(&opacity, &dom::object(&timing)),
            fade_deadline: Ms(0),
            next_save: Ms(0),
            due: None,
        }
    }

    pub fn start(&mut self, elapsed: Ms) {
        self.origin = monotonic_now() - f64::from(elapsed.0);
    }

    pub fn now(&self) -> Ms {
        Ms((monotonic_now() - self.origin) as u32)
    }

    pub fn hide_window_at(&mut self, deadline: Ms, now: Ms) {
        let placed = deadline - self.idle;
        // With a short idle time, the next beat might come too late.
        let exactly = now - placed >= REST || self.idle < Ms(4 * BEAT.0);
        let slack = Ms(if exactly { 0 } else { self.idle.0 / FADES_PER_IDLE });
        if deadline > self.fade_deadline + slack {
            self.fade.set_start_time(self.origin + f64::from(placed.0));
            self.fade_deadline = deadline;
        }
    }

    pub fn save_soon(&mut self) {
        self.next_save = Ms(0);
    }

    pub fn saved(&mut self) {
        self.next_save = self.now() + SAVE_EVERY;
    }

    pub fn excuse_next_beat(&mut self) {
        self.due = None;
    }
}

pub fn keep_beating(editor: Weak<RefCell<Editor>>) {
    dom::spawn(async move {
        let mut wait = BEAT;
        loop {
            dom::sleep(wait.0 as i32).await;
            let Some(editor) = editor.upgrade() else { return };
            wait = editor.borrow_mut().beat();
        }
    });
}

impl Editor {
    /// Returns the time until the next beat.
    fn beat(&mut self) -> Ms {
        let now = self.clock.now();
        if let Some(late) = self.clock.due.map(|due| now - due).filter(|late| *late >= STALL) {
            self.note(EventKind::Stall(late));
        }
        self.recorder.tick(now);

        self.draw_window();

        if self.composing.is_none() && !self.input.value().is_empty() {
            self.input.set_value("");
        }
        if now >= self.clock.next_save {
            self.save();
        }
        let wait = self.recorder.deadline().map_or(BEAT, |deadline| (deadline - now).min(BEAT));
        self.clock.due = (!document().hidden()).then(|| self.clock.now() + wait);
        wait
    }
}
