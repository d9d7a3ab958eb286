//! RQ3 and Figure 6: the buggy line against its context.

use super::{Findings, Section, counted, scope_name};
use crate::charts::curves::{self, Curve, Panel, bare};
use crate::charts::dots::{Chart, Dot, Series};
use crate::charts::{Axis, Style};
use crate::table::{Row, Unit};
use std::collections::BTreeSet;
use unblur_analysis::bootstrap::Estimate;
use unblur_analysis::dataset::Scope;
use unblur_analysis::share::{self, Baselines, GroupMeasure, LengthEffect, Measured};

pub fn section(findings: &Findings) -> Section {
    let mut section = Section::new(
        "buggy-line",
        "RQ3: The buggy line and its context",
        "The share of a vector that falls on the original tokens of the buggy line; the rest is the \
         context's. Beside it are the shares that equal attention to every token and uniformly \
         placed windows would give. No window is applied to spans.",
    );
    section.paper(
        "the buggy line had 36.8% of the developers' attention, 67.1% of SequenceR's and 12.7% of \
         Recoder's (Figure 6).",
    );
    let shares = share::on_buggy_line(findings.data, &findings.bootstrap);
    let unplaced = findings.data.vectors.iter().filter(|vector| {
        vector.session.is_none() && findings.data.tasks[vector.task].target.is_none()
    });
    if let count @ 1.. = unplaced.count()
        && !shares.is_empty()
    {
        section.warn(format!("Not counted, since their task has no buggy line here: {}. Name their study with --study.", counted(count, "vector")));
    }
    if shares.is_empty() {
        return section.needs("attempts on repair tasks, or spans whose task has a buggy line.");
    }
    let rows = shares.iter().map(|share| overall(findings, share, "On the buggy line"));
    section.table("buggy-line", "Mean shares.", rows);
    let tasks = tasks(&shares);
    let series = shares.iter().filter(|share| share.scope == Scope::All).map(|share| {
        let (name, style) = findings.series(share);
        let dot = |&task: &usize| Dot {
            estimate: share.summary.on(task).unwrap_or_default(),
            baseline: Baselines::of(share.on(task)).windows,
        };
        Series { name, style, dots: tasks.iter().map(dot).collect() }
    });
    let chart = Chart {
        rows: tasks.iter().map(|&task| findings.task(task).into()).collect(),
        series: series.collect(),
        axis: Axis::percent("Share of attention on the buggy line", 0.0..1.0),
        reference: None,
        baseline: "uniformly placed windows",
    };
    section.figure("buggy-line", "Attention on the buggy line of each task.", chart.draw());
    section.table(
        "buggy-line-by-task",
        "Shares on each task.",
        by_task(findings, &shares, "On the buggy line"),
    );
    let rows = shares.iter().flat_map(|share| {
        share.measured.iter().map(|Measured { vector, value, uniform, windows }| {
            Row::default()
                .text("task", "", findings.task(vector.task))
                .text("group", "", findings.group(share.group))
                .text("tokens", "", scope_name(share.scope))
                .text("subject", "", &findings.data.subjects[vector.subject])
                .number("share", "", Unit::Share, *value)
                .number("uniform", "", Unit::Share, *uniform)
                .number("uniform_windows", "", Unit::Share, *windows)
        })
    });
    section.table("buggy-line-by-subject", "The share of each vector:", rows);
    length(&mut section, findings, &shares);
    section
}

fn tasks(shares: &[GroupMeasure]) -> BTreeSet<usize> {
    shares.iter().flat_map(|share| &share.summary.by_task).map(|(task, _)| *task).collect()
}

fn with_baselines(row: Row, heading: &str, estimate: Estimate, measured: &[Measured]) -> Row {
    let baselines = Baselines::of(measured);
    row.estimate("share", heading, Unit::Share, estimate)
        .number("context", "On the context", Unit::Share, estimate.mean.map(|share| 1.0 - share))
        .count("", "n", estimate.n)
        .count("", "Undefined", estimate.undefined)
        .number("uniform", "Uniform attention", Unit::Share, baselines.uniform)
        .number("uniform_windows", "Uniform windows", Unit::Share, baselines.windows)
}

pub fn overall(findings: &Findings, share: &GroupMeasure, heading: &str) -> Row {
    with_baselines(
        findings.whose(Row::default(), share),
        heading,
        share.summary.overall,
        &share.measured,
    )
}

pub fn by_task(findings: &Findings, shares: &[GroupMeasure], heading: &str) -> Vec<Row> {
    let rows = tasks(shares).into_iter().flat_map(|task| {
        shares.iter().filter_map(move |share| {
            let row =
                findings.whose(Row::default().text("task", "Task", findings.task(task)), share);
            Some(with_baselines(row, heading, share.summary.on(task)?, share.on(task)))
        })
    });
    rows.collect()
}

fn length(section: &mut Section, findings: &Findings, shares: &[GroupMeasure]) {
    section.heading(
        "Context and the length of the code",
        "Spearman's ρ of the context's share with the number of tokens. Longer code has more \
         context, so even uniform attention correlates with length: compare with that, not with 0. \
         Per attempt, p takes attempts on one task for independent.",
    );
    section.paper(
        "0.37 per attempt. It gives no baseline; by Unblur's own computation, uniform attention on \
         its 16 QuixBugs programs gives 0.64.",
    );
    let rows = shares.iter().flat_map(|share| {
        let levels = [
            ("attempt", LengthEffect::per_attempt(share)),
            ("task", LengthEffect::per_task(share)),
        ];
        // A model has one vector on a task, so the two levels are the same.
        let skipped = usize::from(findings.data.groups[share.group].is_model());
        levels.into_iter().skip(skipped).map(|(level, effect)| {
            findings
                .whose(Row::default(), share)
                .text("per", "Per", level)
                .count("n", "n", effect.n)
                .number("rho", "ρ", Unit::Plain, effect.observed.map(|c| c.rho))
                .number("p", "p", Unit::P, effect.observed.and_then(|c| c.p))
                .number("rho_uniform", "ρ, uniform attention", Unit::Plain, effect.uniform)
                .number("rho_uniform_windows", "ρ, uniform windows", Unit::Plain, effect.windows)
        })
    });
    section.table(
        "context-and-length",
        "The correlation of the context's share with length.",
        rows,
    );

    let point = |task: usize, share: Option<f64>| {
        (findings.data.tasks[task].task.tokens.len() as f64, bare(share.map(|share| 1.0 - share)))
    };
    let whole = || shares.iter().filter(|share| share.scope == Scope::All);
    let uniform = tasks(shares)
        .into_iter()
        .map(|task| point(task, whole().find_map(|share| share.on(task).first()?.uniform)));
    let style = Style { index: Style::NEUTRAL, hollow: true };
    let mut curves = vec![Curve {
        name: "uniform attention".into(),
        style,
        points: uniform.collect(),
        joined: false,
    }];
    curves.extend(whole().map(|share| {
        let (name, style) = findings.series(share);
        let points =
            share.summary.by_task.iter().map(|(task, estimate)| point(*task, estimate.mean));
        Curve { name, style, points: points.collect(), joined: false }
    }));
    let x = Axis::whole("Length of the code, in tokens", 0.0..1.0);
    let y = Axis::percent("Share of attention on the context", 0.0..1.0);
    let caption = "Each task's mean share on the context, against its length.";
    section.figure("context-and-length", caption, curves::draw(&[Panel { x, y, curves }]));
}
