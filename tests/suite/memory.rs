//! Memory stays level. Each test has a process to itself, and compares its resident size early and at the end.

use std::process::{Command, ExitCode};
use std::{env, fs};

use dexlift::compiler::Options;
use dexlift::{Capture, JdkChoice, Mode, Vm};
use libtest_mimic::Trial;

use crate::javac::data_classes;
use crate::support::{Outcome, Problem, ROLE, execute, test_path, trial};

/// Makes the long run longer.
const ROUNDS: &str = "DEXLIFT_CHURN_ROUNDS";

type Test = fn() -> Outcome;

const TESTS: [(&str, Test); 2] = [("memory::a_thousand_vms", a_thousand_vms), ("memory::a_long_run", a_long_run)];

pub fn trials() -> Vec<Trial> {
    let in_a_child = |(name, _)| {
        trial(name, move || {
            data_classes("Churn")?;
            execute(Command::new(env::current_exe()?).env(ROLE, name), "")?.success().map(drop)
        })
    };
    TESTS.map(in_a_child).into()
}

/// Runs the test of this name here, if there is one.
pub fn run_here(role: &str) -> Option<ExitCode> {
    let (_, test) = TESTS.iter().find(|(name, _)| *name == role)?;
    let Err(Problem::Failed(message) | Problem::Missing(message)) = test() else { return Some(ExitCode::SUCCESS) };
    eprintln!("{message}");
    Some(ExitCode::FAILURE)
}

fn resident_kib() -> Outcome<u64> {
    let status = fs::read_to_string("/proc/self/status").map_err(|_| Problem::Missing("Linux's /proc".to_owned()))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or_default();
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

/// Takes `count` steps. The peak of the last four fifths may pass that of the first by `slack_kib`.
fn stays_level(count: i32, slack_kib: u64, mut step: impl FnMut(i32) -> Outcome) -> Outcome {
    let mut peaks = [0; 2];
    for number in 0..count {
        step(number)?;
        let peak = &mut peaks[usize::from(number >= count / 5)];
        *peak = resident_kib()?.max(*peak);
    }
    println!("resident: {} KiB early, {} KiB late", peaks[0], peaks[1]);
    assert!(peaks[1] <= peaks[0] + slack_kib, "{peaks:?}");
    Ok(())
}

fn a_thousand_vms() -> Outcome {
    stays_level(1000, 2 << 10, |number| {
        let mode = [Mode::Interpret, Mode::Tiered, Mode::Compile][number as usize % 3];
        let builder = Vm::builder().path(test_path("../runtime/examples/secrets.smali")).jdk(JdkChoice::None);
        let mut vm =
            builder.mode(mode).stdout(Capture::default()).timeout(std::time::Duration::from_secs(600)).build()?;
        let counter = vm.call("app.Counter.<init>", &[number.into()])?;
        assert_eq!(vm.call("app.Counter.add", &[counter, 1.into()])?, (number + 1).into());
        Ok(())
    })
}

fn a_long_run() -> Outcome {
    let mut options = Options::default();
    options.stress_deopt = true;
    // A heap that may grow takes longer than this test to find its size. With a limit, a leak in it is an error.
    let mut vm = Vm::builder().path(data_classes("Churn")?).options(options).max_heap(24 << 20).build()?;
    let rounds = env::var(ROUNDS).map_or(Ok(500), |rounds| rounds.parse())?;
    stays_level(rounds, 16 << 10, |number| Ok(vm.call("Churn.round", &[number.into()]).map(drop)?))?;
    let stats = vm.stats();
    println!("{stats:?}");
    assert!(stats.deopts > 0 && stats.collections > 0, "{stats:?}");
    Ok(())
}
