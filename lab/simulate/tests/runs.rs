use std::collections::{HashMap, HashSet};
use unblur_shared::entry::Entry;
use unblur_shared::event::EventKind;
use unblur_shared::hash;
use unblur_shared::quality::Quality;
use unblur_shared::record::{Attempt, Outcome, Record};
use unblur_simulate::{Behaviour, participant};
use unblur_study::{Goal, Study};

fn attempts(study: &Study, participants: usize, behaviour: Behaviour) -> Vec<Attempt> {
    let records = (0..participants).flat_map(|i| participant(study, 1, i, &behaviour).records);
    let attempts = records.filter_map(|record| match record {
        Record::Attempt(attempt) if !attempt.practice => Some(*attempt),
        _ => None,
    });
    attempts.collect()
}

#[test]
fn a_run_is_what_the_client_would_hand_in() {
    let run = participant(&Study::load(None).unwrap(), 3, 5, &Behaviour::default());
    let steps = run.records.iter().enumerate().map(|(i, record)| match record {
        Record::Attempt(attempt) if attempt.practice => format!("practice{:?}", attempt.position),
        Record::Attempt(attempt) => format!("task{}", attempt.position.unwrap()),
        Record::Form(form) => {
            assert!(form.attempt.iter().all(|id| id == run.records[i - 1].id()));
            form.page.name().into()
        }
    });
    assert_eq!(
        steps.collect::<Vec<_>>().join(" "),
        "consent questionnaire practiceNone task1 after_task task2 after_task task3 after_task \
         task4 after_task closing"
    );
    let (last, earlier) = run.records.split_last().unwrap();
    assert!(last.run().records.iter().eq(run.records.iter().map(Record::id)));
    assert!(earlier.iter().all(|record| record.run().records.is_empty()));
    for record in &run.records {
        assert!(record.simulated());
        assert_eq!(record.participant(), hash::participant_id(&run.key));
        let line = serde_json::to_string(record).unwrap();
        assert_eq!(Entry::parse(&line), Ok(Entry::Record(record.clone())));
    }
}

#[test]
fn a_seed_repeats_and_no_id_does() {
    let (study, behaviour) = (Study::load(None).unwrap(), Behaviour::default());
    assert_eq!(participant(&study, 1, 2, &behaviour), participant(&study, 1, 2, &behaviour));
    let mut ids = HashSet::new();
    for (seed, index) in [(0, 0), (0, 1), (1, 0), (1, 1), (1, 11), (11, 1)] {
        let records = participant(&study, seed, index, &behaviour).records;
        assert!(ids.insert(records[0].participant().to_owned()));
        assert!(records.iter().all(|record| ids.insert(record.id().to_owned())));
    }
}

#[test]
fn the_papers_sample_is_balanced_consistent_and_of_realistic_size() {
    let study = Study::load(None).unwrap();
    let behaviour =
        Behaviour { minutes: 15.0, spread: 0.0, distraction: 0.0, ..Default::default() };
    let mut per_task = HashMap::new();
    for attempt in attempts(&study, 27, behaviour) {
        *per_task.entry(attempt.task.id.clone()).or_insert(0) += 1;
        assert!((2000..=3000).contains(&attempt.events.len()), "{}", attempt.events.len());
        assert!(!Quality::of(&attempt).inconsistent);
        let edit = attempt.events.iter().find(|event| matches!(event.kind, EventKind::Edit(..)));
        assert!(edit.unwrap().t.0 >= 675_000);
    }
    assert_eq!(per_task.len(), 16);
    assert!(per_task.values().all(|count| [6, 7].contains(count)), "{per_task:?}");
}

#[test]
fn success_types_the_tasks_fix() {
    let study = Study::load(None).unwrap();
    for attempt in attempts(&study, 4, Behaviour { success: 1.0, ..Default::default() }) {
        let Goal::Repair { fix, .. } = &study.task(&attempt.task.id).unwrap().goal else {
            panic!()
        };
        assert_eq!(attempt.patch.unwrap().trim(), fix.as_ref().unwrap().trim());
    }
}

#[test]
fn a_study_of_one_question_gives_one_record() {
    let dir = tempfile::tempdir().unwrap();
    let task = "source = 'A.java'\nquestion = 'b?'\nanswer = '2'\narea = [[2, 2]]";
    std::fs::create_dir(dir.path().join("q")).unwrap();
    for (name, text) in
        [("study.toml", "title = 'T'"), ("q/task.toml", task), ("q/A.java", "a = 1;\nb = 2;")]
    {
        std::fs::write(dir.path().join(name), text).unwrap();
    }
    let study = Study::load(Some(dir.path())).unwrap();
    let behaviour = Behaviour { success: 1.0, share: 0.8, spread: 0.0, ..Default::default() };
    let [Record::Attempt(attempt)] = &participant(&study, 1, 0, &behaviour).records[..] else {
        panic!()
    };
    assert_eq!((attempt.outcome, attempt.answer.as_deref()), (Outcome::Answered, Some("2")));
    assert_eq!(attempt.run.records, [attempt.id.as_str()]);
    let sum = |from: usize| attempt.visible_ms[from..].iter().map(|ms| ms.0 as f64).sum::<f64>();
    assert!((sum(4) / sum(0) - 0.8).abs() < 0.03, "{}", sum(4) / sum(0));
}
