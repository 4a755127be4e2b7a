//! A method that keeps many values live across many exits, calls or merges would cost their product to compile. Its
//! compilation takes the same counted work in each run and stays within a bound on memory, and its result is the interpreter's.

use std::fs;
use std::process::Command;

use dexlift_compiler::MOST_STEPS;
use libtest_mimic::Trial;
use serde_json::Value;

use crate::shapes::expand;
use crate::support::{Outcome, dexlift, execute, outside_program, trial};

const MOST_KIB: u64 = 300_000_000 >> 10;

/// How the values that stay live are made from `v0`, and how they are used at the end. See [`expand`].
type Live = [&'static str; 2];

const NOTHING: Live = ["", ""];
const INTS: Live = ["mul-int/2addr v0, v0; xor-int/lit16 v0, v0, #; move/16 v$, v0", "move/from16 v1, v$; MIX"];
const OBJECTS: Live = [
    "new-instance v2, LC;; invoke-direct {v2}, Ljava/lang/Object;-><init>()V
     xor-int/lit16 v1, v0, #; iput v1, v2, LC;->x:I; move-object/16 v$, v2",
    "move-object/from16 v2, v$; iget v1, v2, LC;->x:I; MIX",
];

// What the values live across. `v3` is an array of over 64 ints, but the compiler cannot know that.
const CALLS: &str = "invoke-static {v0}, Ljava/lang/Integer;->reverse(I)I; move-result v0";
const CHECKS: &str = "ushr-int/lit8 v1, v0, 26; aget v1, v3, v1; MIX; sput v0, LC;->int:I";
const HANDLERS: &str = ":try_#; div-int v1, v0, v0; :end_#; .catchall {:try_# .. :end_#} :end_#; MIX";
const LOOPS: &str = ":loop_#; mul-int/lit8 v0, v0, 5; add-int/lit8 v0, v0, 1; if-gtz v0, :loop_#";
/// One of the first 200 objects is changed, and rarely escapes.
const ESCAPES: &str = "and-int/lit16 v1, v0, #; if-nez v1, :join_#; move-object/from16 v2, v@
    ushr-int/lit8 v1, v0, 26; aget v1, v3, v1; iput v1, v2, LC;->x:I
    if-ne v0, v1, :join_#; sput-object v2, LC;->kept:LC;; :join_#; add-int/lit16 v0, v0, #";

struct Case {
    name: &'static str,
    live: (usize, Live),
    across: (usize, &'static str),
    options: &'static str,
    /// The effort with which it is compiled, if it is.
    effort: Option<&'static str>,
}

const REDUCED: Option<&str> = Some("reduced");

#[rustfmt::skip]
const CASES: [Case; 8] = [
    Case { name: "objects that escape rarely", live: (200, OBJECTS), across: (2000, ESCAPES), options: "", effort: REDUCED },
    Case { name: "ints across checks", live: (700, INTS), across: (1200, CHECKS), options: "", effort: REDUCED },
    Case { name: "ints across calls", live: (300, INTS), across: (1000, CALLS), options: "--inline none", effort: Some("full") },
    Case { name: "more ints across calls", live: (1500, INTS), across: (1500, CALLS), options: "--inline none", effort: None },
    Case { name: "debuggable calls", live: (800, INTS), across: (1000, CALLS), options: "--inline none --debuggable", effort: None },
    Case { name: "ints across handlers", live: (1500, INTS), across: (1500, HANDLERS), options: "", effort: None },
    Case { name: "objects across loops", live: (1000, OBJECTS), across: (1000, LOOPS), options: "--validate", effort: REDUCED },
    Case { name: "loops alone", live: (0, NOTHING), across: (15_000, LOOPS), options: "", effort: None },
];

pub fn trials() -> Vec<Trial> {
    CASES.iter().map(|case| trial(format!("budget::{}", case.name), || case.check())).collect()
}

impl Case {
    fn smali(&self) -> String {
        let ((count, [make, read]), (steps, step)) = (self.live, self.across);
        let repeat = |part, times| expand(&["", part], times).collect::<Vec<_>>();
        let steps = repeat(step, steps).into_iter().zip((7..207).cycle());
        let steps = steps.map(|(step, register)| step.replace('@', &register.to_string()));
        let body: String = repeat(make, count).into_iter().chain(steps).chain(repeat(read, count)).collect();
        let class = format!(
            ".class LC;; .super Ljava/lang/Object;; .field x:I; .field static int:I; .field static kept:LC;
            .method static f(I)I; .locals {}; move/from16 v0, p0; rem-int/lit16 v1, v0, 1000; new-array v3, v1, [I
            {body}return v0; .end method\n",
            count + 7
        );
        class.replace("MIX", "mul-int/lit8 v0, v0, 31; add-int/2addr v0, v1").replace("; ", "\n")
    }

    fn check(&self) -> Outcome {
        let file = tempfile::NamedTempFile::with_suffix(".smali")?;
        fs::write(&file, self.smali())?;
        let command = |words: &str| {
            let mut command = dexlift(words.split(' ').chain(self.options.split_whitespace()));
            command.arg(file.path()).args(["--jdk", "none", "--method", "C.f"]);
            command
        };
        let (output, peak_kib) = with_peak_memory(&command("compile --emit json"))?;
        let report: Value = output.parse()?;
        assert_eq!(report["effort"].as_str(), self.effort, "{report}");
        assert!(self.effort.is_some() || output.contains(&format!("{MOST_STEPS} steps")), "{report}");
        let again: Value = execute(&mut command("compile --emit json"), "")?.success()?.parse()?;
        assert_eq!(again["steps"].as_u64().unwrap(), report["steps"], "the count of work must repeat");
        assert!(peak_kib < MOST_KIB, "{peak_kib} KiB for {report}");
        let result = |mode: &str| execute(command(&format!("call --mode {mode}")).args(["--", "12345"]), "")?.success();
        assert_eq!(result("compile")?, result("interpret")?);
        Ok(())
    }
}

/// The output of a command, and its highest resident size in KiB.
fn with_peak_memory(command: &Command) -> Outcome<(String, u64)> {
    let mut timed = outside_program("time")?;
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let finished = execute(timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?)))), "")?;
    let peak = finished.stderr.lines().last().unwrap_or_default().parse();
    Ok((finished.success()?, peak?))
}
