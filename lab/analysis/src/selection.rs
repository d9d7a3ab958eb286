//! Which attempts enter the results.

use crate::input::Input;
use anyhow::{Result, bail};
use std::collections::{BTreeSet, HashSet};
use unblur_shared::quality::{self, Flag};
use unblur_shared::record::Run;

/// The reasons for leaving an attempt out that are not a [`Flag`]'s name.
pub const PRACTICE: &str = "practice";
pub const LISTED: &str = "listed";
pub const INCOMPLETE: &str = "incomplete";
pub const SIMULATED: &str = "simulated";

/// An id can be shortened to this many characters, as the report shows it.
pub const SHORT_ID: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Flags' names, [`INCOMPLETE`], [`SIMULATED`], and ids of participants or attempts.
    pub exclude: Vec<String>,
    pub keep_outside_help: bool,
}

/// What a selection's words stand for.
#[derive(Default)]
struct Rules {
    reasons: Vec<&'static str>,
    ids: HashSet<String>,
}

impl Selection {
    /// Sets each session's flags and the reasons for leaving it out. Returns the participants who
    /// are left out as a whole.
    pub fn apply(&self, input: &mut Input) -> Result<BTreeSet<String>> {
        let Rules { reasons, ids } = self.rules(input)?;
        if let (Some(real), Some(simulated), false) =
            (&input.first_real, &input.first_simulated, reasons.contains(&SIMULATED))
        {
            bail!(
                "real records ({real}) and simulated ones ({simulated}) are never pooled; give \
                 only one kind, or add --exclude {SIMULATED}"
            );
        }
        input.spans.retain(|spans| !(spans.simulated && reasons.contains(&SIMULATED)));
        let finished = finished(input);
        let of_participant = |participant: &String, simulated: bool| {
            let holding = [(SIMULATED, simulated), (INCOMPLETE, !finished.contains(participant))];
            let chosen = holding.into_iter().filter(|(r, holds)| *holds && reasons.contains(r));
            chosen.map(|(reason, _)| reason).chain(ids.contains(participant).then_some(LISTED))
        };
        let helped: HashSet<(&str, &str)> = (input.forms.iter())
            .filter_map(|form| Some((form.participant.as_str(), quality::helped_attempt(form)?)))
            .collect();
        for session in &mut input.sessions {
            let record = &session.record;
            session.flags =
                session.quality.flags(helped.contains(&(&record.participant, &record.id)));
            let flags = session.flags.iter().map(|flag| flag.name());
            session.excluded = (record.practice.then_some(PRACTICE).into_iter())
                .chain(flags.filter(|name| reasons.contains(name)))
                .chain(of_participant(&record.participant, record.simulated))
                .chain(ids.contains(&record.id).then_some(LISTED))
                .collect();
            session.excluded.dedup();
        }
        let left_out =
            records(input).filter(|r| of_participant(r.participant, r.simulated).count() > 0);
        Ok(left_out.map(|record| record.participant.clone()).collect())
    }

    fn rules(&self, input: &Input) -> Result<Rules> {
        let known: Vec<_> =
            Flag::ALL.map(Flag::name).into_iter().chain([INCOMPLETE, SIMULATED]).collect();
        let attempts = input.sessions.iter().map(|session| &session.record.id);
        let ids: BTreeSet<&String> =
            records(input).map(|r| r.participant).chain(attempts).collect();
        let mut rules = Rules::default();
        rules.reasons.extend((!self.keep_outside_help).then_some(Flag::OutsideHelp.name()));
        for word in self.exclude.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            let spaced = word.replace(['-', '_'], " ");
            if let Some(reason) = known.iter().find(|name| name.eq_ignore_ascii_case(&spaced)) {
                rules.reasons.push(reason);
                continue;
            }
            let shortened = |id: &&&String| word.len() >= SHORT_ID && id.starts_with(word);
            let meant: Vec<_> = match ids.get(&word.to_string()) {
                Some(id) => vec![id],
                None => ids.iter().filter(shortened).collect(),
            };
            match meant[..] {
                [id] => rules.ids.insert(id.to_string()),
                [] => bail!(
                    "--exclude {word}: no participant or attempt has this id, and it is none of {}",
                    known.join(",").replace(' ', "-").replace(',', ", ")
                ),
                _ => bail!("--exclude {word}: several ids start like this; give more of it"),
            };
        }
        Ok(rules)
    }
}

/// What attempts and forms have in common.
pub struct Signature<'a> {
    pub id: &'a String,
    pub participant: &'a String,
    pub simulated: bool,
    pub run: &'a Run,
}

pub fn records(input: &Input) -> impl Iterator<Item = Signature<'_>> {
    macro_rules! signature {
        () => {
            |r| Signature {
                id: &r.id,
                participant: &r.participant,
                simulated: r.simulated,
                run: &r.run,
            }
        };
    }
    let attempts = input.sessions.iter().map(|session| &session.record);
    attempts.map(signature!()).chain(input.forms.iter().map(signature!()))
}

/// The participants whose last record is here, with all the records that it lists.
pub fn finished(input: &Input) -> HashSet<String> {
    let present: HashSet<&String> = records(input).map(|record| record.id).collect();
    let is_whole = |ids: &[String]| !ids.is_empty() && ids.iter().all(|id| present.contains(id));
    let last = records(input).filter(|record| is_whole(&record.run.records));
    last.map(|record| record.participant.clone()).collect()
}
