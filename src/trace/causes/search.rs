//! The optimized graph, with the analyses that a search for causes needs.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Cause, Explanation, NotInlined, Refusal};
use crate::analysis::alias::Aliases;
use crate::analysis::{Cfg, Loops};
use crate::contract::host::{Callee, Dispatch};
use crate::contract::{Options, Pass};
use crate::ir::{Block, Graph, Op, Pos, Value};
use crate::trace::{Mention, Subject};

/// The inliner's latest reason for each call that it left.
pub type Refusals = FxHashMap<(Pos, Callee), Refusal>;

/// Where a value is an operand.
#[derive(Clone, Copy)]
pub enum Use {
    Inst(Value, usize),
    End(Block, usize),
    /// The frame state of the instruction throws it, or has yet to store it.
    State(Value),
}

pub struct Search<'a> {
    pub graph: &'a Graph<'a>,
    pub options: &'a Options,
    pub cfg: Cfg,
    pub loops: Loops,
    pub aliases: Aliases,
    pub homes: SecondaryMap<Value, Block>,
    /// The position of each value in its block, where the phis come first.
    pub ranks: SecondaryMap<Value, usize>,
    /// The uses of each value under all its names, in reverse postorder.
    pub uses: SecondaryMap<Value, Vec<Use>>,
    refusals: &'a Refusals,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph<'a>, options: &'a Options, refusals: &'a Refusals) -> Self {
        let (cfg, mut uses) = (Cfg::new(graph), SecondaryMap::<Value, Vec<Use>>::new());
        let mut ranks = SecondaryMap::new();
        for &block in &cfg.order {
            for (rank, &value) in graph[block].params.iter().chain(&graph[block].insts).enumerate() {
                ranks[value] = rank;
            }
            for &inst in &graph[block].insts {
                for (index, &arg) in graph[inst].args.iter().enumerate() {
                    uses[graph.root(arg)].push(Use::Inst(inst, index));
                }
                if let Some(state) = &graph[inst].state {
                    let stored = state.pending.iter().filter_map(|store| store.operands.last());
                    stored.chain(&state.throwing).for_each(|&held| uses[graph.root(held)].push(Use::State(inst)));
                }
            }
            for (index, &arg) in graph[block].end.args.iter().enumerate() {
                uses[graph.root(arg)].push(Use::End(block, index));
            }
        }
        let (loops, aliases, homes) = (Loops::new(graph, &cfg), Aliases::new(graph, &cfg), cfg.homes(graph));
        Self { graph, options, cfg, loops, aliases, homes, ranks, uses, refusals }
    }

    pub fn explain(&self, subject: Subject, inst: Value) -> Explanation {
        match subject {
            Subject::Allocation => self.why_allocated(inst),
            Subject::Call => (Cause::NotInlined(self.why_called(inst)), None),
            Subject::Load => self.why_loaded(inst),
            Subject::Store => self.why_stored(inst),
            Subject::Loop => unreachable!("no instruction is a loop"),
        }
    }

    pub(super) fn switched_off(&self, pass: Pass) -> Option<Explanation> {
        self.options.is_disabled(pass).then_some((Cause::SwitchedOff(pass), None))
    }

    pub(super) fn why_called(&self, call: Value) -> NotInlined {
        let inst = &self.graph[call];
        let Op::Call(callee) = inst.op else { unreachable!("only a call is asked") };
        let knows_target = || callee.dispatch != Dispatch::Direct && self.graph[inst.args[0]].ty.is_exact;
        match self.refusals.get(&(inst.pos, callee)) {
            _ if self.options.is_disabled(Pass::Inline) => NotInlined::PassIsOff,
            Some(&refusal @ (Refusal::SwitchedOff | Refusal::VirtualCallsSwitchedOff)) => NotInlined::Refused(refusal),
            Some(&refusal) if !knows_target() => NotInlined::Refused(refusal),
            _ => NotInlined::TooLate,
        }
    }

    pub(super) fn mention(&self, inst: Value) -> Mention {
        Mention::of(self.graph, inst)
    }
}
