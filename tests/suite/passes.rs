//! Checks what the optimizer makes of the methods in `tests/smali`, against comments above them.
//!
//! | Comment | Meaning |
//! | --- | --- |
//! | `# expect: loads<=1 stores>=2` | Bounds on the counts after the passes, with either kind of `--checks`. |
//! | `# ir: TEXT` | A line of the listing holds this, below the line that the last `ir` matched. `*` stands for anything. |
//! | `# ir-not: TEXT` | No line between those of the neighbouring `ir` comments holds this. |
//! | `# options: --emit clif` | More options for `dexlift compile`. |
//!
//! Above `.class`, each `options` comment is one way to compile the whole file, in place of [`USUAL_OPTIONS`].

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use dexlift_compiler::bytecode::files_below;
use libtest_mimic::Trial;

use crate::support::{Outcome, Problem, dexlift, execute, test_path, trial};

/// Calls stay calls, so a case can use one as a barrier.
const USUAL_OPTIONS: &str = "--inline constructors";

#[derive(Clone)]
struct Pattern {
    text: String,
    is_wanted: bool,
}

/// A method, and what its comments say.
#[derive(Clone, Default)]
struct Case {
    method: String,
    options: String,
    bounds: Vec<String>,
    patterns: Vec<Pattern>,
}

/// One test for each folder that has cases.
pub fn trials() -> Vec<Trial> {
    let mut folders: Vec<_> = fs::read_dir(test_path("smali")).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let trial_for = |folder: PathBuf| {
        let files = files_below(&folder).unwrap();
        let smali = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "smali"));
        let cases: Vec<_> = smali.flat_map(|file| cases_in(&fs::read_to_string(file).unwrap())).collect();
        let name = format!("passes::{}", folder.file_name()?.to_string_lossy());
        (!cases.is_empty()).then(|| trial(name, move || check(&folder, &cases)))
    };
    folders.into_iter().filter_map(trial_for).collect()
}

fn cases_in(smali: &str) -> Vec<Case> {
    let (mut class, mut ways) = (None, Vec::new());
    let (mut cases, mut next) = (Vec::new(), Case::default());
    for line in smali.lines().map(str::trim) {
        let name = line.rsplit(' ').next().unwrap_or_default();
        match (line.split_once(": "), class) {
            (Some(("# options", options)), None) => ways.push(options),
            (Some(("# options", options)), Some(_)) => next.options = options.to_owned(),
            (Some(("# expect", bounds)), _) => next.bounds.extend(bounds.split(' ').map(str::to_owned)),
            (Some((kind @ ("# ir" | "# ir-not"), text)), _) => {
                next.patterns.push(Pattern { text: text.to_owned(), is_wanted: kind == "# ir" });
            }
            _ if ["#expect", "# expect", "#ir", "# ir-", "# ir:", "#options"].iter().any(|it| line.starts_with(it)) => {
                panic!("`{line}` looks like a check, but is none");
            }
            _ if line.starts_with(".class") => class = Some(name),
            (_, Some(class)) if line.starts_with(".method") => {
                cases.push(Case { method: format!("{class}->{name}"), ..std::mem::take(&mut next) });
            }
            _ => {}
        }
    }
    assert!(next.bounds.is_empty() && next.patterns.is_empty(), "the last checks in {class:?} stand above no method");
    cases.retain(|case| !case.bounds.is_empty() || !case.patterns.is_empty());
    if ways.is_empty() {
        ways.push(USUAL_OPTIONS);
    }
    let compiled_with =
        |way| cases.iter().map(move |case| Case { options: format!("{way} {}", case.options), ..case.clone() });
    ways.into_iter().flat_map(compiled_with).collect()
}

fn check(folder: &Path, cases: &[Case]) -> Outcome {
    let mut outputs = HashMap::new();
    let mut compile = |options: &str| -> Outcome<String> {
        if !outputs.contains_key(options) {
            let mut command = dexlift(["compile", "--jdk", "none", "--validate"]);
            let output = execute(command.arg(folder).args(options.split_whitespace()), "")?.success()?;
            outputs.insert(options.to_owned(), output);
        }
        Ok(outputs[options].clone())
    };
    let mut faults = Vec::new();
    for case in cases {
        let mut note = |options: &str, outcome: Result<(), String>| {
            faults.extend(outcome.err().map(|fault| format!("{} [{options}]: {fault}", case.method)));
        };
        for checks in ["deopt", "throw"].into_iter().filter(|_| !case.bounds.is_empty()) {
            let options = format!("{} --checks {checks} --emit json", case.options);
            note(&options, case.check_bounds(&compile(&options)?));
        }
        if !case.patterns.is_empty() {
            let options = case.options.clone() + if case.options.contains("--emit") { "" } else { " --emit ir" };
            note(&options, case.check_listing(&compile(&options)?));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Problem::Failed(faults.join("\n"))) }
}

impl Case {
    fn check_bounds(&self, output: &str) -> Result<(), String> {
        let mut reports = output.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let report = reports.find(|report| report["method"] == self.method).ok_or("it has no report")?;
        for bound in &self.bounds {
            let (key, limit) =
                bound.split_once("<=").or(bound.split_once(">=")).ok_or(format!("`{bound}` is no bound"))?;
            let limit: u64 = limit.parse().map_err(|_| format!("`{bound}` has no limit"))?;
            let count = report["after"][key].as_u64().ok_or_else(|| format!("{report} has no count of {key}"))?;
            let holds = if bound.contains('<') { count <= limit } else { count >= limit };
            if !holds {
                return Err(format!("{key} is {count}, expected {bound}"));
            }
        }
        Ok(())
    }

    fn check_listing(&self, output: &str) -> Result<(), String> {
        let (_, rest) = output.split_once(&format!("; {}\n", self.method)).ok_or("it has no listing")?;
        let listing = rest.split("\n\n; L").next().unwrap_or_default();
        let mut lines = listing.lines();
        for group in self.patterns.split_inclusive(|pattern| pattern.is_wanted) {
            let wanted = group.last().filter(|pattern| pattern.is_wanted);
            loop {
                match (lines.next(), wanted) {
                    (None, None) => break,
                    (None, Some(wanted)) => return Err(format!("`{}` is missing from\n{listing}", wanted.text)),
                    (Some(line), Some(wanted)) if wanted.matches(line) => break,
                    (Some(line), _) if let Some(banned) = group.iter().find(|pattern| pattern.matches(line)) => {
                        return Err(format!("`{}` is in\n{listing}", banned.text));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

impl Pattern {
    fn matches(&self, line: &str) -> bool {
        self.text.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    }
}
