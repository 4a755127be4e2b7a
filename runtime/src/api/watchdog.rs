//! Stops a VM when its time is up. One thread serves all calls, since a batch makes thousands a second.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use crate::exec::{Runtime, Stop};

#[derive(Default)]
struct State {
    deadline: Option<Instant>,
    /// When the thread will look again by itself.
    next_look: Option<Instant>,
    is_dismissed: bool,
}

pub(super) struct Watchdog {
    shared: Arc<(Mutex<State>, Condvar)>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
    pub fn start(vm: Arc<Runtime>) -> std::io::Result<Self> {
        let shared = Arc::new((Mutex::new(State::default()), Condvar::new()));
        let watched = Arc::clone(&shared);
        let thread = std::thread::Builder::new().name("watchdog".to_owned()).spawn(move || {
            let (mut state, changed) = (watched.0.lock(), &watched.1);
            while !state.is_dismissed {
                if state.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                    vm.stopper.stop(Stop::Timeout);
                }
                state.next_look = state.deadline;
                match state.deadline {
                    Some(deadline) => drop(changed.wait_until(&mut state, deadline)),
                    None => changed.wait(&mut state),
                }
            }
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    /// Once this returns, no earlier deadline stops anything.
    pub fn set(&self, deadline: Option<Instant>) {
        let mut state = self.shared.0.lock();
        state.deadline = deadline;
        if deadline.is_some_and(|deadline| state.next_look.is_none_or(|look| deadline < look)) {
            self.shared.1.notify_one();
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.0.lock().is_dismissed = true;
        self.shared.1.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
