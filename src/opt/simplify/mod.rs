//! Constant folding, global value numbering, type narrowing, and removal of tests whose outcome is known.
//!
//! ```text
//! t = equal p, null                        t = equal p, null
//! p1 = guard-not null-check t, p           p1 = guard-not null-check t, p
//! u = equal p, null                  =>    x = load p1.x
//! p2 = guard-not null-check u, p           return x
//! x = load p2.x; y = mul x, 1; return y
//! ```
//!
//! One walk down the dominator tree does all four, since each feeds the others. What it learns in a block holds in the
//! blocks that this dominates. Each use of a reference is pointed at the name with the sharpest type that the reference
//! has there, so later passes need only look at an operand's type.

mod algebra;
mod facts;
mod phi_types;
mod references;
mod scoped;
mod short_copies;

use rustc_hash::FxHashMap;

use self::facts::Facts;
use self::scoped::Scoped;
use super::Unit;
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Kind, Op, Pos, Terminator, Transfer, Ty, Value, Values, evaluate};
use crate::trace::{Event, Trace};

struct Simplifier<'a, 'h> {
    graph: &'a mut Graph<'h>,
    trace: &'a mut Trace,
    cfg: &'a Cfg,
    block: Block,
    pos: Pos,
    /// A buffer for the instructions of the block being rebuilt. It is reused, to save allocations.
    unvisited: Vec<Value>,
    /// The table of value numbering: the latest pure instruction with each operation and operands, and its block.
    computed: FxHashMap<(Op, Values), (Block, Value)>,
    /// The narrowest name of each reference.
    names: Scoped<Value, Value>,
    facts: Facts,
}

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph, trace) = (unit.cfg(), &mut unit.graph, &mut unit.trace);
    phi_types::infer(graph, &cfg);
    let (block, pos) = (graph.entry, Pos::default());
    let computed = FxHashMap::with_capacity_and_hasher(2 * cfg.order.len(), Default::default());
    let (unvisited, names, facts) = Default::default();
    let mut simplifier = Simplifier { graph, trace, cfg: &cfg, block, pos, unvisited, computed, names, facts };
    cfg.dominator_order().into_iter().for_each(|block| simplifier.visit_block(block));
    true
}

impl Simplifier<'_, '_> {
    fn visit_block(&mut self, block: Block) {
        self.names.enter(block, self.cfg);
        self.facts.enter(block, self.cfg);
        self.block = block;
        let mut insts = std::mem::take(&mut self.unvisited);
        insts.extend(self.graph[block].insts.drain(..));
        if let &[pred] = self.cfg.preds(block)
            && self.graph[pred].end.is_branch()
        {
            self.learn_from_branch(pred);
        }
        if !self.cfg.closes_cycle(block) {
            phi_types::sharpen(self.graph, self.cfg, block);
        }
        for inst in insts.drain(..) {
            self.pos = self.graph[inst].pos;
            self.visit(inst);
        }
        self.unvisited = insts;
        self.visit_end();
    }

    fn learn_from_branch(&mut self, pred: Block) {
        let end = &self.graph[pred].end;
        let (test, outcome, pos) = (end.args[0], end.targets[0] == self.block, end.pos);
        self.facts.learn(self.graph, test, outcome, None);
        if let Some((subject, proven)) = self.graph.implied_type(test, outcome).filter(|(_, proven)| !proven.is_null())
        {
            let narrow = self.graph.create(Op::Narrow, &[subject], pos);
            self.graph.sharpen(narrow, proven);
            self.visit(narrow);
        }
    }

    /// The narrowest name that a value has here.
    fn best_name(&self, value: Value) -> Value {
        match self.graph.kind(value) {
            Kind::Ref => {
                let root = self.graph.root(value);
                self.names.get(&root).copied().unwrap_or(root)
            }
            _ => self.graph.resolve(value),
        }
    }

    fn type_of(&self, value: Value) -> Ty {
        self.graph[self.best_name(value)].ty
    }

