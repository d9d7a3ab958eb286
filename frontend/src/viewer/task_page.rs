//! One task's heatmaps: the people, a model beside them, and the contact sheet.

use crate::data::{Data, Version};
use crate::heatmap::{self, Heat};
use crate::state::{self, Page, go};
use crate::{contact_sheet, words};
use leptos::prelude::*;
use unblur_frontend::widgets::{button, group, live};

pub fn page(key: String) -> AnyView {
    // The chosen attempt's id, and the chosen group. Empty for everyone, and for the first group.
    let (attempt, model) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    // A record of another task must not reset what the researcher is looking at.
    let outline = {
        let key = key.clone();
        Memo::new(move |_| {
            state::follow(|data| {
                let shown = |(_, version)| {
                    (
                        Vec::from_iter(data.attempts(version).map(|attempt| data.flags(attempt))),
                        data.groups(version).values().map(Vec::len).sum::<usize>(),
                    )
                };
                (data.versions.len(), data.version_or_first(&key).map(shown))
            })
        })
    };
    live(move || {
        outline.track();
        state::peek(|data| {
            let Some((key, version)) = data.version_or_first(&key) else {
                return view! { <p class="muted">"No task has a record yet."</p> }.into_any();
            };
            let tasks = data
                .versions
                .iter()
                .map(|(key, version)| (key.clone(), data.name(version)))
                .collect();
            let chooser = select("Task", tasks, key, |key| go(Page::Heatmaps(key)));
            let part = |make: fn(&Data, &Version, RwSignal<String>) -> AnyView, choice| {
                let key = key.clone();
                live(move || {
                    state::peek(|data| {
                        data.versions
                            .get(&key)
                            .map(|version| make(data, version, choice))
                            .into_any()
                    })
                })
            };
            let maps = group("columns", vec![part(people, attempt), part(models, model)]);
            view! { <div class="chooser">{chooser}</div>{maps}{contact_sheet::section(data, version, attempt)} }.into_any()
        })
    })
}

fn select(
    label: &'static str,
    options: Vec<(String, String)>,
    chosen: &str,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let option = |(value, text): (String, String)| view! { <option selected=value == chosen value=value.clone()>{text}</option> };
    view! { <select aria-label=label on:change=move |event| choose(event_target_value(&event))>{options.into_iter().map(option).collect_view()}</select> }.into_any()
}

fn people(data: &Data, version: &Version, chosen: RwSignal<String>) -> AnyView {
    let attempts: Vec<_> = data.attempts(version).collect();
    if attempts.is_empty() {
        return ().into_any();
    }
    let everyone = words::marked(
        &format!("Everyone, {}", words::count(attempts.len(), "attempt")),
        version.simulated,
    );
    let each = attempts.iter().map(|attempt| {
        let about = format!(
            "{}, {}, {}",
            words::short(&attempt.participant),
            words::outcome(attempt),
            words::clock(attempt.duration_ms)
        );
        (attempt.id.clone(), about)
    });
    let id = chosen.get();
    let chooser = select(
        "Whose attention",
        [(String::new(), everyone)].into_iter().chain(each).collect(),
        &id,
        move |id| chosen.set(id),
    );
    match attempts.iter().find(|attempt| attempt.id == id) {
        None => heatmap::panel(chooser, Heat::of_attempts(&version.task, &attempts)),
        Some(attempt) => {
            let replay = button("", "Replay", move || go(Page::Replay(id.clone())));
            heatmap::panel(
                vec![chooser, words::flags(data.flags(attempt)), replay].into_any(),
                Heat::of_attempts(&attempt.task, &[attempt]),
            )
        }
    }
}

fn models(data: &Data, version: &Version, chosen: RwSignal<String>) -> AnyView {
    let groups = data.groups(version);
    let Some((name, subjects)) = groups.get_key_value(&chosen.get()).or(groups.first_key_value())
    else {
        return ().into_any();
    };
    let label = |name: &String, count| {
        if count == 1 { name.clone() } else { format!("{name}, {count} subjects") }
    };
    let options =
        groups.iter().map(|(name, subjects)| (name.clone(), label(name, subjects.len()))).collect();
    heatmap::panel(
        select("Model or group", options, name, move |name| chosen.set(name)),
        Heat::of_spans(&version.task, subjects),
    )
}
