//! `dexlift compare`: the interpreter is the reference, and each other way to run must agree with it.
//!
//! Each run is a process of its own, so that a crash is one more result.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use clap::ValueEnum;

use super::arguments::{Checks, Compare};
use super::output::{Stdout, printable};
use super::{Failure, Result, status};
use crate::compiler::pass_names;

const REFERENCE: &str = "--mode interpret";
const VARIANTS: [&str; 5] = [
    "--mode tiered",
    "--mode compile",
    "--mode compile --checks throw",
    "--mode compile --stress deopt",
    "--mode compile --stress gc",
];

pub fn compare(arguments: &Compare) -> Result<u8> {
    let Compare { launch, execution, .. } = arguments;
    let chooses_a_run =
        execution.mode.is_some() || !execution.stress.is_empty() || execution.optimizer.checks == Checks::Throw;
    if chooses_a_run
        || execution.stats.is_some()
        || execution.compile_only.is_some()
        || execution.log_compiled.is_some()
    {
        return Err(Failure::new(
            "compare makes many runs, so it takes no --mode, --stress, --checks, --stats, --compile-only or --log-compiled",
        ));
    }
    let inputs = launch.inputs.compile_sources(&launch.inputs.jdk_choice()?)?;
    let mut runner =
        Runner { arguments, inputs: &inputs.paths, timeout: execution.timeout.map(|time| time.as_secs_f64()) };
    let judge = Judge::new(&mut runner)?;
    let mut differing = Vec::new();
    for variant in VARIANTS {
        let difference = judge.difference(&runner.run(variant, None, None)?);
        say(format!("{variant:32}{}", difference.as_deref().unwrap_or("agrees")))?;
        differing.extend(difference.map(|_| variant));
    }
    // What is compiled in tiered mode depends on timing, so any other variant is better to search in.
    let Some(variant) = differing.iter().min_by_key(|&&variant| variant == VARIANTS[0]) else {
        return Ok(status::SUCCESS);
    };
    explain(&runner, &judge, variant).map(|()| status::FOUND)
}

fn say(line: impl AsRef<str>) -> Result<()> {
    Ok(writeln!(Stdout, "{}", printable(line.as_ref()))?)
}

/// Finds the methods that must be compiled for the difference to show, then the passes that must run.
fn explain(runner: &Runner<'_>, judge: &Judge, variant: &str) -> Result<()> {
    let differs = |methods: &[String], pass| Ok(judge.difference(&runner.run(variant, Some(methods), pass)?).is_some());
    let compiled = runner.run(variant, None, None)?.compiled;
    if !differs(&compiled, None)? {
        return say(format!("With {variant}, the difference does not show in every run."));
    }
    let methods = minimize(compiled, |methods| differs(methods, None))?;
    if methods.is_empty() {
        return say(format!("With {variant}, the difference shows even if nothing is compiled."));
    }
    say(format!("With {variant}, the difference shows when only this is compiled:"))?;
    methods.iter().try_for_each(|method| say(format!("  {method}")))?;
    let mut cures = Vec::new();
    for pass in pass_names() {
        if !differs(&methods, Some(pass))? {
            cures.push(format!("--disable {pass}"));
        }
    }
    match cures.is_empty() {
        true => say("It stays whichever pass is switched off."),
        false => say(format!("It goes away with {}.", cures.join(", or "))),
    }
}

/// A subset that still `shows` the fault and from which nothing can be dropped, given that all `suspects` do.
fn minimize<T: Clone>(mut suspects: Vec<T>, shows: impl Fn(&[T]) -> Result<bool>) -> Result<Vec<T>> {
    let mut needed = Vec::new();
    while !suspects.is_empty() && !shows(&needed)? {
        // The last of the shortest prefix that shows it is needed.
        let (mut too_short, mut enough) = (0, suspects.len());
        while enough - too_short > 1 {
            let middle = too_short.midpoint(enough);
            if shows(&[&needed, &suspects[..middle]].concat())? { enough = middle } else { too_short = middle }
        }
        suspects.truncate(enough);
        needed.extend(suspects.pop());
    }
    Ok(needed)
}

struct Outcome {
    status: ExitStatus,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    compiled: Vec<String>,
}

struct Runner<'a> {
    arguments: &'a Compare,
    inputs: &'a [std::path::PathBuf],
    timeout: Option<f64>,
}

