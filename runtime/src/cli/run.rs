//! `dexlift run`

use super::Result;
use super::arguments::Run;
use super::output::Stdout;

pub fn run(Run { launch, execution }: &Run) -> Result<u8> {
    let vm = execution.configure(launch.inputs.builder()?)?.stdout(Stdout).build()?;
    execution.with_stats(vm, |vm| Ok(vm.run(launch.main.as_deref(), &launch.arguments)? as u8))
}
