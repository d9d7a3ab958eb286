//! How the study is going.

use crate::data::Data;
use crate::state::{self, Page, go};
use crate::{participants, words};
use leptos::prelude::*;
use unblur_frontend::widgets::{group, live};
use unblur_shared::quality::Flag;
use unblur_shared::record::{Attempt, Outcome};

pub fn page() -> AnyView {
    let overview = live(|| state::follow(|data| view! { {tiles(data)}{tasks(data)} }.into_any()));
    view! { {overview}{participants::section()} }.into_any()
}

/// A row of figures for real data, and another for simulated data.
fn tiles(data: &Data) -> AnyView {
    let row = |simulated: bool| {
        let people: Vec<_> =
            data.participants().filter(|items| items[0].record.simulated() == simulated).collect();
        let attempts: Vec<&Attempt> = data
            .all_attempts()
            .filter(|attempt| !attempt.practice && attempt.simulated == simulated)
            .collect();
        let flags: Vec<Vec<Flag>> = attempts.iter().map(|attempt| data.flags(attempt)).collect();
        let tile = |value: String, label: &str| {
            view! { <div class="card tile"><b>{value}</b>{words::marked(label, simulated)}</div> }
                .into_any()
        };
        let flagged = |flag: Flag| {
            let count = flags.iter().filter(|raised| raised.contains(&flag)).count();
            view! { <li title=flag.meaning() class:muted=count == 0><b>{count}</b>" "{flag.name()}</li> }
        };
        let tiles = vec![
            tile(people.len().to_string(), "started"),
            tile(people.iter().filter(|items| participants::is_finished(items)).count().to_string(), "finished"),
            tile(attempts.len().to_string(), "attempts"),
            tile(words::median_duration(attempts.iter().copied()), "median time"),
            view! { <ul class="card tile flags" aria-label="Attempts with each flag">{Flag::ALL.map(flagged)}</ul> }.into_any(),
        ];
        (people.len(), group("tiles", tiles))
    };
    match (row(false), row(true)) {
        ((_, real), (0, _)) => real,
        ((0, _), (_, simulated)) => simulated,
        ((_, real), (_, simulated)) => vec![real, simulated].into_any(),
    }
}

fn tasks(data: &Data) -> AnyView {
    let Some(most) = data.versions.values().map(|version| data.attempts(version).count()).max()
    else {
        return view! { <p class="muted">"No task has a record yet."</p> }.into_any();
    };
    let rows = data.versions.iter().map(|(key, version)| {
        let with = |outcome| data.attempts(version).filter(|attempt| attempt.outcome == outcome).count();
        let [fixed, given_up, answered] = [Outcome::FixDone, Outcome::CannotFix, Outcome::Answered].map(with);
        let bar = |class: &'static str, count: usize| view! { <i class=class style:width=format!("{}%", 100.0 * count as f64 / most.max(1) as f64)></i> };
        let key = key.clone();
        view! {
            <tr>
                <td><button class="quiet" on:click=move |_| go(Page::Heatmaps(key.clone()))>{data.name(version)}</button></td>
                <td class="number">{fixed + given_up + answered}</td>
                <td class="bar">{bar("done", fixed + answered)}{bar("given-up", given_up)}</td>
                <td class="number">{fixed + answered}</td>
                <td class="number">{given_up}</td>
                <td class="number">{words::median_duration(data.attempts(version))}</td>
                <td class="number">{data.attempts(version).filter(|attempt| !data.flags(attempt).is_empty()).count()}</td>
            </tr>
        }
    });
    view! {
        <section class="card">
            <h2>"Tasks"</h2>
            <table id="tasks">
                <thead><tr>
                    <th>"Task"</th><th class="number">"Records"</th><th></th>
                    <th class="number"><i class="key done"></i>"Fix done or answered"</th>
                    <th class="number"><i class="key given-up"></i>"Cannot fix"</th>
                    <th class="number">"Median time"</th><th class="number">"Flagged"</th>
                </tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}
