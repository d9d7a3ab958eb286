//! A task made ready for patches: its tests compiled, and its limits set by what the fix needs.

use crate::program::Program;
use crate::worker::{Classes, CompileError, Compiled, Ending, Limits, Worker};
use crate::{allow_list, instrument::instrument};
use anyhow::Result;
use unblur_files::grades::TestResult;
use unblur_shared::limits::LINE_CHARS;
use unblur_study::{Problem, SourceFile};

/// A patch may use this much, or [`SLACK`] times what the fix uses if that is more.
const LEAST: Limits = Limits { steps: 100_000_000, cpu_ms: 10_000, heap_mib: 256 };
const SLACK: u64 = 10;
const WITHOUT_FIX: Limits = Limits { steps: SLACK * LEAST.steps, cpu_ms: 30_000, ..LEAST };
const FOR_FIX: Limits = Limits { steps: 2_000_000_000, cpu_ms: 60_000, ..LEAST };
/// For a task whose fix does not fit the usual heap.
const LARGE_HEAP_MIB: u32 = 1024;
const DETAIL_CHARS: usize = 200;
const TOO_LARGE: &str = "has a method too large for its steps to be counted";

/// What became of a patch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tested {
    pub result: TestResult,
    /// One line that says why.
    pub detail: String,
}

pub struct Suite<'a> {
    program: &'a Program<'a>,
    /// The fixed program or, failing that, the buggy one. The tests were compiled against it.
    reference: Compiled,
    /// The members of the buggy program, where they are not the reference's.
    buggy_members: Option<String>,
    test_class: String,
    tests: Classes,
    limits: Limits,
}

impl<'a> Suite<'a> {
    /// The inner error is a fault of the task: its fix must pass the tests, and its bug must not.
    pub fn new(program: &'a Program<'a>, worker: &mut Worker) -> Result<Result<Self, Problem>> {
        let source = program.patched(program.fix.unwrap_or(program.buggy_line));
        let located = |error: CompileError| {
            let message = one_line(&error.message);
            let at_patch = error.file == source.name
                && program
                    .task
                    .public
                    .buggy_line
                    .is_some_and(|line| line.index() + 1 == error.line);
            match program.fix {
                Some(_) if at_patch => {
                    program.problem_at("fix", format!("`fix` does not compile: {message}"))
                }
                _ => program.problem_in(
                    &error.file,
                    error.line,
                    format!("this does not compile: {message}"),
                ),
            }
        };
        let reference = match compile_program(program, &source, LEAST, worker)? {
            Ok(reference) => reference,
            Err(error) => return Ok(Err(located(error))),
        };
        let tests = match compile_tests(program, &source, &reference, LEAST, worker)? {
            Ok(tests) => tests,
            Err(error) => return Ok(Err(located(error))),
        };
        let buggy = compile_program(program, &program.patched(program.buggy_line), LEAST, worker)?;
        let mut suite = Suite {
            program,
            reference,
            buggy_members: buggy.ok().map(|buggy| buggy.members),
            test_class: program.test_class(),
            tests,
            limits: WITHOUT_FIX,
        };
        Ok(suite.try_out(worker)?.map_or(Ok(suite), Err))
    }

    fn try_out(&mut self, worker: &mut Worker) -> Result<Option<Problem>> {
        let program = self.program;
        let problem = |key, message: String| Ok(Some(program.problem_at(key, message)));
        let classes = match runnable(&self.reference.classes, &self.tests) {
            Ok(classes) => classes,
            Err(reason) => {
                let remedy =
                    "which graded code may not; rewrite it without that, or remove `tests`";
                return problem("source", format!("the program {reason}, {remedy}"));
            }
        };
        if program.fix.is_some() {
            let mut limits = FOR_FIX;
            let mut ran = worker.run(&self.test_class, &classes, limits)?;
            if matches!(&ran.ending, Ending::Exceeded(limit) if limit == "memory") {
                limits.heap_mib = LARGE_HEAP_MIB;
                ran = worker.run(&self.test_class, &classes, limits)?;
            }
            self.limits = Limits {
                steps: LEAST.steps.max(SLACK * ran.steps),
                cpu_ms: LEAST.cpu_ms.max(SLACK * ran.cpu_ms),
                ..limits
            };
            let Tested { result, detail } = tested(ran.ending);
            if result != TestResult::Plausible {
                return problem(
                    "fix",
                    format!("`fix` fails the tests ({detail}); correct it or them"),
                );
            }
        }
        if self.test(program.buggy_line, worker)?.result == TestResult::Plausible {
            return problem("tests", "the bug passes the tests; add one that it fails".into());
        }
        Ok(None)
    }

