//! Reads `study.toml`, and through it the whole study.

use crate::folder::{Folder, TextFile, relative_path};
use crate::problem::{Problem, Problems};
use crate::{ExitPage, Study, markdown, questions, task};
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;
use unblur_shared::record::Reveal;
use unblur_shared::study::{Consent, PublicStudy, Question};
use unblur_shared::units::Ms;
use unblur_shared::{hash, limits};

const IDLE_MS: RangeInclusive<u32> = 100..=3_600_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StudyToml {
    title: String,
    contact: Option<String>,
    tasks_per_participant: Option<Spanned<u32>>,
    window: Option<Spanned<u32>>,
    idle_ms: Option<Spanned<u32>>,
    /// A Markdown file.
    consent: Option<Spanned<String>>,
    /// A task's folder.
    practice: Option<Spanned<String>>,
    #[serde(default)]
    questionnaire: Vec<Spanned<Question>>,
    #[serde(default)]
    after_task: Vec<Spanned<Question>>,
    #[serde(default)]
    closing: Vec<Spanned<Question>>,
    #[serde(default)]
    recruitment: Recruitment,
    completion: Option<Spanned<ExitPage>>,
    refusal: Option<Spanned<ExitPage>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Recruitment {
    parameters: Vec<String>,
}

pub fn read(folder: &Folder) -> Result<Study, Problems> {
    let alone = |problem| Problems(vec![problem]);
    let file = folder.read(Path::new("study.toml")).map_err(alone)?;
    let toml: StudyToml = file.toml().map_err(alone)?;
    let mut problems = Problems::default();

    let practice_dir =
        toml.practice.as_ref().and_then(|name| problems.keep(relative_path(name, &file)));
    let practice = practice_dir.as_ref().and_then(|dir| task::read(folder, dir, &mut problems));
    let mut ids = folder.names(Path::new(""));
    ids.retain(|id| {
        task::is_task(folder, Path::new(id)) && Some(Path::new(id)) != practice_dir.as_deref()
    });
    if ids.is_empty() {
        problems
            .0
            .push(file.problem(0..0, "the study has no tasks; add a subfolder with a task.toml"));
    }
    if let Some((name, practice)) = toml.practice.as_ref().zip(practice.as_ref())
        && ids.contains(&practice.public.id)
    {
        problems.0.push(
            file.problem(
                name.span(),
                "the practice task has another task's name; rename its folder",
            ),
        );
    }
    let tasks: Vec<_> =
        ids.iter().filter_map(|id| task::read(folder, Path::new(id), &mut problems)).collect();

    let mut number = |key, value, range| problems.keep(within(&file, key, value, range)).flatten();
    let count = ids.len().max(1) as u32;
    let per_participant = number("tasks_per_participant", toml.tasks_per_participant, 1..=count);
    let default = Reveal::default();
    let reveal = Reveal {
        window: number("window", toml.window, 0..=limits::WINDOW).unwrap_or(default.window),
        idle_ms: number("idle_ms", toml.idle_ms, IDLE_MS).map_or(default.idle_ms, Ms),
    };
    let consent =
        toml.consent.and_then(|name| problems.keep(folder.read_named(Path::new(""), &name, &file)));
    let parameters = toml.recruitment.parameters;
    let [completion, refusal] = [toml.completion, toml.refusal].map(|page| {
        let Some(page) = page else { return ExitPage::default() };
        problems.0.extend(
            page.get_ref().fault(&parameters).map(|fault| file.problem(page.span(), fault)),
        );
        page.into_inner()
    });
    let public = PublicStudy {
        title: toml.title,
        contact: toml.contact,
        server: None,
        reveal,
        tasks_per_participant: per_participant.unwrap_or(count) as usize,
        parameters,
        consent: consent.map(|consent| Consent {
            text: markdown::to_html(&consent.text),
            version: hash::version_of(consent.text.trim()),
        }),
        questionnaire: questions::checked(toml.questionnaire, &file, &mut problems),
        practice: practice.as_ref().map(|task| task.public.clone()),
        tasks: tasks.iter().map(|task| task.public.clone()).collect(),
        after_task: questions::checked(toml.after_task, &file, &mut problems),
        closing: questions::checked(toml.closing, &file, &mut problems),
    };
    match problems.0.is_empty() {
        true => Ok(Study { public, tasks, practice, completion, refusal }),
        false => Err(problems),
    }
}

fn within(
    file: &TextFile,
    key: &str,
    value: Option<Spanned<u32>>,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, Problem> {
    match value {
        Some(value) if !range.contains(value.get_ref()) => Err(file.problem(
            value.span(),
            format!("`{key}` must be between {} and {}", range.start(), range.end()),
        )),
        _ => Ok(value.map(Spanned::into_inner)),
    }
}
