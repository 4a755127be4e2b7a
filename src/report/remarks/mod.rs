//! What became of each allocation, call, load and store: the findings of the trace, in words.

mod printer;
mod wording;

use std::sync::Arc;

pub use printer::RemarkPrinter;
use serde_json::json;

use self::wording::Wording;
use super::{Place, Places};
use crate::ir::{Graph, Pos, Value};
use crate::trace::{Fate, Finding, Subject};

/// What became of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The pass or the stage of this name removed it. For a loop, that means that it is vectorized.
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
            (Outcome::Removed(_), Subject::Loop) => format!("{what} is vectorized"),
            (Outcome::Kept(_), Subject::Loop) => format!("{what} is not vectorized: {reason}"),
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

pub(super) fn put_into_words(graph: &Graph, findings: Vec<Finding>) -> Vec<Remark> {
    if findings.is_empty() {
        return Vec::new();
    }
    let places = &Places::new(graph);
    let wording = Wording { graph, places };
    let remark = |Finding { subject, value, inst, frequency, fate }| {
        let (outcome, reason, culprit_pos) = match fate {
            Fate::Removed { by, stand_in } => {
                let reason =
                    stand_in.map(|pos| format!("where paths merge, the one at {} may stand in for it", places[pos]));
                (Outcome::Removed(by.pass().map_or(by.name(), |pass| pass.name())), reason.unwrap_or_default(), None)
            }
            Fate::Kept { cause, culprit, is_sunk } => {
                let (name, text) = wording.cause(cause);
                let note = if is_sunk { "; it is made only on the paths that need it" } else { "" };
                (Outcome::Kept(name), text + note, culprit)
            }
        };
        let (what, pos) = (if subject == Subject::Loop { "the loop".into() } else { wording.describe(inst) }, inst.pos);
        let (place, culprit) = (places[pos].clone(), culprit_pos.map(|pos| places[pos].clone()));
        Remark { subject, what, place, outcome, reason, culprit, frequency, value, pos, culprit_pos }
    };
    findings.into_iter().map(remark).collect()
}
