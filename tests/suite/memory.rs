//! Memory stays level. Each test has a process to itself, and compares its resident size early and at the end.

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use dexlift::compiler::Options;
use dexlift::{Capture, JdkChoice, Mode, Tiering, Vm};
use libtest_mimic::Trial;

use crate::javac::data_classes;
use crate::support::{Outcome, Problem, ROLE, execute, test_path, trial};

/// Makes the long run last this many seconds, with one round in each.
const SECONDS: &str = "DEXLIFT_CHURN_SECONDS";
/// The first fifth of these fills the table of interned strings, whose size then swings by some MiB.
const SHORT_ROUNDS: i32 = 105;
/// In each fifth of the long run. It is enough for retired code to be swept.
const FEWEST_COMPILATIONS: u64 = 32;

type Test = fn() -> Outcome;

const TESTS: [(&str, Test); 6] = [
    ("memory::a_thousand_vms", a_thousand_vms),
    ("memory::a_long_run", a_long_run),
    ("memory::names_of_missing_classes", || repeat_in_small_heap("missClasses")),
    ("memory::long_interned_strings", || repeat_in_small_heap("internLongStrings")),
    ("memory::abandoned_deflaters", abandoned_deflaters),
    ("memory::abandoned_loaders", abandoned_loaders),
];

pub fn trials() -> Vec<Trial> {
    let in_a_child = |(name, _)| {
        trial(name, move || {
            data_classes("Churn")?;
            data_classes("Tables")?;
            let mut child = Command::new(env::current_exe()?);
            child.env(ROLE, name);
            if env::var_os(SECONDS).is_none() {
                return execute(&mut child, "")?.success().map(drop);
            }
            // It may outlast the patience of `execute`, and its figures are wanted.
            let status = child.status()?;
            status.success().then_some(()).ok_or_else(|| Problem::Failed(status.to_string()))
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
        let mut vm = builder.mode(mode).stdout(Capture::default()).timeout(Duration::from_secs(600)).build()?;
        let counter = vm.call("app.Counter.<init>", &[number.into()])?;
        assert_eq!(vm.call("app.Counter.add", &[counter, 1.into()])?, (number + 1).into());
        Ok(())
    })
}

/// Calls a method of `Tables`, which would add 4 MiB or more each time to a table that kept what it is asked.
fn repeat_in_small_heap(method: &str) -> Outcome {
    let mut vm = Vm::builder().path(data_classes("Tables")?).max_heap(16 << 20).mode(Mode::Interpret).build()?;
    stays_level(15, 16 << 10, |number| Ok(vm.call(&format!("Tables.{method}"), &[number.into()]).map(drop)?))
}

/// Were they never freed, the deflaters would take more than 500 MiB.
fn abandoned_deflaters() -> Outcome {
    let mut vm = Vm::builder().path(data_classes("Churn")?).build()?;
    stays_level(100, 64 << 10, |_| Ok(vm.call("Churn.abandonDeflaters", &[100.into()]).map(drop)?))
}

fn abandoned_loaders() -> Outcome {
    let mut tiering = Tiering::default();
    tiering.background = false;
    let mut vm = Vm::builder().path(data_classes("Tables")?).tiering(tiering).build()?;
    stays_level(25, 8 << 10, |_| Ok(vm.call("Tables.abandonLoaders", &[800.into()]).map(drop)?))?;
    assert!(vm.stats().compiled_methods >= 20_000);
    Ok(())
}

/// Runs a round of `Churn`, then rests until it is time for the next.
fn paced_round(vm: &mut Vm, number: i32, pace: Duration) -> Outcome {
    let start = Instant::now();
    vm.call("Churn.round", &[number.into()])?;
    thread::sleep(pace.saturating_sub(start.elapsed()));
    Ok(())
}

fn a_long_run() -> Outcome {
    let (rounds, pace) = match env::var(SECONDS) {
        Ok(seconds) => (seconds.parse()?, Duration::from_secs(1)),
        Err(_) => (SHORT_ROUNDS, Duration::ZERO),
    };
    let (mut options, mut tiering) = (Options::default(), Tiering::default());
    options.stress_deopt = true;
    // In the short run, the counts must not depend on how busy the machine is.
    tiering.background = !pace.is_zero();
    // Retired code is replaced after a quarter of this. The default would make a hundred compilations a round.
    tiering.call_threshold = 20_000;
    let builder = Vm::builder().path(data_classes("Churn")?).options(options).tiering(tiering).stress_recompile(true);
    // A heap that may grow takes longer than this test to find its size. With a limit, a leak in it is an error.
    let mut vm = builder.max_heap(8 << 20).build()?;
    let mut earlier = vm.stats();
    stays_level(rounds, 16 << 10, |number| {
        paced_round(&mut vm, number, pace)?;
        if (number + 1) % (rounds / 5) == 0 {
            let now = vm.stats();
            println!("round {number}: {} KiB resident, {now:?}", resident_kib()?);
            assert!(now.compiled_methods >= earlier.compiled_methods + FEWEST_COMPILATIONS, "{earlier:?} {now:?}");
            assert!(now.deopts > earlier.deopts && now.collections > earlier.collections, "{earlier:?} {now:?}");
            earlier = now;
        }
        Ok(())
    })
}
