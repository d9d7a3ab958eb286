//! One participant's way through a study, and how it is laid out in storage.
//!
//! Under the participant's id: `progress`, `study` (as it was when they began), `task/…` (the work
//! in hand) and `outbox/…`.

use crate::storage::Change;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unblur_frontend::json;
use unblur_shared::event::Event;
use unblur_shared::hash;
use unblur_shared::record::{FormPage, Parameter};
use unblur_shared::recorder::Recorder;
use unblur_shared::study::{PublicStudy, PublicTask, Question};
use unblur_shared::units::Ms;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Proves who the participant is. It is also their receipt.
    pub key: String,
    pub began: String,
    pub recruitment: Vec<Parameter>,
    /// The assigned tasks' ids, once there are any.
    pub tasks: Vec<String>,
    /// The ids of the finished records, one for each step taken.
    pub records: Vec<String>,
    /// The server has yet to confirm a withdrawal.
    pub withdrawn: bool,
}

#[derive(Clone, Default)]
pub struct Run {
    pub progress: Progress,
    pub study: Rc<PublicStudy>,
    /// What storage holds of the task in hand, if it was started.
    pub work: Option<Work>,
}

#[derive(Clone, Default)]
pub struct Work {
    pub events: Vec<Event>,
    pub elapsed: Ms,
    /// When it was saved, by the calendar's clock.
    pub saved_at: f64,
    pub answer: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Form(FormPage),
    Practice,
    /// From 0.
    Task(usize),
}

impl Run {
    /// The runs in storage.
    pub fn load_all(entries: &[(String, String)]) -> Vec<Run> {
        let stored =
            entries.iter().filter_map(|(key, json)| Some((key.strip_suffix("progress")?, json)));
        let run = |(prefix, json): (&str, &String)| {
            let under = |start: &'static str| {
                let named = entries.iter().filter(move |(key, _)| {
                    key.strip_prefix(prefix).is_some_and(|name| name.starts_with(start))
                });
                named.map(|(_, value)| value.as_str())
            };
            let work = under("task/clock").next().and_then(|clock| {
                let (elapsed, saved_at) = clock.split_once(' ')?;
                let chunks = under("task/events").filter_map(json::parse::<Vec<Event>>);
                Some(Work {
                    events: chunks.flatten().collect(),
                    elapsed: Ms(elapsed.parse().ok()?),
                    saved_at: js_sys::parse_float(saved_at),
                    answer: under("task/answer").collect(),
                })
            });
            let study = under("study").next().and_then(json::parse).unwrap_or_default();
            Some(Run { progress: json::parse(json)?, study: Rc::new(study), work })
        };
        stored.filter_map(run).collect()
    }

    pub fn participant(&self) -> String {
        hash::participant_id(&self.progress.key)
    }

    pub fn change(&self, name: &str, value: Option<String>) -> Change {
        ([&self.participant(), "/", name].concat(), value)
    }

    pub fn saved_progress(&self) -> Change {
        self.change("progress", serde_json::to_string(&self.progress).ok())
    }

    /// What to add to storage when it holds the first `saved` events. Appending keeps a save as
    /// cheap in the sixtieth minute as in the first.
    pub fn saved_work(&self, recorder: &Recorder, saved: usize) -> Vec<Change> {
        let clock =
            format!("{} {}", recorder.now().0, unblur_frontend::dom::number(js_sys::Date::now()));
        let mut changes = vec![self.change("task/clock", Some(clock))];
        if let Some(new) = recorder.events().get(saved..).filter(|new| !new.is_empty()) {
            changes.push(
                self.change(&format!("task/events/{saved:09}"), serde_json::to_string(new).ok()),
            );
        }
        changes
    }

    pub fn steps(&self) -> Vec<Step> {
        let asked = |page| (!self.questions(page).is_empty()).then_some(Step::Form(page));
        let mut steps = vec![
            self.study.consent.as_ref().map(|_| Step::Form(FormPage::Consent)),
            asked(FormPage::Questionnaire),
            self.study.practice.as_ref().map(|_| Step::Practice),
        ];
        for position in 0..self.study.tasks_per_participant {
            steps.extend([Some(Step::Task(position)), asked(FormPage::AfterTask)]);
        }
        steps.push(asked(FormPage::Closing));
        steps.into_iter().flatten().collect()
    }

    /// `None` once all steps are taken.
    pub fn step(&self) -> Option<Step> {
        self.steps().get(self.progress.records.len()).copied()
    }

    pub fn questions(&self, page: FormPage) -> &[Question] {
        match page {
            FormPage::Consent => &[],
            FormPage::Questionnaire => &self.study.questionnaire,
            FormPage::AfterTask => &self.study.after_task,
            FormPage::Closing => &self.study.closing,
        }
    }

    pub fn task(&self, step: Step) -> Option<&PublicTask> {
        match step {
            Step::Form(_) => None,
            Step::Practice => self.study.practice.as_ref(),
            Step::Task(position) => self
                .study
                .tasks
                .iter()
                .find(|task| Some(&task.id) == self.progress.tasks.get(position)),
        }
    }

    /// Where the participant is, in words.
    pub fn stage(&self) -> String {
        let previous = self.steps().get(self.progress.records.len().wrapping_sub(1)).copied();
        match (self.step(), previous) {
            (Some(Step::Task(position)), _)
            | (Some(Step::Form(FormPage::AfterTask)), Some(Step::Task(position))) => {
                format!("Task {} of {}", position + 1, self.study.tasks_per_participant)
            }
            (Some(Step::Practice), _) => "Practice".into(),
            (Some(Step::Form(FormPage::Consent)), _) => "Consent".into(),
            (Some(Step::Form(_)), _) => "Questions".into(),
            (None, _) => "Finished".into(),
        }
    }
}
