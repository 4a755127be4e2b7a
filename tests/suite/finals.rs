//! A reflective write ends the trust in one final field, and in no other.

use libtest_mimic::Trial;

use crate::javac::{JavaProgram, compile_all};
use crate::support::{Outcome, dexlift, execute, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials!["finals": a_write_invalidates_only_the_code_that_relies_on_its_field]
}

/// Each method relies on a field of its own, and is compiled after the other fields of that class have been written.
fn a_write_invalidates_only_the_code_that_relies_on_its_field() -> Outcome {
    let program = JavaProgram::new(test_path("programs/reflection/FinalsInRunningFrames.java"), 17);
    compile_all([&program].into_iter())?;
    let mut command = dexlift(["run", "--mode", "compile", "--inline", "constructors", "--log", "-"]);
    let log = execute(command.arg(program.compiled()?.0), "")?.stderr;
    let lines = log.lines().filter(|line| line.starts_with("invalidated") && line.ends_with("$Box;"));
    let methods: Vec<_> = lines.filter_map(|line| line.split(['>', '(']).nth(1)).collect();
    assert_eq!(methods, ["forwarded", "hoisted", "folded", "merged", "remote"], "{log}");
    Ok(())
}
