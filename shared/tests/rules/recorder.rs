use unblur_shared::event::{BlurCause, EditCause, Event, EventKind};
use unblur_shared::lexer::Language;
use unblur_shared::line::{BadEdit, Edit};
use unblur_shared::quality::{Flag, Quality};
use unblur_shared::record::{Outcome, Reveal, Task};
use unblur_shared::recorder::{ALL_IN_VIEW, Recorder, Target};
use unblur_shared::units::{LineNumber, Ms};
use unblur_shared::window::pointer_place;

fn task() -> Task {
    Task::new("t", Language::Java, "a b c d e f g h i\n  x < y;", Some(LineNumber(2)))
}

fn recorder() -> Recorder {
    Recorder::new(task(), Reveal::default())
}

fn on(place: usize) -> Option<Target> {
    Some(Target { line: LineNumber(1), place, in_view: ALL_IN_VIEW })
}

fn tokens(recorder: &Recorder) -> Vec<u32> {
    recorder.window().iter().flat_map(|window| &window.tokens).map(|token| token.0).collect()
}

fn edit(recorder: &mut Recorder, edit: Edit) -> Vec<u32> {
    let column = edit.end();
    recorder.edit(Ms(0), edit, EditCause::Typing).unwrap();
    recorder.caret(Ms(0), LineNumber(2), column, ALL_IN_VIEW);
    tokens(recorder)
}

#[test]
fn the_pointer_takes_the_nearest_token_within_the_text() {
    let places =
        [9.9, 10.0, 24.0, 26.0, 39.9, 40.0].map(|x| pointer_place(&[10.0..20.0, 30.0..40.0], x));
    assert_eq!(places, [None, Some(0), Some(0), Some(1), Some(1), None]);
}

#[test]
fn the_caret_takes_the_token_on_its_left_else_the_first() {
    let mut recorder = Recorder::new(task(), Reveal { window: 0, ..Reveal::default() });
    let centres = [0, 2, 3, 4, 5, 8].map(|column| {
        recorder.caret(Ms(0), LineNumber(2), column, ALL_IN_VIEW);
        tokens(&recorder)[0]
    });
    assert_eq!(centres, [9, 9, 9, 9, 10, 12]);
}

#[test]
fn windows_earn_time_until_the_next_the_idle_blur_or_the_end() {
    let mut recorder = recorder();
    recorder.point(Ms(100), on(0));
    recorder.point(Ms(600), on(5));
    recorder.point(Ms(2600), on(5));
    recorder.point(Ms(9000), on(8));
    let attempt = recorder.finish(Ms(9040), Outcome::CannotFix);
    assert_eq!(
        Vec::from_iter(attempt.events.iter().map(|event| event.t.0)),
        [100, 600, 5600, 9000]
    );
    assert_eq!(
        attempt.visible_ms,
        [500, 500, 5500, 5500, 5000, 5040, 5040, 5040, 5040, 0, 0, 0, 0].map(Ms)
    );
}

#[test]
fn scrolling_clips_the_window_without_prolonging_it() {
    let mut recorder = recorder();
    recorder.point(Ms(0), on(4));
    recorder.view(Ms(1000), 6..9);
    assert_eq!((tokens(&recorder), recorder.deadline()), (vec![6, 7], Some(Ms(3000))));
    recorder.view(Ms(2000), 8..9);
    assert_eq!(recorder.events().last().unwrap().kind, EventKind::Blur(BlurCause::OutOfView));
}

#[test]
fn a_token_is_original_when_it_has_all_and_only_its_characters() {
    let mut recorder = recorder();
    assert_eq!(edit(&mut recorder, Edit::typed(5..5, "=")), [9, 11, 12]);
    assert_eq!(edit(&mut recorder, Edit::typed(5..6, "")), [9, 10, 11, 12]);
    assert_eq!(edit(&mut recorder, Edit::typed(4..5, "<")), [9, 11, 12]);
    assert_eq!(
        edit(&mut recorder, Edit::typed(8..8, " 1 2 3 4")),
        [0; 0],
        "new tokens take places"
    );
    assert_eq!(recorder.window().unwrap().line, LineNumber(2));
    let reset = recorder.code().edited().unwrap().edit_to(&recorder.code().unedited().unwrap());
    assert_eq!(edit(&mut recorder, reset), [9, 10, 11, 12]);
    assert_eq!(
        recorder.edit(Ms(0), Edit::typed(0..0, "\n"), EditCause::Paste),
        Err(BadEdit::LineBreak)
    );
}

#[test]
fn on_resume_an_open_window_ends_at_the_last_saved_instant() {
    let mut before = recorder();
    before.point(Ms(100), on(0));
    let after =
        Recorder::resume(task(), Reveal::default(), before.events().to_vec(), Ms(900), Ms(60_000));
    let attempt = after.finish(Ms(2000), Outcome::FixDone);
    assert_eq!(attempt.events[2], Event { t: Ms(900), kind: EventKind::Resume(Ms(60_000)) });
    assert_eq!((attempt.visible_ms[0], attempt.duration_ms), (Ms(800), Ms(2000)));
    assert_eq!(Quality::of(&attempt).flags(false), [Flag::Away, Flag::LittleReading]);
}

#[test]
fn hidden_and_unfocused_time_counts_once() {
    let mut recorder = recorder();
    let notes = [
        EventKind::FocusLost,
        EventKind::Hidden,
        EventKind::Visible,
        EventKind::Focus,
        EventKind::Hidden,
    ];
    notes.into_iter().zip(1..).for_each(|(kind, second)| recorder.note(Ms(second * 1000), kind));
    let mut attempt = recorder.finish(Ms(5500), Outcome::FixDone);
    assert_eq!(
        (Quality::of(&attempt).away_ms, Quality::of(&attempt).inconsistent),
        (Ms(3500), false)
    );
    attempt.visible_ms[0] = Ms(1);
    assert!(Quality::of(&attempt).inconsistent);
}
