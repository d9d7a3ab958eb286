//! Measuring what a page costs and shows.

use crate::Browser;
use serde_json::{Value, json};
use std::net::TcpStream;
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((share * sorted.len() as f64).ceil() as usize).max(1) - 1]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// A connection of its own to the page in front. The driver runs scripts around each command that
/// it passes on, which would count as the page's work.
pub struct DevTools {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    /// After `Page.startScreencast`: when each frame was shown, in ms since 1970, and its picture.
    pub frames: Vec<(f64, Value)>,
}

impl DevTools {
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        self.write(1, method, params);
        loop {
            let mut message: Value =
                serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{message}");
                return message["result"].take();
            } else if message["method"] == "Page.screencastFrame" {
                let mut frame = message["params"].take();
                self.write(2, "Page.screencastFrameAck", json!({"sessionId": frame["sessionId"]}));
                self.frames.push((
                    frame["metadata"]["timestamp"].as_f64().unwrap() * 1e3,
                    frame["data"].take(),
                ));
            }
        }
    }

    fn write(&mut self, id: u32, method: &str, params: Value) {
        self.socket
            .send(json!({"id": id, "method": method, "params": params}).to_string().into())
            .unwrap();
    }

    /// The main thread's CPU milliseconds for each action: script, style, layout and paint recording.
    pub fn main_thread_ms(
        &mut self,
        count: usize,
        mut act: impl FnMut(&mut DevTools, usize),
    ) -> Vec<f64> {
        let mut before = self.used_ms();
        let timed = |index| {
            act(self, index);
            // Two frames, so that each action gets one of its own.
            std::thread::sleep(std::time::Duration::from_millis(35));
            let now = self.used_ms();
            now - std::mem::replace(&mut before, now)
        };
        (0..count).map(timed).collect()
    }

    fn used_ms(&mut self) -> f64 {
        let reply = self.send("Performance.getMetrics", json!({}));
        let metric = |name: &str| {
            reply["metrics"].as_array().unwrap().iter().find(|metric| metric["name"] == name)
        };
        let seconds = |name| metric(name).unwrap()["value"].as_f64().unwrap();
        (seconds("TaskDuration") - seconds("DevToolsCommandDuration")) * 1e3
    }
}

impl Browser {
    pub fn dev_tools(&self) -> DevTools {
        let address = self.capabilities["goog:chromeOptions"]["debuggerAddress"].as_str().unwrap();
        let page = self.try_command("GET", "/window", &Value::Null).unwrap();
        let url = format!("ws://{address}/devtools/page/{}", page.as_str().unwrap());
        let mut tools =
            DevTools { socket: tungstenite::connect(url).unwrap().0, frames: Vec::new() };
        tools.send("Performance.enable", json!({"timeDomain": "threadTicks"}));
        tools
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
