//! What came of one run.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;
use serde_json::{Value, json};

/// How often each optimization fired, and other counters.
pub type Totals = BTreeMap<String, u64>;

/// The kind of a [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Outcome {
    /// Nothing is wrong.
    Agrees,
    /// There is nothing to compare: the input is refused, or does not end in the interpreter.
    Invalid,
    /// A result, an exception, a trace or the heap is not the reference's.
    Differs,
    /// The compiler gave up, or one of its checkers objected.
    Bailout,
    /// The process died, or took too much memory.
    Crash,
    /// The run did not end.
    Hang,
}

/// The judgement of one input under one schedule.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// Its kind.
    pub outcome: Outcome,
    /// The difference or the message.
    pub detail: String,
    /// What the run did.
    pub totals: Totals,
}

impl Verdict {
    pub(crate) fn new(outcome: Outcome, detail: impl ToString) -> Self {
        Self { outcome, detail: detail.to_string(), totals: Totals::new() }
    }

    /// Whether dexlift is at fault.
    pub fn is_failure(&self) -> bool {
        !matches!(self.outcome, Outcome::Agrees | Outcome::Invalid)
    }

    pub(crate) fn to_line(&self) -> String {
        json!([self.outcome.to_string(), self.detail, self.totals]).to_string()
    }

    pub(crate) fn from_line(line: &str) -> Option<Self> {
        let [outcome, detail, totals]: [Value; 3] = serde_json::from_str(line).ok()?;
        Some(Self {
            outcome: Outcome::from_str(outcome.as_str()?, true).ok()?,
            detail: detail.as_str()?.to_owned(),
            totals: serde_json::from_value(totals).ok()?,
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.outcome, if self.detail.is_empty() { "" } else { ": " }, self.detail)
    }
}

pub(crate) fn add(totals: &mut Totals, more: impl IntoIterator<Item = (impl Into<String>, u64)>) {
    more.into_iter().for_each(|(name, count)| *totals.entry(name.into()).or_default() += count);
}
