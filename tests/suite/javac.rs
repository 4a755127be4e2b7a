//! Compiles the Java test programs: all that have changed in one JVM, each for the oldest release that takes it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Outcome, Problem, cache_path, execute, newest_jdk, test_path};

const RELEASES: [u32; 3] = [17, 21, 25];

/// One source file with its `main`.
#[derive(Clone)]
pub struct JavaProgram {
    source: PathBuf,
    /// The oldest release to try.
    oldest: u32,
}

impl JavaProgram {
    pub fn new(source: PathBuf, oldest: u32) -> Self {
        Self { source, oldest }
    }

    fn folder(&self) -> Outcome<PathBuf> {
        Ok(cache_path(std::slice::from_ref(&self.source), (self.oldest, newest_jdk()?.0)))
    }

    /// The folder of its classes and the release that they need, after [`compile_all`].
    pub fn compiled(&self) -> Outcome<(PathBuf, u32)> {
        let folder = self.folder()?;
        match fs::read_to_string(folder.join("release")) {
            Ok(release) => Ok((folder, release.parse()?)),
            Err(_) if newest_jdk()?.0 < RELEASES[2] => Err(Problem::Missing("JDK 25 to compile".to_owned())),
            Err(_) => Err(Problem::Failed(fs::read_to_string(folder.join("errors"))?)),
        }
    }
}

pub fn compile_all<'a>(programs: impl Iterator<Item = &'a JavaProgram>) -> Outcome {
    let (version, jdk) = newest_jdk()?;
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("javac.lock"))?;
    lock.lock()?;
    let mut jobs = String::new();
    for program in programs {
        let folder = program.folder()?;
        if !["release", "errors"].iter().any(|file| folder.join(file).exists()) {
            let newer = RELEASES.into_iter().filter(|&release| program.oldest < release && release <= version);
            let releases: Vec<_> =
                [program.oldest].into_iter().chain(newer).map(|release| release.to_string()).collect();
            jobs += &format!("{}\t{}\t{}\n", program.source.display(), folder.display(), releases.join(","));
        }
    }
    if !jobs.is_empty() {
        let mut java = Command::new(jdk.join("bin/java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]).arg(test_path("suite/CompileEach.java"));
        execute(&mut java, &jobs)?.success()?;
    }
    Ok(())
}

/// The classes of a program in `tests/data`.
pub fn data_classes(name: &str) -> Outcome<PathBuf> {
    let program = JavaProgram::new(test_path(&format!("data/{name}.java")), RELEASES[0]);
    compile_all([&program].into_iter())?;
    Ok(program.compiled()?.0)
}
