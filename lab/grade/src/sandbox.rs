//! The operating system's sandbox: a second wall, behind the allow-list.

use crate::jdk::Jdk;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What a JVM needs in order to start, on the systems that have it.
const SYSTEM: [&str; 6] = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];

/// Bubblewrap, with no network, nothing writable, and only the system and `readable` in sight.
pub struct Sandbox {
    readable: Vec<PathBuf>,
    java: PathBuf,
}

impl Sandbox {
    /// `None` where bubblewrap is missing, or cannot work as in many containers.
    pub fn new(jdk: &Jdk, readable: &[PathBuf]) -> Option<Sandbox> {
        // Distributions link the JDK's settings to /etc/java*, and Conda keeps its libraries beside it.
        let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
        let settings =
            settings.filter(|entry| entry.file_name().to_string_lossy().starts_with("java"));
        let beside = jdk.home.parent().filter(|parent| parent.ends_with("lib"));
        let paths = SYSTEM.into_iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        let mut paths: Vec<PathBuf> = paths.collect();
        for path in readable.iter().map(PathBuf::as_path).chain([beside.unwrap_or(&jdk.home)]) {
            if !paths.iter().any(|shown| path.starts_with(shown)) {
                paths.push(path.into());
            }
        }
        let sandbox = Sandbox { readable: paths, java: jdk.tool("java") };
        let works = sandbox.java().arg("-version").output().is_ok_and(|out| out.status.success());
        works.then_some(sandbox)
    }

    pub fn java(&self) -> Command {
        let mut command = Command::new("bwrap");
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("LC_ALL", "C.UTF-8");
        command.args(["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]);
        for path in &self.readable {
            command.arg("--ro-bind-try").args([path, path]);
        }
        command.args(["--proc", "/proc", "--chdir", "/"]);
        // With no terminal in reach it needs no session of its own, in which it would escape `nice`.
        for device in ["/dev/null", "/dev/random", "/dev/urandom"] {
            command.args(["--dev-bind", device, device]);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.args(["--remount-ro", "/"]).arg(&self.java);
        command
    }
}
