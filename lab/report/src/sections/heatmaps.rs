//! Figure 1: where each group looked.

use super::{Block, Findings, Section, counted};
use crate::charts::Figure;
use crate::charts::heatmap::{self, Panel};
use crate::table::{Row, Unit};
use std::collections::HashSet;
use unblur_analysis::dataset::{Attention, Scope};
use unblur_analysis::share;

/// The page unfolds this many tasks.
const OPEN: usize = 2;

pub fn section(findings: &Findings) -> Section {
    let mut section = Section::new(
        "heatmaps",
        "Where the attention fell",
        "Each token's share of the attention: every vector is scaled to sum to 1, and a group's \
         vectors are averaged. Each panel has its own colour scale, which is linear.",
    );
    section.paper("Figure 1 shows one such task, for a developer and for the models.");
    if findings.data.vectors.is_empty() {
        return section.needs("included attempts or spans.");
    }
    let (mut rows, mut names) = (Vec::new(), HashSet::new());
    for (index, vectors) in findings.data.by_task().enumerate() {
        let version = &findings.data.tasks[vectors[0].task];
        let groups = vectors.chunk_by(|a, b| a.group == b.group);
        let panels: Vec<Panel> = groups.map(|vectors| panel(findings, vectors)).collect();
        for panel in &panels {
            rows.extend(version.tokens().map(|token| {
                Row::default()
                    .text("task", "", &version.label)
                    .text("group", "", &panel.name)
                    .count("token", "", token.index)
                    .count("line", "", token.line.0 as usize)
                    .text("text", "", &token.text)
                    .text("family", "", token.family.name())
                    .truth("shown", "", panel.seen[token.index])
                    .number("share", "", Unit::Share, panel.shares.as_ref().map(|s| s[token.index]))
            }));
        }
        section.blocks.push(Block::Figure(Figure {
            name: file_name(&version.label, &mut names),
            caption: format!("Attention on {}.", version.label),
            folded: index >= OPEN,
            canvas: heatmap::draw(version, &panels),
        }));
    }
    section.table("heatmaps", "Each token's mean share:", rows);
    section
}

fn panel(findings: &Findings, vectors: &[Attention]) -> Panel {
    let group = &findings.data.groups[vectors[0].group];
    let (shares, defined) = share::mean_per_token(vectors);
    let tokens = 0..vectors[0].weights.len();
    Panel {
        name: group.name.clone(),
        detail: match group.recorded {
            true => counted(defined, "attempt"),
            false if group.is_model() => String::new(),
            false => counted(defined, "subject"),
        },
        shares,
        seen: tokens.map(|t| vectors.iter().any(|vector| vector.is_in(Scope::Shown, t))).collect(),
    }
}

/// A name that is safe, and unique, on every file system and in a link.
fn file_name(label: &str, taken: &mut HashSet<String>) -> String {
    let plain = label.chars().map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' });
    let stem = format!("heatmap-{}", plain.take(150).collect::<String>());
    let mut names =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
}
