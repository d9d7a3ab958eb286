//! Section 4 and Figure 3: question tasks, whose area of interest is known.

use super::{Findings, Section, buggy_line, counted};
use crate::charts::dots::{Chart, Dot, Series};
use crate::charts::histograms::{self, Histogram};
use crate::charts::{Axis, Canvas, Style};
use crate::table::{Row, Unit, short_id};
use unblur_analysis::bootstrap::Estimate;
use unblur_analysis::grouped;
use unblur_analysis::share::{self, Baselines, GroupMeasure};
use unblur_shared::record::Outcome;

/// With more participants the figure is a histogram.
const MOST_ROWS: usize = 50;
const AXIS: &str = "Share of attention in the area of interest";

pub fn section(findings: &Findings) -> Section {
    let data = findings.data;
    let mut section = Section::new(
        "questions",
        "Question tasks: does the method work?",
        "A question can be answered only from a known area of the code, so most attention should \
         fall there. An answer is right if it is one of the task's, apart from letter case and the \
         amount of white space.",
    );
    section
        .paper("ten participants gave 69.3% of their attention to the area (section 4, Figure 3).");
    let answered =
        data.attempts().filter(|(_, session)| session.record.outcome == Outcome::Answered);
    let unknown = answered.clone().filter(|(vector, _)| data.tasks[vector.task].answers.is_none());
    if let count @ 1.. = unknown.count() {
        section.warn(format!(
            "Not scored: {} on question tasks that the study lacks, or has with another source. \
             Give --study the folder that the participants took.",
            counted(count, "attempt")
        ));
    }
    let shares = share::in_area(data, &findings.bootstrap);
    if shares.is_empty() {
        section = section.needs("attempts on question tasks, and their study as --study.");
    }
    let rows = shares.iter().map(|share| buggy_line::overall(findings, share, "In the area"));
    section.table("area", "Attention in the area of interest.", rows);
    if let Some(people) = shares.iter().find(|share| data.groups[share.group].recorded) {
        per_participant(&mut section, findings, people);
    }
    let rows = buggy_line::by_task(findings, &shares, "In the area");
    section.table("area-by-task", "Attention in the area, for each task.", rows);
    let answers = answered.map(|(vector, session)| {
        let area = share::on_target(data, vector, unblur_analysis::dataset::Scope::All);
        Row::default()
            .text("group", "", findings.group(vector.group))
            .id("participant", "Participant", &session.record.participant)
            .text("task", "Task", findings.task(vector.task))
            .text("answer", "Answer", session.record.answer.as_deref().unwrap_or_default())
            .truth("right", "Right", data.is_right(session))
            .number("share", "In the area", Unit::Share, area.and_then(|area| area.value))
    });
    section.table("answers", "Each answer.", answers);
    section
}

fn per_participant(section: &mut Section, findings: &Findings, people: &GroupMeasure) {
    let data = findings.data;
    let (mut rows, mut names, mut dots) = (Vec::new(), Vec::new(), Vec::new());
    for (subject, measured) in grouped(&people.measured, |measured| measured.vector.subject) {
        let estimate = findings
            .bootstrap
            .summarise(measured.iter().map(|m| m.vector.observe(m.value)))
            .overall;
        let baseline = Baselines::of(measured.iter().copied()).windows;
        let sessions = measured.iter().filter_map(|measured| measured.vector.session);
        let right = sessions.filter(|&index| data.is_right(&data.sessions[index]) == Some(true));
        rows.push(
            Row::default()
                .text("group", "", findings.group(people.group))
                .id("participant", "Participant", &data.subjects[subject])
                .count("answers", "Answers", measured.len())
                .count("right", "Right", right.count())
                .estimate("share", "In the area", Unit::Share, estimate)
                .number("uniform_windows", "Uniform windows", Unit::Share, baseline),
        );
        names.push(short_id(&data.subjects[subject]).to_string());
        dots.push(Dot { estimate, baseline });
    }
    let name = findings.group(people.group).to_string();
    let series = Series { name, style: Style::solid(people.group), dots };
    let caption = "Each participant's mean share of attention in the area of interest.";
    section.figure("area-by-participant", caption, chart(names, series, people.summary.overall));
    section.table("area-by-participant", "Each participant. Intervals resample tasks.", rows);
}

fn chart(rows: Vec<String>, series: Series, overall: Estimate) -> Canvas {
    let axis = Axis::percent(AXIS, 0.0..1.0);
    if rows.len() <= MOST_ROWS {
        let baseline = "uniformly placed windows";
        return Chart { rows, series: vec![series], axis, reference: None, baseline }.draw();
    }
    let histogram = Histogram {
        name: series.name,
        detail: format!(
            "mean {}, {}",
            Unit::Share.show(overall.mean),
            counted(rows.len(), "participant")
        ),
        style: series.style,
        values: series.dots.iter().filter_map(|dot| Some((dot.estimate.mean?, true))).collect(),
        mean: overall.mean,
    };
    histograms::draw(&[histogram], &axis, "Participants", None)
}
