//! Consent and questionnaires.

use super::parts::{self, Entered, button, buttons, card, group, nothing, prose, tag, text};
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
    let Some(consent) = with_run(|run| run.study.consent.clone()) else { return nothing() };
    let agree = move || {
        hand_in(0, Form { consent_version: Some(consent.version.clone()), ..Form::default() })
    };
    let choice = buttons(vec![
        button("primary", "I agree", agree),
        button("", "I do not agree", session::decline),
    ]);
    card("Before you begin", vec![prose(consent.text), parts::contact_line(), choice])
}

pub fn questions(page: FormPage) -> AnyView {
    let (questions, records) =
        with_run(|run| (run.questions(page).to_vec(), run.progress.records.clone()));
    let mut body: Vec<AnyView> = questions.iter().enumerate().map(field).collect();
    let missing = RwSignal::new(false);
    let reminder = parts::alert(missing, "Please answer every question that is not optional.");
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
    let input = |opening| {
        let input = tag(opening).set("name", &name(index));
        // A required checkbox would demand that each be ticked.
        let required = !question.optional && question.kind != QuestionKind::Choices;
        if required { input.set("required", "") } else { input }
    };
    let option = |opening, value: &str| {
        tag("label").around(vec![input(opening).set("value", value).empty(), text(value)])
    };
    let options = |opening| question.choices.iter().map(|choice| option(opening, choice)).collect();
    let entry = |opening| input(opening).set("aria-label", &question.text);
    let bound = |bound: Option<i32>| bound.map(|number| number.to_string()).unwrap_or_default();
    let control = match question.kind {
        QuestionKind::Choice => group("", options("input type=radio")),
        QuestionKind::Choices => group("", options("input type=checkbox")),
        QuestionKind::Scale => {
            let end = |end: usize| {
                tag("span class=muted").text(question.choices.get(end).map_or("", |label| label))
            };
            let mut parts = vec![end(0)];
            question
                .points()
                .for_each(|point| parts.push(option("input type=radio", &point.to_string())));
            parts.push(end(1));
            group("scale", parts)
        }
        QuestionKind::Number => entry("input type=number step=any")
            .set("min", &bound(question.min))
            .set("max", &bound(question.max))
            .empty(),
        QuestionKind::Text => {
            entry("textarea rows=4").set("maxlength", &limits::ANSWER_CHARS.to_string()).empty()
        }
    };
    let note = tag("span class=muted").text(if question.optional { " (optional)" } else { "" });
    tag("fieldset").around(vec![tag("legend").around(vec![text(&question.text), note]), control])
}
