//! The optimized graph, as it is asked why an instruction is still in it.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Cause, Subject};
use crate::Options;
use crate::codegen::Reason;
use crate::host::{Callee, Dispatch};
use crate::ir::{Block, Cfg, Graph, Location, Loops, Op, Pos, Value};
use crate::opt::alias::Aliases;
use crate::report::Places;
use crate::report::place::{class_name, field_name, method_name};

/// The inliner's last word on each call that it left.
pub type Refusals = FxHashMap<(Pos, Callee), &'static str>;

/// Where a value is an operand.
#[derive(Clone, Copy)]
pub enum Use {
    Inst(Value, usize),
    End(Block, usize),
    /// The frame state of the instruction throws it, or has yet to store it.
    State(Value),
}

pub struct Witness<'a> {
    pub graph: &'a Graph<'a>,
    pub options: &'a Options,
    pub places: &'a Places,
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

impl<'a> Witness<'a> {
    pub fn new(graph: &'a Graph<'a>, options: &'a Options, places: &'a Places, refusals: &'a Refusals) -> Self {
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
        Self { graph, options, places, cfg, loops, aliases, homes, ranks, uses, refusals }
    }

    pub(super) fn cause(&self, subject: Subject, inst: Value) -> Cause {
        match subject {
            Subject::Allocation => self.why_allocated(inst),
            Subject::Call => self.why_called(inst),
            Subject::Load => self.why_loaded(inst),
            Subject::Store => self.why_stored(inst),
        }
    }

    pub(super) fn switched_off(&self, pass: &str) -> Option<Cause> {
        let is_off = self.options.disabled_passes.iter().any(|name| name == pass);
        is_off.then(|| Cause::new("switched-off", format!("the pass `{pass}` is switched off")))
    }

    pub(super) fn why_called(&self, call: Value) -> Cause {
        let inst = &self.graph[call];
        let Op::Call(callee) = inst.op else { unreachable!("only a call is asked") };
        let knows_target = || callee.dispatch != Dispatch::Direct && self.graph[inst.args[0]].ty.is_exact;
        self.switched_off("inline").unwrap_or_else(|| match self.refusals.get(&(inst.pos, callee)) {
            Some(&refusal) if !knows_target() || refusal.ends_with("switched off") => Cause::new("refused", refusal),
            _ => Cause::new("too-late", "it, or its target, came to light only in the last round of inlining or later"),
        })
    }

    /// An instruction and its place.
    pub fn mention(&self, inst: Value) -> String {
        format!("{} at {}", describe(self.graph, inst), self.places[self.graph[inst].pos])
    }
}

/// The class of a value, as far as it is known.
pub fn type_name(graph: &Graph, value: Value) -> String {
    graph[value].ty.class.map_or("Object".into(), |class| class_name(&graph.host.class(class).name))
}

/// The cell that a load or a store names.
pub fn cell_name(graph: &Graph, location: Location, operands: &[Value]) -> String {
    match graph.field_at(location) {
        Some(field) => format!("`{}`", field_name(&field.reference)),
        None if graph[operands[0]].ty.element_storage(graph.host).is_some() => {
            format!("an element of `{}`", type_name(graph, operands[0]))
        }
        None => "an array element".into(),
    }
}

/// An instruction in words.
pub fn describe(graph: &Graph, inst: Value) -> String {
    let args = &graph[inst].args;
    let plain = match graph[inst].op {
        op if op.is_allocation() => return format!("the allocation of `{}`", type_name(graph, inst)),
        Op::Load(location) => return format!("the load of {}", cell_name(graph, location, args)),
        Op::Store(location) => return format!("the store to {}", cell_name(graph, location, args)),
        Op::Call(callee) => {
            return format!("the call to `{}`", method_name(&graph.host.method(callee.method).reference));
        }
        Op::InitClass(class) => {
            return format!("the initialization of `{}`", class_name(&graph.host.class(class).name));
        }
        Op::Guard { reason: Reason::NullCheck, .. } => "the null check",
        Op::Guard { reason: Reason::BoundsCheck, .. } => "the bounds check",
        Op::Guard { reason: Reason::ZeroCheck, .. } => "the check of the divisor",
        Op::Guard { reason: Reason::CastCheck, .. } | Op::CanCast(_) => "the cast check",
        Op::Guard { reason: Reason::UntakenBranch, .. } => "the branch that was never taken",
        Op::Guard { reason: Reason::UnexpectedClass, .. } | Op::HasClass(_) | Op::SameClass => "the test of a class",
        Op::Guard { .. } => "the check",
        Op::CanStore => "the check of the array store",
        Op::Poll | Op::StackCheck => "the safepoint",
        Op::RawLoad { .. } | Op::RawStore { .. } => "the access through `Unsafe`",
        Op::CompareExchange(_) | Op::Exchange(_) | Op::FetchAdd(_) => "the atomic update",
        Op::CopyElements(_) => "the array copy",
        Op::FillElements(_) => "`Arrays.fill`",
        Op::Mirror => "`getClass`",
        Op::KeepAlive => "`reachabilityFence`",
        Op::Publish => "the publication of a new object",
        Op::Fence => "the memory fence",
        Op::Lock => "the lock",
        Op::Unlock => "the unlock",
        Op::Unresolved(_) => "the use of a missing class or member",
        Op::Fail(_) => "the exception of the check",
        Op::Select => "the choice between two references",
        _ => "the instruction",
    };
    plain.into()
}
