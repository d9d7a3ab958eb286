//! Who took part, the quality of their data, and what was left out.

use super::{Findings, Section, questionnaire, sources};
use crate::table::{Row, Unit};
use unblur_analysis::dataset::Dataset;
use unblur_analysis::grouped;
use unblur_analysis::selection::{INCOMPLETE, LISTED, PRACTICE, SIMULATED};
use unblur_analysis::session::Session;
use unblur_shared::quality::{Flag, OUTSIDE_HELP};
use unblur_shared::units::Ms;

pub fn section(findings: &Findings) -> Section {
    let data = findings.data;
    let mut section = Section::new(
        "participants",
        "Who took part, and data quality",
        "Every attempt is either included or listed here with the reason. Practice enters no \
         result. A flag leaves an attempt in, except admitted outside help and the flags given to \
         --exclude. Attention is always computed from the events.",
    );
    section.paper("27 developers made 108 attempts, of which 10 with outside help were left out.");
    if data.participants.is_empty() {
        section = section.needs("records, from unblur-lab pull.");
    } else {
        let reasons = reasons(data);
        section.table(
            "quality",
            "Flags and exclusions, in attempts. One attempt can have several.",
            reasons,
        );
        let noted = |s: &&Session| !s.record.practice && s.flags.len() + s.excluded.len() > 0;
        let noted = data.sessions.iter().filter(noted).map(|session| attempt(data, session, true));
        section.table("attempts-flagged", "Each attempt that is flagged or left out.", noted);
        section.table(
            "participants",
            "Each participant. Practice is not counted.",
            participants(data),
        );
        let all = data.sessions.iter().map(|session| attempt(data, session, false));
        section.table("attempts", "Every attempt, practice too:", all);
        questionnaire::add(&mut section, data);
    }
    sources::add(&mut section, findings);
    section
}

fn reasons(data: &Dataset) -> Vec<Row> {
    let (practice, real): (Vec<_>, Vec<_>) = data.sessions.iter().partition(|s| s.record.practice);
    let row = |name: &str, meaning: &str, flagged: Option<usize>, left_out: usize| {
        Row::default()
            .text("reason", "Reason", name)
            .text("meaning", "Meaning", meaning)
            .count("flagged", "Flagged", flagged)
            .count("left_out", "Left out", left_out)
            .truth("simulated", "", data.is_simulated())
    };
    let left_out = |reason: &str| real.iter().filter(|s| s.excluded.contains(&reason)).count();
    let mut rows = vec![row(PRACTICE, "the practice task", None, practice.len())];
    let asked =
        data.forms.iter().flat_map(|form| &form.answers).any(|answer| answer.id == OUTSIDE_HELP);
    rows.extend(Flag::ALL.map(|flag| {
        if flag == Flag::OutsideHelp && !asked {
            return row(flag.name(), "not asked, so nobody is left out for it", None, 0);
        }
        let flagged = real.iter().filter(|session| session.flags.contains(&flag)).count();
        row(flag.name(), &flag.meaning(), Some(flagged), left_out(flag.name()))
    }));
    let chosen = [
        (INCOMPLETE, "some of the participant's run is missing"),
        (SIMULATED, "made by unblur-lab simulate"),
        (LISTED, "its id or its participant's was given to --exclude"),
    ];
    let used = chosen.into_iter().filter(|(reason, _)| left_out(reason) > 0);
    rows.extend(used.map(|(reason, meaning)| row(reason, meaning, None, left_out(reason))));
    rows
}

fn participants(data: &Dataset) -> Vec<Row> {
    let real = data.sessions.iter().filter(|session| !session.record.practice);
    let by_participant = grouped(real, |session| &session.record.participant);
    let rows = data.participants.iter().map(|participant| {
        let sessions = by_participant.get(&participant.id).map_or(&[][..], Vec::as_slice);
        let minutes = sessions.iter().map(|s| f64::from(s.record.duration_ms.0) / 60_000.0);
        let raised = Flag::ALL.into_iter().filter(|f| sessions.iter().any(|s| s.flags.contains(f)));
        Row::default()
            .id("participant", "Participant", &participant.id)
            .truth("finished", "Finished", participant.finished)
            .count("attempts", "Attempts", sessions.len())
            .count("included", "Included", sessions.iter().filter(|s| s.is_included()).count())
            .number("minutes", "Minutes", Unit::Tenths, Some(minutes.fold(0.0, |sum, m| sum + m)))
            .text("flags", "Flags", &raised.map(Flag::name).collect::<Vec<_>>().join(", "))
            .truth("left_out", "Left out", participant.left_out)
            .truth("simulated", "", participant.simulated)
    });
    rows.collect()
}

fn attempt(data: &Dataset, session: &Session, in_page: bool) -> Row {
    let Session { record, quality, .. } = session;
    let heading = |heading| if in_page { heading } else { "" };
    let seconds = |ms: Ms| Some(f64::from(ms.0) / 1000.0);
    let flags: Vec<_> = session.flags.iter().map(|flag| flag.name()).collect();
    Row::default()
        .id("attempt", heading("Attempt"), &record.id)
        .id("participant", heading("Participant"), &record.participant)
        .text("task", heading("Task"), &data.tasks[session.task].label)
        .text("outcome", "", record.outcome.name())
        .number("duration_s", heading("Length, s"), Unit::Tenths, seconds(record.duration_ms))
        .number("reading_s", heading("Reading, s"), Unit::Tenths, seconds(quality.reading_ms))
        .number("away_s", heading("Away, s"), Unit::Tenths, seconds(quality.away_ms))
        .number("closed_s", heading("Closed, s"), Unit::Tenths, seconds(quality.closed_ms))
        .number("stalled_s", heading("Stalled, s"), Unit::Tenths, seconds(quality.stalled_ms))
        .count("pastes", heading("Pastes"), quality.pastes as usize)
        .text("flags", heading("Flags"), &flags.join(", "))
        .text("left_out_for", heading("Left out for"), &session.excluded.join(", "))
        .truth("simulated", "", record.simulated)
}
