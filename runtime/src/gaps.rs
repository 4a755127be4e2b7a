//! What an answer depends on besides the program and its inputs.
//!
//! A program may catch the exception for something that dexlift lacks, and go on with a wrong value. So each such *gap*
//! is recorded where it is met, whatever becomes of the exception.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

/// A program can ask for any number of paths. Past this many, no more are kept.
const MOST_KEPT: usize = 1000;

/// Something outside the program that has had a part in an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Influence {
    /// The program asked for something that its platform has, and that dexlift lacks or withholds. The text names it,
    /// with the way to supply it if there is one.
    Gap(Arc<str>),
    /// It read a clock.
    Clock,
    /// It took random bytes from the host.
    Chance,
}

impl fmt::Display for Influence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gap(text) => text,
            Self::Clock => "the clock",
            Self::Chance => "chance",
        })
    }
}

/// Influences, each once, in the order in which they were met.
#[derive(Default)]
pub(crate) struct Influences {
    met: Mutex<(Vec<Influence>, FxHashSet<Influence>)>,
    /// Spares a program that reads the clock in a loop the lock.
    has_clock: AtomicBool,
}

impl Influences {
    pub fn add(&self, influence: &Influence) {
        if *influence == Influence::Clock
            && (self.has_clock.load(Ordering::Relaxed) || self.has_clock.swap(true, Ordering::Relaxed))
        {
            return;
        }
        let (list, seen) = &mut *self.met.lock();
        if list.len() < MOST_KEPT && seen.insert(influence.clone()) {
            list.push(influence.clone());
        }
    }

    pub fn to_vec(&self) -> Vec<Influence> {
        self.met.lock().0.clone()
    }

    pub fn clear(&self) {
        *self.met.lock() = Default::default();
        self.has_clock.store(false, Ordering::Relaxed);
    }
}
