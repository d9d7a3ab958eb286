//! A task: its description beside the editor.

use super::parts::{self, Entered, button, buttons, group, live, paragraph};
use crate::editor::{Handle, Hooks, Revert};
use crate::run::{Step, Work};
use crate::session::{self, with_run};
use crate::ui;
use leptos::prelude::*;
use std::cell::{Cell, RefCell};
use unblur_shared::event::{Event, EventKind, Input};
use unblur_shared::limits;
use unblur_shared::record::{Outcome, Record};
use unblur_shared::recorder::Recorder;
use unblur_shared::study::PublicTask;
use unblur_shared::units::Ms;

const LESSONS: [&str; 3] = [
    "Point at the code to read it. It blurs again when you rest.",
    "Click or use the arrow keys: the caret reveals code too.",
    "Edit the yellow line. No other line can be changed.",
];

thread_local!(static EDITOR: RefCell<Option<Handle>> = RefCell::default());

#[derive(Clone, Copy)]
struct Signals {
    started: RwSignal<bool>,
    hint: RwSignal<Option<&'static str>>,
    /// Which of the lessons the participant has tried.
    tried: [RwSignal<bool>; 3],
}

pub fn page(step: Step) -> AnyView {
    let (task, work) = with_run(|run| (run.task(step).cloned(), run.work.take()));
    let Some(task) = task else { return ().into_any() };
    let signals = Signals {
        started: RwSignal::new(work.is_some()),
        hint: RwSignal::default(),
        tried: LESSONS.map(|_| RwSignal::default()),
    };
    let is_repair = task.buggy_line.is_some();
    let mut brief =
        vec![view! { <h1>{task.title.clone()}</h1> }.into_any(), parts::prose(&task.description)];
    if step == Step::Practice {
        brief.push(live(move || lessons(signals, is_repair)));
    }
    let answer = work.as_ref().map(|work| work.answer.clone()).unwrap_or_default();
    let controls = live(move || match signals.started.get() {
        false => ().into_any(),
        true if is_repair => repair_buttons(step),
        true => answer_form(step, answer.clone()),
    });
    let tools = live(move || tools(signals, is_repair));
    let gate =
        live(move || if signals.started.get() { ().into_any() } else { gate(signals, is_repair) });

    EDITOR.take();
    let page = Owner::current();
    parts::when_shown("code", move |scroller| {
        open_editor(scroller, &task, work, signals);
        page.inspect(|page| page.with(|| on_cleanup(|| drop(EDITOR.take()))));
    });
    view! {
        <div class="task">
            <aside><div class="brief" tabindex="0">{brief}</div>{controls}</aside>
            <div class="editor">{gate}{tools}<div id="code" class="code" tabindex="-1"></div></div>
        </div>
    }
    .into_any()
}

fn open_editor(
    scroller: web_sys::HtmlElement,
    task: &PublicTask,
    work: Option<Work>,
    signals: Signals,
) {
    let (reveal, key) = (with_run(|run| run.study.reveal), session::key());
    let saved = Cell::new(work.as_ref().map_or(0, |work| work.events.len()));
    let recorder = match work {
        Some(Work { events, elapsed, saved_at, .. }) => Recorder::resume(
            task.tokenized(),
            reveal,
            events,
            elapsed,
            Ms((js_sys::Date::now() - saved_at) as u32),
        ),
        None => Recorder::new(task.tokenized(), reveal),
    };
    let save = move |recorder: &Recorder| {
        // The participant may just have withdrawn.
        if key == session::key() {
            let from = saved.replace(recorder.events().len());
            recorder.events()[from..]
                .iter()
                .filter_map(lesson)
                .for_each(|lesson| ui::change(signals.tried[lesson], true));
            session::store(with_run(|run| run.saved_work(recorder, from)), None);
        }
    };
    let hooks =
        Hooks { hint: Box::new(move |hint| ui::change(signals.hint, hint)), save: Box::new(save) };
    let mut editor = Handle::new(scroller, recorder, reveal.idle_ms, hooks);
    if signals.started.get_untracked() {
        editor.start();
    }
    EDITOR.set(Some(editor));
}

