//! Second stages: the code that an app loads as it runs, as inputs of their own.

use std::sync::Arc;

use dexlift_compiler::bytecode::Program;
use parking_lot::Mutex;

use super::machine::Config;
use super::{Error, Vm};

/// Each distinct file that has been loaded. It is `None` while nobody collects them.
pub(super) type Loaded = Arc<Mutex<Option<Vec<Vec<u8>>>>>;

pub(super) fn listen(config: &mut Config) -> Loaded {
    let (loaded, observer) = (Loaded::default(), config.environment.dex_observer.take());
    let shared = Arc::clone(&loaded);
    config.environment.dex_observer = Some(Arc::new(move |bytes| {
        observer.iter().for_each(|hear| hear(bytes));
        if let Some(files) = shared.lock().as_mut().filter(|files| files.iter().all(|file| file != bytes)) {
            files.push(bytes.to_vec());
        }
    }));
    loaded
}

impl Vm {
    pub(crate) fn program(&self) -> &Program {
        &self.config.program
    }

    /// Also gives the DEX files, and archives of them, that the app has loaded during `work`.
    pub(crate) fn collecting_dex<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Vec<u8>>) {
        *self.loaded.lock() = Some(Vec::new());
        (work(self), self.loaded.lock().take().unwrap_or_default())
    }

    /// Does `work` in a fresh machine with another program, and then goes back to this one as it was.
    pub(crate) fn with_program<T>(
        &mut self,
        program: Program,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let config = Config { program, ..self.config.clone() };
        let machine = super::Machine::new(config.clone(), self.machine.vm.streams.clone()).map_err(Error::Setup)?;
        let own = (std::mem::replace(&mut self.machine, machine), std::mem::replace(&mut self.config, config));
        let outcome = self.adopt_machine().and_then(|()| work(self));
        (self.machine, self.config) = own;
        self.canceller.follow(&self.machine.vm);
        outcome
    }
}
