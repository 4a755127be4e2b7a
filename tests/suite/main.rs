//! The tests that run whole programs through the command line.
//!
//! This binary doubles as `dexlift`: a test starts it again with [`support::ROLE`] set, so a crash ends only that test.

mod android;
mod arithmetic;
mod browser;
mod budget;
mod cli;
mod fences;
mod finals;
mod framework;
mod growth;
mod inputs;
mod javac;
mod layers;
mod library;
mod linkage;
mod memory;
mod passes;
mod platform;
mod process;
mod programs;
mod reports;
#[path = "../../benches/speed/shapes.rs"]
mod shapes;
mod strings;
mod support;
mod threads;
mod viewer;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    if let Ok(role) = std::env::var(support::ROLE) {
        return memory::run_here(&role).unwrap_or_else(dexlift::cli::main);
    }
    let arguments = Arguments::from_args();
    let mut trials = programs::trials(&arguments);
    trials.extend(android::trials());
    trials.extend(passes::trials());
    trials.extend(arithmetic::trials());
    trials.extend(growth::trials());
    trials.extend(budget::trials());
    trials.extend(cli::trials());
    trials.extend(process::trials());
    trials.extend(platform::trials());
    trials.extend(fences::trials());
    trials.extend(inputs::trials());
    trials.extend(finals::trials());
    trials.extend(framework::trials());
    trials.extend(layers::trials());
    trials.extend(library::trials());
    trials.extend(linkage::trials());
    trials.extend(memory::trials());
    trials.extend(strings::trials());
    trials.extend(threads::trials());
    trials.extend(reports::trials());
    trials.extend(viewer::trials());
    libtest_mimic::run(&arguments, trials).exit_code()
}