impl Runner<'_> {
    /// The options that every run gets.
    fn shared_options(&self) -> Vec<OsString> {
        let Compare { launch, execution, .. } = self.arguments;
        let optimizer = &execution.optimizer;
        let mut options: Vec<OsString> = vec![format!("--seed={}", execution.seed).into()];
        let mut add = |name: &str, value: Option<OsString>| {
            options.extend(value.map(|value| OsString::from_iter([name.as_ref(), "=".as_ref(), &*value])));
        };
        add("--main", launch.main.clone().map(Into::into));
        add("--jdk", launch.inputs.jdk.clone().map(Into::into));
        add("--platform", launch.inputs.platform.and_then(|it| it.to_possible_value()).map(|it| it.get_name().into()));
        launch.inputs.framework.iter().for_each(|jar| add("--framework", Some(jar.into())));
        add("--max-heap", execution.max_heap.map(|bytes| bytes.to_string().into()));
        add("--timeout", self.timeout.map(|seconds| seconds.to_string().into()));
        add("--inline", optimizer.inline.to_possible_value().map(|value| value.get_name().into()));
        optimizer.disable.iter().for_each(|pass| add("--disable", Some(pass.into())));
        optimizer.never_inline.iter().for_each(|pattern| add("--never-inline", Some(pattern.into())));
        let flags = [
            ("--debuggable", optimizer.debuggable),
            ("--self-check", optimizer.self_check),
            ("--perf-map", execution.perf_map),
        ];
        options.extend(execution.surroundings.to_options());
        options.extend(flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag.into()));
        options
    }

    fn run(&self, variant: &str, only: Option<&[String]>, disabled: Option<&str>) -> Result<Outcome> {
        let folder = tempfile::tempdir()?;
        let (list, log) = (folder.path().join("only"), folder.path().join("compiled"));
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("run").args(self.inputs).args(variant.split(' ')).args(self.shared_options());
        command.args(disabled.map(|pass| format!("--disable={pass}"))).arg("--log-compiled").arg(&log);
        if let Some(methods) = only {
            fs::write(&list, methods.join("\n"))?;
            command.arg("--compile-only").arg(&list);
        }
        command.arg("--").args(&self.arguments.launch.arguments).stdin(Stdio::null());
        if let Some(path) = &self.arguments.stdin {
            command.stdin(File::open(path).map_err(|error| Failure::about(path, error))?);
        }
        let output = command.output()?;
        let compiled = fs::read_to_string(&log).unwrap_or_default().lines().map(str::to_owned).collect();
        Ok(Outcome { status: output.status, stdout: output.stdout, stderr: output.stderr, compiled })
    }
}

struct Judge {
    reference: Outcome,
    compares_stderr: bool,
}

impl Judge {
    /// Runs the reference twice, to learn whether the program repeats itself.
    fn new(runner: &mut Runner<'_>) -> Result<Self> {
        let start = Instant::now();
        let reference = runner.run(REFERENCE, None, None)?;
        let stderr = String::from_utf8_lossy(&reference.stderr);
        if let Some(code @ (status::BAD_INPUT | status::TIMEOUT)) = reference.status.code().map(|code| code as u8)
            && let Some((_, message)) = stderr.split_once("dexlift: ")
        {
            return Err(Failure { status: code, message: message.to_owned() });
        }
        // Wrong code may never end.
        runner.timeout.get_or_insert(60.0 + 50.0 * start.elapsed().as_secs_f64());
        let again = runner.run(REFERENCE, None, None)?;
        let judge = Self { compares_stderr: reference.stderr == again.stderr, reference };
        if let Some(difference) = judge.difference(&again) {
            return Err(Failure::new(format_args!(
                "the program does not repeat itself even in the interpreter: {difference}"
            )));
        }
        let caveat = if judge.compares_stderr { "" } else { "; standard error varies, and is not compared" };
        say(format!("{REFERENCE:32}is the reference ({}){caveat}", judge.reference.status))?;
        Ok(judge)
    }

    fn difference(&self, outcome: &Outcome) -> Option<String> {
        let expected = &self.reference;
        let status = || {
            (outcome.status != expected.status).then(|| format!("differs: {}, not {}", outcome.status, expected.status))
        };
        let stderr =
            || first_difference("standard error", &outcome.stderr, &expected.stderr).filter(|_| self.compares_stderr);
        status().or_else(|| first_difference("standard output", &outcome.stdout, &expected.stdout)).or_else(stderr)
    }
}

fn first_difference(stream: &str, actual: &[u8], expected: &[u8]) -> Option<String> {
    let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').map(Some).chain([None]);
    let (index, (actual, expected)) = lines(actual).zip(lines(expected)).enumerate().find(|(_, (a, b))| a != b)?;
    let show =
        |line: Option<&[u8]>| line.map_or("nothing".to_owned(), |line| format!("{:?}", String::from_utf8_lossy(line)));
    Some(format!("differs in line {} of {stream}: {:.200}, not {:.200}", index + 1, show(actual), show(expected)))
}

#[cfg(test)]
mod tests {
    use super::minimize;

    #[test]
    fn minimizing_keeps_just_what_is_needed() {
        for guilty in [&[][..], &[0], &[99], &[70, 13]] {
            let found = minimize((0..100).collect(), |some| Ok(guilty.iter().all(|one| some.contains(one))));
            assert_eq!(found.ok().as_deref(), Some(guilty));
        }
    }
}
