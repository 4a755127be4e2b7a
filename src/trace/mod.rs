//! What the optimizer decided, as plain data. `report` puts it into words.
//!
//! Passes count their rewrites as [`Event`]s, and the inliner gives a [`Refusal`] for each call that it leaves. Where
//! remarks are wanted, [`history`] also notes which step removed each allocation, call, load and store, and [`causes`]
//! finds out why the others stay.

mod causes;
mod events;
mod findings;
mod history;

pub use self::causes::{Cause, Clobber, Escape, EscapingUse, Hindrance, Holder, NotInlined, Refusal, Rival};
pub use self::events::Event;
pub use self::findings::{Fate, Finding, Mention, Subject};
use self::history::History;
use crate::contract::host::Callee;
use crate::contract::{Options, Pass};
use crate::ir::{Block, Graph, Pos};

/// A part of a compilation that is timed and dumped by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Ssa,
    /// An entry of the pass table.
    Step {
        name: &'static str,
        pass: Pass,
    },
    FrameStates,
    EraseNames,
    Lower,
    Cranelift,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ssa => "ssa",
            Self::Step { name, .. } => name,
            Self::FrameStates => "frame-states",
            Self::EraseNames => "erase-names",
            Self::Lower => "lower",
            Self::Cranelift => "cranelift",
        }
    }

    pub fn pass(self) -> Option<Pass> {
        if let Self::Step { pass, .. } = self { Some(pass) } else { None }
    }
}

/// Is shown the graph after each stage of the optimizer.
pub trait Observer {
    fn after_stage(&mut self, stage: Stage, graph: &Graph);
}

/// The decisions of one compilation.
pub struct Trace {
    counts: [u32; Event::ALL.len()],
    /// Only while findings are being collected.
    history: Option<History>,
}

impl Trace {
    pub fn new(wants_findings: bool) -> Self {
        Self { counts: [0; Event::ALL.len()], history: wants_findings.then(History::default) }
    }

    pub fn count(&mut self, event: Event) {
        self.counts[event as usize] += 1;
    }

    /// The events that have happened, and how often.
    pub fn counts(&self) -> impl Iterator<Item = (Event, u32)> {
        Event::ALL.iter().copied().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    pub fn refuse_inline(&mut self, pos: Pos, callee: Callee, refusal: Refusal) {
        if let Some(history) = &mut self.history {
            history.refusals.insert((pos, callee), refusal);
        }
    }

    /// Notes that a loop is vectorized, or why it is not.
    pub fn judge_loop(&mut self, graph: &Graph, header: Block, frequency: f32, hindrance: Option<Hindrance>) {
        let (Some(history), Some(&value)) = (&mut self.history, graph[header].insts.last()) else { return };
        let vectorized =
            Fate::Removed { by: Stage::Step { name: Pass::Vectorize.name(), pass: Pass::Vectorize }, stand_in: None };
        let fate = hindrance.map_or(vectorized, |hindrance| Fate::Kept {
            cause: Cause::NotVectorized(hindrance),
            culprit: hindrance.culprit(),
            is_sunk: false,
        });
        history.loops.push(Finding { subject: Subject::Loop, value, inst: Mention::of(graph, value), frequency, fate });
    }

    pub fn after_stage(&mut self, stage: Stage, graph: &Graph) {
        if let Some(history) = &mut self.history {
            history.after_stage(stage, graph);
        }
    }

    /// What has become of each allocation, call, load and store so far. Later stages are not followed.
    pub fn take_findings(&mut self, graph: &Graph, options: &Options) -> Vec<Finding> {
        self.history.take().map(|history| history.into_findings(graph, options)).unwrap_or_default()
    }
}
