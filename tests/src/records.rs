//! Records to upload.

use crate::{BUGGY_LINE, SOURCE};
use unblur_shared::event::EditCause;
use unblur_shared::lexer::Language;
use unblur_shared::line::Edit;
use unblur_shared::record::{Attempt, Outcome, Record, Reveal, Task};
use unblur_shared::recorder::{ALL_IN_VIEW, Recorder, Target};
use unblur_shared::units::{LineNumber, Ms};
use unblur_simulate::Behaviour;
pub use unblur_simulate::Participant as Person;
use unblur_study::Study;

/// Simulated participants of the bundled study, whose attempts all last `minutes`.
pub fn people(minutes: f64) -> impl Iterator<Item = Person> {
    let study = Study::load(None).unwrap();
    let behaviour = Behaviour { minutes, spread: 0.0, ..Behaviour::default() };
    (0..).map(move |index| unblur_simulate::participant(&study, 1, index, &behaviour))
}

pub fn attempts(records: &[Record]) -> Vec<&Attempt> {
    let attempts = records.iter().filter_map(|record| match record {
        Record::Attempt(attempt) => Some(&**attempt),
        Record::Form(_) => None,
    });
    attempts.collect()
}

/// The most that an hour can bring: a new window in each frame, and an edit every second.
pub fn busy_hour() -> Attempt {
    let task = Task::new("tally", Language::Java, SOURCE, Some(LineNumber(BUGGY_LINE)));
    let mut recorder = Recorder::new(task, Reveal::default());
    for frame in 0..60 * 3600 {
        let (t, line) =
            (Ms(frame * 50 / 3), LineNumber([2, 5, BUGGY_LINE][frame as usize / 10 % 3]));
        recorder.point(t, Some(Target { line, place: frame as usize % 8, in_view: ALL_IN_VIEW }));
        if frame % 60 == 0 {
            let edit =
                if frame % 120 == 0 { Edit::typed(23..23, "=") } else { Edit::typed(23..24, "") };
            recorder.edit(t, edit, EditCause::Typing).unwrap();
            recorder.caret(t, LineNumber(BUGGY_LINE), 23, ALL_IN_VIEW);
        }
    }
    let attempt = recorder.finish(Ms(3_600_000), Outcome::FixDone);
    Attempt { id: "busy-hour".into(), participant: "busy".into(), simulated: true, ..attempt }
}
