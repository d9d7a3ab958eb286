//! A task: its description beside the editor.

use super::parts::{self, Entered, button, buttons, group, live, nothing, paragraph, tag, text};
use crate::editor::{Handle, Hooks, Revert};
use crate::run::{Step, Work};
use crate::session::{self, with_run};
use crate::ui;
use leptos::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use unblur_frontend::dom;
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
    let Some(task) = task else { return nothing() };
    let signals = Signals {
        started: RwSignal::new(work.is_some()),
        hint: RwSignal::default(),
        tried: LESSONS.map(|_| RwSignal::default()),
    };
    let is_repair = task.buggy_line.is_some();
    let mut brief = vec![tag("h1").text(&task.title), parts::prose(task.description.clone())];
    if step == Step::Practice {
        brief.push(live(move || lessons(signals, is_repair)));
    }
    let answer = work.as_ref().map(|work| work.answer.clone()).unwrap_or_default();
    let controls = live(move || match signals.started.get() {
        false => nothing(),
        true if is_repair => repair_buttons(step),
        true => answer_form(step, answer.clone()),
    });
    let tools = live(move || tools(signals, is_repair));
    let gate =
        live(move || if signals.started.get() { nothing() } else { gate(signals, is_repair) });

    EDITOR.take();
    let page = Owner::current();
    parts::when_shown("code", move |scroller| {
        open_editor(scroller, &task, work, signals);
        page.inspect(|page| page.with(|| on_cleanup(|| drop(EDITOR.take()))));
    });
    let code = tag("div id=code class=code tabindex=-1").empty();
    // In this order, Tab leads from the editor to the button that ends the task.
    let brief = tag("aside class=brief tabindex=0").around(brief);
    group("task", vec![brief, group("editor", vec![gate, tools, code]), controls])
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
        tag(if tried.get() { "li class=done" } else { "li" }).text(text)
    };
    let items: Vec<_> =
        LESSONS.into_iter().zip(signals.tried).take(2 + usize::from(is_repair)).map(item).collect();
    group("", vec![tag("h2").text("Try each of these"), tag("ul class=lessons").around(items)])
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
    parts::when_shown("start", |start| drop(start.focus()));
    let card = vec![
        paragraph("The code is sharp only around your pointer or caret."),
        paragraph(goal),
        tag("button id=start class=primary").on("click", Rc::new(move |_| start())).text("Start"),
    ];
    group("gate", vec![group("card", card)])
}

fn tools(signals: Signals, is_repair: bool) -> AnyView {
    let hint = live(move || {
        let hint = signals.hint.get();
        let text =
            hint.unwrap_or("Point at the code, or move the caret with the arrow keys, to read it.");
        tag(if hint.is_some() { "span class=hint" } else { "span" }).text(text)
    });
    let mut tools = vec![tag("p role=status").around(vec![hint])];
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
            vec![with_run(|run| {
                run.change(
                    "task/answer",
                    dom::property(&dom::property(&event, "target"), "value").as_string(),
                )
            })],
            None,
        )
    };
    let most = limits::ANSWER_CHARS.to_string();
    let input =
        tag("input type=text name=answer required").set("value", &draft).set("maxlength", &most);
    let input = input.on("input", Rc::new(keep)).empty();
    let submit = move |entered: &Entered| finish(step, Outcome::Answered, entered("answer").pop());
    parts::form(
        vec![
            tag("label").around(vec![text("Your answer"), input]),
            buttons(vec![parts::submit_button("primary", "Submit answer")]),
        ],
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
