//! What the branches and guards above a point show about a test there.

use rustc_hash::FxHashMap;

use super::flow::Point;
use super::{Checked, Rewrite};
use crate::bytecode::Storage;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Kind, Math, Op, Relation, Value, evaluate};

/// How many operations deep a value is looked into.
const MOST_DEPTH: u32 = 5;

/// The least and the greatest value of an int.
type Bounds = (i64, i64);
const ANY: Bounds = (i32::MIN as i64, i32::MAX as i64);

/// A test, in the same form for the same comparison.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    Relation(Relation, Value, Value),
    Nonzero(Value),
}

pub struct Facts<'a> {
    rewrite: &'a Rewrite<'a>,
    graph: &'a Graph<'a>,
    /// A merge, and the predecessor that it has been entered from.
    entered: Option<(Block, Block)>,
    /// The tests that have been passed on the way to the point, the earliest first.
    passed: Vec<(Value, bool)>,
    outcomes: FxHashMap<Claim, bool>,
    bounds: FxHashMap<Value, Bounds>,
    /// The facts contradict each other, so the point is never reached.
    is_unreachable: bool,
}

impl<'a> Facts<'a> {
    pub fn at(rewrite: &'a Rewrite<'a>, point: Point) -> Checked<Self> {
        Self::coming_from(rewrite, None, point)
    }

    /// With `pred`, only the runs count that have entered the point's block from there.
    pub fn coming_from(rewrite: &'a Rewrite<'a>, pred: Option<Block>, mut point: Point) -> Checked<Self> {
        // What is known ahead of a back edge is about the values of the last iteration.
        let entered = pred.filter(|&pred| !rewrite.flow.goes_back(pred, point.block)).map(|pred| (point.block, pred));
        let (graph, (passed, outcomes, bounds)) = (rewrite.after, Default::default());
        let mut facts = Self { rewrite, graph, entered, passed, outcomes, bounds, is_unreachable: false };
        loop {
            rewrite.spend(1 + point.index, graph[point.block].end.pos)?;
            for inst in graph[point.block].insts[..point.index].iter().rev().map(|&inst| &graph[inst]) {
                if let Op::Guard { expect, .. } = inst.op {
                    facts.passed.push((inst.args[0], expect));
                }
            }
            let pred = facts.only_pred(point.block);
            if let Some(end) = pred.map(|pred| &graph[pred].end).filter(|end| end.is_branch()) {
                facts.passed.push((end.args[0], end.targets[0] == point.block));
            }
            let Some(above) = pred.or_else(|| rewrite.flow.dominator(point.block)) else { break };
            point = Point::end_of(graph, above);
        }
        facts.passed.reverse();
        Ok(facts)
    }

    fn only_pred(&self, block: Block) -> Option<Block> {
        match (self.entered, &self.rewrite.flow.preds[block][..]) {
            (Some((merge, pred)), _) if merge == block => Some(pred),
            (_, &[pred]) => Some(pred),
            _ => None,
        }
    }

    /// The tests whose outcome is known, the earliest first.
    pub fn tests(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.passed.iter().map(|&(test, _)| test)
    }

    /// Whether a test can only be nonzero here, or only zero, as `outcome` says.
    pub fn imply(&mut self, test: Value, outcome: bool) -> bool {
        let claim = self.claim(test);
        // Most tests repeat an earlier one, which takes no arithmetic to see.
        self.passed.iter().any(|&(other, known)| (self.claim(other), known) == (claim, outcome))
            || self.value(test).map(|number| number != 0) == Some(outcome)
            || self.decide(self.source(test)) == Some(outcome)
            || self.is_unreachable
            || self
                .passed
                .iter()
                .any(|&(other, known)| self.constant(other, MOST_DEPTH) == Some(Constant::Int((!known).into())))
    }

    /// The only value that an int can have here.
    pub fn value(&mut self, int: Value) -> Option<i32> {
        for (test, outcome) in self.passed.clone() {
            self.learn(test, outcome);
        }
        if let Constant::Int(number) = self.constant(int, 2 * MOST_DEPTH)? { Some(number) } else { None }
    }

    /// A value behind its names, and behind the phis of blocks that have one predecessor.
    fn source(&self, value: Value) -> Value {
        let value = self.graph.root(self.named(value));
        if self.named(value) == value { value } else { self.source(value) }
    }

