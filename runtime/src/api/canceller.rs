//! Stopping a VM from another thread.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::own_stack::OwnStack;
use crate::classes::KnownMethod;
use crate::exec::{Idle, Runtime, Stop, Value};

/// Stops what a VM is running, from any thread.
#[derive(Clone, Debug)]
pub struct Canceller {
    vm: Arc<Mutex<Weak<Runtime>>>,
    requests: Arc<AtomicU64>,
}

impl Canceller {
    pub(super) fn of(vm: &Arc<Runtime>) -> Self {
        Self { vm: Arc::new(Mutex::new(Arc::downgrade(vm))), requests: Arc::default() }
    }

    /// How often it has been asked to stop the VM. Work of many calls thus notices a request between two of them.
    pub(crate) fn requests(&self) -> u64 {
        self.requests.load(Ordering::SeqCst)
    }

    /// Has all clones stop another runtime from now on, after a reset.
    pub(super) fn follow(&self, vm: &Arc<Runtime>) {
        *self.vm.lock() = Arc::downgrade(vm);
    }

    fn vm(&self) -> Option<Arc<Runtime>> {
        self.vm.lock().upgrade()
    }

    /// Deletes the program's temporary files. Dropping the VM does that too, so call this only before the process ends
    /// with the VM still there.
    pub fn remove_private_files(&self) {
        self.vm().iter().for_each(|vm| vm.files.remove_private_folders());
    }

    /// Ends the call or the program that is under way, as a timeout does. Later calls run as usual.
    pub fn cancel(&self) {
        self.requests.fetch_add(1, Ordering::SeqCst);
        if let Some(vm) = self.vm() {
            vm.stopper.stop(Stop::Cancelled);
        }
    }

    /// Does what `java` does on a signal: runs the shutdown hooks, waits for them, and exits with `status`.
    ///
    /// Returns whether a call or a program was under way. If so, it ends as by `System.exit`.
    pub fn shut_down(&self, status: i32) -> bool {
        self.requests.fetch_add(1, Ordering::SeqCst);
        let Some(vm) = self.vm() else { return false };
        let was_running = vm.stopper.announce_end(Stop::Exit(status));
        if vm.jit.is_on()
            && let Some((idle, mut stack)) = Idle::new(&vm, 0, 0).zip(OwnStack::new())
        {
            // It ends in termination, or else there is nobody to tell of its failure.
            let _ = stack.run(&vm, idle, |t| t.call(KnownMethod::ExitFromOutside, &[Value::Int(status)]));
        }
        vm.stopper.stop(Stop::Exit(status));
        if !was_running {
            vm.streams.drain();
        }
        was_running
    }
}
