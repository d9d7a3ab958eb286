//! Builds the Java harness, and knows how to start it.

use crate::jdk::{self, Jdk};
use crate::libraries;
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, bail};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

macro_rules! sources {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}
const HARNESS: &[(&str, &str)] = sources!("harness":
    "Compiler.java", "Meter.java", "Outline.java", "Run.java", "Watch.java", "Worker.java");
const JUNIT_HARNESS: &[(&str, &str)] =
    sources!("harness/junit": "FailOnTimeout.java", "JUnitRun.java");

const JVM_OPTIONS: &[&str] = &[
    // One core each. The optimising JIT would not earn back its time on classes that run once.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:MetaspaceSize=48m",
    "-XX:-UsePerfData",
    // Standard output carries the answers.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    // Results and their details must not depend on the JIT's progress or on the user's region.
    "-XX:-OmitStackTraceInFastThrow",
    // Otherwise the order of a `HashMap` of objects would depend on the patches that ran before.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=2",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dfile.encoding=UTF-8",
    // Tests may be written with `assert`.
    "-ea",
];

pub struct Toolchain {
    jdk: Jdk,
    sandbox: Option<Sandbox>,
    libraries: Vec<PathBuf>,
    classpath: OsString,
    _harness: TempDir,
}

impl Toolchain {
    pub fn new(classpath: Option<&OsStr>, junit: bool) -> Result<Toolchain> {
        let jdk = Jdk::find()?;
        let libraries = libraries::find(classpath, junit)?;
        let harness = tempfile::tempdir().context("cannot make a temporary folder")?;
        // The harness comes first, as it replaces one of JUnit's classes.
        let paths = [&[harness.path().to_path_buf()], &libraries[..]].concat();
        let classpath = std::env::join_paths(&paths)?;

        let mut javac = jdk::command(&jdk.tool("javac"));
        javac.args(["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-XDstringConcat=inline"]);
        javac.args(["-proc:none", "-d", ".", "-cp"]).arg(&classpath).current_dir(&harness);
        for (name, text) in HARNESS.iter().chain(if junit { JUNIT_HARNESS } else { &[] }) {
            std::fs::write(harness.path().join(name), text)?;
            javac.arg(name);
        }
        let compiled = javac.output().context("cannot start javac")?;
        let errors = String::from_utf8_lossy(&compiled.stderr);
        match compiled.status.success() {
            false if errors.contains("org.junit") => bail!(
                "the tests need JUnit 4, which was not found. Install it (`apt install junit4`), \
                 or name its jar and Hamcrest's with --classpath"
            ),
            false => bail!("this JDK cannot compile the grader's harness:\n{errors}"),
            true => {}
        }
        let sandbox = Sandbox::new(&jdk, &paths);
        Ok(Toolchain { jdk, sandbox, libraries, classpath, _harness: harness })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    pub fn worker(&self, heap_mib: u32) -> Command {
        let unconfined = || jdk::command(&self.jdk.tool("java"));
        let mut java = self.sandbox.as_ref().map_or_else(unconfined, Sandbox::java);
        // All sizes are fixed, so that the same allocations fail on every machine.
        java.args([format!("-Xms{heap_mib}m"), format!("-Xmx{heap_mib}m"), "-Xmn64m".into()]);
        java.args(JVM_OPTIONS).arg("-cp").arg(&self.classpath);
        java.arg("unblur.harness.Worker").args(&self.libraries);
        java
    }
}
