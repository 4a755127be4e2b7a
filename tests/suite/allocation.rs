//! With a profile, escape analysis leaves little of what the methods of `Variants.java` allocate.

use dexlift::compiler::Options;
use dexlift::{JdkChoice, Tiering, Vm};
use libtest_mimic::Trial;

use crate::javac::{JavaProgram, compile_all};
use crate::support::{Outcome, test_path, trial};

const METHODS: [&str; 8] = ["phases", "swapped", "locked", "indexed", "held", "failing", "shelved", "lent"];
/// Enough for each rare path to be taken, and its method to be compiled again.
const WARMING_CALLS: i32 = 30_000;
const MEASURED_CALLS: i32 = 20_000;

pub fn trials() -> Vec<Trial> {
    METHODS.map(|method| trial(format!("allocation::{method}"), move || a_tenth_is_left(method))).into()
}

fn a_tenth_is_left(method: &str) -> Outcome {
    let (with, without) = (allocated_bytes(method, &[])?, allocated_bytes(method, &["escape"])?);
    assert!(10 * with < without, "{with} bytes are left of {without}");
    Ok(())
}

fn allocated_bytes(method: &str, disabled_passes: &[&str]) -> Outcome<u64> {
    let program = JavaProgram::new(test_path("programs/optimizer/Variants.java"), 17);
    compile_all([&program].into_iter())?;
    let (mut options, mut tiering) = (Options::default(), Tiering::default());
    options.disabled_passes = disabled_passes.iter().map(|&name| name.to_owned()).collect();
    tiering.background = false;
    let mut vm =
        Vm::builder().path(program.compiled()?.0).jdk(JdkChoice::None).options(options).tiering(tiering).build()?;
    let mut bytes_after = |calls: i32| -> Outcome<u64> {
        for call in 0..calls {
            vm.call(&format!("Variants.{method}"), &[call.wrapping_mul(0x61C8_8647).into()])?;
        }
        Ok(vm.stats().allocated_bytes)
    };
    let warm = bytes_after(WARMING_CALLS)?;
    Ok(bytes_after(MEASURED_CALLS)? - warm)
}
