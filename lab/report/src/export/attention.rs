//! The sheets of tokens and of the attention on them.

use super::Export;
use super::records::{SIMULATED, TASK};
use crate::sheet::Column;
use anyhow::Result;
use unblur_analysis::dataset::{self, Attention, Dataset, PEOPLE, Scope};
use unblur_analysis::session::{self, Session};
use unblur_analysis::stats;
use unblur_analysis::task::{TokenInCode, Version};
use unblur_shared::record::Attempt;

const TOKEN: &str = "The token's index in the task's original source, from 0";

pub fn tokens(export: &mut Export, data: &Dataset) -> Result<()> {
    let columns: &[Column<(&Version, TokenInCode)>] = &[
        ("task", TASK, |(version, _)| (&version.label).into()),
        ("token", TOKEN, |(_, token)| token.index.into()),
        ("line", "Its line, from 1", |(_, token)| token.line.0.into()),
        ("column", "Its first column", |(_, token)| token.column.into()),
        ("text", "Its text", |(_, token)| token.text.clone().into()),
        ("family", "Such as `identifier`, `keyword` or `operator`", |(_, token)| {
            token.family.name().into()
        }),
        ("target", "It is on the buggy line, or in the area of interest", |(version, token)| {
            version.target.as_ref().map(|target| target[token.index]).into()
        }),
    ];
    let rows = data.tasks.iter().flat_map(|version| version.tokens().map(move |t| (version, t)));
    export.sheet("tokens.csv", "One row per task and token.", columns, rows)
}

/// What all the rows of one vector share.
#[derive(Clone, Copy)]
struct Whose<'a> {
    task: &'a str,
    group: &'a str,
    subject: &'a str,
    attempt: Option<&'a Attempt>,
    included: bool,
    simulated: bool,
}

struct TokenRow<'a> {
    whose: Whose<'a>,
    token: usize,
    weight: f64,
    share: Option<f64>,
    shown: bool,
}

pub fn attention(export: &mut Export, data: &Dataset) -> Result<()> {
    let columns: &[Column<TokenRow>] = &[
        ("task", TASK, |row| row.whose.task.into()),
        ("group", "`people`, or the group of a file of spans", |row| row.whose.group.into()),
        ("subject", "The participant's id, or the subject of the spans", |row| {
            row.whose.subject.into()
        }),
        ("attempt", "The record's id; empty for spans", |row| {
            row.whose.attempt.map(|a| &a.id).into()
        }),
        ("token", TOKEN, |row| row.token.into()),
        ("weight", "Milliseconds visible, by the events; or the spans' weight", |row| {
            row.weight.into()
        }),
        ("attention", "`weight` over the attempt's `duration_ms`: the paper's attention", |row| {
            row.whose.attempt.and_then(|a| stats::ratio(row.weight, a.duration_ms.0.into())).into()
        }),
        ("share", "`weight` over its sum for all the tokens", |row| row.share.into()),
        ("shown", "The subject was given this token", |row| row.shown.into()),
        ("included", "It enters a report's results", |row| row.whose.included.into()),
        ("simulated", SIMULATED, |row| row.whose.simulated.into()),
    ];
    let people = [false, true].map(|simulated| dataset::marked(PEOPLE, simulated));
    let of_attempts = data.sessions.iter().flat_map(|session| {
        let Session { record, task, .. } = session;
        let whose = Whose {
            task: &data.tasks[*task].label,
            group: &people[usize::from(record.simulated)],
            subject: &record.participant,
            attempt: Some(record),
            included: session.is_included(),
            simulated: record.simulated,
        };
        let weights = session::as_weights(&record.visible_ms);
        rows(whose, &Attention { weights, ..Attention::default() })
    });
    let of_spans =
        data.vectors.iter().filter(|vector| vector.session.is_none()).flat_map(|vector| {
            let group = &data.groups[vector.group];
            let whose = Whose {
                task: &data.tasks[vector.task].label,
                group: &group.name,
                subject: &data.subjects[vector.subject],
                attempt: None,
                included: true,
                simulated: group.simulated,
            };
            rows(whose, vector)
        });
    let about = "One row per token of each attempt and of each subject's spans. Join it with `tokens.csv` on `task` and `token`.";
    export.sheet("attention.csv", about, columns, of_attempts.chain(of_spans))
}

fn rows<'a>(whose: Whose<'a>, vector: &Attention) -> Vec<TokenRow<'a>> {
    let total = vector.weights.iter().sum();
    let rows = vector.weights.iter().enumerate().map(|(token, &weight)| {
        let (share, shown) = (stats::ratio(weight, total), vector.is_in(Scope::Shown, token));
        TokenRow { whose, token, weight, share, shown }
    });
    rows.collect()
}
