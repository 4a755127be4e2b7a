//! A short, seeded slice of each campaign.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use dexlift_fuzz::{
    Campaign, Dice, Fault, Outcome, Schedule, Summary, Target, Totals, Worker, generate, judging_jdk, reduce,
};
use libtest_mimic::{Arguments, Trial};

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    campaign: Campaign,
}

fn worker_command() -> Vec<PathBuf> {
    vec![env!("CARGO_BIN_EXE_campaign").into()]
}

fn campaign(flags: &str) -> Summary {
    let mut campaign =
        Flags::parse_from(["campaign", "--reduce-seconds=5"].into_iter().chain(flags.split(' '))).campaign;
    campaign.failures = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    let summary = campaign.run(&worker_command()).unwrap();
    assert_eq!((summary.failures, Some(summary.inputs)), (0, campaign.count), "{summary}");
    summary
}

#[track_caller]
fn assert_counted(totals: &Totals, counter: &str) {
    assert!(totals.get(counter) > Some(&0), "no {counter} in {totals:?}");
}

fn programs_agree_and_reach_every_pass() {
    let summary = campaign("--count=60");
    assert!(summary.median_size() >= Some(300), "{summary}");
    for pass in dexlift_compiler::pass_names() {
        let is_own = |event: &str| event.split('.').next() == Some(pass);
        assert!(summary.totals.iter().any(|(event, &count)| is_own(event) && count > 0), "{pass} never fired");
    }
    for counter in ["vm.deopts", "vm.deopts-forced", "vm.invalidations", "vm.osr-entries", "vm.collections"] {
        assert_counted(&summary.totals, counter);
    }
}

fn the_validator_proves_generated_programs() {
    let totals = campaign("--target=validator --count=20").totals;
    assert!(totals["validate.proved"] > 100 * totals.get("validate.unknown").unwrap_or(&0), "{totals:?}");
}

fn java_agrees_with_hotspot() {
    assert_counted(&campaign("--target=java --count=6").totals, "vm.compiled-methods");
}

fn damaged_inputs_do_no_harm() {
    for (target, count) in [("verifier", 60), ("dex", 60), ("smali", 100), ("class", 100), ("archive", 100)] {
        let summary = campaign(&format!("--target={target} --count={count}"));
        assert!(0 < summary.refused && summary.refused < count, "{target}: {summary}");
        assert_counted(&summary.totals, "vm.compiled-methods");
    }
}

fn libfuzzer_entry_takes_any_bytes() {
    for target in [Target::Programs, Target::Verifier, Target::Dex, Target::Smali, Target::Class, Target::Archive] {
        [&b""[..], b"dex\n035\0", &[0xff; 64]].into_iter().for_each(|data| target.fuzz(data));
    }
}

fn each_deliberate_fault_still_applies() {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..");
    let stale: Vec<_> = Fault::all().iter().filter_map(|fault| Some(fault.planted(&root).err()?.to_string())).collect();
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}

fn old_failures_stay_fixed() {
    let mut worker = Worker::new(worker_command()).unwrap();
    for file in PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("regressions").read_dir().unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let schedule = text.lines().next().and_then(|line| line.strip_prefix("# schedule: ")).unwrap().parse().unwrap();
        let verdict = worker.judge_file(Target::Programs, &path, &schedule).unwrap();
        assert_eq!(verdict.outcome, Outcome::Agrees, "{}: {verdict}", path.display());
        assert_counted(&verdict.totals, "vm.compiled-methods");
    }
}

/// The interpreter and compiled code run out of stack at different depths, and this program shows the depth.
fn a_difference_is_found() {
    let program = ".class LMain;\n.super Ljava/lang/Object;\n.field static depth:I
        .method static descend()V\n.locals 1\nsget v0, LMain;->depth:I\nadd-int/lit8 v0, v0, 1\nsput v0, LMain;->depth:I
        invoke-static {}, LMain;->descend()V\nreturn-void\n.end method
        .method static run0(II)J\n.locals 2\n:try\ninvoke-static {}, LMain;->descend()V
        :end\n.catchall {:try .. :end} :end\nconst-wide v0, 0\nreturn-wide v0\n.end method\n";
    let mut worker = Worker::new(worker_command()).unwrap();
    let verdict = worker.judge(Target::Programs, program.as_bytes(), &"compile".parse().unwrap()).unwrap();
    assert!(verdict.outcome == Outcome::Differs && verdict.detail.contains("depth"), "{verdict}");
}

fn a_seed_gives_one_program() {
    let program = |seed| generate(&Dice::seeded(seed));
    assert!(program(5) == program(5) && program(5) != program(6));
}

fn a_worker_that_dies_is_a_verdict() {
    let mut worker = Worker::new(["sh", "-c", "echo last words >&2; exit 3"].map(PathBuf::from).to_vec()).unwrap();
    for _ in 0..2 {
        let verdict = worker.judge(Target::Programs, b"", &Schedule::interpret()).unwrap();
        assert!(verdict.outcome == Outcome::Crash && verdict.detail.ends_with("last words"), "{verdict}");
    }
}

fn reduction_keeps_only_what_is_needed() {
    let (program, needed) = (generate(&Dice::seeded(1)), "div-int/2addr p0, p1");
    let reduced = reduce(&program, Instant::now() + Duration::from_secs(3600), |text| text.contains(needed));
    let words: Vec<_> = reduced.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(words, [".class", ".super", ".method", ".locals", "div-int/2addr", ".end"]);
}

fn main() {
    macro_rules! trial {
        ($test:ident) => {
            Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })
        };
    }
    let lacks_jdk = judging_jdk().is_none() && std::env::var_os("CI").is_none();
    let trials = vec![
        trial!(programs_agree_and_reach_every_pass),
        trial!(the_validator_proves_generated_programs),
        trial!(java_agrees_with_hotspot).with_ignored_flag(lacks_jdk).with_kind(if lacks_jdk {
            "needs JDK 19+"
        } else {
            ""
        }),
        trial!(damaged_inputs_do_no_harm),
        trial!(libfuzzer_entry_takes_any_bytes),
        trial!(each_deliberate_fault_still_applies),
        trial!(old_failures_stay_fixed),
        trial!(a_difference_is_found),
        trial!(a_seed_gives_one_program),
        trial!(a_worker_that_dies_is_a_verdict),
        trial!(reduction_keeps_only_what_is_needed),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
