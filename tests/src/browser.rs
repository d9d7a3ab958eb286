//! A real browser, driven through WebDriver. Chromium also takes DevTools commands.

use crate::{Api, Process, eventually};
use base64::Engine;
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// WebDriver's codes for keys. In [`Browser::keys`], modifiers stay down until `RELEASE` or the end.
pub mod key {
    pub const RELEASE: &str = "\u{e000}";
    pub const BACKSPACE: &str = "\u{e003}";
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e006}";
    pub const SHIFT: &str = "\u{e008}";
    pub const CONTROL: &str = "\u{e009}";
    pub const PAGE_UP: &str = "\u{e00e}";
    pub const PAGE_DOWN: &str = "\u{e00f}";
    pub const END: &str = "\u{e010}";
    pub const HOME: &str = "\u{e011}";
    pub const LEFT: &str = "\u{e012}";
    pub const UP: &str = "\u{e013}";
    pub const RIGHT: &str = "\u{e014}";
    pub const DOWN: &str = "\u{e015}";
    pub const DELETE: &str = "\u{e017}";
}

pub struct Browser {
    session: Api,
    _driver: Process,
    pub capabilities: Value,
    /// Holds the profile and the downloads.
    pub folder: TempDir,
}

impl Browser {
    pub fn chromium() -> Browser {
        Browser::chromium_in(TempDir::new().unwrap(), &[])
    }

    pub fn chromium_in(folder: TempDir, flags: &[&str]) -> Browser {
        let mut driver = Command::new("chromedriver");
        let (driver, port) = Process::start(
            driver.arg("--port=0").stderr(Stdio::null()),
            "started successfully on port",
        );
        let profile = format!("--user-data-dir={}", folder.path().join("profile").display());
        let mut args = vec![
            "--headless",
            "--window-size=1366,908",
            "--disable-gpu",
            "--disable-quic",
            &profile,
        ];
        args.extend([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
        ]);
        // A name for loopback that is no secure context. No other name resolves.
        args.push("--host-resolver-rules=MAP classroom.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        args.extend(is_root.then_some("--no-sandbox").iter().chain(flags));
        let prefs = json!({"download.default_directory": folder.path()});
        Browser::connect(
            driver,
            port.trim_end_matches('.'),
            folder,
            json!({"goog:chromeOptions": {"args": args, "prefs": prefs}}),
        )
    }

    pub fn firefox() -> Browser {
        let mut driver = Command::new("geckodriver");
        driver.args(["--port=0", "--websocket-port=0"]).stderr(Stdio::null());
        let (driver, port) = Process::start(&mut driver, "Listening on 127.0.0.1:");
        let prefs = json!({"network.dns.disabled": true, "network.proxy.type": 0});
        let options = json!({"moz:firefoxOptions": {"args": ["-headless", "--width=1366", "--height=850"], "prefs": prefs}});
        Browser::connect(driver, &port, TempDir::new().unwrap(), options)
    }

    fn connect(driver: Process, port: &str, folder: TempDir, capabilities: Value) -> Browser {
        let mut browser = Browser {
            session: Api::new(&format!("http://127.0.0.1:{port}/session")),
            _driver: driver,
            capabilities: Value::Null,
            folder,
        };
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.capabilities = session["capabilities"].clone();
        browser.session.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn try_command(&self, method: &str, path: &str, body: &Value) -> Result<Value, String> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        match self.session.send(
            method,
            path,
            &[("content-type", "application/json")],
            body.as_bytes(),
        ) {
            (200, text) => Ok(serde_json::from_str::<Value>(&text).unwrap()["value"].take()),
            (_, text) => Err(text.chars().take(600).collect()),
        }
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.try_command("POST", path, &body).unwrap()
    }

    #[track_caller]
    pub fn cdp(&self, command: &str, params: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}))
    }

    /// Runs a function's body in the page. A promise that it returns is awaited.
    #[track_caller]
    pub fn run(&self, script: &str, args: Value) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": args}))
    }

    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.run(&format!("return {expression}"), json!([]))
    }

    /// Waits until a function's body returns something other than `null` or `false`.
    #[track_caller]
    pub fn wait(&self, script: &str, args: Value) -> Value {
        eventually(&format!("{script} with {args}"), || {
            let value = self
                .try_command("POST", "/execute/sync", &json!({"script": script, "args": args}))
                .ok()?;
            (!value.is_null() && value != false).then_some(value)
        })
    }

    pub fn go(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// Opens a tab in front, and returns the handle of the one that was there.
    pub fn open_tab(&self) -> Value {
        let old = self.try_command("GET", "/window", &Value::Null).unwrap();
        self.switch_to(&self.post("/window/new", json!({"type": "tab"}))["handle"]);
        old
    }

    pub fn switch_to(&self, handle: &Value) {
        self.post("/window", json!({"handle": handle}));
    }

    pub fn keys(&self, parts: &[&str]) {
        let (mut actions, mut held) = (Vec::new(), Vec::new());
        let action = |kind: &str, key: &str| json!({"type": kind, "value": key});
        for character in parts.iter().chain([&key::RELEASE]).flat_map(|part| part.chars()) {
            match &*character.to_string() {
                key::RELEASE => {
                    actions.extend(held.drain(..).map(|key: String| action("keyUp", &key)))
                }
                modifier @ (key::SHIFT | key::CONTROL) => {
                    actions.push(action("keyDown", modifier));
                    held.push(modifier.into());
                }
                other => actions.extend([action("keyDown", other), action("keyUp", other)]),
            }
        }
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}),
        );
    }

    /// Moves the pointer, then presses its button this often.
    pub fn mouse(&self, (x, y): (f64, f64), clicks: usize) {
        let mut actions =
            vec![json!({"type": "pointerMove", "x": x.round(), "y": y.round(), "duration": 0})];
        for _ in 0..clicks {
            actions.extend(
                ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0})),
            );
        }
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    pub fn png(&self) -> Vec<u8> {
        let encoded = self.try_command("GET", "/screenshot", &Value::Null).unwrap();
        base64::prelude::BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()
    }

    /// Saves a picture in `screenshots`, in Cargo's target folder.
    pub fn screenshot(&self, name: &str) {
        let folder = crate::program("unblur").with_file_name("../screenshots");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.png")), self.png()).unwrap();
    }

    /// Waits for a downloaded file of records.
    pub fn download(&self) -> PathBuf {
        eventually("a download", || {
            let mut files =
                self.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
            files.find(|path| {
                path.extension().is_some_and(|extension| extension == "jsonl")
                    && path.metadata().is_ok_and(|file| file.len() > 0)
            })
        })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let script =
                json!({"script": "return document.body.innerText.slice(0, 1500)", "args": []});
            eprintln!("the page said: {:?}", self.try_command("POST", "/execute/sync", &script));
        }
        let _ = self.try_command("DELETE", "", &Value::Null);
    }
}
