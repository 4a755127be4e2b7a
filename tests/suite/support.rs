//! What all tests need: running dexlift, and finding outside programs.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use dexlift_compiler::bytecode::Jdk;
use libtest_mimic::{Completion, Failed, Trial};

/// Set in a child process, to say what it is to do.
pub const ROLE: &str = "DEXLIFT_SUITE_ROLE";

/// A command line that replaces this binary as dexlift, such as an emulator with a build for another CPU.
const OVERRIDE: &str = "DEXLIFT";

/// Ends a child that hangs. It is no bound on speed.
const PATIENCE: Duration = Duration::from_secs(600);

/// Why a test did not pass.
pub enum Problem {
    Failed(String),
    /// An outside program is not installed.
    Missing(String),
}

impl<E: std::error::Error> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

pub type Outcome<T = ()> = Result<T, Problem>;

pub fn is_ci() -> bool {
    env::var("CI").is_ok_and(|value| value == "true")
}

/// A test that is ignored if it misses an outside program, except in CI.
pub fn trial(name: impl Into<String>, test: impl FnOnce() -> Outcome + Send + 'static) -> Trial {
    Trial::ignorable_test(name, || match test() {
        Ok(()) => Ok(Completion::Completed),
        Err(Problem::Missing(what)) if !is_ci() => Ok(Completion::ignored_with(format!("needs {what}"))),
        Err(Problem::Missing(what)) => Err(Failed::from(format!("needs {what}"))),
        Err(Problem::Failed(message)) => Err(message.into()),
    })
}

/// A [`trial`] for each function, named after its group and itself.
macro_rules! trials {
    ($group:literal: $($test:ident),* $(,)?) => {
        vec![$($crate::support::trial(concat!($group, "::", stringify!($test)), $test)),*]
    };
}
pub(crate) use trials;

/// A path below `tests/`.
pub fn test_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(relative)
}

/// Where to keep, from one run to the next, what is built from these files.
pub fn cache_path(sources: &[PathBuf], salt: impl Hash) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    salt.hash(&mut hasher);
    sources.iter().for_each(|source| (source.file_name(), fs::read(source).ok()).hash(&mut hasher));
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{:016x}", hasher.finish()))
}

/// The JDKs of this machine that dexlift supports, by version.
pub static JDKS: LazyLock<BTreeMap<u32, PathBuf>> = LazyLock::new(|| {
    let installed = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
    let named = ["JDK17_HOME", "JDK21_HOME", "JDK25_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let jdks = installed.chain(named).filter_map(|home| Jdk::open(home).ok()).chain(Jdk::find());
    let usable = jdks.filter(|jdk| jdk.version() >= 17 && jdk.home().join("bin/javac").exists());
    usable.map(|jdk| (jdk.version(), jdk.home().to_owned())).collect()
});

/// The version and the home of the newest JDK.
pub fn newest_jdk() -> Outcome<(u32, &'static Path)> {
    let (&version, home) = JDKS.last_key_value().ok_or(Problem::Missing("a JDK, 17 or later".to_owned()))?;
    Ok((version, home))
}

/// A command for a program on `PATH`.
pub fn outside_program(name: &str) -> Outcome<Command> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let path = env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    path.map(Command::new).ok_or_else(|| Problem::Missing(format!("`{name}` on PATH")))
}

/// The command `dexlift` with these arguments.
pub fn dexlift(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let words = env::var(OVERRIDE).unwrap_or_default();
    let mut words = words.split_whitespace();
    let mut command = words.next().map_or_else(|| Command::new(env::current_exe().unwrap()), Command::new);
    command.args(words).args(arguments).env(ROLE, "dexlift");
    command
}

/// What a child process left behind.
#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Its standard output, if it succeeded.
    pub fn success(self) -> Outcome<String> {
        match self.status {
            Some(0) => Ok(self.stdout),
            status => Err(Problem::Failed(format!("exit status {status:?}\n{:.4000}", self.stderr))),
        }
    }
}

/// The exit status of a child; `None` if a signal ended it, as happens to one that hangs.
pub fn await_exit(child: &mut Child) -> Outcome<Option<i32>> {
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            child.kill()?;
        }
        thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
    Ok(child.wait()?.code())
}

/// Runs a command to its end, with this standard input.
pub fn execute(command: &mut Command, input: &str) -> Outcome<Finished> {
    let [mut stdin, stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let status = await_exit(&mut child)?;
    let text = |mut file: fs::File| -> Outcome<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        std::io::copy(&mut file, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Finished { status, stdout: text(stdout)?, stderr: text(stderr)? })
}

/// Fails with the first line in which two texts differ.
pub fn same_text(actual: &str, expected: &str) -> Outcome {
    let lines = |text| str::split_inclusive(text, '\n').map(Some).chain([None]);
    match lines(actual).zip(lines(expected)).enumerate().find(|(_, (actual, expected))| actual != expected) {
        None => Ok(()),
        Some((index, (actual, expected))) => {
            Err(Problem::Failed(format!("line {}\n  expected {expected:?}\n  but got  {actual:?}", index + 1)))
        }
    }
}
