//! RQ2, Figures 4 and 5: how far subjects agree.

use super::{Block, Findings, PAIRS, Section, counted, models};
use crate::charts::Axis;
use crate::charts::dots::{Chart, Dot, Series};
use crate::charts::histograms::{self, Histogram};
use crate::table::{Row, Unit};
use rayon::prelude::*;
use std::collections::BTreeSet;
use unblur_analysis::agreement::{self, Agreement};
use unblur_analysis::bootstrap::{Estimate, Summary};
use unblur_analysis::dataset::Scope;
use unblur_analysis::pairs::{MOST_ATTEMPTS, MOST_PAIRS, Pair};

/// With more comparisons than this, the figures leave those of two models to the tables.
const MOST_DRAWN: usize = 6;

pub fn section(findings: &Findings) -> Section {
    let Findings { data, bootstrap, pairs, .. } = findings;
    let mut section = Section::new(
        "agreement",
        "RQ2: Agreement",
        "Spearman's ρ (average ranks) and the Jensen-Shannon divergence (in bits, 0 is identical) \
         for every two subjects on a task. The mean over all pairs comes first. The paper \
         keeps only pairs with p ≤ 0.05, which raises the mean. A pair's p assumes independent \
         tokens, and a window reveals neighbours together, so it is too small.",
    );
    section.paper(
        "over pairs with p ≤ 0.05, developers agreed with each other at 0.56, with Recoder at 0.44 \
         and with SequenceR at 0.35; the two models at 0.27 (Figures 4 and 5).",
    );
    if pairs.comparisons.is_empty() {
        return section
            .needs("two subjects on the same version of a task: attempts, spans or both.");
    }
    let sampled = pairs.all().filter(|pair| pair.weight > 1.0).map(|pair| pair.sides(data)[0].task);
    if let tasks @ 1.. = sampled.collect::<BTreeSet<_>>().len() {
        section.warn(format!(
            "On {} there are more pairs than {MOST_ATTEMPTS} attempts make. A seeded sample of \
             {MOST_PAIRS} pairs stands for them there, weighted up in the means.",
            counted(tasks, "task")
        ));
    }
    let all: Vec<Agreement> =
        pairs.comparisons.par_iter().flat_map(|c| agreement::of(data, bootstrap, c)).collect();
    let rows = all.iter().map(|a| row(findings, Row::default(), a, |summary| summary.overall));
    section.table(
        "agreement",
        "Mean agreement. An undefined ρ, where a vector is constant, enters no mean.",
        rows,
    );
    section.blocks.push(Block::Link("Every pair:", PAIRS));

    let mut drawn: Vec<&Agreement> = all.iter().filter(|a| a.scope == Scope::All).collect();
    let has_people =
        |a: &&Agreement| a.comparison.groups.iter().any(|&g| !data.groups[g].is_model());
    if drawn.len() > MOST_DRAWN && drawn.iter().any(has_people) {
        drawn.retain(has_people);
    }
    distributions(&mut section, findings, &drawn);
    by_task(&mut section, findings, &all, &drawn);
    windows(&mut section, findings);
    models::add(&mut section, findings);
    section
}

fn row(
    findings: &Findings,
    row: Row,
    agreement: &Agreement,
    of: impl Fn(&Summary) -> Estimate,
) -> Row {
    let (rho, significant) = (of(&agreement.rho), of(&agreement.significant));
    findings
        .between(row, agreement.comparison, agreement.scope)
        .estimate("rho", "ρ, all pairs", Unit::Plain, rho)
        .count("", "n", rho.n)
        .count("", "Undefined", rho.undefined)
        .estimate("rho_significant", "ρ, p ≤ 0.05", Unit::Plain, significant)
        .count("", "n", significant.n)
        .estimate("jsd", "Divergence", Unit::Plain, of(&agreement.jsd))
        .estimate("rho_partial", "Partial ρ", Unit::Plain, of(&agreement.partial))
}

