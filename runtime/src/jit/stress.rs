//! The schedule of forced exits.

use crate::random::Random;

/// Under stress, how many exits are passed before the next is forced.
pub(super) struct StressSchedule {
    random: Random,
    forced: u64,
    is_relentless: bool,
}

impl StressSchedule {
    pub fn new(random: Random, is_relentless: bool) -> Self {
        Self { random, forced: 0, is_relentless }
    }

    /// The gaps start short, and grow until a long run spends most of its time in compiled code.
    pub fn next_gap(&mut self) -> i32 {
        self.forced += 1;
        let longest = if self.is_relentless { 8 } else { (8 + self.forced / 16).min(4096) };
        1 + (self.random.next() % longest) as i32
    }
}
