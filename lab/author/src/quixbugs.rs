//! Reads a checkout of QuixBugs (Lin, Koppel, Chen and Solar-Lezama, 2017) as a study's files.

use crate::docstring;
use crate::folder::{Files, embedded};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use toml_writer::ToTomlValue;
use unblur_grade::take_needed;
use unblur_shared::lexer::{Carry, Language};
use unblur_shared::token::Family;
use unblur_study::{SourceFile, read_text};

/// The programs of the paper's Table 1.
const PAPER: &str = "BITCOUNT BUCKETSORT DETECT_CYCLE FIND_FIRST_IN_SORTED FIND_IN_SORTED \
    GET_FACTORS HANOI KHEAPSORT KTH LEVENSHTEIN LONGEST_COMMON_SUBSEQUENCE MAX_SUBLIST_SUM MERGESORT \
    NEXT_PERMUTATION POSSIBLE_CHANGE SQRT";
const BUGGY: &str = "java_programs";
const CORRECT: &str = "correct_java_programs";
const TESTS: &str = "java_testcases/junit";
const PYTHON: &str = "python_programs";
const HEADING: &str = "# The protocol of arXiv 2305.07287, on the bugs of QuixBugs (see LICENSE).";

pub struct Imported {
    pub files: Files,
    pub tasks: usize,
    pub left_out: Vec<String>,
}

pub fn import(checkout: &Path, all: bool) -> Result<Imported> {
    let corrected = java_files(checkout, CORRECT)?;
    let (programs, helpers): (Vec<_>, Vec<_>) = java_files(checkout, BUGGY)?
        .into_iter()
        .partition(|file| corrected.iter().any(|correct| correct.name == file.name));
    let test_files = java_files(checkout, TESTS)?;
    let names: Vec<&str> = match all {
        true => programs.iter().map(|file| file.name.trim_end_matches(".java")).collect(),
        false => PAPER.split(' ').collect(),
    };

    let mut study = Imported { files: Vec::new(), tasks: 0, left_out: Vec::new() };
    for name in names {
        let id = name.to_lowercase();
        let (source_name, tests_name) = (format!("{name}.java"), format!("{name}_TEST.java"));
        let code = |folder| {
            read_text(&checkout.join(folder).join(&source_name)).map(|text| without_comments(&text))
        };
        let (source, correct) = (code(BUGGY)?, code(CORRECT)?);
        let Some((buggy_line, fix)) = replaced_line(&source, &correct) else {
            ensure!(
                all,
                "the fix of {name} does not replace one line; restore the checkout's files"
            );
            study.left_out.push(id);
            continue;
        };
        let python = checkout.join(PYTHON).join(format!("{id}.py"));
        let (title, description) = docstring::describe(&read_text(&python)?)
            .with_context(|| format!("{} has no description", python.display()))?;
        let toml = format!(
            "title = {}\nsource = \"{source_name}\"\nbuggy_line = {buggy_line}\nfix = {}\n\
             tests = \"{tests_name}\"\n\ndescription = {}\n",
            title.to_toml_value(),
            fix.trim().to_toml_value(),
            description.to_toml_value()
        );
        let tests = read_text(&checkout.join(TESTS).join(&tests_name))?;
        let others = test_files.iter().filter(|file| file.name != tests_name);
        let needed = take_needed(&[&source, &tests], &mut helpers.iter().chain(others).collect());
        let needed = needed.into_iter().map(|file| (file.name.clone(), file.text.clone()));
        let own = [("task.toml".into(), toml), (source_name, source), (tests_name, tests)];
        study.files.extend(needed.chain(own).map(|(name, text)| (format!("{id}/{name}"), text)));
        study.tasks += 1;
    }
    study.files.extend(protocol(study.tasks));
    study.files.extend(read_text(&checkout.join("LICENSE")).map(|text| ("LICENSE".into(), text)));
    Ok(study)
}

/// The bundled study's consent, questions and practice, which are the paper's.
fn protocol(tasks: usize) -> Files {
    const PER_PARTICIPANT: usize = 4;
    let settings =
        include_str!("../../../bugs/study.toml").lines().skip_while(|line| line.starts_with('#'));
    let settings = settings
        .filter(|line| tasks >= PER_PARTICIPANT || !line.starts_with("tasks_per_participant"));
    let settings = [HEADING].into_iter().chain(settings).flat_map(|line| [line, "\n"]).collect();
    let mut files = embedded!("../../bugs": "consent.md", "practice/largest/task.toml",
        "practice/largest/Largest.java", "practice/largest/LargestTest.java");
    files.push(("study.toml".into(), settings));
    files
}

/// Sorted by name.
fn java_files(checkout: &Path, folder: &str) -> Result<Vec<SourceFile>> {
    let entries = checkout.join(folder).read_dir().with_context(|| {
        format!(
            "{} is not a checkout of jkoppel/QuixBugs: cannot read {folder} in it",
            checkout.display()
        )
    })?;
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".java") && !name.starts_with('.') {
            files.push(SourceFile { name, text: read_text(&entry.path())? });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Comments can give the fix away. Lines that held nothing else go too, and so do repeated blank lines.
fn without_comments(source: &str) -> String {
    let (mut carry, mut out) = (Carry::Nothing, String::new());
    for line in source.lines() {
        let chars: Vec<char> = line.chars().collect();
        let tokens = Language::Java.split_line(&chars, &mut carry);
        let indent = tokens.first().map_or(0, |(columns, _)| columns.start);
        let (mut code, mut end, mut after_comment) = (String::new(), 0, false);
        for (columns, family) in &tokens {
            if *family != Family::Comment {
                code.extend(match code.is_empty() {
                    true => &chars[..indent],
                    false if after_comment => &[' '],
                    false => &chars[end..columns.start],
                });
                code.extend(&chars[columns.clone()]);
            }
            (end, after_comment) = (columns.end, *family == Family::Comment);
        }
        let is_new_blank = tokens.is_empty() && !out.is_empty() && !out.ends_with("\n\n");
        if !code.is_empty() || is_new_blank {
            out += &(code + "\n");
        }
    }
    out.trim_end().to_string() + "\n"
}

/// The number of the one line whose tokens differ, and that line in `correct`.
fn replaced_line<'a>(buggy: &str, correct: &'a str) -> Option<(usize, &'a str)> {
    let (buggy, correct) = (code_lines(buggy), code_lines(correct));
    let differing: Vec<_> =
        buggy.iter().zip(&correct).filter(|(old, new)| old.words != new.words).collect();
    match differing[..] {
        [(old, new)] if buggy.len() == correct.len() => Some((old.number, new.text)),
        _ => None,
    }
}

struct CodeLine<'a> {
    number: usize,
    text: &'a str,
    words: Vec<String>,
}

/// Without `package` and `import`, in which the corrected programs differ only by their folder.
fn code_lines(source: &str) -> Vec<CodeLine<'_>> {
    let line = |(text, number)| CodeLine { number, text, words: Language::Java.code_words(text) };
    let is_code = |line: &CodeLine| {
        line.words.first().is_some_and(|word| word != "package" && word != "import")
    };
    source.lines().zip(1..).map(line).filter(is_code).collect()
}
