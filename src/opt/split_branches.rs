//! Jump threading by tail duplication: a predecessor gets its own copy of a small merge if it decides the merge's test.
//!
//! ```text
//! b1: jump b3(1)                       b1: jump b4
//! b2: jump b3(v7)                =>    b2: if v7 then b4 else b5
//! b3(v): if v then b4 else b5
//! ```
//!
//! A predecessor decides a test by the constants and the types that it passes, or by an earlier branch on the same
//! test. One that passes a new object also gets a copy if the merge reads from the object and the other predecessors
//! pass another class: escape analysis could not merge those.
//!
//! Loop headers are never split. So loops keep their shape, and a phi is never mistaken for that of the last iteration.
//! Chains of phis need no care, since clean-up has already sent jumps past merges that only pass values on.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::Unit;
use crate::analysis::Cfg;
use crate::contract::Reason;
use crate::contract::host::Constant;
use crate::ir::{Block, Graph, OnThrow, Op, Relation, Terminator, Value, evaluate};
use crate::opt::tools::duplicate::{Copies, Renaming, copy_last_checkpoint, make_target_a_merge};
use crate::trace::Event;

/// The most instructions in a copy, apart from checkpoints and `narrow`s.
const MOST_COPIED: usize = 8;
/// How many dominators are searched for an earlier branch on the same test.
const MOST_ANCESTORS: usize = 6;
/// How many inputs of a phi are searched for an object of another class.
const MOST_COMPARED: usize = 32;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph) = (unit.cfg(), &mut unit.graph);
    let merges = cfg.order.iter().filter(|&&block| cfg.preds(block).len() > 1 && !cfg.closes_cycle(block));
    let plans: Vec<_> = merges.filter_map(|&block| plan(graph, &cfg, block)).collect();
    let mut copies = Copies::default();
    let mut is_edited = EntitySet::new();
    let mut changed = false;
    for plan in plans {
        // A predecessor that was itself split is left for the next run.
        if plan.preds.iter().all(|&(pred, _)| !is_edited.contains(pred)) {
            is_edited.insert(plan.block);
            plan.preds.iter().for_each(|_| unit.trace.count(Event::SplitBranchesCopy));
            let decided = split(graph, &mut copies, plan);
            unit.witness.iter_mut().for_each(|witness| witness.decided.extend(decided.iter().copied()));
            changed = true;
        }
    }
    if changed {
        copies.repair(graph);
    }
    changed
}

struct Plan {
    block: Block,
    /// How many instructions are copied, if not the whole block.
    length: Option<usize>,
    /// The predecessors that get a copy, each with the index of the target that its copy jumps to, if that is decided.
    preds: Vec<(Block, Option<usize>)>,
}

fn plan(graph: &Graph, cfg: &Cfg, block: Block) -> Option<Plan> {
    let (insts, end) = (&graph[block].insts, &graph[block].end);
    let mut budget = MOST_COPIED + 1;
    let can_copy = |&&inst: &&Value| {
        budget -= usize::from(!matches!(graph[inst].op, Op::Checkpoint | Op::Narrow));
        budget > 0
            && graph[inst].on_throw != OnThrow::Catch
            && !matches!(graph[inst].op, Op::Call(_) | Op::Unresolved(_))
    };
    let copyable = &insts[..insts.iter().take_while(can_copy).count()];
    let views: Vec<_> = cfg.preds(block).iter().map(|&pred| EdgeView::new(graph, cfg, block, pred, copyable)).collect();
    if copyable.len() == insts.len() {
        let decide = |view: &EdgeView| {
            let target = view.int(*end.args.first()?).and_then(|operand| end.target_for(operand))?;
            Some((view.pred, end.targets.iter().position(|&other| other == target)))
        };
        let keeps_virtual = |view: &EdgeView| view.reads_new_object(cfg, block, copyable).then_some((view.pred, None));
        let preds: Vec<_> = views.iter().filter_map(|view| decide(view).or_else(|| keeps_virtual(view))).collect();
        if !preds.is_empty() {
            return Some(Plan { block, length: None, preds });
        }
    }
    // The test may also be a guard, made from a branch that was never taken. Then the block is copied up to that guard.
    let is_branch = |inst: Value| matches!(graph[inst].op, Op::Guard { reason: Reason::UntakenBranch, .. });
    let guard = copyable.iter().position(|&inst| is_branch(inst))?;
    let deciding = views.iter().filter(|view| view.int(graph[insts[guard]].args[0]).is_some());
    let preds: Vec<_> = deciding.map(|view| (view.pred, None)).collect();
    (!preds.is_empty()).then_some(Plan { block, length: Some(guard + 1), preds })
}

/// The values of a merge when it is entered from one predecessor.
struct EdgeView<'a> {
    graph: &'a Graph<'a>,
    pred: Block,
    /// The argument for each phi.
    passed: Renaming,
    constants: FxHashMap<Value, Constant>,
}

