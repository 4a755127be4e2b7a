//! The range of an int, from how it is computed.

use crate::bytecode::Storage;
use crate::ir::{Arith, Graph, Math, Op, Value};

/// How many operations deep a range is derived.
const MAX_DEPTH: u32 = 3;

/// The least and the greatest value that an int can have, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range(pub i64, pub i64);

impl Range {
    const ANY: Self = Self(i32::MIN as i64, i32::MAX as i64);

    pub fn of_storage(storage: Storage) -> Self {
        match storage {
            Storage::Boolean => Self(0, u8::MAX.into()),
            Storage::Byte => Self(i8::MIN.into(), i8::MAX.into()),
            Storage::Char => Self(0, u16::MAX.into()),
            Storage::Short => Self(i16::MIN.into(), i16::MAX.into()),
            _ => Self::ANY,
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }

    pub fn intersect(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.min(other.1))
    }

    /// The range that follows from how the int is computed, given its operands' ranges.
    fn derive(graph: &Graph, value: Value, operand: impl Fn(Value) -> Self) -> Self {
        let inst = &graph[value];
        let Op::Arith(op) = inst.op else {
            return match inst.op {
                Op::Length => Self(0, Self::ANY.1),
                Op::Compare(_) => Self(-1, 1),
                Op::Math(Math::Truncate(storage)) | Op::RawLoad { storage, .. } => Self::of_storage(storage),
                Op::Load(location) => Self::of_storage(graph.storage(location)),
                Op::Math(Math::LeadingZeros | Math::TrailingZeros | Math::BitCount) => Self(0, 64),
                op if op.is_test() => Self(0, 1),
                _ => graph.as_integer(value).map_or(Self::ANY, |number| Self(number, number)),
            };
        };
        Self::of_operation(op, operand(inst.args[0]), operand(inst.args[1]))
    }

    fn of_operation(op: Arith, a: Self, b: Self) -> Self {
        let distance = (b.0 == b.1).then_some(b.0 & 31);
        let exact = match (op, distance) {
            (Arith::Add, _) => Self(a.0 + b.0, a.1 + b.1),
            (Arith::Sub, _) => Self(a.0 - b.1, a.1 - b.0),
            (Arith::Mul, _) if a.0 >= 0 && b.0 >= 0 => Self(a.0 * b.0, a.1 * b.1),
            (Arith::Min, _) => Self(a.0.min(b.0), a.1.min(b.1)),
            (Arith::Max, _) => Self(a.0.max(b.0), a.1.max(b.1)),
            (Arith::And, _) if a.0 >= 0 && b.0 >= 0 => Self(0, a.1.min(b.1)),
            (Arith::And, _) if a.0 >= 0 || b.0 >= 0 => Self(0, if a.0 >= 0 { a.1 } else { b.1 }),
            (Arith::Or | Arith::Xor, _) if a.0 >= 0 && b.0 >= 0 => {
                Self(0, (a.1.max(b.1).max(0) as u64 + 1).next_power_of_two() as i64 - 1)
            }
            (Arith::Rem, _) if b.0 > 0 => Self(if a.0 >= 0 { 0 } else { 1 - b.1 }, b.1 - 1),
            (Arith::Div, _) if a.0 >= 0 && b.0 > 0 => Self(0, a.1 / b.0),
            (Arith::Shr, Some(distance)) => Self(a.0 >> distance, a.1 >> distance),
            (Arith::Ushr, Some(distance)) if a.0 >= 0 => Self(a.0 >> distance, a.1 >> distance),
            (Arith::Ushr, Some(distance)) => Self(0, i64::from(u32::MAX) >> distance),
            _ => Self::ANY,
        };
        // A result that may overflow wraps, and can then be anything.
        if Self::ANY.contains(exact) { exact } else { Self::ANY }
    }

    /// The range that an int has wherever it is.
    pub fn of(graph: &Graph, value: Value) -> Self {
        Self::given(graph, value, &|_| None)
    }

    /// The range of an int at a place where `known` gives bounds for some values.
    pub fn given(graph: &Graph, value: Value, known: &impl Fn(Value) -> Option<Self>) -> Self {
        Self::search(graph, value, known, MAX_DEPTH)
    }

    fn search(graph: &Graph, value: Value, known: &impl Fn(Value) -> Option<Self>, depth: u32) -> Self {
        let value = graph.root(value);
        let derived = Self::derive(graph, value, |operand| match depth.checked_sub(1) {
            Some(depth) => Self::search(graph, operand, known, depth),
            None => graph.as_integer(operand).map_or(Self::ANY, |number| Self(number, number)),
        });
        // An empty range belongs to code that never runs. Forgetting it keeps the arithmetic in bounds.
        known(value).map(|known| known.intersect(derived)).filter(|range| range.0 <= range.1).unwrap_or(derived)
    }
}

#[cfg(test)]
mod tests {
    use super::Arith::{Add, And, Div, Max, Min, Mul, MulHigh, Or, Rem, RotateLeft, Shl, Shr, Sub, Ushr, Xor};
    use super::*;
    use crate::contract::host::Constant::Int;
    use crate::ir::evaluate;

    /// Every range between two of these points, with every such point in it. Near zero that is exhaustive.
    #[test]
    fn the_range_of_an_operation_holds_its_results() {
        let far = [31, 32, 33, 255, 256, 46_341, 1 << 30, i32::MAX - 1, i32::MAX];
        let points: Vec<_> = far.iter().rev().map(|point| !point).chain(-9..=9).chain(far).collect();
        let spans = || (0..points.len()).flat_map(|first| (first..points.len()).map(move |last| (first, last)));
        let range = |(first, last): (usize, usize)| Range(points[first].into(), points[last].into());
        for op in [Add, Sub, Mul, MulHigh, Div, Rem, And, Or, Xor, Shl, Shr, Ushr, RotateLeft, Min, Max] {
            for left in spans() {
                // For each right operand, the results over all left ones.
                let results =
                    |b| points[left.0..=left.1].iter().filter_map(move |&a| evaluate(Op::Arith(op), &[Int(a), Int(b)]));
                let extremes = |&b: &i32| {
                    let numbers =
                        results(b).map(|result| if let Int(number) = result { i64::from(number) } else { panic!() });
                    numbers.fold(Range(i64::MAX, i64::MIN), |all, number| Range(all.0.min(number), all.1.max(number)))
                };
                let columns: Vec<_> = points.iter().map(extremes).collect();
                for right in spans() {
                    let claimed = Range::of_operation(op, range(left), range(right));
                    let holds = columns[right.0..=right.1].iter().all(|&column| claimed.contains(column));
                    assert!(holds, "{op:?} of {:?} and {:?} is not within {claimed:?}", range(left), range(right));
                }
            }
        }
    }
}
