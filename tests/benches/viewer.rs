//! The viewer on a server with many simulated attempts of 15 minutes, and on a very busy hour.

use serde_json::json;
use std::time::Instant;
use unblur_shared::record::Record;
use unblur_tests::{
    Browser, DevTools, Server, TOKEN, busy_hour, median, peak_mb, people, quantile,
};

fn main() {
    let (server, mut crowd) = (Server::start(None), people(15.0));
    let mut stored = 0;
    for participants in [27, 500] {
        for person in crowd.by_ref().take(participants - stored) {
            person.records.iter().for_each(|record| assert_eq!(server.put(record, TOKEN), 201));
        }
        stored = participants;
        let browser = Browser::chromium();
        std::thread::sleep(std::time::Duration::from_secs(2));
        let first =
            browser.time_to(&format!("{}viewer.html#token={TOKEN}", server.url), "#participants");
        let heatmaps = time_click(&browser, "Heatmaps", ".thumbnail");
        browser.click(".thumbnail", "");
        let replay = time_click(&browser, "Replay", ".replay [data-line]");
        let (attempts, megabytes) = (participants * 4, tab_mb(&browser));
        println!(
            "{attempts} attempts: first view {first:.0} ms, heatmaps {heatmaps:.0} ms, replay {replay:.0} ms, the tab at most {megabytes:.0} MB"
        );

        let file = browser.folder.path().join("records.txt");
        std::fs::write(&file, server.call("GET", "records", TOKEN, b"").1).unwrap();
        browser.open_tab();
        browser.go(&format!("{}viewer.html", server.url));
        let start = Instant::now();
        browser.fill("[type=file]", file.to_str().unwrap());
        browser.find("#participants", "");
        println!(
            "  from a file of {} MB: {:.1} s",
            file.metadata().unwrap().len() / 1_000_000,
            start.elapsed().as_secs_f64()
        );
    }

    let hour = busy_hour();
    let (browser, events) = (Browser::chromium(), hour.events.len());
    assert_eq!(server.put(&Record::Attempt(Box::new(hour)), TOKEN), 201);
    browser.go(&format!("{}viewer.html#token={TOKEN}", server.url));
    browser.fill("[type=search]", "busy");
    let opening = time_click(&browser, "tally", ".replay [data-line]");
    println!(
        "An hour of {events} events opens in {opening:.0} ms. Main-thread ms per random jump of the scrubber:"
    );
    let slider: (f64, f64, f64) = serde_json::from_value(browser.eval("(b => [b.left, b.width, b.top + 9])(document.querySelector('[type=range]').getBoundingClientRect())")).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for mode in ["blurred", "sharp, with heat"] {
        let mut tools = browser.dev_tools();
        let mouse = |tools: &mut DevTools, kind: &str, at: f64| {
            tools.send("Input.dispatchMouseEvent", json!({"type": kind, "x": slider.0 + at * slider.1, "y": slider.2, "button": "left", "buttons": 1}))
        };
        mouse(&mut tools, "mousePressed", 0.5);
        let times =
            tools.main_thread_ms(100, |tools, _| drop(mouse(tools, "mouseMoved", rng.f64())));
        mouse(&mut tools, "mouseReleased", 0.75);
        assert!(!browser.sharp().is_empty());
        println!(
            "  {mode}: median {:.1}, 99th percentile {:.1}",
            median(&times),
            quantile(&times, 0.99)
        );
        browser.click("label", "Sharp");
    }
    println!("  the tab at most {:.0} MB", tab_mb(&browser));
}

/// Milliseconds from pressing a button until a frame that holds `selector`.
fn time_click(browser: &Browser, button: &str, selector: &str) -> f64 {
    browser.find("button", button);
    let script = "const [name, selector] = arguments, start = performance.now();
        [...document.querySelectorAll('button')].find(button => button.textContent == name).click();
        return new Promise(done => requestAnimationFrame(function look() {
            document.querySelector(selector) ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look)
        }))";
    browser.run(script, json!([button, selector])).as_f64().unwrap()
}

/// The peak of the largest of this browser's page processes.
fn tab_mb(browser: &Browser) -> f64 {
    let is_page = |id: &u32| {
        let command = std::fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
        command.contains("--type=renderer")
            && command.contains(browser.folder.path().to_str().unwrap())
    };
    let processes = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    processes.filter(is_page).map(peak_mb).reduce(f64::max).unwrap()
}
