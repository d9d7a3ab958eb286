//! Answers to questionnaires.

use crate::Behaviour;
use fastrand::Rng;
use unblur_shared::quality::{OUTSIDE_HELP, is_yes};
use unblur_shared::record::Answer;
use unblur_shared::study::{Question, QuestionKind};

/// Numbers are drawn from the lowest this many that a question allows.
const NUMBERS: i32 = 20;

pub fn answer(question: &Question, behaviour: &Behaviour, rng: &mut Rng) -> Answer {
    let mut choices: Vec<&String> = question.choices.iter().collect();
    if question.id == OUTSIDE_HELP {
        let helped = rng.f64() < behaviour.outside_help;
        choices.retain(|choice| is_yes(choice) == helped);
    }
    let values = match question.kind {
        _ if question.optional && question.id != OUTSIDE_HELP && rng.bool() => Vec::new(),
        QuestionKind::Choice => rng.choice(choices).into_iter().cloned().collect(),
        QuestionKind::Choices => {
            let surely = rng.choice(choices.iter().copied());
            choices.into_iter().filter(|c| Some(*c) == surely || rng.bool()).cloned().collect()
        }
        QuestionKind::Scale => vec![rng.i32(question.points()).to_string()],
        QuestionKind::Number => {
            let most = question.max.unwrap_or(i32::MAX);
            let least = question.min.unwrap_or(most.min(0));
            vec![rng.i32(least..=most.min(least.saturating_add(NUMBERS))).to_string()]
        }
        QuestionKind::Text => vec!["A simulated answer.".into()],
    };
    Answer { id: question.id.clone(), question: question.text.clone(), values }
}
