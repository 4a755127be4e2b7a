//! `dexlift verify`

use std::io::Write;

use super::arguments::Inputs;
use super::output::{Stdout, complain, printable};
use super::{Result, parallel, status};
use crate::{Inspector, Method};

pub fn verify(inputs: &Inputs) -> Result<u8> {
    let vm = inputs.builder()?.mode(crate::Mode::Interpret).build()?;
    let inspector = vm.inspector();
    let (methods, status) = readable_methods(&inspector);
    let mut rejected = 0;
    parallel::for_each(
        "Verifying",
        &methods,
        |method| inspector.verify(method),
        |verdict, progress| {
            if let Err(reason) = verdict {
                rejected += 1;
                progress.suspend(|| writeln!(Stdout, "{}", printable(&reason)))?;
            }
            Ok(())
        },
    )?;
    writeln!(Stdout, "{} methods verified, {rejected} rejected", methods.len() - rejected)?;
    Ok(if rejected > 0 { status.max(status::FOUND) } else { status })
}

/// The methods that have code. A class that cannot be read is reported, and shows in the exit status.
pub fn readable_methods(inspector: &Inspector<'_>) -> (Vec<Method>, u8) {
    let (mut methods, mut status) = (Vec::new(), status::SUCCESS);
    let mut last_message = String::new();
    for method in inspector.methods() {
        match method.map_err(|error| error.to_string()) {
            Ok(method) => methods.push(method),
            Err(message) if message == last_message => {}
            Err(message) => {
                complain(&message);
                (status, last_message) = (status::BAD_INPUT, message);
            }
        }
    }
    (methods, status)
}
