//! Plants the deliberate faults in a copy of the workspace, builds that once, and runs a campaign against each.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs, io};

use clap::Parser;
use dexlift_fuzz::{FAULT_VARIABLE, Fault};

/// The copy shares the target folder, so that dependencies are not built again.
const BINARY: &str = "campaign-with-faults";

/// The passes whose work the validator checks, and their analyses.
const VALIDATED: [&str; 12] = [
    "src/analysis/alias.rs",
    "src/analysis/cell_map.rs",
    "src/analysis/ranges.rs",
    "src/opt/escape/",
    "src/opt/forward/",
    "src/opt/hoist.rs",
    "src/opt/locks/",
    "src/opt/split_branches.rs",
    "src/opt/stores/",
    "src/opt/tools/duplicate.rs",
    "src/opt/tools/variable.rs",
    "src/opt/unswitch.rs",
];

/// It lies among those, and is not checked.
const UNVALIDATED: &str = "src/opt/forward/recurrences.rs";

/// Reports whether and how fast the campaign catches each fault. Exits 0 only if it catches all.
#[derive(Parser)]
struct Arguments {
    /// The faults to try; all by default.
    names: Vec<String>,
    /// How long each may take.
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only compile, and see whether the validator refutes the faults in the passes that it covers.
    #[arg(long)]
    validator: bool,
}

fn main() -> io::Result<ExitCode> {
    let Arguments { names, seconds, seed, validator } = Arguments::parse();
    let faults = Fault::all();
    if let Some(name) = names.iter().find(|name| faults.iter().all(|fault| fault.name != *name)) {
        return Err(io::Error::other(format!("there is no fault {name}")));
    }
    let campaign = build(&faults)?;
    let run = |fault: &str, limit: &str, seed: u64| {
        let mut command = Command::new(&campaign);
        command.args(["--target", if validator { "validator" } else { "programs" }, limit, &format!("--seed={seed}")]);
        command.args(["--max-failures=1", "--reduce-seconds=0", "--failures"]).arg(campaign.with_extension("failures"));
        command.env(FAULT_VARIABLE, fault).output()
    };
    let is_wanted = |fault: &&Fault| match names.is_empty() {
        true => {
            !validator || (fault.file != UNVALIDATED && VALIDATED.iter().any(|place| fault.file.starts_with(place)))
        }
        false => names.iter().any(|name| name == fault.name),
    };
    // Runs a campaign up to its first failure. Returns the outcome, and the seed that failed.
    let attempt = |fault: &Fault, seconds: u64, seed: u64| -> io::Result<(String, Option<u64>)> {
        let report = run(fault.name, &format!("--seconds={seconds}"), seed)?.stdout;
        let report = String::from_utf8_lossy(&report);
        let failure = report.lines().find_map(|line| {
            let (seed, verdict) = line.strip_prefix("seed ")?.split_once(": ")?;
            Some((seed.parse().ok()?, verdict))
        });
        // A failure counts only if the same seed passes without the fault.
        let outcome = match failure {
            Some((seed, verdict)) if run("", "--count=1", seed)?.status.success() => {
                match verdict.contains("is refuted") {
                    true => "refuted",
                    false if validator => "UNREFUTED",
                    false => verdict.split(':').next().unwrap_or(verdict),
                }
            }
            Some(_) => "UNRELATED",
            None => "MISSED",
        };
        println!("{:24}{outcome:10}{}", fault.name, report.lines().last().unwrap_or_default());
        Ok((outcome.to_owned(), failure.map(|(seed, _)| seed)))
    };
    let mut missed = 0;
    for fault in faults.iter().filter(is_wanted) {
        let start = Instant::now();
        let (mut outcome, mut failed) = attempt(fault, seconds, seed)?;
        // A fault can stop its pass before the validator sees the result. That says nothing of the validator.
        while let ("UNREFUTED", Some(seed)) = (outcome.as_str(), failed)
            && let left @ 1.. = seconds.saturating_sub(start.elapsed().as_secs())
        {
            (outcome, failed) = attempt(fault, left, seed + 1)?;
        }
        if outcome.starts_with(char::is_uppercase) {
            missed += 1;
            println!("  {}", fault.description);
        }
    }
    println!("{missed} faults were not caught");
    Ok(if missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns the campaign program of the copy, built with this program's profile.
fn build(faults: &[Fault]) -> io::Result<PathBuf> {
    let (root, program) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), env::current_exe()?);
    let target = program.ancestors().nth(2).ok_or_else(|| io::Error::other("run this with `cargo run`"))?;
    let copy = target.join("faults");
    let files =
        Command::new("git").args(["ls-files", "-z", "-co", "--exclude-standard"]).current_dir(&root).output()?.stdout;
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for file in String::from_utf8_lossy(&files).split_terminator('\0').filter(|file| root.join(file).exists()) {
        fs::create_dir_all(copy.join(file).parent().expect("it is in the copy"))?;
        fs::copy(root.join(file), copy.join(file))?;
    }
    faults.iter().try_for_each(|fault| fs::write(copy.join(fault.file), fault.planted(&copy)?))?;
    fs::copy(copy.join("fuzz/src/bin/campaign.rs"), copy.join(format!("fuzz/src/bin/{BINARY}.rs")))?;
    // With the same version, Cargo would take the copy's libraries for those of the workspace.
    let (manifest, version) = (copy.join("Cargo.toml"), concat!("\nversion = \"", env!("CARGO_PKG_VERSION")));
    fs::write(&manifest, fs::read_to_string(&manifest)?.replacen(version, &format!("{version}+faults"), 1))?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "-p", "dexlift-fuzz", "--bin", BINARY, "--target-dir"]).arg(target).current_dir(&copy);
    match cargo.args((!cfg!(debug_assertions)).then_some("--release")).status()?.success() {
        true => Ok(program.with_file_name(BINARY)),
        false => Err(io::Error::other("the copy with faults does not build")),
    }
}
