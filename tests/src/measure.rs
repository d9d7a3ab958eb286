//! What the benchmarks share.

use crate::Browser;
use serde_json::json;

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((share * sorted.len() as f64).ceil() as usize).max(1) - 1]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

impl Browser {
    /// The main thread's CPU milliseconds for each action: script, style, layout and paint recording.
    pub fn main_thread_ms(&self, count: usize, mut act: impl FnMut(usize)) -> Vec<f64> {
        self.cdp("Performance.disable", json!({}));
        self.cdp("Performance.enable", json!({"timeDomain": "threadTicks"}));
        let used = || {
            let metrics = self.cdp("Performance.getMetrics", json!({}));
            let seconds = |name: &str| {
                metrics["metrics"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|metric| metric["name"] == name)
                    .unwrap()["value"]
                    .as_f64()
                    .unwrap()
            };
            (seconds("TaskDuration") - seconds("DevToolsCommandDuration")) * 1e3
        };
        let mut before = used();
        let timed = |index| {
            act(index);
            // Two frames, so that each action gets one of its own.
            std::thread::sleep(std::time::Duration::from_millis(35));
            let now = used();
            now - std::mem::replace(&mut before, now)
        };
        (0..count).map(timed).collect()
    }

    /// Opens a page, and returns the milliseconds until the first frame that holds `selector`.
    pub fn time_to(&self, url: &str, selector: &str) -> f64 {
        self.before_each_page(&format!(
            "window.shown = new Promise(done => (function look() {{
                document.querySelector({selector:?}) ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look)
            }})())"
        ));
        self.go(url);
        self.eval("shown").as_f64().unwrap()
    }
}