impl<'a> EdgeView<'a> {
    fn new(graph: &'a Graph, cfg: &Cfg, block: Block, pred: Block, insts: &[Value]) -> Self {
        let passed = graph[block].params.iter().copied().zip(graph[pred].end.args.iter().copied()).collect();
        let mut view = Self { graph, pred, passed, constants: FxHashMap::default() };
        for ancestor in std::iter::successors(Some(pred), |&below| cfg.idom(below)).take(MOST_ANCESTORS) {
            if let &[above] = cfg.preds(ancestor)
                && graph[above].end.is_branch()
                && graph[graph[above].end.args[0]].op.is_test()
            {
                view.constants
                    .insert(graph[above].end.args[0], Constant::Int((graph[above].end.targets[0] == ancestor).into()));
            }
        }
        for &inst in insts {
            if let Some(constant) = view.evaluate(inst) {
                view.constants.insert(inst, constant);
            }
        }
        view
    }

    /// The argument that stands for a phi on this edge; any other value stands for itself.
    fn seen(&self, value: Value) -> Value {
        self.passed.get(&self.graph.root(value)).copied().unwrap_or(value)
    }

    fn constant(&self, value: Value) -> Option<Constant> {
        let seen = self.graph.root(self.seen(value));
        self.graph.as_constant(seen).or_else(|| self.constants.get(&seen).copied())
    }

    fn int(&self, value: Value) -> Option<i32> {
        if let Constant::Int(number) = self.constant(value)? { Some(number) } else { None }
    }

    fn evaluate(&self, inst: Value) -> Option<Constant> {
        let (op, args) = (self.graph[inst].op, &self.graph[inst].args);
        let constants: Option<Vec<_>> = args.iter().map(|&arg| self.constant(arg)).collect();
        constants.and_then(|constants| evaluate(op, &constants)).or_else(|| {
            let ty = self.graph[self.seen(*args.first()?)].ty;
            let outcome = match op {
                _ if !ty.is_non_null() => None,
                Op::Test(Relation::Equal) if self.constant(args[1]) == Some(Constant::Null) => Some(false),
                Op::InstanceOf(class) | Op::CanCast(class) => ty.is_instance_of(class, self.graph.host),
                Op::HasClass(class) => ty.exact_class().map(|exact| exact == class),
                _ => None,
            };
            outcome.map(|outcome| Constant::Int(outcome.into()))
        })
    }

    /// Whether the merge reads from an object that is new on this edge, and of another class on some other.
    fn reads_new_object(&self, cfg: &Cfg, block: Block, insts: &[Value]) -> bool {
        let graph = self.graph;
        let accesses = insts.iter().filter(|&&inst| matches!(graph[inst].op, Op::Load(_) | Op::Length));
        accesses.filter_map(|&inst| graph[inst].args.first()).any(|&object| {
            let (seen, index) = (
                graph.def(self.seen(object)),
                graph[block].params.iter().position(|&param| param == graph.root(object)),
            );
            let differs = |index| {
                cfg.inputs(graph, block, index).take(MOST_COMPARED).any(|input| {
                    (graph.def(input).op, &graph.def(input).args) != (seen.op, &seen.args) && graph[input].ty != seen.ty
                })
            };
            seen.op.is_allocation() && index.is_some_and(differs)
        })
    }
}

/// Gives the copies whose branch is decided, each with the index of its target.
fn split(graph: &mut Graph, copies: &mut Copies, Plan { block, length, preds }: Plan) -> Vec<(Block, usize)> {
    let (pos, mut jumping) = (graph[block].end.pos, Vec::new());
    if let Some(length) = length {
        let rest = graph.split_block(block, length);
        graph[block].end = Terminator::jump(rest, &[], pos);
        copy_last_checkpoint(graph, block, rest);
    }
    let branches = if graph[block].end.is_jump() { 0 } else { graph[block].end.targets.len() };
    let mut opened = vec![None; branches];
    for (pred, decided) in preds {
        let (copy, mut renaming) = (graph.add_block(), Renaming::default());
        let args = std::mem::take(&mut graph[pred].end.args);
        // The copy gets phis of its own. With the arguments in their place, SSA repair would mistake one that is itself
        // a copied value for a use to repair.
        copies.copy_params(graph, &mut renaming, block, copy);
        graph[pred].end = Terminator::jump(copy, &args, pos);
        copies.copy_block(graph, &mut renaming, block, copy);
        let mut open = |graph: &mut Graph, index: usize| {
            *opened[index].get_or_insert_with(|| make_target_a_merge(graph, block, index))
        };
        if let Some(index) = decided {
            graph[copy].end = Terminator::jump(open(graph, index), &[], pos);
            jumping.push((copy, index));
            continue;
        }
        for index in 0..branches {
            let edge = graph.add_block();
            graph[edge].end = Terminator::jump(open(graph, index), &[], pos);
            graph[copy].end.targets[index] = edge;
        }
    }
    jumping
}
