//! The report's sections. Each turns one part of the analysis into text, tables and figures.

mod agreement;
mod buggy_line;
mod effectiveness;
mod families;
mod heatmaps;
mod models;
mod narrowing;
mod pair_list;
mod participants;
mod questionnaire;
mod questions;
mod sources;
mod timeline;

pub use pair_list::{PAIRS, write_pairs};

use crate::charts::{Canvas, Figure, Style};
use crate::table::{Row, Table};
use rayon::prelude::*;
use unblur_analysis::bootstrap::Bootstrap;
use unblur_analysis::dataset::{Dataset, Scope};
use unblur_analysis::effectiveness::Effectiveness;
use unblur_analysis::pairs::{Comparison, Pairs};
use unblur_analysis::share::GroupMeasure;

/// What several sections draw on.
pub struct Findings<'a> {
    pub data: &'a Dataset,
    pub bootstrap: Bootstrap,
    pub pairs: Pairs,
    /// `None` without grades.
    pub effectiveness: Option<Effectiveness>,
}

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(&'static str),
    Text(String),
    /// What the paper found.
    Paper(&'static str),
    /// The input that is missing.
    Needs(&'static str),
    /// Also printed by the command.
    Warning(String),
    /// A description, and the path of a file.
    Link(&'static str, &'static str),
    Table(Table),
    Figure(Figure),
}

pub fn all(findings: &Findings) -> Vec<Section> {
    let sections: [fn(&Findings) -> Section; 9] = [
        participants::section,
        heatmaps::section,
        questions::section,
        effectiveness::section,
        agreement::section,
        buggy_line::section,
        families::section,
        timeline::section,
        narrowing::section,
    ];
    sections.par_iter().with_max_len(1).map(|section| section(findings)).collect()
}

impl Section {
    fn new(id: &'static str, title: &'static str, method: &str) -> Self {
        Section { id, title, blocks: vec![Block::Text(method.into())] }
    }

    fn heading(&mut self, heading: &'static str, method: &str) {
        self.blocks.extend([Block::Heading(heading), Block::Text(method.into())]);
    }

    fn paper(&mut self, finding: &'static str) {
        self.blocks.push(Block::Paper(finding));
    }

    fn needs(mut self, input: &'static str) -> Self {
        self.blocks.push(Block::Needs(input));
        self
    }

    fn warn(&mut self, warning: String) {
        self.blocks.push(Block::Warning(warning));
    }

    /// Adds a table, unless it has no rows.
    fn table(&mut self, name: &'static str, caption: &str, rows: impl IntoIterator<Item = Row>) {
        let rows: Vec<Row> = rows.into_iter().collect();
        if !rows.is_empty() {
            self.blocks.push(Block::Table(Table { name, caption: caption.into(), rows }));
        }
    }

    fn figure(&mut self, name: &str, caption: &str, canvas: Canvas) {
        let figure = Figure { name: name.into(), caption: caption.into(), folded: false, canvas };
        self.blocks.push(Block::Figure(figure));
    }
}

/// How groups and comparisons are named and drawn, the same in every section.
impl Findings<'_> {
    pub fn is_simulated(&self) -> bool {
        let mut approaches = self.effectiveness.iter().flat_map(|e| &e.approaches);
        self.data.is_simulated() || approaches.any(|approach| approach.simulated)
    }

    fn group(&self, group: usize) -> &str {
        &self.data.groups[group].name
    }

    fn task(&self, task: usize) -> &str {
        &self.data.tasks[task].label
    }

    fn series(&self, measure: &GroupMeasure) -> (String, Style) {
        let style = Style { index: measure.group, hollow: measure.scope == Scope::Shown };
        (within(self.group(measure.group), measure.scope), style)
    }

    /// Adds the columns that say whose measure a row holds.
    fn whose(&self, row: Row, measure: &GroupMeasure) -> Row {
        row.text("group", "", self.group(measure.group))
            .text("tokens", "", scope_name(measure.scope))
            .text("", "Group", &self.series(measure).0)
    }

    fn comparison(&self, comparison: &Comparison) -> String {
        match comparison.groups {
            [a, b] if a == b => format!("among {}", self.group(a)),
            [a, b] => format!("{} with {}", self.group(a), self.group(b)),
        }
    }

    /// Adds the columns that say which groups a row compares.
    fn between(&self, row: Row, comparison: &Comparison, scope: Scope) -> Row {
        let [a, b] = comparison.groups.map(|group| self.group(group));
        row.text("group_a", "", a)
            .text("group_b", "", b)
            .text("tokens", "", scope_name(scope))
            .text("", "Pairs", &within(&self.comparison(comparison), scope))
    }

    /// A comparison with the first group looks like its other group; the rest take further styles.
    fn style(&self, comparison: &Comparison) -> Style {
        let all = self.pairs.comparisons.iter().map(|other| other.groups);
        let earlier = all.filter(|groups| groups[0] > 0 && *groups < comparison.groups).count();
        Style::solid(match comparison.groups {
            [0, other] => other,
            _ => self.data.groups.len() + earlier,
        })
    }
}

fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::All => "all",
        Scope::Shown => "shown",
    }
}

fn within(name: &str, scope: Scope) -> String {
    match scope {
        Scope::All => name.into(),
        Scope::Shown => format!("{name}, shown tokens"),
    }
}

/// Such as "1 task" and "2 tasks".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
