//! Spreads tasks and patches over one JVM per core.

use crate::program::Program;
use crate::suite::{Suite, Tested};
use crate::toolchain::Toolchain;
use crate::worker::Worker;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use unblur_study::{Problem, Problems};

/// A JVM takes about as long to warm up as this many jobs take.
const JOBS_PER_WORKER: usize = 16;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Jars and folders for the tests, such as JUnit 4 and Hamcrest [default: the system's JUnit 4]
    #[arg(long, value_name = "PATH")]
    pub classpath: Option<OsString>,
    /// The most JVMs at once, each with a heap of 256 MiB or 1 GiB [default: one per core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// Tests each patch against the program at its index, and equal patches only once.
///
/// Fails with [`Problems`] if a program's fix fails its tests or its bug passes them.
pub fn test_patches(
    programs: &[Program],
    patches: &[(usize, &str)],
    options: &Options,
) -> Result<Vec<Tested>> {
    if programs.is_empty() {
        return Ok(Vec::new());
    }
    let toolchain =
        Toolchain::new(options.classpath.as_deref(), programs.iter().any(Program::needs_junit))?;
    if !toolchain.is_sandboxed() {
        eprintln!(
            "note: bubblewrap is missing or does not work here, so only the allow-list and the \
             limits confine patches"
        );
    }
    let results: BTreeMap<_, _> =
        patches.iter().map(|patch| (key(*patch), OnceLock::new())).collect();
    let distinct: Vec<_> = results.iter().collect();
    let suites: Vec<OnceLock<Result<Result<Suite, Problem>>>> =
        programs.iter().map(|_| OnceLock::new()).collect();

    // The jobs are first each program's suite, and then each patch.
    let (jobs, next) = (programs.len() + distinct.len(), AtomicUsize::new(0));
    let style = ProgressStyle::with_template("Testing {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(jobs as u64).with_style(style);
    let work = || {
        let mut worker = Worker::new(&toolchain);
        loop {
            let job = next.fetch_add(1, Relaxed);
            if let Some(program) = programs.get(job) {
                suites[job].get_or_init(|| Suite::new(program, &mut worker));
            } else if let Some(((program, patch), result)) = distinct.get(job - programs.len())
                && suites
                    .iter()
                    .all(|suite| suite.get().is_none_or(|suite| matches!(suite, Ok(Ok(_)))))
                && let Ok(Ok(suite)) = suites[*program].wait()
            {
                let tested =
                    suite.test(patch, &mut worker).inspect_err(|_| next.store(jobs, Relaxed))?;
                result.get_or_init(|| tested);
            } else {
                return anyhow::Ok(());
            }
            progress.inc(1);
        }
    };
    let cores = options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let worked: Result<()> = std::thread::scope(|scope| {
        let count = cores.min((4 * programs.len() + distinct.len()).div_ceil(JOBS_PER_WORKER));
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker does not panic"))
    });
    progress.finish_and_clear();
    worked?;

    let mut problems = Vec::new();
    for suite in suites.into_iter().filter_map(OnceLock::into_inner) {
        problems.extend(suite?.err());
    }
    anyhow::ensure!(problems.is_empty(), Problems(problems));
    let tested =
        |patch: &(usize, &str)| results[&key(*patch)].get().expect("all jobs were done").clone();
    Ok(patches.iter().map(tested).collect())
}

/// By text and not by tokens, which do not tell `>>` from `> >`.
fn key((program, patch): (usize, &str)) -> (usize, &str) {
    (program, patch.trim_ascii())
}
