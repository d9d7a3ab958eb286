//! RQ5, Figures 8 and 9: the course of an attempt.

use super::{Findings, Section};
use crate::charts::curves::{self, Curve, Panel};
use crate::charts::{Axis, Style};
use crate::table::{Row, Unit};
use unblur_analysis::bootstrap::Estimate;
use unblur_analysis::timeline::{self, BINS, Bin};

pub fn section(findings: &Findings) -> Section {
    let data = findings.data;
    let mut section = Section::new(
        "timeline",
        "RQ5: Behaviour over time",
        "Each attempt's time present, without the time away, is cut into 20 equal bins, which are \
         averaged over the attempts. Time with a window open goes to the buggy line or the context \
         by the window's line, so retyped text counts. A switch is an unblur on the other of the \
         two than the unblur before it.",
    );
    section.paper(
        "developers spent about a third of their time on the buggy line, with a burst at the end, \
         and switched throughout. Edits rose after about 75% of the time, and unblurs fell \
         (Figures 8 and 9).",
    );
    if !data.attempts().any(|(_, session)| session.bins.is_some()) {
        return section.needs("included attempts on repair tasks. Spans have no time.");
    }
    let course =
        |measure: fn(&Bin) -> Option<f64>| timeline::course(data, &findings.bootstrap, measure);
    let buggy = course(Bin::buggy_share);
    let context = course(|bin| Some(1.0 - bin.buggy_share()?));
    let sharp = course(|bin| Some((bin.buggy_ms + bin.context_ms) / bin.length_ms));
    let switches = course(|bin| Some(bin.switches.into()));
    let edits = course(|bin| Some(bin.edits.into()));
    let unblurs = course(|bin| Some(bin.unblurs.into()));

    let curve = |name: &str, style: usize, course: &[Estimate]| {
        let middles = (0..BINS).map(|bin| (bin as f64 + 0.5) / BINS as f64);
        let points = middles.zip(course.iter().copied()).collect();
        Curve { name: name.into(), style: Style::solid(style), points, joined: true }
    };
    let panel = |y, curves| Panel { x: Axis::percent("Time present", 0.0..1.0), y, curves };
    let counts =
        |label, course| panel(Axis::new(label, 0.0..1.0), vec![curve("", Style::NEUTRAL, course)]);
    let shares = panel(
        Axis::percent("Share of the time with a window open", 0.0..1.0),
        vec![curve("buggy line", 1, &buggy), curve("context", 0, &context)],
    );
    section.figure(
        "timeline-attention",
        "Time on the buggy line and on the context, and switches between them.",
        curves::draw(&[shares, counts("Switches per bin", &switches)]),
    );
    section.figure(
        "timeline-events",
        "Edit and unblur events.",
        curves::draw(&[
            counts("Edit events per bin", &edits),
            counts("Unblur events per bin", &unblurs),
        ]),
    );
    let rows = (0..BINS).map(|bin| {
        Row::default()
            .text("group", "", findings.group(0))
            .count("bin", "", bin + 1)
            .estimate("buggy_line", "", Unit::Share, buggy[bin])
            .estimate("context", "", Unit::Share, context[bin])
            .estimate("window_open", "", Unit::Share, sharp[bin])
            .estimate("switches", "", Unit::Tenths, switches[bin])
            .estimate("edits", "", Unit::Tenths, edits[bin])
            .estimate("unblurs", "", Unit::Tenths, unblurs[bin])
    });
    section.table("timeline", "The means of each bin:", rows);
    section
}
