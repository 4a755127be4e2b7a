//! The leash: a count of safepoints that a thread may pass before it must wait for something. It tells a thread that
//! runs for ever from one that is finishing its work. It counts work and not time, so a busy machine changes nothing.

use std::sync::atomic::Ordering::SeqCst;

use super::Mutator;
use super::state::{Activity, ThreadHandle};

/// How many safepoints make a leash taut, and how many more break it.
const LENGTH: u32 = 20_000;

/// What a safepoint finds of the thread's leash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leash {
    /// The thread is on none, or has room left.
    Slack,
    /// This comes once, as a warning.
    Taut,
    /// The thread is terminated.
    Broken,
}

impl ThreadHandle {
    /// Puts the thread on a leash, unless it waits or is on one already.
    pub(super) fn leash(&self) {
        if matches!(self.activity(), Activity::Running | Activity::Blocked) {
            _ = self.0.leash.compare_exchange(0, 2 * LENGTH, SeqCst, SeqCst);
            self.0.request_poll();
        }
    }

    pub(super) fn is_running_on_leash(&self) -> bool {
        self.0.is_running.load(SeqCst) && self.0.leash.load(SeqCst) != 0
    }
}

impl Mutator {
    /// Counts a safepoint. While the thread is on a leash, each of its polls is one.
    pub fn pull_leash(&mut self) -> Leash {
        let Some(left) = self.state.leash.load(SeqCst).checked_sub(1) else { return Leash::Slack };
        self.state.leash.store(left, SeqCst);
        self.state.request_poll();
        match left {
            LENGTH => Leash::Taut,
            0 => {
                self.handle().terminate();
                Leash::Broken
            }
            _ => Leash::Slack,
        }
    }

    /// Lets the thread off its leash. Sleeping, parking and waiting for a notification do so too.
    pub fn unleash(&mut self) {
        self.state.leash.store(0, SeqCst);
    }
}
