//! `dexlift run`

use super::Result;
use super::arguments::Run;
use super::output::Stdout;
use super::watch::Watcher;

pub fn run(Run { launch, execution, watch }: &Run) -> Result<u8> {
    let watcher = Watcher::new(watch, &launch.inputs)?;
    let vm = watcher.attach(execution.configure(launch.inputs.builder()?)?).stdout(Stdout).build()?;
    let outcome = execution.with_stats(vm, |vm| Ok(vm.run(launch.main.as_deref(), &launch.arguments)? as u8));
    watcher.finish().and(outcome)
}
