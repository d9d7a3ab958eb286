//! How the viewer writes ids, times and flags.

use leptos::prelude::*;
use unblur_shared::quality::Flag;
use unblur_shared::record::Attempt;
use unblur_shared::units::Ms;

pub fn short(participant: &str) -> String {
    participant.chars().take(8).collect()
}

pub fn marked(name: &str, simulated: bool) -> String {
    if simulated { format!("{name} (simulated)") } else { name.into() }
}

/// Minutes and seconds.
pub fn clock(time: Ms) -> String {
    format!("{}:{:02}", time.0 / 60_000, time.0 / 1000 % 60)
}

pub fn median_duration<'a>(attempts: impl Iterator<Item = &'a Attempt>) -> String {
    let mut times: Vec<u32> = attempts.map(|attempt| attempt.duration_ms.0).collect();
    times.sort_unstable();
    match times.len() {
        0 => "–".into(),
        count => clock(Ms(times[(count - 1) / 2].midpoint(times[count / 2]))),
    }
}

pub fn outcome(attempt: &Attempt) -> String {
    attempt.outcome.name().replace('_', " ")
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn flags(flags: Vec<Flag>) -> AnyView {
    let badge = |flag: Flag| view! { <span class="flag" title=flag.meaning()>{flag.name()}</span> };
    flags.into_iter().map(badge).collect_view().into_any()
}
