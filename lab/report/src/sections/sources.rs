//! The groups and the tasks that the results are about.

use super::{Findings, Section};
use crate::table::{Row, Unit};
use std::collections::BTreeSet;
use unblur_analysis::dataset::{Attention, Dataset};
use unblur_analysis::{grouped, stats};

pub fn add(section: &mut Section, findings: &Findings) {
    let data = findings.data;
    if data.vectors.is_empty() {
        return;
    }
    section.heading(
        "Groups and tasks",
        "A vector is one subject's attention on one task. Coverage is the share of the tokens that \
         a subject was given. A span's weight is split equally among the tokens that it overlaps; \
         weight on no token, such as on white space, enters no result. An empty vector has no \
         weight on any token, and its measures are undefined.",
    );
    warn(section, data);
    let groups = data.groups.iter().enumerate().map(|(index, group)| {
        let row = Row::default()
            .text("group", "Group", &group.name)
            .text("input", "From", if group.recorded { "attempts" } else { "spans" })
            .count("subjects", "Subjects", group.subjects.len());
        described(row, &data.of_group(index).collect::<Vec<_>>())
    });
    section.table("groups", "The groups.", groups);
    let cells = grouped(&data.vectors, |vector| (vector.task, vector.group)).into_iter();
    let tasks = cells.map(|((task, group), vectors)| {
        let version = &data.tasks[task];
        let row = Row::default()
            .text("task", "Task", &version.label)
            .text("source_hash", "", &version.source_hash)
            .count("tokens", "Tokens", version.task.tokens.len())
            .count("buggy_line", "Buggy line", version.task.buggy_line.map(|line| line.0 as usize))
            .text("group", "Group", findings.group(group));
        described(row, &vectors)
    });
    section.table("tasks", "The tasks, for each group.", tasks);
}

fn described(row: Row, vectors: &[&Attention]) -> Row {
    let mean =
        |value: fn(&Attention) -> Option<f64>| stats::mean(vectors.iter().filter_map(|v| value(v)));
    let empty = vectors.iter().filter(|vector| vector.weights.iter().all(|weight| *weight == 0.0));
    row.count("vectors", "Vectors", vectors.len())
        .count("empty", "Empty", empty.count())
        .number("coverage", "Coverage", Unit::Share, mean(Attention::coverage))
        .number("off_tokens", "Weight on no token", Unit::Share, mean(|vector| vector.off_tokens))
}

fn warn(section: &mut Section, data: &Dataset) {
    let in_use = data.by_task().map(|vectors| &data.tasks[vectors[0].task]);
    for (id, versions) in grouped(in_use, |version| &version.task.id) {
        if versions.len() > 1 {
            let labels: Vec<&str> = versions.iter().map(|version| version.label.as_str()).collect();
            section.warn(format!(
                "The task {id} has versions that differ in their source (white space and line ends \
                 count), buggy line or tokens. They are kept apart, as {}.",
                labels.join(" and ")
            ));
        }
    }
    let reveals = data.attempts().map(|(_, session)| session.record.reveal);
    let reveals: BTreeSet<_> = reveals.map(|reveal| (reveal.window, reveal.idle_ms)).collect();
    if reveals.len() > 1 {
        section.warn(
            "The attempts were made with different settings of window or idle_ms, and are pooled. \
             To compare the settings, report their files separately."
                .into(),
        );
    }
}
