//! Linear expressions over ints and longs.

use crate::analysis::Range;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Kind, Math, Op, Pos, Value};

/// A linear expression: the sum of `value * factor` over its terms, plus a constant. It is exact, and does not wrap.
#[derive(Clone, Default)]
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
