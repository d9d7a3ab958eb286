//! Who took part.

use crate::input::Input;
use crate::{grouped, selection};
use std::collections::BTreeSet;
use unblur_shared::record::Parameter;

#[derive(Clone, Debug)]
pub struct Participant {
    pub id: String,
    pub study: String,
    pub simulated: bool,
    /// All the records of their run are here.
    pub finished: bool,
    /// The selection leaves out everything of theirs.
    pub left_out: bool,
    /// Never part of a report, which may be published.
    pub recruitment: Vec<Parameter>,
}

/// Everyone with a record, in the order of their ids.
pub fn list(input: &Input, left_out: &BTreeSet<String>) -> Vec<Participant> {
    let finished = selection::finished(input);
    let by_participant = grouped(selection::records(input), |record| record.participant);
    let participant = |(id, records): (&String, Vec<selection::Signature>)| {
        let mut recruitment = Vec::new();
        for parameter in records.iter().flat_map(|record| &record.run.recruitment) {
            if !recruitment.contains(parameter) {
                recruitment.push(parameter.clone());
            }
        }
        Participant {
            id: id.clone(),
            study: records[0].run.study.clone(),
            simulated: records.iter().any(|record| record.simulated),
            finished: finished.contains(id),
            left_out: left_out.contains(id),
            recruitment,
        }
    };
    by_participant.into_iter().map(participant).collect()
}
