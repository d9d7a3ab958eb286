//! One participant's whole run, in the order in which the client hands it in.

use crate::{Behaviour, attempt, forms};
use fastrand::Rng;
use std::time::{Duration, UNIX_EPOCH};
use unblur_shared::assignment::Coverage;
use unblur_shared::hash;
use unblur_shared::record::{Attempt, Form, FormPage, Parameter, Record, Run};
use unblur_shared::study::{PublicStudy, Question};
use unblur_study::Study;

/// The first simulated participant arrives as 2025 begins, and another each hour.
const FIRST_ARRIVAL: Duration = Duration::from_secs(1_735_689_600);
const BETWEEN_ARRIVALS: Duration = Duration::from_secs(3600);
const TIME_ON_A_FORM: Duration = Duration::from_secs(20);
const LONGEST_PRACTICE_MINUTES: f64 = 1.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    /// What the participant's browser would send as its bearer token.
    pub key: String,
    pub records: Vec<Record>,
}

/// The participant who arrives after `index` others. The same arguments give the same records.
pub fn participant(study: &Study, seed: u64, index: usize, behaviour: &Behaviour) -> Participant {
    let public = &study.public;
    let key = hash::participant_id(&format!("simulated key {seed} {index}"));
    let mut run = Writer::new(public, &key, seed, index);

    if let Some(consent) = &public.consent {
        let consent_version = Some(consent.version.clone());
        run.push_form(Form { page: FormPage::Consent, consent_version, ..Form::default() });
    }
    run.ask(FormPage::Questionnaire, &public.questionnaire, None, behaviour);
    if let Some(task) = &study.practice {
        let minutes = behaviour.minutes.min(LONGEST_PRACTICE_MINUTES);
        let brief = Behaviour { minutes, ..*behaviour };
        let attempt = attempt::simulate(task, public.reveal, &brief, &mut run.rng);
        run.push_attempt(Attempt { practice: true, ..attempt });
    }
    for (task, position) in assigned(public, seed, index).into_iter().zip(1..) {
        let attempt = attempt::simulate(&study.tasks[task], public.reveal, behaviour, &mut run.rng);
        let id = run.push_attempt(Attempt { position: Some(position), ..attempt });
        run.ask(FormPage::AfterTask, &public.after_task, Some(id), behaviour);
    }
    run.ask(FormPage::Closing, &public.closing, None, behaviour);
    Participant { key, records: run.finish() }
}

/// The tasks that a server would hand out if nobody dropped out. Coverage is level again after as
/// many participants as there are tasks, so only the arrivals since then are replayed.
fn assigned(study: &PublicStudy, seed: u64, index: usize) -> Vec<usize> {
    let count = study.tasks.len().max(1);
    let seed = seed.wrapping_add((index / count) as u64);
    let mut coverage = Coverage::new(study.tasks.len(), study.tasks_per_participant);
    for _ in 0..index % count {
        for (position, task) in coverage.next(seed).into_iter().enumerate() {
            coverage.add(task, position, 1);
        }
    }
    coverage.next(seed)
}

/// Signs a run's records as they are finished.
struct Writer {
    rng: Rng,
    participant: String,
    run: Run,
    clock: Duration,
    records: Vec<Record>,
}

impl Writer {
    fn new(study: &PublicStudy, key: &str, seed: u64, index: usize) -> Self {
        let value = format!("simulated-{seed}-{index}");
        let parameter =
            study.parameters.first().map(|name| Parameter { name: name.clone(), value });
        let recruitment = parameter.into_iter().collect();
        Writer {
            rng: Rng::with_seed(u64::from_str_radix(&key[..16], 16).expect("a key is hexadecimal")),
            participant: hash::participant_id(key),
            run: Run { study: study.title.clone(), recruitment, ..Run::default() },
            clock: FIRST_ARRIVAL + BETWEEN_ARRIVALS * index as u32,
            records: Vec::new(),
        }
    }

    fn ask(
        &mut self,
        page: FormPage,
        questions: &[Question],
        attempt: Option<String>,
        behaviour: &Behaviour,
    ) {
        if !questions.is_empty() {
            let answer = |question| forms::answer(question, behaviour, &mut self.rng);
            let answers = questions.iter().map(answer).collect();
            self.push_form(Form { page, attempt, answers, ..Form::default() });
        }
    }

    fn push_form(&mut self, form: Form) {
        self.push(Record::Form(Box::new(Form { simulated: true, ..form })), TIME_ON_A_FORM);
    }

    fn push_attempt(&mut self, attempt: Attempt) -> String {
        let took = Duration::from_millis(attempt.duration_ms.0.into());
        self.push(Record::Attempt(Box::new(Attempt { simulated: true, ..attempt })), took)
    }

    fn push(&mut self, mut record: Record, took: Duration) -> String {
        self.clock += took;
        let time = humantime::format_rfc3339_millis(UNIX_EPOCH + self.clock).to_string();
        let id = hash::hex(&self.rng.u128(..).to_be_bytes());
        record.sign(id.clone(), self.participant.clone(), Run { time, ..self.run.clone() });
        self.records.push(record);
        id
    }

    fn finish(mut self) -> Vec<Record> {
        let records = self.records.iter().map(|record| record.id().into()).collect();
        if let Some(last) = self.records.last_mut() {
            last.sign(last.id().into(), self.participant, Run { records, ..last.run().clone() });
        }
        self.records
    }
}
