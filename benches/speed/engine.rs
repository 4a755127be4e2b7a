//! The VMs under test, and one measured run of a process.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use dexlift_compiler::bytecode::{Jdk, files_below};
use tempfile::TempDir;

use crate::program::{Program, benches_folder, library_jars, uses_libraries};
use crate::{Result, Settings};

/// A VM with its options.
#[derive(Clone)]
pub struct Engine {
    pub name: String,
    pub is_dexlift: bool,
    options: Vec<String>,
}

impl Engine {
    pub fn dexlift(name: &str, options: &[&str]) -> Self {
        Self { name: name.to_owned(), is_dexlift: true, options: options.iter().map(|&text| text.to_owned()).collect() }
    }

    /// dexlift without a pass, or without several that are joined by `+`.
    pub fn without(passes: &str, options: &[&str]) -> Self {
        Self::dexlift(
            &format!("dexlift without {passes}"),
            &[&["--disable", &passes.replace('+', ",")], options].concat(),
        )
    }

    pub fn hotspot(name: &str, options: &[&str]) -> Self {
        Self { is_dexlift: false, ..Self::dexlift(name, options) }
    }

    /// HotSpot, with the Graal compiler from a folder of JARs in the place of C2.
    pub fn graal(jars: &Path) -> Result<Self> {
        let modules = format!("--upgrade-module-path={}", std::path::absolute(jars)?.display());
        Ok(Self::hotspot(
            "Graal",
            &["-XX:+UnlockExperimentalVMOptions", "-XX:+EnableJVMCI", "-XX:+UseJVMCICompiler", &modules],
        ))
    }
}

/// A process that succeeded.
pub struct Finished {
    pub seconds: f64,
    pub peak_bytes: f64,
    pub stdout: String,
    pub stderr: String,
}

/// The paths of dexlift and the JDK, and a scratch folder.
pub struct Machine {
    dexlift: PathBuf,
    pub jdk: Option<PathBuf>,
    folder: TempDir,
}

impl Machine {
    /// Builds dexlift, and compiles the Java sources if there is a JDK.
    pub fn prepare(settings: &Settings) -> Result<Self> {
        let jdk = settings.jdk.clone().map(Jdk::open).transpose()?.or_else(Jdk::find);
        let dexlift = std::path::absolute(settings.dexlift.clone().map_or_else(build_dexlift, Ok)?)?;
        let machine =
            Self { dexlift, jdk: jdk.map(|jdk| std::path::absolute(jdk.home())).transpose()?, folder: TempDir::new()? };
        let Some(jdk) = &machine.jdk else {
            eprintln!("No JDK: HotSpot and the bundled programs, which are Java sources, are left out.");
            return Ok(machine);
        };
        eprintln!("dexlift: {}\nJDK: {}", machine.dexlift.display(), jdk.display());
        let mut sources = files_below(&benches_folder())?;
        sources.retain(|path| path.extension().is_some_and(|extension| extension == "java"));
        let mut javac = Command::new(jdk.join("bin/javac"));
        if let Some(jars) = library_jars() {
            javac.arg("-cp").arg(std::env::join_paths(jars)?);
        } else {
            eprintln!("The programs on libraries are left out: docs/benchmarks.md names the packages that they need.");
            sources.retain(|path| !uses_libraries(path));
        }
        machine.execute(javac.arg("-d").arg(machine.path("classes")).args(sources))?;
        Ok(machine)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The dexlift command with a subcommand.
    pub fn dexlift(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.dexlift);
        command.args([subcommand, "--jdk"]).arg(self.jdk.as_deref().unwrap_or(Path::new("none")));
        command
    }

    fn java(&self, class_path: impl IntoIterator<Item = PathBuf>) -> Result<Command> {
        let class_path: OsString = std::env::join_paths(class_path)?;
        let mut command = Command::new(self.jdk.as_ref().ok_or("HotSpot needs a JDK")?.join("bin/java"));
        command.args(["-XX:+UseSerialGC", "-cp"]).arg(class_path);
        Ok(command)
    }

    /// Runs a program. For dexlift it also gives the bytes that were allocated.
    pub fn run(&self, engine: &Engine, program: &Program, rounds: u32) -> Result<(Finished, Option<f64>)> {
        let arguments = program.arguments(rounds);
        let folder = program.folder.as_deref().unwrap_or(Path::new("."));
        if !engine.is_dexlift {
            let mut java = self.java(program.class_path.clone())?;
            java.current_dir(folder);
            return Ok((self.execute(java.args(&engine.options).arg(&program.main).args(arguments))?, None));
        }
        let (mut command, stats) = (self.dexlift("run"), self.path("stats.json"));
        command
            .current_dir(folder)
            .args(program.folder.iter().flat_map(|_| ["--read-dir", "."]))
            .args(&program.class_path)
            .args(["--main", &program.main])
            .args(&engine.options)
            .arg("--stats")
            .arg(&stats);
        let finished = self.execute(command.arg("--").args(arguments))?;
        let stats: serde_json::Value = serde_json::from_slice(&fs::read(stats)?)?;
        Ok((finished, stats["allocated_bytes"].as_f64()))
    }

    /// The bytes that a program allocates under C2. This takes a run of its own, because counting slows start-up.
    pub fn allocated_on_hotspot(&self, program: &Program, rounds: u32) -> Result<f64> {
        let mut java = self.java(program.class_path.iter().cloned().chain([self.path("classes")]))?;
        let finished = self.execute(java.args(["CountAllocations", &program.main]).args(program.arguments(rounds)))?;
        let count = finished.stderr.rsplit_once("allocated ").ok_or("HotSpot did not report its allocations")?.1;
        Ok(count.trim().parse()?)
    }

    /// Runs a command to its end. It must succeed.
    pub fn execute(&self, command: &mut Command) -> Result<Finished> {
        let (out, err) = (self.path("stdout"), self.path("stderr"));
        command.stdin(Stdio::null()).stdout(File::create(&out)?).stderr(File::create(&err)?);
        let start = Instant::now();
        let child = command.spawn().map_err(|error| format!("{command:?}: {error}"))?.id();
        let (status, peak_bytes) = wait_for(child)?;
        let seconds = start.elapsed().as_secs_f64();

        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let finished = Finished { seconds, peak_bytes, stdout: text(out)?, stderr: text(err)? };
        if status != 0 {
            return Err(format!("{command:?} failed:\n{:.2000}", finished.stderr).into());
        }
        Ok(finished)
    }
}

/// Waits for a child, and gives its status and its peak resident memory, which `std` does not offer.
fn wait_for(child: u32) -> io::Result<(i32, f64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, for which zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    if unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok((status, usage.ru_maxrss as f64 * unit))
}

fn build_dexlift() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "dexlift", "--message-format", "json-render-diagnostics"]);
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()).output()?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let binary = messages.flatten().find_map(|message| message["executable"].as_str().map(PathBuf::from));
    Ok(binary.ok_or("cargo did not build dexlift")?)
}
