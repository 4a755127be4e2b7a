//! Identities of arithmetic and of comparisons.

use super::Simplifier;
use crate::analysis::Range;
use crate::bytecode::CompareKind;
use crate::contract::host::Constant;
use crate::ir::{Arith, Kind, Math, Op, Relation, Value};
use crate::trace::Event;

impl Simplifier<'_, '_> {
    /// Folds an operation on numbers, or puts its operands in their normal order.
    pub(super) fn fold_numbers(&mut self, value: Value, op: Op, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::Arith(op), &[a, b]) if !self.graph.kind(a).is_float() => {
                let (a, b) = if op.commutes() { self.order_operands(value, a, b) } else { (a, b) };
                self.fold_integers(op, a, b)
            }
            (Op::Arith(Arith::Div), &[a, b]) => self.multiply_by_reciprocal(a, b),
            (Op::Math(op), &[a]) => self.fold_math(op, a),
            (Op::Test(relation), &[a, b]) => {
                let (a, b) = if relation == Relation::Equal { self.order_operands(value, a, b) } else { (a, b) };
                self.fold_comparison(relation, a, b)
            }
            (Op::Select, &[test, a, b]) => self.fold_select(test, a, b),
            _ => None,
        }
    }

    /// Puts commuting operands in a canonical order, for value numbering: constants right, null rightmost, and else the
    /// older value left.
    fn order_operands(&mut self, value: Value, a: Value, b: Value) -> (Value, Value) {
        let rank = |operand| {
            let constant = self.graph.as_constant(operand);
            (constant.is_some(), constant == Some(Constant::Null), self.graph.root(operand))
        };
        if rank(a) <= rank(b) {
            return (a, b);
        }
        self.graph[value].args.swap(0, 1);
        (b, a)
    }

    fn integer_like(&mut self, other: Value, number: i64) -> Value {
        self.graph.constant(if self.graph.kind(other) == Kind::Long {
            Constant::Long(number)
        } else {
            Constant::Int(number as i32)
        })
    }

    fn fold_integers(&mut self, op: Arith, a: Value, b: Value) -> Option<Value> {
        let is_same = self.graph.root(a) == self.graph.root(b);
        let inner = self.graph.def(a);
        let has_inner_constant = inner.op == Op::Arith(op) && self.graph.as_integer(inner.args[1]).is_some();
        let inner = has_inner_constant.then(|| (inner.args[0], inner.args[1]));
        Some(match (op, self.graph.as_integer(b)) {
            (Arith::Add | Arith::Sub | Arith::Or | Arith::Xor | Arith::Shl | Arith::Shr | Arith::Ushr, Some(0))
            | (Arith::Mul | Arith::Div, Some(1))
            | (Arith::And, Some(-1)) => a,
            (Arith::Mul | Arith::And, Some(0)) | (Arith::Or, Some(-1)) => b,
            (Arith::Rem, Some(1 | -1)) => self.integer_like(a, 0),
            (Arith::Mul | Arith::Div, Some(-1)) => self.emit(Op::Math(Math::Neg), &[a]),
            (Arith::Sub, Some(number)) => {
                let negated = self.integer_like(a, number.wrapping_neg());
                self.emit(Op::Arith(Arith::Add), &[a, negated])
            }
            (Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor, Some(_))
                if let Some((variable, constant)) = inner =>
            {
                let combined = self.emit(Op::Arith(op), &[constant, b]);
                self.emit(Op::Arith(op), &[variable, combined])
            }
            (Arith::Div | Arith::Rem, Some(divisor @ 2..))
                if divisor.count_ones() == 1 && self.is_within(a, Range(0, i64::MAX)) =>
            {
                let (op, operand) =
                    if op == Arith::Div { (Arith::Shr, divisor.ilog2().into()) } else { (Arith::And, divisor - 1) };
                let operand = self.integer_like(a, operand);
                self.emit(Op::Arith(op), &[a, operand])
            }
            (Arith::Sub | Arith::Xor, _) if is_same => self.integer_like(a, 0),
            (Arith::And | Arith::Or | Arith::Min | Arith::Max, _) if is_same => a,
            (Arith::Or, None) => self.rotation(a, b).or_else(|| self.rotation(b, a))?,
            _ => return None,
        })
    }

    /// Turns `x << n | x >>> (width - n)` into a rotation.
    fn rotation(&mut self, high: Value, low: Value) -> Option<Value> {
        let (graph, (left, right)) = (&*self.graph, (self.graph.def(high), self.graph.def(low)));
        if (left.op, right.op) != (Op::Arith(Arith::Shl), Op::Arith(Arith::Ushr)) {
            return None;
        }
        let is_whole_turn = |distance: i32| distance % if left.ty.kind == Kind::Long { 64 } else { 32 } == 0;
        let undoes = |a: Value, b: Value| match (graph.def(a).op, &graph.def(a).args[..]) {
            (Op::Math(Math::Neg), &[negated]) => graph.root(negated) == graph.root(b),
            (Op::Arith(Arith::Sub), &[turn, subtracted]) => {
                graph.as_int(turn).is_some_and(is_whole_turn) && graph.root(subtracted) == graph.root(b)
            }
            _ => graph.as_int(a).zip(graph.as_int(b)).is_some_and(|(a, b)| is_whole_turn(a.wrapping_add(b))),
        };
        let (operand, up, down) = (left.args[0], left.args[1], right.args[1]);
        if graph.root(operand) != graph.root(right.args[0]) || !(undoes(up, down) || undoes(down, up)) {
            return None;
        }
        self.trace.count(Event::SimplifyRotation);
        Some(self.emit(Op::Arith(Arith::RotateLeft), &[operand, up]))
    }

    /// Turns a division of doubles by a power of two into a multiplication, since that reciprocal is exact.
    fn multiply_by_reciprocal(&mut self, a: Value, divisor: Value) -> Option<Value> {
        let Constant::Double(bits) = self.graph.as_constant(divisor)? else { return None };
        let reciprocal = f64::from_bits(bits).recip();
        (bits << 12 == 0 && reciprocal.is_normal()).then(|| {
            let reciprocal = self.graph.constant(Constant::Double(reciprocal.to_bits()));
            self.emit(Op::Arith(Arith::Mul), &[a, reciprocal])
        })
    }

    fn is_within(&self, value: Value, range: Range) -> bool {
        self.graph.kind(value) == Kind::Int && range.contains(Range::of(self.graph, value))
    }

    fn is_widened_int(&self, long: Value) -> bool {
        let inst = self.graph.def(long);
        inst.op == Op::Math(Math::Convert(Kind::Long)) && self.graph.kind(inst.args[0]) == Kind::Int
    }

    fn fold_math(&mut self, op: Math, a: Value) -> Option<Value> {
        let inner = self.graph.def(a);
        match (op, inner.op) {
            (Math::Truncate(storage), _) => self.is_within(a, Range::of_storage(storage)).then_some(a),
            (Math::Reinterpret(_), Op::Math(Math::Reinterpret(_))) | (Math::Neg, Op::Math(Math::Neg)) => {
                Some(inner.args[0])
            }
            (Math::Convert(Kind::Int), Op::Math(Math::Convert(Kind::Long))) => {
                Some(inner.args[0]).filter(|&original| self.graph.kind(original) == Kind::Int)
            }
            // The low half of a sum is the sum of the low halves, which is an index that the loop passes understand.
            (Math::Convert(Kind::Int), Op::Arith(op @ (Arith::Add | Arith::Sub)))
                if inner.ty.kind == Kind::Long && inner.args.iter().any(|&arg| self.is_widened_int(arg)) =>
            {
                let halves =
                    [inner.args[0], inner.args[1]].map(|arg| self.emit(Op::Math(Math::Convert(Kind::Int)), &[arg]));
                Some(self.emit(Op::Arith(op), &halves))
            }
            (Math::Reinterpret(_), Op::Phi) => self.equivalent_phi(op, self.graph.root(a)),
            _ => None,
        }
    }

    /// For a phi of untyped constants that is used as a float or a double: makes a second phi, of those constants in
    /// that type.
    fn equivalent_phi(&mut self, reinterpret: Math, phi: Value) -> Option<Value> {
        let cfg = self.cfg;
        let mut near = std::iter::successors(Some(self.block), |&block| cfg.idom(block)).take(8);
        let (block, index) =
            near.find_map(|block| Some((block, self.graph[block].params.iter().position(|&param| param == phi)?)))?;
        let twin_input = |input| super::evaluate(Op::Math(reinterpret), &[self.graph.as_constant(input)?]);
        let inputs: Vec<_> = cfg.inputs(self.graph, block, index).map(twin_input).collect::<Option<_>>()?;
        // The parameters of the entry have no inputs.
        if inputs.is_empty() {
            return None;
        }
        for (&pred, input) in cfg.preds(block).iter().zip(inputs) {
            let input = self.graph.constant(input);
            self.graph[pred].end.args.push(input);
        }
        let ty = self.graph.result_type(Op::Math(reinterpret), &[phi]);
        Some(self.graph.add_param(block, ty, self.pos))
    }

    fn negation(&mut self, test: Value) -> Value {
        let one = self.graph.int(1);
        self.emit(Op::Arith(Arith::Xor), &[test, one])
    }

    /// Strips the `xor 1` from a negated test, and tells whether there was one.
    pub(super) fn without_negation(&self, test: Value) -> (Value, bool) {
        let inst = self.graph.def(test);
        if inst.op == Op::Arith(Arith::Xor)
            && self.graph.as_int(inst.args[1]) == Some(1)
            && self.is_within(inst.args[0], Range(0, 1))
        {
            return (self.graph.root(inst.args[0]), true);
        }
        (self.graph.root(test), false)
    }

    fn fold_comparison(&mut self, relation: Relation, a: Value, b: Value) -> Option<Value> {
        if self.graph.root(a) == self.graph.root(b) && !self.graph.kind(a).is_float() {
            return Some(self.graph.int((relation == Relation::Equal).into()));
        }
        match (relation, self.graph.as_int(a), self.graph.as_int(b)) {
            (Relation::Equal, _, Some(0)) if self.is_within(a, Range(0, 1)) => Some(self.negation(a)),
            (Relation::Equal, _, Some(1)) if self.is_within(a, Range(0, 1)) => Some(a),
            (Relation::Equal | Relation::Less, _, Some(0)) => self.test_sign(a, relation, false),
            (Relation::Less, Some(0), _) => self.test_sign(b, relation, true),
            _ => None,
        }
    }

    /// Turns `compare(a, b) < 0` into `a < b`, and likewise for `== 0` and `> 0`. If NaN makes the test true, the
    /// result is the negation of the opposite comparison.
    fn test_sign(&mut self, sign: Value, relation: Relation, is_positive: bool) -> Option<Value> {
        let (Op::Compare(kind), &[a, b]) = (self.graph.def(sign).op, &self.graph.def(sign).args[..]) else {
            return None;
        };
        let (low, high) = if is_positive { (b, a) } else { (a, b) };
        let holds_for_nan = match kind {
            CompareKind::Long => false,
            CompareKind::FloatLess | CompareKind::DoubleLess => !is_positive,
            CompareKind::FloatGreater | CompareKind::DoubleGreater => is_positive,
        };
        if relation == Relation::Less && holds_for_nan {
            let opposite = self.emit(Op::Test(Relation::LessOrEqual), &[high, low]);
            return Some(self.negation(opposite));
        }
        Some(self.emit(Op::Test(relation), &[low, high]))
    }

    fn fold_select(&mut self, test: Value, a: Value, b: Value) -> Option<Value> {
        if let (test, true) = self.without_negation(test) {
            return Some(self.emit(Op::Select, &[test, b, a]));
        }
        match (self.graph.as_int(test), self.graph.as_int(a), self.graph.as_int(b)) {
            (Some(outcome), ..) => Some(if outcome != 0 { a } else { b }),
            (_, Some(1), Some(0)) if self.is_within(test, Range(0, 1)) => Some(test),
            (_, Some(0), Some(1)) if self.is_within(test, Range(0, 1)) => Some(self.negation(test)),
            _ => (a == b).then_some(a),
        }
    }
}
