//! `dexlift run`

use super::Result;
use super::arguments::Run;
use super::output::Stdout;
use super::surroundings::report_gaps;
use super::watch::Watcher;
use crate::Error;

pub fn run(Run { launch, execution, watch }: &Run) -> Result<u8> {
    let watcher = Watcher::new(watch, &launch.inputs)?;
    let vm = watcher.attach(execution.configure(launch.inputs.builder()?)?).stdout(Stdout).build()?;
    execution.with_stats(vm, |vm| {
        let status = vm.run(launch.main.as_deref(), &launch.arguments);
        // After a timeout, standard error may be the very stream that is blocked.
        if status != Err(Error::Timeout) {
            report_gaps(&vm.gaps());
        }
        watcher.finish()?;
        Ok(status? as u8)
    })
}
