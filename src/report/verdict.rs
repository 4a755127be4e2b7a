//! What the validator has found of one compilation.

use std::fmt;
use std::sync::Arc;

use super::{Place, Places};
use crate::ir::Graph;
use crate::validate::Doubt;

/// The outcome of [`Options::validate`](crate::Options).
#[derive(Clone, Debug)]
pub enum Verdict {
    /// Each step that the validator covers is right.
    Proved,
    /// A rewrite has no justification on some path. The compilation gives no code.
    Refuted(Objection),
    /// The validator has given up on a step.
    Unknown(Objection),
}

/// Why a step is not proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objection {
    /// The name of the step, as in [`PassRun::name`](super::PassRun::name).
    pub step: &'static str,
    /// The instruction.
    pub place: Arc<Place>,
    /// The cause in words.
    pub reason: &'static str,
}

impl Verdict {
    pub(crate) fn new(graph: &Graph, doubt: Option<(&'static str, Doubt)>) -> Self {
        let Some((step, Doubt { is_refutation, pos, reason })) = doubt else { return Self::Proved };
        let objection = Objection { step, place: Places::new(graph)[pos].clone(), reason };
        if is_refutation { Self::Refuted(objection) } else { Self::Unknown(objection) }
    }

    /// `proved`, `refuted` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted(_) => "refuted",
            Self::Unknown(_) => "unknown",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved => f.write_str(self.name()),
            Self::Refuted(Objection { step, place, reason }) | Self::Unknown(Objection { step, place, reason }) => {
                write!(f, "{} in `{step}` at {place}: {reason}", self.name())
            }
        }
    }
}

/// How many compilations have had each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdicts {
    /// [`Verdict::Proved`]
    pub proved: u64,
    /// [`Verdict::Refuted`]
    pub refuted: u64,
    /// [`Verdict::Unknown`]
    pub unknown: u64,
}

impl Verdicts {
    /// Counts one more.
    pub fn add(&mut self, verdict: &Verdict) {
        *match verdict {
            Verdict::Proved => &mut self.proved,
            Verdict::Refuted(_) => &mut self.refuted,
            Verdict::Unknown(_) => &mut self.unknown,
        } += 1;
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} proved, {} refuted, {} unknown", self.proved, self.refuted, self.unknown)
    }
}
