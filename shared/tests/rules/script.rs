//! Properties of any sequence of inputs, checked against a plain model of the line.

use proptest::prelude::*;
use unblur_shared::entry::Entry;
use unblur_shared::event::{EditCause, EventKind, Unblur};
use unblur_shared::lexer::Language;
use unblur_shared::line::Edit;
use unblur_shared::record::{Attempt, Outcome, Record, Reveal, Task};
use unblur_shared::recorder::{ALL_IN_VIEW, Recorder, Target};
use unblur_shared::replay::Replay;
use unblur_shared::units::{LineNumber, Ms};

#[derive(Clone, Debug)]
enum Input {
    Point(u32, usize),
    Leave,
    Hide,
    Type(usize, usize, String),
    /// Back to one of the line's earlier states.
    Undo(usize),
}

/// The state just after an input.
#[derive(Clone, Debug)]
pub struct Moment {
    t: Ms,
    window: Option<Unblur>,
    /// Each character of the buggy line, with its offset in the source if it is original.
    line: Vec<(char, Option<usize>)>,
}

const FIRST_LINE: &str = "int a = b; /* c */\n";
const BUGGY: LineNumber = LineNumber(2);

pub fn played() -> impl Strategy<Value = (Attempt, Vec<Moment>)> {
    let input = prop_oneof![
        3 => (1..4_u32, 0..12_usize).prop_map(|(line, place)| Input::Point(line, place)),
        1 => Just(Input::Leave),
        1 => Just(Input::Hide),
        6 => (0..99_usize, 0..3_usize, "[a<=\" /*é😀]{0,2}").prop_map(|(at, remove, text)| Input::Type(at, remove, text)),
        1 => (0..99_usize).prop_map(Input::Undo),
    ];
    (crate::JAVA_LIKE, prop::collection::vec((1..4000_u32, input), 0..160))
        .prop_map(|(rest, inputs)| play(&rest, inputs))
}

fn play(rest: &str, inputs: Vec<(u32, Input)>) -> (Attempt, Vec<Moment>) {
    let source = format!("{FIRST_LINE}if (a < b) {rest}");
    let mut recorder =
        Recorder::new(Task::new("t", Language::Java, &source, Some(BUGGY)), Reveal::default());
    let original =
        source.chars().enumerate().skip(FIRST_LINE.len()).take_while(|(_, c)| *c != '\n');
    let mut line: Vec<_> = original.map(|(offset, c)| (c, Some(offset))).collect();
    let (mut t, mut moments, mut states) = (Ms(0), Vec::new(), Vec::new());
    for (delay, input) in inputs {
        t += Ms(delay);
        let edited = recorder.code().edited().unwrap().clone();
        states.push((edited.clone(), line.clone()));
        let mut edit = |edit: Edit| {
            recorder.edit(t, edit.clone(), EditCause::Typing).unwrap();
            recorder.caret(t, BUGGY, edit.end(), ALL_IN_VIEW);
        };
        match input {
            Input::Type(at, remove, text) => {
                let at = at % (line.len() + 1);
                let columns = at..line.len().min(at + remove);
                line.splice(columns.clone(), text.chars().map(|c| (c, None)));
                edit(Edit::typed(columns, &text));
            }
            Input::Undo(state) => {
                let (target, model) = &states[state % states.len()];
                line = model.clone();
                edit(edited.edit_to(target));
            }
            Input::Point(line, place) => recorder
                .point(t, Some(Target { line: LineNumber(line), place, in_view: ALL_IN_VIEW })),
            Input::Leave => recorder.point(t, None),
            Input::Hide => recorder.note(t, EventKind::Hidden),
        }
        moments.push(Moment { t, window: recorder.window().cloned(), line: line.clone() });
    }
    let attempt = recorder.finish(t + Ms(500), Outcome::FixDone);
    (Attempt { id: "id".into(), participant: "p".into(), ..attempt }, moments)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_record_reads_back_as_it_was_written((attempt, _) in played()) {
        let read = Entry::parse(&serde_json::to_string(&attempt).unwrap());
        prop_assert_eq!(read, Ok(Entry::Record(Record::Attempt(Box::new(attempt)))));
    }

    #[test]
    fn replaying_gives_each_moment_in_any_order_and_the_patch((attempt, moments) in played()) {
        let mut replay = Replay::new(&attempt);
        for moment in moments.iter().chain(moments.iter().rev().step_by(3)) {
            replay.seek(moment.t);
            prop_assert_eq!(replay.window(), moment.window.as_ref());
            prop_assert!(replay.code().rows()[1].chars.iter().eq(moment.line.iter().map(|(c, _)| c)));
        }
        replay.seek(attempt.duration_ms);
        prop_assert_eq!(replay.code().edited().map(|line| line.text()), attempt.patch);
        prop_assert_eq!(replay.visible_ms(), attempt.visible_ms);
    }

    #[test]
    fn an_edited_token_never_earns_time((attempt, moments) in played()) {
        for moment in &moments {
            let Some(window) = moment.window.as_ref().filter(|window| window.line == BUGGY) else { continue };
            let sharp = Vec::from_iter(moment.line[window.columns[0]..window.columns[1]].iter().map(|(_, origin)| *origin));
            for token in window.tokens.iter().map(|index| attempt.task.tokens[index.index()]) {
                let whole = Vec::from_iter((token.start.index()..token.end.index()).map(Some));
                prop_assert!(sharp.windows(whole.len()).any(|run| run == whole));
            }
        }
    }

    #[test]
    fn no_tokens_time_exceeds_the_duration((attempt, _) in played()) {
        prop_assert!(attempt.visible_ms.iter().all(|ms| *ms <= attempt.duration_ms));
    }
}
