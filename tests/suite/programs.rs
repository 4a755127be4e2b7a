//! Runs each program in `tests/programs` and `tests/smali` in every mode, and compares its output with HotSpot's.
//!
//! `Name.out` is the output of `Name.java` and of each `Name.*.dex` beside it. `expected.out` is the output of the
//! smali in its folder, whose main class is `Main`.

use std::fs;
use std::path::{Path, PathBuf};

use dexlift_compiler::bytecode::files_below;
use libtest_mimic::{Arguments, Trial};

use crate::javac::{JavaProgram, compile_all};
use crate::support::{
    JDKS, Outcome, Problem, cache_path, dexlift, execute, is_ci, newest_jdk, outside_program, same_text, test_path,
    trial,
};

/// A way to run a program, with the counter in `--stats` that shows that it was run that way.
#[derive(Clone, Copy)]
pub struct Mode {
    pub name: &'static str,
    options: &'static str,
    proof: Option<&'static str>,
}

pub const MODES: [Mode; 6] = [
    Mode { name: "interpret", options: "--mode interpret", proof: None },
    Mode { name: "tiered", options: "--mode tiered --validate", proof: None },
    Mode { name: "compile", options: "--mode compile", proof: Some("compiled_methods") },
    Mode { name: "throw", options: "--mode compile --checks throw", proof: Some("compiled_methods") },
    Mode { name: "deopt", options: "--mode compile --stress deopt", proof: Some("deopts") },
    Mode { name: "gc", options: "--mode compile --stress gc", proof: Some("collections") },
];

/// How many of [`MODES`] have neither stress nor other options.
const PLAIN_MODES: usize = 3;

impl Mode {
    /// Runs a program, and gives its output. It must succeed, and the compiler must not give up on any method.
    pub fn run(self, input: &Path, main: &str, jdk: Option<&Path>) -> Outcome<String> {
        let stats = tempfile::NamedTempFile::new()?;
        let mut command = dexlift(["run", "--platform", "java", "--main", main]);
        command.arg(input).args(self.options.split(' ')).arg("--stats").arg(stats.path());
        command.arg("--jdk").arg(jdk.unwrap_or(Path::new("none")));
        let finished = execute(&mut command, "")?;
        if finished.stderr.contains("supply a JDK") && finished.status != Some(0) {
            newest_jdk()?;
        }
        let output = finished.success()?;
        let stats: serde_json::Value = serde_json::from_slice(&fs::read(stats.path())?)?;
        if stats["bailouts"] != 0 || self.proof.is_some_and(|counter| stats[counter] == 0) {
            return Err(Problem::Failed(format!("the counters do not fit the mode: {stats}")));
        }
        Ok(output)
    }
}

#[derive(Clone)]
enum Input {
    Ready(PathBuf),
    Java(JavaProgram),
    /// A folder of smali, as the smali tool assembles it.
    Assembled(PathBuf),
}

#[derive(Clone)]
struct Program {
    name: String,
    input: Input,
    main: String,
    expected: PathBuf,
    /// Its library classes can differ from one JDK to the next.
    uses_jdk: bool,
}

pub fn trials(arguments: &Arguments) -> Vec<Trial> {
    let mut programs = find_programs();
    programs.retain(|program| program.trials(0).iter().any(|trial| !arguments.is_filtered_out(trial)));
    let java =
        programs.iter().filter_map(|program| if let Input::Java(java) = &program.input { Some(java) } else { None });
    if let Err(Problem::Failed(message)) = compile_all(java) {
        panic!("cannot run javac: {message}");
    }
    programs.iter().flat_map(|program| program.trials(program.release())).collect()
}

fn find_programs() -> Vec<Program> {
    let files: Vec<_> = ["programs", "smali"].iter().flat_map(|root| files_below(&test_path(root)).unwrap()).collect();
    let name_of = |path: &Path| path.strip_prefix(test_path("")).unwrap().to_string_lossy().replace('/', "::");
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "java" || it == "smali")) {
        let has_output = file.with_extension("out").exists() || file.with_file_name("expected.out").exists();
        assert!(has_output, "{} would never run: it has no expected output", file.display());
    }
    let mut programs = Vec::new();
    for expected in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "out")) {
        let (folder, stem) = (expected.parent().unwrap(), expected.file_stem().unwrap().to_string_lossy());
        let mut add = |name, input, main: &str, uses_jdk| {
            programs.push(Program { name, input, main: main.to_owned(), expected: expected.clone(), uses_jdk });
        };
        if stem == "expected" {
            add(name_of(folder), Input::Ready(folder.to_owned()), "Main", false);
            add(name_of(folder) + ".assembled", Input::Assembled(folder.to_owned()), "Main", false);
            continue;
        }
        let is_twin = |file: &&PathBuf| {
            file.extension().is_some_and(|extension| extension == "dex")
                && file.with_extension("").with_extension("out") == *expected
        };
        let mut oldest_release = 17;
        for dex in files.iter().filter(is_twin) {
            add(name_of(dex), Input::Ready(dex.clone()), &stem, false);
            oldest_release = 8;
        }
        let source = expected.with_extension("java");
        let text = fs::read_to_string(&source).unwrap_or_else(|error| panic!("{}: {error}", source.display()));
        add(
            name_of(&source),
            Input::Java(JavaProgram::new(source, oldest_release)),
            &stem,
            text.contains("import java"),
        );
    }
    programs
}

impl Program {
    fn release(&self) -> u32 {
        match &self.input {
            Input::Java(java) => java.compiled().map_or(0, |(_, release)| release),
            _ => 0,
        }
    }

    /// One test for each mode on the newest JDK, and on each older one from `release` on if that can matter.
    ///
    /// Most of the suite's time goes to compiling the JDK's classes, once in each mode. The last three modes test the
    /// compiler and not the JDK, so only CI repeats them on the older ones.
    fn trials(&self, release: u32) -> Vec<Trial> {
        let newest = (String::new(), newest_jdk().ok().map(|(_, home)| home));
        let older = JDKS.iter().rev().skip(1).filter(|&(&version, _)| self.uses_jdk && version >= release);
        let jdks = [newest].into_iter().chain(older.map(|(version, home)| (format!("::jdk{version}"), Some(&**home))));
        let trials = jdks.flat_map(|(suffix, jdk)| {
            let count = if suffix.is_empty() || is_ci() { MODES.len() } else { PLAIN_MODES };
            MODES.into_iter().take(count).map(move |mode| {
                let program = self.clone();
                trial(format!("{}{suffix}::{}", self.name, mode.name), move || program.check(mode, jdk))
            })
        });
        trials.collect()
    }

    fn check(&self, mode: Mode, jdk: Option<&Path>) -> Outcome {
        let input = match &self.input {
            Input::Ready(path) => path.clone(),
            Input::Java(java) => java.compiled()?.0,
            Input::Assembled(folder) => assemble(folder)?,
        };
        same_text(&mode.run(&input, &self.main, jdk)?, &fs::read_to_string(&self.expected)?)
    }
}

fn assemble(folder: &Path) -> Outcome<PathBuf> {
    let mut smali = outside_program("smali")?;
    let dex = cache_path(&files_below(folder)?, "smali").with_extension("dex");
    let lock = fs::File::create(dex.with_extension("lock"))?;
    lock.lock()?;
    if !dex.exists() {
        // It reports bad input, but still succeeds.
        let finished = execute(smali.args(["assemble", "--api", "28", "-o"]).arg(&dex).arg(folder), "")?;
        if !dex.exists() {
            return Err(Problem::Failed(finished.stderr));
        }
    }
    Ok(dex)
}