    /// Adds an instruction to the current block, unless a simpler value serves.
    fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        let value = self.graph.create(op, args, self.pos);
        self.visit(value)
    }

    /// Adds an instruction to the current block, or replaces it with a simpler value. Gives the one that is left.
    fn visit(&mut self, value: Value) -> Value {
        let op = self.graph[value].op;
        if op == Op::Checkpoint {
            self.graph[self.block].insts.push(value);
            return value;
        }
        for index in 0..self.graph[value].args.len() {
            let arg = self.graph[value].args[index];
            // A test that takes any operand gets the root. It then depends on no guard, and can be hoisted.
            let is_free = op.is_test() && !op.dereferences();
            self.graph[value].args[index] = if is_free { self.graph.root(arg) } else { self.best_name(arg) };
        }
        if self.graph.kind(value) == Kind::Ref && !matches!(op, Op::Call(_) | Op::Catch) {
            let derived = self.graph.result_type(op, &self.graph[value].args);
            self.graph.sharpen(value, derived);
        }
        let simpler = match op {
            Op::Guard { .. } => self.visit_guard(value),
            Op::Narrow => self.visit_name(value),
            Op::CopyElements(storage) if self.expand_copy(value, storage) => return value,
            _ => self.fold(value).inspect(|_| self.trace.count(Event::SimplifyFolded)).or_else(|| self.number(value)),
        };
        match simpler {
            Some(simpler) => self.graph.replace(value, simpler),
            None => self.graph[self.block].insts.push(value),
        }
        simpler.unwrap_or(value)
    }

    fn fold(&mut self, value: Value) -> Option<Value> {
        let (op, args) = (self.graph[value].op, Values::from_slice(&self.graph[value].args));
        let constants: Option<smallvec::SmallVec<[_; 4]>> =
            args.iter().map(|&arg| self.graph.as_constant(arg)).collect();
        if let Some(constant) = constants.and_then(|constants| evaluate(op, &constants)) {
            return Some(self.graph.constant(constant));
        }
        self.fold_numbers(value, op, &args).or_else(|| self.fold_references(op, &args))
    }

    /// Finds an equal instruction that dominates this one.
    fn number(&mut self, value: Value) -> Option<Value> {
        if !self.graph.effects(value).is_pure() {
            return None;
        }
        let inst = &self.graph[value];
        let key = (inst.op, inst.args.iter().map(|&arg| self.graph.root(arg)).collect());
        let known = self.computed.entry(key).or_insert((self.block, value));
        if !self.cfg.dominates(known.0, self.block) {
            *known = (self.block, value);
        }
        Some(known.1).filter(|&earlier| earlier != value).inspect(|_| self.trace.count(Event::SimplifyNumbered))
    }

    /// Gives the replacement of a `narrow` whose type says nothing new, and records any other name. A name for an int
    /// always stays: it marks an index or a divisor as checked.
    fn visit_name(&mut self, name: Value) -> Option<Value> {
        let original = self.graph[name].renames().filter(|&original| self.graph.kind(original) == Kind::Ref)?;
        if self.graph[name].ty == self.graph[original].ty {
            return (self.graph[name].op == Op::Narrow).then_some(original);
        }
        self.names.insert(self.graph.root(name), name);
        None
    }

    /// Gives the replacement of a guard that cannot fail, and learns from any other.
    fn visit_guard(&mut self, guard: Value) -> Option<Value> {
        let Op::Guard { expect, reason } = self.graph[guard].op else { return None };
        let (test, is_negated) = self.without_negation(self.graph[guard].args[0]);
        let (expect, subject) = (expect != is_negated, self.graph[guard].args.get(1).copied());
        (self.graph[guard].op, self.graph[guard].args[0]) = (Op::Guard { expect, reason }, test);
        match self.facts.outcome(self.graph, test) {
            None if let Some(cast) = self.merge_with_cast(guard) => Some(cast),
            None => {
                self.facts.learn(self.graph, test, expect, subject.map(|_| guard));
                if let (None, Some((object, proven))) = (subject, self.graph.implied_type(test, expect))
                    && !proven.is_null()
                {
                    let object = self.best_name(object);
                    self.graph[guard].args.push(object);
                    self.graph[guard].ty = self.graph[object].ty.meet(proven, self.graph.host);
                }
                self.visit_name(guard)
            }
            Some((outcome, _)) if outcome != expect => {
                self.graph[guard].args[0] = self.graph.int(outcome.into());
                None
            }
            Some((_, proving_guard)) => {
                self.trace.count(Event::SimplifyCheck);
                let Some(subject) = subject else { return Some(test) };
                let is_same_subject =
                    |&proving_guard: &Value| self.graph.root(proving_guard) == self.graph.root(subject);
                if self.graph.as_constant(test).is_some() {
                    return Some(subject);
                }
                proving_guard.filter(is_same_subject).or_else(|| {
                    let inst = &mut self.graph[guard];
                    (inst.op, inst.args) = (Op::Narrow, [subject][..].into());
                    self.visit_name(guard)
                })
            }
        }
    }

    fn visit_end(&mut self) {
        let mut end = std::mem::take(&mut self.graph[self.block].end);
        end.args.iter_mut().for_each(|arg| *arg = self.best_name(*arg));
        if end.is_branch() {
            let (test, is_negated) = self.without_negation(end.args[0]);
            if is_negated {
                end.targets.reverse();
                end.weights.reverse();
            }
            end.args[0] = match self.facts.outcome(self.graph, test) {
                Some((outcome, _)) => {
                    self.trace.count(Event::SimplifyBranch);
                    self.graph.int(outcome.into())
                }
                None => test,
            };
        } else if matches!(&end.transfer, Transfer::Switch(_) if end.targets.len() == 1) {
            end = Terminator::jump(end.targets[0], &[], end.pos);
        }
        self.graph[self.block].end = end;
    }
}
