//! What became of each allocation, call, load and store.
//!
//! What was removed is found by comparing the graph from step to step. Why the rest stays is found by
//! searching the optimized graph, with the passes' own effects and alias analysis. So a cause always names
//! an instruction that is really there, and the passes keep no books. Only the inliner tells its reasons.

mod allocations;
mod cells;
mod ledger;
mod printer;
mod witness;

use std::sync::Arc;

pub(super) use ledger::Ledger;
pub use printer::RemarkPrinter;
use serde_json::json;

use super::Place;
use crate::ir::{Op, Pos, Value};

/// The kind of instruction that a remark is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subject {
    /// The allocation of an object or an array.
    Allocation,
    /// A call, which stays unless it is inlined.
    Call,
    /// The load of a field or an element.
    Load,
    /// The store to a field or an element.
    Store,
}

impl Subject {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Allocation, Self::Call, Self::Load, Self::Store];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allocation => "allocation",
            Self::Call => "call",
            Self::Load => "load",
            Self::Store => "store",
        }
    }

    fn of(op: Op) -> Option<Self> {
        match op {
            Op::Call(_) => Some(Self::Call),
            Op::Load(_) => Some(Self::Load),
            Op::Store(_) => Some(Self::Store),
            _ => op.is_allocation().then_some(Self::Allocation),
        }
    }
}

/// What became of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The step of this name removed it.
    Removed(&'static str),
    /// It stays, for the cause of this name, such as `argument` or `clobbered`.
    Kept(&'static str),
}

/// What became of one instruction, at one place where its method was inlined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remark {
    /// Its kind.
    pub subject: Subject,
    /// The instruction in words, such as ``the allocation of `Token` ``.
    pub what: String,
    /// Where it stands.
    pub place: Arc<Place>,
    /// Whether it stays.
    pub outcome: Outcome,
    /// The cause in words; for what was removed, empty unless there is more to say.
    pub reason: String,
    /// The instruction to blame.
    pub culprit: Option<Arc<Place>>,
    /// How often it is expected to run for each entry of the method.
    pub frequency: f32,
    pub(super) value: Value,
    pub(super) pos: Pos,
    pub(super) culprit_pos: Option<Pos>,
}

impl Remark {
    /// The remark as one sentence.
    pub fn message(&self) -> String {
        let Self { what, reason, .. } = self;
        match (self.outcome, self.subject) {
            (Outcome::Removed(pass), _) if reason.is_empty() => format!("{what} is removed by `{pass}`"),
            (Outcome::Removed(pass), _) => format!("{what} is removed by `{pass}`; {reason}"),
            (Outcome::Kept(_), Subject::Call) => format!("{what} is not inlined: {reason}"),
            (Outcome::Kept(_), _) => format!("{what} stays: {reason}"),
        }
    }

    pub(super) fn json(&self) -> serde_json::Value {
        let (outcome, key, name) = match self.outcome {
            Outcome::Removed(pass) => ("removed", "pass", pass),
            Outcome::Kept(cause) => ("kept", "cause", cause),
        };
        json!({
            "subject": self.subject.name(),
            "outcome": outcome,
            key: name,
            "message": self.message(),
            "place": self.place.json(),
            "culprit": self.culprit.as_ref().map(|culprit| culprit.json()),
            "frequency": super::rounded(self.frequency),
        })
    }
}

/// Why an instruction stays.
struct Cause {
    name: &'static str,
    text: String,
    culprit: Option<Pos>,
}

impl Cause {
    fn new(name: &'static str, text: impl Into<String>) -> Self {
        Self { name, text: text.into(), culprit: None }
    }

    fn at(self, culprit: Pos) -> Self {
        Self { culprit: Some(culprit), ..self }
    }
}
