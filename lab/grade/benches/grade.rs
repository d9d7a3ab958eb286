//! `grade` beside `javac` and `java` run once per patch, on the same cores.
//!
//! `cargo bench -p unblur-grade --bench grade -- [STUDY PATCHES.jsonl]`. Without arguments it
//! grades variations of the bundled tasks' lines. Paths are absolute, or relative to `lab/grade`.

use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use unblur_files::grades::{self, Grade, TestResult};
use unblur_files::{jsonl, output};
use unblur_grade::{Args, Jdk, Program, find_libraries};
use unblur_shared::entry::Patch;
use unblur_shared::hash;
use unblur_shared::lexer::Language;
use unblur_study::Study;

/// The baseline takes about a second a patch, so it is timed on an evenly spread sample.
const SAMPLE: usize = 30;
/// The baseline's limit for a whole run. QuixBugs allows this much for each test.
const BASELINE_LIMIT: Duration = Duration::from_secs(3);

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> =
        std::env::args().skip(1).filter(|word| word != "--bench").map(Into::into).collect();
    let dir = arguments.first().map(PathBuf::as_path);
    let study = Study::load(dir)?;
    let scratch = tempfile::tempdir()?;
    let generated = scratch.path().join("patches.jsonl");
    write_patches(&generated, &variations(&study))?;

    let all = compare("whole file", &study, dir, arguments.get(1).unwrap_or(&generated))?;
    let mut seen = HashSet::new();
    let is_wanted = |row: &Grade| row.result != TestResult::Timeout && seen.insert(row.key());
    write_patches(&generated, &all.into_iter().filter(is_wanted).collect::<Vec<_>>())?;
    compare("distinct patches that terminate", &study, dir, &generated)?;
    Ok(())
}

fn compare(title: &str, study: &Study, dir: Option<&Path>, patches: &Path) -> Result<Vec<Grade>> {
    let scratch = tempfile::tempdir()?;
    let out = scratch.path().join("grades.csv");
    let args = Args {
        files: vec![patches.into()],
        out: out.clone(),
        study: dir.map(Into::into),
        ..Args::default()
    };
    let start = Instant::now();
    let (graded, peak_kib) = with_peak_memory(|| unblur_grade::run(args));
    let seconds = start.elapsed().as_secs_f64();
    graded?;

    let rows = grades::read(&out)?;
    let sample: Vec<&Grade> = rows.iter().step_by(rows.len().div_ceil(SAMPLE)).collect();
    let each = baseline(study, &sample)?.as_secs_f64() / sample.len() as f64;
    let theirs = each * rows.len() as f64;
    println!(
        "{title}: {} patches in {seconds:.1} s and {} MB. javac and java: {each:.3} s each on {} of \
         them, so {theirs:.0} s. {:.1} times faster.",
        rows.len(),
        peak_kib * 1024 / 1_000_000,
        sample.len(),
        theirs / seconds
    );
    Ok(rows)
}

/// The time that all cores need for these rows, whose results must be the same as ours.
fn baseline(study: &Study, rows: &[&Grade]) -> Result<Duration> {
    let (jdk, libraries) = (Jdk::find()?, find_libraries(None, true)?);
    let (start, next) = (Instant::now(), AtomicUsize::new(0));
    let work = || {
        while let Some(row) = rows.get(next.fetch_add(1, Relaxed)) {
            let program = study.task(&row.task).and_then(Program::new).expect("it was graded");
            let passed = passes_alone(&jdk, &libraries, &program, &row.patch)?;
            ensure!(
                passed == (row.result == TestResult::Plausible),
                "the baseline disagrees on {row:?}"
            );
        }
        Ok(())
    };
    let cores = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
    })?;
    Ok(start.elapsed())
}

fn passes_alone(jdk: &Jdk, libraries: &[PathBuf], program: &Program, patch: &str) -> Result<bool> {
    let dir = tempfile::tempdir()?;
    let classpath =
        std::env::join_paths(libraries.iter().map(PathBuf::as_path).chain([dir.path()]))?;
    let tool = |name| {
        let mut command = Command::new(jdk.tool(name));
        command
            .current_dir(&dir)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .arg("-cp")
            .arg(&classpath);
        command
    };
    let source = program.patched(patch);
    let files = [&[&source], &program.helpers[..], &program.tests[..]].concat();
    files.iter().try_for_each(|file| std::fs::write(dir.path().join(&file.name), &file.text))?;
    if !tool("javac")
        .args(["-d", "."])
        .args(files.iter().map(|file| &file.name))
        .status()?
        .success()
    {
        return Ok(false);
    }
    let runner = program.needs_junit().then_some("org.junit.runner.JUnitCore");
    let mut java =
        tool("java").args(["-ea", "-Xmx1g"]).args(runner).arg(program.test_class()).spawn()?;
    let start = Instant::now();
    while java.try_wait()?.is_none() && start.elapsed() < BASELINE_LIMIT {
        std::thread::sleep(Duration::from_millis(5));
    }
    java.kill()?;
    Ok(java.wait()?.success())
}

/// The greatest sum of the resident memory of this process and all under it, in KiB. Linux only.
fn with_peak_memory<T>(work: impl FnOnce() -> T) -> (T, u64) {
    fn resident(process: &str) -> u64 {
        let read = |path: PathBuf| std::fs::read_to_string(path).unwrap_or_default();
        let dir = Path::new("/proc").join(process);
        let status = read(dir.join("status"));
        let own = status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
        let threads = dir.join("task").read_dir().into_iter().flatten().flatten();
        let children: String = threads.map(|thread| read(thread.path().join("children"))).collect();
        own.unwrap_or(0) + children.split_whitespace().map(resident).sum::<u64>()
    }
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let sampler = scope.spawn(|| {
            let mut peak = 0;
            while !done.load(Relaxed) {
                peak = peak.max(resident("self"));
                std::thread::sleep(Duration::from_millis(200));
            }
            peak
        });
        let value = work();
        done.store(true, Relaxed);
        (value, sampler.join().expect("it does not panic"))
    })
}

/// Each fix with one token replaced by another of its family from the same source.
fn variations(study: &Study) -> Vec<Grade> {
    let mut rows = Vec::new();
    for program in study.tasks.iter().filter_map(Program::new) {
        let split = |text: &str| {
            let families = Language::Java.tokenize(text).into_iter().map(|token| token.family);
            families.zip(Language::Java.code_words(text)).collect::<Vec<_>>()
        };
        let (task, fix) = (&program.task.public, split(program.fix.unwrap_or(program.buggy_line)));
        let mut vocabulary = split(&task.source);
        vocabulary.sort();
        vocabulary.dedup();
        for (at, (family, _)) in fix.iter().enumerate() {
            for (_, word) in vocabulary.iter().filter(|(other, _)| other == family) {
                let mut words: Vec<&str> = fix.iter().map(|(_, word)| word.as_str()).collect();
                words[at] = word;
                let source_hash = Some(hash::version_of(&task.source));
                rows.push(Grade {
                    task: task.id.clone(),
                    patch: words.join(" "),
                    source_hash,
                    ..Grade::default()
                });
            }
        }
    }
    rows
}

fn write_patches(file: &Path, rows: &[Grade]) -> Result<()> {
    output::write_whole(file, |out| {
        rows.iter().cloned().try_for_each(|Grade { task, patch, source_hash, .. }| {
            let patch = Patch {
                task,
                patch,
                source_hash,
                subject: "bench".into(),
                rank: 1,
                ..Patch::default()
            };
            jsonl::write_line(out, &patch)
        })
    })
}