fn lesson(event: &Event) -> Option<usize> {
    match &event.kind {
        EventKind::Unblur(window) => Some(usize::from(window.by == Input::Caret)),
        EventKind::Edit(..) => Some(2),
        _ => None,
    }
}

fn lessons(signals: Signals, is_repair: bool) -> AnyView {
    let item = |(text, tried): (&'static str, RwSignal<bool>)| {
        view! { <li class=if tried.get() { "done" } else { "" }>{text}</li> }.into_any()
    };
    let items: Vec<_> =
        LESSONS.into_iter().zip(signals.tried).take(2 + usize::from(is_repair)).map(item).collect();
    view! { <h2>"Try each of these"</h2><ul class="lessons">{items}</ul> }.into_any()
}

fn gate(signals: Signals, is_repair: bool) -> AnyView {
    let start = move || {
        if !signals.started.get_untracked() {
            signals.started.set(true);
            EDITOR.with_borrow_mut(|editor| editor.as_mut().map(Handle::start));
        }
    };
    let goal = match is_repair {
        true => "The bug is on the yellow line. Read the description, then start the clock.",
        false => "Read the question, then start the clock.",
    };
    queue_microtask(|| {
        let start = document().query_selector(".gate button").ok().flatten();
        start.map(|start| {
            wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(start).focus()
        });
    });
    let card = vec![
        paragraph("The code is sharp only around your pointer or caret."),
        paragraph(goal),
        button("primary", "Start", start),
    ];
    group("gate", vec![group("card", card)])
}

fn tools(signals: Signals, is_repair: bool) -> AnyView {
    let hint = live(move || {
        let hint = signals.hint.get();
        let text =
            hint.unwrap_or("Point at the code, or move the caret with the arrow keys, to read it.");
        view! { <span class=if hint.is_some() { "hint" } else { "" }>{text}</span> }.into_any()
    });
    let mut tools = vec![view! { <p role="status">{hint}</p> }.into_any()];
    if is_repair && signals.started.get() {
        for (label, how) in
            [("Undo", Revert::Undo), ("Redo", Revert::Redo), ("Reset line", Revert::Reset)]
        {
            tools.push(button("quiet", label, move || {
                EDITOR.with_borrow(|editor| editor.iter().for_each(|editor| editor.revert(how)))
            }));
        }
    }
    group("tools", tools)
}

fn repair_buttons(step: Step) -> AnyView {
    let done = button("primary", "Fix done", move || finish(step, Outcome::FixDone, None));
    let give_up = button("", "Cannot fix", move || finish(step, Outcome::CannotFix, None));
    parts::form(vec![buttons(vec![done, give_up])], Box::new(|_| ()))
}

fn answer_form(step: Step, draft: String) -> AnyView {
    let keep = |event: web_sys::Event| {
        session::store(
            vec![with_run(|run| run.change("task/answer", Some(event_target_value(&event))))],
            None,
        )
    };
    let most = limits::ANSWER_CHARS.to_string();
    let input = view! { <label>"Your answer"<input type="text" name="answer" value=draft maxlength=most required on:input=keep /></label> };
    let submit = move |entered: &Entered| finish(step, Outcome::Answered, entered("answer").pop());
    parts::form(
        vec![input.into_any(), buttons(vec![parts::submit_button("primary", "Submit answer")])],
        Box::new(submit),
    )
}

fn finish(step: Step, outcome: Outcome, answer: Option<String>) {
    let Some(editor) = EDITOR.take() else { return };
    let mut attempt = editor.finish(outcome);
    attempt.answer = answer;
    match step {
        Step::Task(position) => attempt.position = Some(position as u32 + 1),
        _ => attempt.practice = true,
    }
    session::hand_in(Record::Attempt(Box::new(attempt)));
}