    fn named(&self, value: Value) -> Value {
        let (graph, flow, root) = (self.graph, &self.rewrite.flow, self.graph.root(value));
        let input = flow.definition(root).filter(|point| point.index == 0).and_then(|Point { block, .. }| {
            let index = graph[block].params.iter().position(|&phi| phi == root)?;
            Some(graph[self.only_pred(block)?].end.args[index])
        });
        input.unwrap_or(value)
    }

    fn claim(&self, test: Value) -> Claim {
        let test = self.source(test);
        match (self.graph[test].op, &self.graph[test].args[..]) {
            (Op::Test(relation), &[a, b]) => Claim::Relation(relation, self.source(a), self.source(b)),
            _ => Claim::Nonzero(test),
        }
    }

    fn learn(&mut self, test: Value, outcome: bool) {
        let claim = self.claim(test);
        self.is_unreachable |= self.decide(self.source(test)) == Some(!outcome);
        self.is_unreachable |= self.outcomes.insert(claim, outcome) == Some(!outcome);
        let (relation, a, b) = match claim {
            Claim::Relation(relation, a, b) if self.graph.kind(a) == Kind::Int => (relation, a, b),
            _ => return,
        };
        let (left, right) = (self.bounds(a, MOST_DEPTH), self.bounds(b, MOST_DEPTH));
        let (left, right) = match (relation, outcome) {
            (Relation::Equal, true) => (right, left),
            (Relation::Equal, false) if right.0 == right.1 => {
                ((left.0 + i64::from(left.0 == right.0), left.1 - i64::from(left.1 == right.0)), ANY)
            }
            (Relation::Less, true) => ((ANY.0, right.1 - 1), (left.0 + 1, ANY.1)),
            (Relation::Less, false) => ((right.0, ANY.1), (ANY.0, left.1)),
            (Relation::Below, true) if right.0 >= 0 => {
                self.outcomes.insert(Claim::Relation(Relation::Less, a, b), true);
                ((0, right.1 - 1), (left.0.max(0) + 1, ANY.1))
            }
            _ => return,
        };
        for (value, (least, most)) in [(a, left), (b, right)] {
            let known = self.bounds(value, MOST_DEPTH);
            self.is_unreachable |= known.0.max(least) > known.1.min(most);
            self.bounds.insert(value, (known.0.max(least), known.1.min(most)));
        }
    }

    fn constant(&self, value: Value, depth: u32) -> Option<Constant> {
        let (graph, value) = (self.graph, self.source(value));
        let inst = &graph[value];
        let computed = || {
            let operands = inst.args.iter().map(|&arg| self.constant(arg, depth.checked_sub(1)?));
            evaluate(inst.op, &operands.collect::<Option<Vec<_>>>()?)
        };
        let decided = || self.outcomes.get(&self.claim(value)).copied().or_else(|| self.decide(value));
        graph.as_constant(value).or_else(computed).or_else(|| Some(Constant::Int(decided()?.into())))
    }

    /// The outcome of a test that the bounds or the types of its operands decide.
    fn decide(&self, test: Value) -> Option<bool> {
        let (graph, inst) = (self.graph, &self.graph[test]);
        let object = || Some(graph[self.named(*inst.args.first()?)].ty).filter(|ty| ty.is_non_null());
        let (relation, a, b) = match (inst.op, self.claim(test)) {
            (Op::InstanceOf(class) | Op::CanCast(class), _) => return object()?.is_instance_of(class, graph.host),
            (Op::HasClass(class), _) => return Some(object()?.exact_class()? == class),
            (_, Claim::Relation(_, _, null)) if graph[null].ty.is_null() => return object().map(|_| false),
            (_, Claim::Relation(relation, a, b)) if graph.kind(a) == Kind::Int => (relation, a, b),
            _ => return None,
        };
        let (left, right) = (self.bounds(a, MOST_DEPTH), self.bounds(b, MOST_DEPTH));
        let (is_less, is_greater) = (left.1 < right.0 || self.is_less(a, b), right.1 < left.0 || self.is_less(b, a));
        match relation {
            Relation::Equal if is_less || is_greater => Some(false),
            Relation::Equal if left.1 == right.0 && right.1 == left.0 => Some(true),
            Relation::Less if is_less || is_greater || left.0 >= right.1 => Some(is_less),
            Relation::Below if is_less && left.0 >= 0 => Some(true),
            _ => None,
        }
    }

