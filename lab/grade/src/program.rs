//! A repair task's Java files, and what a patch does to their text.

use std::collections::HashSet;
use unblur_shared::lexer::{Carry, Language};
use unblur_study::{Goal, Problem, SourceFile, StudyTask};

/// Written as a Unicode escape, these would be text to our lexer and structure to javac.
const STRUCTURAL: &str = "\"'\\/*\r\n\u{1a}";

/// A task that has tests.
pub struct Program<'a> {
    pub task: &'a StudyTask,
    pub buggy_line: &'a str,
    pub fix: Option<&'a str>,
    /// The folder's files that the source needs. A patch can use these, and not those of the tests.
    pub helpers: Vec<&'a SourceFile>,
    /// The file of tests, and then the files that only it needs.
    pub tests: Vec<&'a SourceFile>,
    before: &'a str,
    after: &'a str,
}

impl<'a> Program<'a> {
    /// `None` for a question task, or one without tests.
    pub fn new(task: &'a StudyTask) -> Option<Self> {
        let Goal::Repair { fix, tests: Some(tests), helpers } = &task.goal else { return None };
        let (source, index) = (&task.public.source, task.public.buggy_line?.index());
        let start = source.split_inclusive('\n').take(index).map(str::len).sum();
        let (before, rest) = source.split_at(start);
        let (buggy_line, after) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
        let fix = fix.as_deref();
        let mut unused = helpers.iter().collect();
        let helpers = take_needed(&[source, fix.unwrap_or_default()], &mut unused);
        let tests = [vec![tests], take_needed(&[&tests.text], &mut unused)].concat();
        Some(Program { task, buggy_line, fix, helpers, tests, before, after })
    }

    /// The source with `patch` in place of its buggy line.
    pub fn patched(&self, patch: &str) -> SourceFile {
        let text = [self.before, patch, self.after].concat();
        SourceFile { name: self.task.source_name.clone(), text }
    }

    pub fn test_class(&self) -> String {
        let SourceFile { name, text } = self.tests[0];
        let class = name.trim_end_matches(".java");
        let words = words(text);
        match words.strip_prefix(&["package".to_string()]) {
            Some(rest) => {
                rest.split(|word| word == ";").next().unwrap_or_default().concat() + "." + class
            }
            None => class.into(),
        }
    }

    pub fn needs_junit(&self) -> bool {
        let names_junit =
            |words: Vec<String>| words.windows(3).any(|name| name == ["org", ".", "junit"]);
        self.tests.iter().any(|file| names_junit(words(&file.text)))
    }

    /// Why the patch's text reaches beyond its line or hides what it does, if it does.
    pub(crate) fn text_refusal(&self, patch: &str) -> Option<&'static str> {
        let escaped = |rest: &str| {
            let digits = rest.trim_start_matches('u').get(..4)?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        };
        let left_open = |line: &str| {
            let mut carry = Carry::Nothing;
            for line in self.before.lines().chain(line.split(['\r', '\n'])) {
                Language::Java.split_line(&Vec::from_iter(line.chars()), &mut carry);
            }
            carry
        };
        let has_delimiter =
            |line: &str| ["/*", "*/", "\"\"\""].iter().any(|mark| line.contains(mark));
        if patch.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()) {
            Some("contains a control character")
        } else if patch.split("\\u").skip(1).filter_map(escaped).any(|c| STRUCTURAL.contains(c)) {
            Some("hides a quote, a comment or a line end in a Unicode escape")
        } else if (has_delimiter(patch) || has_delimiter(self.buggy_line))
            && left_open(patch) != left_open(self.buggy_line)
        {
            Some("turns other lines into a comment or a text block, or out of one")
        } else {
            None
        }
    }

    /// A problem at a line of one of the task's Java files.
    pub(crate) fn problem_in(&self, name: &str, line: usize, message: String) -> Problem {
        match name {
            "" => self.problem_at("tests", message),
            _ => Problem { file: self.task.file.with_file_name(name), line: Some(line), message },
        }
    }

    /// A problem at a key of `task.toml`.
    pub(crate) fn problem_at(&self, key: &str, message: String) -> Problem {
        Problem {
            file: self.task.file.clone(),
            line: self.task.key_lines.get(key).copied(),
            message,
        }
    }
}

fn words(text: &str) -> Vec<String> {
    Language::Java.code_words(text)
}

/// Takes the files whose classes these texts name, directly or through each other.
pub fn take_needed<'a>(texts: &[&str], unused: &mut Vec<&'a SourceFile>) -> Vec<&'a SourceFile> {
    if unused.is_empty() || texts.is_empty() {
        return Vec::new();
    }
    let named: HashSet<String> = texts.iter().flat_map(|text| words(text)).collect();
    let is_named = |file: &mut &SourceFile| named.contains(file.name.trim_end_matches(".java"));
    let needed: Vec<&SourceFile> = unused.extract_if(.., is_named).collect();
    let texts: Vec<&str> = needed.iter().map(|file| file.text.as_str()).collect();
    [needed, take_needed(&texts, unused)].concat()
}