    pub fn test(&self, patch: &str, worker: &mut Worker) -> Result<Tested> {
        let refused =
            |reason: &str| Ok(Tested { result: TestResult::Refused, detail: reason.into() });
        let uncompilable = |error: CompileError| {
            Ok(Tested { result: TestResult::Uncompilable, detail: one_line(&error.message) })
        };
        if patch.chars().count() > LINE_CHARS {
            return refused(&format!("is longer than {LINE_CHARS} characters"));
        }
        let source = self.program.patched(patch);
        let compiled = match compile_program(self.program, &source, self.limits, worker)? {
            Ok(compiled) => compiled,
            Err(error) => return uncompilable(error),
        };
        if let Some(reason) = self.program.text_refusal(patch) {
            return refused(reason);
        }
        if compiled.members != self.reference.members
            && Some(&compiled.members) != self.buggy_members.as_ref()
        {
            return refused("adds or removes a class, a field, a method or an initialiser");
        }
        // Compiled tests hold the program's signatures and constants, so new ones need new tests.
        let recompiled = match compiled.declarations == self.reference.declarations {
            true => None,
            false => match compile_tests(self.program, &source, &compiled, self.limits, worker)? {
                Ok(tests) => Some(tests),
                Err(error) => return uncompilable(error),
            },
        };
        match runnable(&compiled.classes, recompiled.as_ref().unwrap_or(&self.tests)) {
            Ok(classes) => Ok(tested(worker.run(&self.test_class, &classes, self.limits)?.ending)),
            Err(reason) => refused(&reason),
        }
    }
}

fn compile_program(
    program: &Program,
    source: &SourceFile,
    limits: Limits,
    worker: &mut Worker,
) -> Result<Result<Compiled, CompileError>> {
    worker.compile(&[&[source], &program.helpers[..]].concat(), false, limits.heap_mib)
}

/// The classes that the tests add to `compiled`.
fn compile_tests(
    program: &Program,
    source: &SourceFile,
    compiled: &Compiled,
    limits: Limits,
    worker: &mut Worker,
) -> Result<Result<Classes, CompileError>> {
    let files = [&[source], &program.helpers[..], &program.tests[..]].concat();
    let is_added = |(name, _): &(String, Vec<u8>)| !compiled.classes.contains_key(name);
    let all = worker.compile(&files, true, limits.heap_mib)?;
    Ok(all.map(|all| all.classes.into_iter().filter(is_added).collect()))
}

/// The classes as they are run, or why the program is refused.
fn runnable(program: &Classes, tests: &Classes) -> Result<Classes, String> {
    if let Some(reason) = allow_list::refusal(program) {
        return Err(reason);
    }
    let counted = |(name, bytes): (&String, &Vec<u8>)| Some((name.clone(), instrument(bytes)?));
    program.iter().chain(tests).map(counted).collect::<Option<_>>().ok_or(TOO_LARGE.into())
}

fn tested(ending: Ending) -> Tested {
    let (result, detail) = match ending {
        Ending::Passed => (TestResult::Plausible, String::new()),
        Ending::Failed(thrown) => (TestResult::Wrong, one_line(&thrown)),
        Ending::Exceeded(limit) => (TestResult::Timeout, format!("ran past the limit of {limit}")),
    };
    Tested { result, detail }
}

fn one_line(message: &str) -> String {
    let words = message
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    words
        .flat_map(|word| word.chars().chain([' ']))
        .take(DETAIL_CHARS)
        .collect::<String>()
        .trim_end()
        .into()
}