fn distributions(section: &mut Section, findings: &Findings, drawn: &[&Agreement]) {
    let histogram = |a: &Agreement,
                     estimate: Estimate,
                     more: String,
                     value: fn(&Pair) -> Option<(f64, bool)>| {
        Histogram {
            name: findings.comparison(a.comparison),
            detail: format!("mean {}, n = {}{more}", Unit::Plain.show(estimate.mean), estimate.n),
            style: findings.style(a.comparison),
            values: a.comparison.pairs.iter().filter_map(value).collect(),
            mean: estimate.mean,
        }
    };
    let of_rho = drawn.iter().map(|a| {
        let kept = a.significant.overall;
        let more = format!("; with p ≤ 0.05: mean {}, n = {}", Unit::Plain.show(kept.mean), kept.n);
        histogram(a, a.rho.overall, more, |pair| {
            pair.all.correlation.map(|c| (c.rho, c.is_significant()))
        })
    });
    let axis = Axis::new("Spearman's ρ", -1.0..1.0);
    let canvas = histograms::draw(
        &of_rho.collect::<Vec<_>>(),
        &axis,
        "Pairs",
        Some(["p ≤ 0.05", "p > 0.05"]),
    );
    section.figure("agreement", "The correlation of every pair.", canvas);
    let of_jsd = drawn
        .iter()
        .map(|a| histogram(a, a.jsd.overall, String::new(), |pair| Some((pair.all.jsd?, true))));
    let axis = Axis::new("Jensen-Shannon divergence, in bits", 0.0..1.0);
    let canvas = histograms::draw(&of_jsd.collect::<Vec<_>>(), &axis, "Pairs", None);
    section.figure("divergence", "The divergence of every pair.", canvas);
}

fn by_task(section: &mut Section, findings: &Findings, all: &[Agreement], drawn: &[&Agreement]) {
    let tasks: BTreeSet<usize> =
        all.iter().flat_map(|a| &a.rho.by_task).map(|(task, _)| *task).collect();
    let dot = |summary: &Summary, task| Dot {
        estimate: summary.on(task).unwrap_or_default(),
        baseline: None,
    };
    let series = drawn.iter().map(|agreement| Series {
        name: findings.comparison(agreement.comparison),
        style: findings.style(agreement.comparison),
        dots: tasks.iter().map(|&task| dot(&agreement.rho, task)).collect(),
    });
    let chart = Chart {
        rows: tasks.iter().map(|&task| findings.task(task).into()).collect(),
        series: series.collect(),
        axis: Axis::new("Mean Spearman's ρ, all pairs", 0.0..1.0),
        reference: Some(0.0),
        baseline: "",
    };
    section.figure("agreement-by-task", "Agreement on each task.", chart.draw());
    let rows = tasks.iter().flat_map(|&task| {
        all.iter().filter(move |agreement| agreement.rho.on(task).is_some()).map(move |agreement| {
            let start = Row::default().text("task", "Task", findings.task(task));
            row(findings, start, agreement, |summary| summary.on(task).unwrap_or_default())
        })
    });
    section.table("agreement-by-task", "Agreement on each task.", rows);
}

fn windows(section: &mut Section, findings: &Findings) {
    section.heading(
        "What the window alone would give",
        "A window reveals the middle of a long line more often than its ends or a short line, so \
         two people who point at random still agree. Here is each group's ρ with the vector that \
         uniformly placed windows give. The partial ρ above is the agreement that is left with \
         that vector held fixed.",
    );
    let rows = (0..findings.data.groups.len()).map(|group| {
        let vectors = findings.data.vectors.iter().zip(&findings.pairs.with_windows);
        let observations =
            vectors.filter(|(v, _)| v.group == group).map(|(v, rho)| v.observe(*rho));
        let estimate = findings.bootstrap.summarise(observations).overall;
        Row::default()
            .text("group", "Group", findings.group(group))
            .estimate("rho", "ρ with uniform windows", Unit::Plain, estimate)
            .count("", "n", estimate.n)
            .count("", "Undefined", estimate.undefined)
    });
    section.table(
        "uniform-windows",
        "Each group's correlation with the uniform-window vector.",
        rows,
    );
}
