//! What dominating branches and guards have shown about tests and ints.

use super::scoped::Scoped;
use crate::analysis::{Cfg, Range};
use crate::ir::{Arith, Block, Graph, Kind, Op, Relation, Value};

/// A test, in a form that is the same for equal comparisons.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Condition {
    Compare(Relation, Value, Value),
    Other(Value),
}

#[derive(Default)]
pub struct Facts {
    /// The outcome of each test. If a guard showed it and gave its subject a name, that guard too.
    outcomes: Scoped<Condition, (bool, Option<Value>)>,
    ranges: Scoped<Value, Range>,
}

impl Facts {
    pub fn enter(&mut self, block: Block, cfg: &Cfg) {
        self.outcomes.enter(block, cfg);
        self.ranges.enter(block, cfg);
    }

    fn condition(graph: &Graph, test: Value) -> Condition {
        match (graph[test].op, &graph[test].args[..]) {
            (Op::Test(relation), &[a, b]) => Condition::Compare(relation, graph.root(a), graph.root(b)),
            _ => Condition::Other(test),
        }
    }

    fn range(&self, graph: &Graph, value: Value) -> Range {
        Range::given(graph, value, &|value| self.ranges.get(&value).copied())
    }

    /// The only value that an int can have here.
    pub fn exactly(&self, graph: &Graph, value: Value) -> Option<i32> {
        let Range(least, most) = self.range(graph, graph.root(value));
        i32::try_from(least).ok().filter(|_| least == most)
    }

    pub fn learn(&mut self, graph: &Graph, test: Value, outcome: bool, proving_guard: Option<Value>) {
        let condition = Self::condition(graph, test);
        self.outcomes.insert(condition, (outcome, proving_guard));
        let Condition::Compare(relation, a, b) = condition else { return };
        if graph.kind(a) != Kind::Int {
            return;
        }
        let (left, right) = (self.range(graph, a), self.range(graph, b));
        let (left, right) = match (relation, outcome) {
            (Relation::Equal, true) => (left.intersect(right), left.intersect(right)),
            (Relation::Equal, false) if right == Range(left.0, left.0) => (Range(left.0 + 1, left.1), right),
            (Relation::Less, true) => (Range(left.0, left.1.min(right.1 - 1)), Range(right.0.max(left.0 + 1), right.1)),
            (Relation::Less, false) => (Range(left.0.max(right.0), left.1), Range(right.0, right.1.min(left.1))),
            (Relation::Below, true) if right.0 >= 0 => {
                self.outcomes.insert(Condition::Compare(Relation::Less, a, b), (true, None));
                (left.intersect(Range(0, right.1 - 1)), Range(right.0.max(left.0.max(0) + 1), right.1))
            }
            _ => return,
        };
        self.ranges.insert(a, left);
        self.ranges.insert(b, right);
    }

    /// What a test must give here, and the guard that showed it.
    pub fn outcome(&self, graph: &Graph, test: Value) -> Option<(bool, Option<Value>)> {
        if let Some(constant) = graph.as_int(test) {
            return Some((constant != 0, None));
        }
        let condition = Self::condition(graph, test);
        let derived = || match condition {
            Condition::Compare(relation, a, b) if graph.kind(a) == Kind::Int => self.compare(graph, relation, a, b),
            _ => None,
        };
        self.outcomes.get(&condition).copied().or_else(|| Some((derived()?, None)))
    }

    fn compare(&self, graph: &Graph, relation: Relation, a: Value, b: Value) -> Option<bool> {
        let (left, right) = (self.range(graph, a), self.range(graph, b));
        let is_less = |a, b| self.outcomes.get(&Condition::Compare(Relation::Less, a, b)).is_some_and(|known| known.0);
        let less = left.1 < right.0 || is_less(a, b) || self.is_derived_below(graph, a, b, right);
        let greater = left.0 > right.1 || is_less(b, a);
        match relation {
            Relation::Equal if less || greater => Some(false),
            Relation::Equal => (left.0 == left.1 && left == right).then_some(true),
            Relation::Less if less => Some(true),
            Relation::Less => (greater || left.0 >= right.1).then_some(false),
            Relation::Below => (less && left.0 >= 0).then_some(true),
            Relation::LessOrEqual => None,
        }
    }

    /// Whether `a < limit` follows from its form: `limit - 1`, `x & (limit - 1)` or `x % limit`, for a positive limit.
    fn is_derived_below(&self, graph: &Graph, a: Value, limit: Value, limits: Range) -> bool {
        let is_one_less = |value: Value| {
            let inst = graph.def(value);
            inst.op == Op::Arith(Arith::Add)
                && graph.root(inst.args[0]) == limit
                && graph.as_int(inst.args[1]) == Some(-1)
        };
        limits.0 > 0
            && match graph[a].op {
                Op::Arith(Arith::And) => graph[a].args.iter().any(|&mask| is_one_less(mask)),
                Op::Arith(Arith::Rem) => graph.root(graph[a].args[1]) == limit,
                _ => is_one_less(a),
            }
    }
}
