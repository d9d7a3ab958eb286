//! Consent and questionnaires.

use super::parts::{self, Entered, button, buttons, card, group, prose};
use crate::session::{self, with_run};
use leptos::prelude::*;
use unblur_shared::limits;
use unblur_shared::record::{Answer, Form, FormPage, Record};
use unblur_shared::study::{Question, QuestionKind};

/// Hands in the form of the step that was on screen. A second click finds the run further on.
fn hand_in(step: usize, form: Form) {
    if with_run(|run| run.progress.records.len()) == step {
        session::hand_in(Record::Form(Box::new(form)));
    }
}

pub fn consent() -> AnyView {
    let Some(consent) = with_run(|run| run.study.consent.clone()) else { return ().into_any() };
    let agree = move || {
        hand_in(0, Form { consent_version: Some(consent.version.clone()), ..Form::default() })
    };
    let choice = buttons(vec![
        button("primary", "I agree", agree),
        button("", "I do not agree", session::decline),
    ]);
    card("Before you begin", vec![prose(&consent.text), parts::contact_line(), choice])
}

pub fn questions(page: FormPage) -> AnyView {
    let (questions, records) =
        with_run(|run| (run.questions(page).to_vec(), run.progress.records.clone()));
    let mut body: Vec<AnyView> = questions.iter().enumerate().map(field).collect();
    let missing = RwSignal::new(false);
    let reminder = move || {
        if missing.get() { "Please answer every question that is not optional." } else { "" }
    };
    let reminder = parts::live(move || {
        view! { <span class="error" role="alert">{reminder()}</span> }.into_any()
    });
    body.push(buttons(vec![parts::submit_button("primary", "Continue"), reminder]));
    let submit = move |entered: &Entered| {
        let answer = |(index, question): (usize, &Question)| {
            let mut values = entered(&name(index));
            values.retain(|value| !value.trim().is_empty());
            (question.optional || !values.is_empty()).then(|| Answer {
                id: question.id.clone(),
                question: question.text.clone(),
                values,
            })
        };
        let Some(answers) = questions.iter().enumerate().map(answer).collect() else {
            return missing.set(true);
        };
        let attempt = records.last().filter(|_| page == FormPage::AfterTask).cloned();
        hand_in(records.len(), Form { page, attempt, answers, ..Form::default() });
    };
    let heading = match page {
        FormPage::AfterTask => "About that task",
        FormPage::Closing => "Before you go",
        _ => "About you",
    };
    card(heading, vec![parts::form(body, Box::new(submit))])
}

fn name(index: usize) -> String {
    format!("q{index}")
}

fn field((index, question): (usize, &Question)) -> AnyView {
    let required = !question.optional;
    let option = |kind: &'static str, value: String| {
        // A required checkbox would demand that each be ticked.
        let required = required && kind == "radio";
        view! { <label><input type=kind name=name(index) value=value.clone() required=required />{value}</label> }.into_any()
    };
    let options =
        |kind| question.choices.iter().map(|choice| option(kind, choice.clone())).collect();
    let label = question.text.clone();
    let input = match question.kind {
        QuestionKind::Choice => group("", options("radio")),
        QuestionKind::Choices => group("", options("checkbox")),
        QuestionKind::Scale => {
            let end = |end: usize| {
                group(
                    "muted",
                    vec![question.choices.get(end).cloned().unwrap_or_default().into_any()],
                )
            };
            let points = question.points().map(|point| option("radio", point.to_string()));
            group("scale", [end(0)].into_iter().chain(points).chain([end(1)]).collect())
        }
        QuestionKind::Number => {
            let [min, max] = [question.min, question.max]
                .map(|bound| bound.map(|n| n.to_string()).unwrap_or_default());
            view! { <input type="number" step="any" name=name(index) min=min max=max aria-label=label required=required /> }.into_any()
        }
        QuestionKind::Text => {
            let most = limits::ANSWER_CHARS.to_string();
            view! { <textarea rows="4" name=name(index) maxlength=most aria-label=label required=required></textarea> }.into_any()
        }
    };
    let note = if required { "" } else { " (optional)" };
    view! { <fieldset><legend>{question.text.clone()}<span class="muted">{note}</span></legend>{input}</fieldset> }.into_any()
}
