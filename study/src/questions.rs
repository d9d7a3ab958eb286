//! Checks a page of questions.

use crate::folder::TextFile;
use crate::problem::Problems;
use toml::Spanned;
use unblur_shared::quality::{OUTSIDE_HELP, is_yes};
use unblur_shared::study::{Question, QuestionKind};

const MOST_SCALE_POINTS: usize = 11;

pub fn checked(
    page: Vec<Spanned<Question>>,
    file: &TextFile,
    problems: &mut Problems,
) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    for question in page {
        let (span, question) = (question.span(), question.into_inner());
        let repeated = questions.iter().any(|earlier| earlier.id == question.id);
        let fault = if repeated {
            Some("has the id of an earlier one; rename it")
        } else {
            fault(&question)
        };
        problems.0.extend(
            fault.map(|fault| file.problem(span, format!("question `{}` {fault}", question.id))),
        );
        questions.push(question);
    }
    questions
}

fn fault(question: &Question) -> Option<&'static str> {
    use QuestionKind::{Choice, Choices, Number, Scale, Text};
    let Question { id, kind, choices, min, max, .. } = question;
    let repeats_a_choice =
        choices.iter().enumerate().any(|(i, choice)| choices[..i].contains(choice));
    Some(match kind {
        _ if id.trim().is_empty() || question.text.trim().is_empty() => {
            "needs an `id` and a `text`"
        }
        _ if id == OUTSIDE_HELP && !choices.iter().any(|choice| is_yes(choice)) => {
            "needs a choice that begins with \"Yes\", by which the report excludes an attempt"
        }
        Choice | Choices if choices.len() < 2 || repeats_a_choice => {
            "needs two or more different `choices`"
        }
        Choice | Choices | Text if min.or(*max).is_some() => {
            "cannot have `min` or `max`; remove them"
        }
        Number | Text if !choices.is_empty() => "cannot have `choices`; remove them",
        Number if min.zip(*max).is_some_and(|(min, max)| min > max) => "has `min` above `max`",
        Scale if !(2..=MOST_SCALE_POINTS).contains(&question.points().count()) => {
            "needs 2 to 11 points from `min` to `max`"
        }
        Scale if ![0, 2].contains(&choices.len()) => "needs two `labels`, one for each end",
        _ => return None,
    })
}
