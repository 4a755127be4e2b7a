//! Runs guest code on another thread, so that Python's own stays free to hear of Ctrl-C.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use dexlift::{Canceller, Error, Vm};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::guest::Guest;
use crate::{errors, hooks};

/// How often a waiting thread looks for signals.
const PATIENCE: Duration = Duration::from_millis(20);

/// A VM, as its Python objects share it.
pub struct Session {
    /// Absent only while it is dropped.
    vm: Option<Mutex<Vm>>,
    pub canceller: Canceller,
    /// What a hook has raised. It has ended the call, which raises it in turn.
    pub hook_failure: Mutex<Option<PyErr>>,
    pub gaps: Mutex<Vec<String>>,
}

impl Session {
    pub fn new(vm: Vm) -> Arc<Self> {
        let (hook_failure, gaps) = Default::default();
        Arc::new(Self { canceller: vm.canceller(), vm: Some(Mutex::new(vm)), hook_failure, gaps })
    }

    /// Work that a hook cannot do.
    pub fn with_vm<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Vm) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        if hooks::current(self).is_some() {
            return Err(PyRuntimeError::new_err("a hook can call methods and use fields, and nothing else"));
        }
        let (outcome, interruption) = py.detach(|| self.supervise(work))?;
        match interruption.or_else(|| self.hook_failure.lock().take()) {
            Some(error) => Err(error),
            None => outcome.map_err(|error| errors::to_python(py, error)),
        }
    }

    /// Inside a hook, this goes to the thread of the call that is hooked.
    pub fn with_guest<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut dyn Guest) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        match hooks::current(self) {
            Some(line) => line.ask(py, |call| work(call)),
            None => self.with_vm(py, |vm| work(vm)),
        }
    }

    /// Also gives what a signal's handler has raised meanwhile.
    fn supervise<T: Send>(&self, work: impl FnOnce(&mut Vm) -> T + Send) -> PyResult<(T, Option<PyErr>)> {
        let check_signals = || Python::attach(|py| py.check_signals());
        let lock = self.vm.as_ref().expect("the session is alive");
        let vm = &mut *loop {
            match lock.try_lock_for(PATIENCE) {
                Some(vm) => break vm,
                None => check_signals()?,
            }
        };
        std::thread::scope(|scope| {
            let (sender, answer) = mpsc::channel();
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
                let outcome = work(vm);
                *self.gaps.lock() = vm.gaps();
                sender.send(outcome).ok()
            })?;
            let mut interruption = None;
            loop {
                match answer.recv_timeout(PATIENCE) {
                    Ok(outcome) => return Ok((outcome, interruption)),
                    Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("dexlift has a bug")),
                    Err(RecvTimeoutError::Timeout) => interruption = interruption.or_else(|| check_signals().err()),
                }
                // Again and again, since a cancellation that comes between two calls of the guest is forgotten.
                interruption.iter().for_each(|_| self.canceller.cancel());
            }
        })
    }
}

impl Drop for Session {
    /// Dropping a VM waits for its threads, one of which may be in a hook and waiting for Python.
    fn drop(&mut self) {
        let vm = self.vm.take();
        Python::try_attach(|py| py.detach(|| drop(vm)));
    }
}
