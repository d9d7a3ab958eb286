//! RQ4 and Figure 7: which kinds of token draw attention.

use super::{Findings, Section};
use crate::charts::Axis;
use crate::charts::dots::{Chart, Dot, Series};
use crate::table::{Row, Unit};
use unblur_analysis::families::{self, FamilyDfu};
use unblur_analysis::grouped;
use unblur_analysis::share::Baselines;

pub fn section(findings: &Findings) -> Section {
    let mut section = Section::new(
        "families",
        "RQ4: Token families",
        "The distance from uniformity (DFU) is a family's share of a vector over its share of the \
         tokens, so 1 is uniform. It is computed for each subject on each task that has the family, \
         and then averaged. A window also reveals a token's neighbours, which biases the DFU: \
         compare people's with what uniformly placed windows give.",
    );
    section.paper(
        "developers were clearly above 1 on identifiers and operators, and neither model on \
         operators. All gave little to modifiers (Figure 7).",
    );
    let families = families::dfu(findings.data, &findings.bootstrap);
    if families.is_empty() {
        return section.needs("included attempts or spans.");
    }
    let measures =
        families.iter().enumerate().flat_map(|(row, f)| f.groups.iter().map(move |m| (row, m)));
    let series = grouped(measures, |(_, measure)| (measure.group, measure.scope))
        .into_values()
        .map(|measures| {
            let (name, style) = findings.series(measures[0].1);
            let mut dots = vec![Dot::default(); families.len()];
            for (row, measure) in measures {
                let baseline = Baselines::of(&measure.measured).windows;
                dots[row] = Dot { estimate: measure.summary.overall, baseline };
            }
            Series { name, style, dots }
        });
    let label =
        |f: &FamilyDfu| format!("{} ({})", f.family.name(), Unit::Share.show(f.share_of_code));
    let chart = Chart {
        rows: families.iter().map(label).collect(),
        series: series.collect(),
        axis: Axis::new("Distance from uniformity (1 is uniform)", 0.0..1.5),
        reference: Some(1.0),
        baseline: "uniformly placed windows",
    };
    section.figure(
        "families",
        "The DFU of each family, with its mean share of the code.",
        chart.draw(),
    );
    let rows = families.iter().flat_map(|FamilyDfu { family, share_of_code, groups }| {
        groups.iter().map(|measure| {
            let row = Row::default().text("family", "Family", family.name()).number(
                "share_of_code",
                "Share of the code",
                Unit::Share,
                *share_of_code,
            );
            findings
                .whose(row, measure)
                .estimate("dfu", "DFU", Unit::Plain, measure.summary.overall)
                .count("", "n", measure.summary.overall.n)
                .number(
                    "uniform_windows",
                    "Uniform windows",
                    Unit::Plain,
                    Baselines::of(&measure.measured).windows,
                )
        })
    });
    section.table("families", "The DFU of each family.", rows);
    section
}
