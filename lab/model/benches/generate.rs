//! Times the repair of a task beside transformers' `generate` with attentions: the same weights in
//! 32 bits, prompt, beams and threads. Loading is left out of the time, but not out of the memory.
//!
//! `cargo bench -p unblur-model --bench generate -- [STUDY]`, on Linux. `python3` needs the
//! packages of `requirements-parity.txt`.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::io::Seek;
use std::process::{Command, Stdio};
use std::time::Instant;
use unblur_model::RepairTask;
use unblur_model::model::{DEFAULT_MODEL, Model};
use unblur_model::prompt::{DEFAULT_TEMPLATES, Template};
use unblur_model::repair::{Layers, Repairer, Repetition};
use unblur_study::Study;

fn main() -> Result<()> {
    let study = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let study = Study::load(study.as_deref().map(AsRef::as_ref))?;
    let mut tasks = RepairTask::select(&study, &[])?;
    tasks.sort_by_key(|task| task.task.source.len());
    let (shortest, longest) = (&tasks[0], &tasks[tasks.len() - 1]);
    let mut repairer = Repairer {
        model: Model::load(DEFAULT_MODEL, None)?,
        subject: String::new(),
        templates: vec![Template::new(DEFAULT_TEMPLATES[0])?],
        top: 1,
        beams: 1,
        layers: Layers::Mean,
        repetition: Repetition::Count,
    };

    println!("| Task | Prompt tokens | Beams | Unblur | transformers | Times as fast |");
    println!("|---|---|---|---|---|---|");
    for (task, beams) in [(shortest, 10), (longest, 10), (shortest, 100)] {
        (repairer.top, repairer.beams) = (beams, beams);
        let start = Instant::now();
        repairer.repair(task)?;
        let seconds = start.elapsed().as_secs_f64();
        let prompt = repairer.templates[0].prompt(task, &repairer.model.tokenizer)?.tokens;
        let (their_seconds, their_memory) = baseline(&json!({
            "model": DEFAULT_MODEL,
            "prompt": prompt,
            "beams": beams,
            "steps": repairer.limits(task)?.steps,
            "threads": rayon::current_num_threads(),
        }))?;
        println!(
            "| {} | {} | {beams} | {seconds:.1} s, {} MiB | {their_seconds:.1} s, {} MiB | {:.1} |",
            task.task.id,
            prompt.len(),
            peak_kib()? >> 10,
            their_memory >> 10,
            their_seconds / seconds
        );
    }
    Ok(())
}

/// Seconds, and peak memory in KiB.
fn baseline(job: &serde_json::Value) -> Result<(f64, u64)> {
    let mut input = tempfile::tempfile()?;
    serde_json::to_writer(&input, job)?;
    input.rewind()?;
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/generate.py"));
    let output = python.stdin(input).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the baseline failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn peak_kib() -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    Ok(line.context("no peak memory")?.trim_end_matches("kB").trim().parse()?)
}
