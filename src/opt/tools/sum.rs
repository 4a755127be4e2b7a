//! Linear expressions over ints and longs.

use crate::analysis::Range;
use crate::analysis::counted_loop::LARGEST_CONSTANT;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Kind, Math, Op, Pos, Value};

/// How many operations deep an int is taken apart.
const MOST_DEPTH: u32 = 4;

/// A linear expression: the sum of `value * factor` over its terms, plus a constant. It is exact, and does not wrap.
#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<(Value, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn of(graph: &Graph, value: Value) -> Self {
        graph
            .as_integer(value)
            .map_or_else(|| Self { terms: vec![(graph.root(value), 1)], constant: 0 }, Self::constant)
    }

    /// An int as an expression in the values for which `is_term` holds. The int is the low 32 bits of that.
    pub fn linear(graph: &Graph, int: Value, is_term: &impl Fn(Value) -> bool) -> Option<Self> {
        Self::take_apart(graph, int, is_term, MOST_DEPTH)
    }

    fn take_apart(graph: &Graph, value: Value, is_term: &impl Fn(Value) -> bool, depth: u32) -> Option<Self> {
        let inst = graph.def(value);
        if is_term(graph.root(value)) {
            return Some(Self::of(graph, value));
        }
        let Op::Arith(op) = inst.op else { return None };
        let operand = |index: usize| Self::take_apart(graph, inst.args[index], is_term, depth.checked_sub(1)?);
        let sum = match (op, graph.as_integer(inst.args[1])) {
            (Arith::Add, _) => operand(0)?.plus(&operand(1)?, 1),
            (Arith::Sub, _) => operand(0)?.plus(&operand(1)?, -1),
            (Arith::Mul, Some(factor)) => Self::default().plus(&operand(0)?, factor),
            (Arith::Shl, Some(distance)) => Self::default().plus(&operand(0)?, 1 << (distance & 31)),
            _ => return None,
        };
        let mut numbers = sum.terms.iter().map(|term| term.1).chain([sum.constant]);
        numbers.all(|number| number.abs() <= LARGEST_CONSTANT).then_some(sum)
    }

    /// `self + other * times`
    pub fn plus(mut self, other: &Self, times: i64) -> Self {
        self.constant += other.constant * times;
        for &(value, factor) in &other.terms {
            match self.terms.iter_mut().find(|term| term.0 == value) {
                Some(term) => term.1 += factor * times,
                None => self.terms.push((value, factor * times)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    pub fn is_never_negative(&self, graph: &Graph) -> bool {
        let least = |&(value, factor): &(Value, i64)| {
            let Range(low, high) = (graph.kind(value) == Kind::Int).then(|| Range::of(graph, value))?;
            Some((low * factor).min(high * factor))
        };
        self.terms.iter().map(least).sum::<Option<i64>>().is_some_and(|least| least + self.constant >= 0)
    }

    /// Appends code that computes its low 32 bits, where all terms are ints.
    pub fn emit_int(&self, graph: &mut Graph, block: Block, pos: Pos) -> Value {
        let constant = graph.int(self.constant as i32);
        self.terms.iter().fold(constant, |sum, &(value, factor)| {
            let size = graph.int(factor.abs() as i32);
            let term = graph.append(block, Op::Arith(Arith::Mul), &[value, size], pos);
            graph.append(block, Op::Arith(if factor > 0 { Arith::Add } else { Arith::Sub }), &[sum, term], pos)
        })
    }

    /// Appends code that computes it as a long.
    pub fn emit(&self, graph: &mut Graph, block: Block, pos: Pos) -> Value {
        let mut sum = graph.constant(Constant::Long(self.constant));
        for &(mut value, factor) in &self.terms {
            if graph.kind(value) == Kind::Int {
                value = graph.append(block, Op::Math(Math::Convert(Kind::Long)), &[value], pos);
            }
            let size = graph.constant(Constant::Long(factor.abs()));
            let term = graph.append(block, Op::Arith(Arith::Mul), &[value, size], pos);
            sum = graph.append(block, Op::Arith(if factor > 0 { Arith::Add } else { Arith::Sub }), &[sum, term], pos);
        }
        sum
    }
}