    /// Whether a test has shown `a < b`, or `a` is `b - 1`, `x & (b - 1)` or `x % b` for a positive `b`.
    fn is_less(&self, a: Value, b: Value) -> bool {
        let graph = self.graph;
        let is_just_below = |&value: &Value| {
            let inst = &graph[self.source(value)];
            inst.op == Op::Arith(Arith::Add) && self.source(inst.args[0]) == b && graph.as_int(inst.args[1]) == Some(-1)
        };
        let has_form = match graph[a].op {
            Op::Arith(Arith::And) => graph[a].args.iter().any(is_just_below),
            Op::Arith(Arith::Rem) => self.source(graph[a].args[1]) == b,
            _ => is_just_below(&a),
        };
        self.outcomes.get(&Claim::Relation(Relation::Less, a, b)) == Some(&true)
            || (has_form && self.bounds(b, MOST_DEPTH).0 > 0)
    }

    /// Whether an int is 0 or 1.
    pub fn is_flag(&self, value: Value) -> bool {
        matches!(self.bounds(value, MOST_DEPTH), (0.., ..=1))
    }

    fn bounds(&self, value: Value, depth: u32) -> Bounds {
        let (graph, value) = (self.graph, self.source(value));
        let of_storage = |storage: Storage| match storage {
            Storage::Boolean | Storage::Char => (0, (1 << (8 * storage.size())) - 1),
            Storage::Byte | Storage::Short => (-1 << (8 * storage.size() - 1), (1 << (8 * storage.size() - 1)) - 1),
            _ => ANY,
        };
        let computed = match graph[value].op {
            Op::Const(Constant::Int(number)) => (number.into(), number.into()),
            Op::Length => (0, ANY.1),
            Op::Compare(_) => (-1, 1),
            Op::Load(location) => of_storage(graph.storage(location)),
            Op::Math(Math::Truncate(storage)) | Op::RawLoad { storage, .. } => of_storage(storage),
            Op::Math(Math::LeadingZeros | Math::TrailingZeros | Math::BitCount) => (0, 64),
            Op::Arith(op) if depth > 0 => {
                let [a, b] = [0, 1].map(|index| self.bounds(graph[value].args[index], depth - 1));
                combine(op, a, b).filter(|exact| ANY.0 <= exact.0 && exact.1 <= ANY.1).unwrap_or(ANY)
            }
            op if op.is_test() => (0, 1),
            _ => ANY,
        };
        let known = self.bounds.get(&value).copied().unwrap_or(ANY);
        Some((computed.0.max(known.0), computed.1.min(known.1))).filter(|both| both.0 <= both.1).unwrap_or(computed)
    }
}

/// The bounds of a result, if it does not overflow.
fn combine(op: Arith, a: Bounds, b: Bounds) -> Option<Bounds> {
    // These take their extremes at the corners.
    let corners = |apply: fn(i64, i64) -> i64| {
        let results = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
        results.into_iter().min().zip(results.into_iter().max())
    };
    let nonnegative = || [a, b].into_iter().filter(|side| side.0 >= 0);
    match op {
        Arith::Add => corners(|a, b| a + b),
        Arith::Sub => corners(|a, b| a - b),
        Arith::Mul => corners(|a, b| a * b),
        Arith::Min => corners(i64::min),
        Arith::Max => corners(i64::max),
        Arith::Div if b.0 > 0 => corners(|a, b| a / b),
        Arith::Rem if b.0 > 0 => Some((if a.0 < 0 { 1 - b.1 } else { 0 }, b.1 - 1)),
        Arith::Shr if b.0 == b.1 => corners(|a, b| a >> (b & 31)),
        Arith::Ushr if b.0 == b.1 && a.0 >= 0 => corners(|a, b| a >> (b & 31)),
        Arith::Ushr if b.0 == b.1 => Some((0, 0xffff_ffff >> (b.0 & 31))),
        Arith::And => Some((0, nonnegative().map(|side| side.1).min()?)),
        Arith::Or | Arith::Xor if nonnegative().count() == 2 => {
            Some((0, (1 << (64 - (a.1 | b.1).leading_zeros())) - 1))
        }
        _ => None,
    }
}
