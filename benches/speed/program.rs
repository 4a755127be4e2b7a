//! The programs to measure, and how to read what they print.

use std::fs;
use std::path::{Path, PathBuf};

use dexlift_compiler::bytecode::files_below;

use crate::Result;
use crate::engine::{Finished, Machine};

const UNITS: [(&str, f64); 4] = [("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("s", 1.0)];

/// The libraries that `benches/libraries` uses, as Debian names their JARs.
const LIBRARIES: [&str; 4] = ["gson", "guava", "h2", "js"];

/// Real programs, each with its JARs and its command line. They run in the folder `benches`.
const TOOLS: [(&str, &[&str], &str); 4] = [
    ("Clojure", &["clojure", "spec.alpha", "core.specs.alpha"], "clojure.main tools/anagrams.clj"),
    (
        "ECJ",
        &["eclipse-jdt-core"],
        "org.eclipse.jdt.internal.compiler.batch.Main -17 -nowarn -proc:none -d none programs",
    ),
    ("H2", &["h2"], "org.h2.tools.RunScript -url jdbc:h2:mem: -script tools/orders.sql -showResults"),
    ("Rhino", &["js"], "org.mozilla.javascript.tools.shell.Main -opt 9 tools/queens.js"),
];

pub fn benches_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches")
}

/// `None` if one is missing.
fn debian_jars(names: &[&str]) -> Option<Vec<PathBuf>> {
    names
        .iter()
        .map(|name| Some(PathBuf::from(format!("/usr/share/java/{name}.jar"))).filter(|jar| jar.exists()))
        .collect()
}

pub fn library_jars() -> Option<Vec<PathBuf>> {
    debian_jars(&LIBRARIES)
}

pub fn uses_libraries(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with("libraries"))
}

/// A compiled Java program.
pub struct Program {
    pub name: String,
    /// The programs of a group share a geometric mean.
    pub group: &'static str,
    pub class_path: Vec<PathBuf>,
    pub main: String,
    /// A folder that it runs in, and may read.
    pub folder: Option<PathBuf>,
    /// Its command line; `None` for a bundled program, whose only argument is the number of rounds.
    arguments: Option<Vec<String>>,
    /// Its standard output. If that is not known, all runs must agree with the first.
    pub expected: Option<String>,
    /// The text before each round's time, if it does not print `round N NANOSECONDS`.
    round_after: Option<String>,
}

impl Program {
    /// A class that [`Machine::prepare`] compiled.
    pub fn compiled(machine: &Machine, name: &str, expected: String) -> Self {
        Self {
            name: name.to_owned(),
            group: if name.starts_with("Escape") { "Escape" } else { "general" },
            class_path: vec![machine.path("classes")],
            main: name.to_owned(),
            folder: None,
            arguments: None,
            expected: Some(expected),
            round_after: None,
        }
    }

    /// The programs in `benches`, by group.
    pub fn bundled(machine: &Machine) -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for file in files_below(&benches_folder())? {
            if machine.jdk.is_none() || file.extension().is_none_or(|extension| extension != "out") {
                continue;
            }
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            let mut program = Self::compiled(machine, &name, fs::read_to_string(&file)?);
            if uses_libraries(&file) {
                let Some(jars) = library_jars() else { continue };
                program.group = "libraries";
                program.class_path.extend(jars);
            }
            programs.push(program);
        }
        programs.sort_by_key(|program| program.group == "Escape");
        Ok(programs)
    }

    /// The real programs that are installed.
    pub fn tools() -> Vec<Self> {
        let tool = |&(name, jars, command): &(&str, &[&str], &str)| {
            let Some(class_path) = debian_jars(jars) else {
                eprintln!("{name} is left out: docs/benchmarks.md names the package that it needs.");
                return None;
            };
            let program = Self::parse(&format!("{name}=. {command}"), None).expect("it has a main class");
            Some(Self { group: "tools", class_path, folder: Some(benches_folder()), ..program })
        };
        TOOLS.iter().filter_map(tool).collect()
    }

    /// Reads `NAME=CLASSPATH MAIN ARG...`.
    pub fn parse(text: &str, round_after: Option<&str>) -> Result<Self> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let mut words = command.split_whitespace().map(str::to_owned);
        let (Some(class_path), Some(main)) = (words.next(), words.next()) else {
            return Err(format!("`{text}` is not of the form NAME=CLASSPATH MAIN ARG...").into());
        };
        Ok(Self {
            name: name.to_owned(),
            group: "all",
            class_path: std::env::split_paths(&class_path).collect(),
            main,
            folder: None,
            arguments: Some(words.collect()),
            expected: None,
            round_after: round_after.map(str::to_owned),
        })
    }

    pub fn arguments(&self, rounds: u32) -> Vec<String> {
        self.arguments.clone().unwrap_or_else(|| vec![rounds.to_string()])
    }

    /// The seconds of each round of a run.
    pub fn rounds(&self, run: &Finished) -> Vec<f64> {
        let time = |line: &str| match &self.round_after {
            Some(text) => seconds(line.split_once(text)?.1.split_whitespace().next()?),
            None => Some(line.strip_prefix("round ")?.split_once(' ')?.1.parse::<f64>().ok()? * 1e-9),
        };
        run.stdout.lines().chain(run.stderr.lines()).filter_map(time).collect()
    }

    /// The part of a run's output that must always be the same: the lines that tell no time.
    pub fn result(&self, run: &Finished) -> String {
        let tells_time =
            |line: &str| line.starts_with("round ") || line.split_whitespace().any(|word| seconds(word).is_some());
        run.stdout.split_inclusive('\n').filter(|line| !tells_time(line)).collect()
    }
}

/// Reads a time such as `12.5ms`.
fn seconds(word: &str) -> Option<f64> {
    UNITS.iter().find_map(|(unit, scale)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * scale))
}
