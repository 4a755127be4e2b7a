//! Java's arithmetic in Cranelift's terms.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I16, I32};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};

use super::by_constant;
use super::convention::machine_type;
use super::emitter::Emitter;
use super::leaf_functions::{double_remainder, float_remainder};
use super::lower::Lowering;
use crate::bytecode::{CompareKind, Storage};
use crate::ir::{Arith, Kind, Math, Value};

/// An operation that is one instruction, on numbers or on vectors.
pub fn binary(out: &mut Emitter, op: Arith, a: clif::Value, b: clif::Value) -> clif::Value {
    let (is_float, ins) = (out.type_of(a).lane_type().is_float(), out.ins());
    match (op, is_float) {
        (Arith::Add, false) => ins.iadd(a, b),
        (Arith::Sub, false) => ins.isub(a, b),
        (Arith::Mul, false) => ins.imul(a, b),
        (Arith::Rem, false) => ins.srem(a, b),
        (Arith::Min, false) => ins.smin(a, b),
        (Arith::Max, false) => ins.smax(a, b),
        (Arith::Add, true) => ins.fadd(a, b),
        (Arith::Sub, true) => ins.fsub(a, b),
        (Arith::Mul, true) => ins.fmul(a, b),
        (Arith::Div, true) => ins.fdiv(a, b),
        (Arith::Min, true) => ins.fmin(a, b),
        (Arith::Max, true) => ins.fmax(a, b),
        (Arith::MulHigh, _) => ins.smulhi(a, b),
        (Arith::And, _) => ins.band(a, b),
        (Arith::Or, _) => ins.bor(a, b),
        (Arith::Xor, _) => ins.bxor(a, b),
        (Arith::Shl, _) => ins.ishl(a, b),
        (Arith::Shr, _) => ins.sshr(a, b),
        (Arith::Ushr, _) => ins.ushr(a, b),
        (Arith::RotateLeft, _) => ins.rotl(a, b),
        (Arith::Div, false) | (Arith::Rem, true) => unreachable!("{op:?} takes more than one instruction"),
    }
}

/// An operation that keeps its operand's type, on a number or on a vector.
pub fn unary(out: &mut Emitter, op: Math, a: clif::Value) -> clif::Value {
    let (is_float, ins) = (out.type_of(a).lane_type().is_float(), out.ins());
    match op {
        Math::Neg if is_float => ins.fneg(a),
        Math::Neg => ins.ineg(a),
        Math::Abs if is_float => ins.fabs(a),
        Math::Abs => ins.iabs(a),
        Math::Sqrt => ins.sqrt(a),
        Math::Floor => ins.floor(a),
        Math::Ceil => ins.ceil(a),
        Math::Rint => ins.nearest(a),
        Math::ReverseBytes => ins.bswap(a),
        _ => unreachable!("{op:?} changes the type"),
    }
}

impl Lowering<'_> {
    pub fn arithmetic(&mut self, op: Arith, left: Value, right: Value) -> clif::Value {
        let (kind, a) = (self.graph.kind(left), self.get(left));
        match (op, self.graph.as_integer(right).filter(|constant| !(-1..=1).contains(constant))) {
            (Arith::Mul, Some(factor)) => return by_constant::multiply(&mut self.out, a, factor),
            (Arith::Div, Some(divisor)) => return by_constant::divide(&mut self.out, a, divisor),
            (Arith::Rem, Some(divisor)) => return by_constant::remainder(&mut self.out, a, divisor),
            _ => {}
        }
        let b = self.get(right);
        match (op, kind) {
            (Arith::Div, Kind::Int | Kind::Long) => self.divide(a, b),
            (Arith::Rem, Kind::Float | Kind::Double) => {
                let function =
                    if kind == Kind::Float { float_remainder as *const () } else { double_remainder as *const () };
                self.call_leaf(function as usize, &[a, b], Some(machine_type(kind))).expect("a result was asked for")
            }
            _ => binary(&mut self.out, op, a, b),
        }
    }

    /// The least number divided by -1 traps in Cranelift, and wraps in Java.
    fn divide(&mut self, a: clif::Value, b: clif::Value) -> clif::Value {
        let (negation, done) = (self.out.cold_block(), self.out.block());
        let is_minus_one = self.out.ins().icmp_imm_s(IntCC::Equal, b, -1);
        self.out.leave_if(is_minus_one, negation);
        let quotient = self.out.ins().sdiv(a, b);
        self.out.jump(done, &[quotient]);
        self.out.switch_to(negation);
        let negated = self.out.ins().ineg(a);
        self.out.jump(done, &[negated]);
        self.out.switch_to(done);
        self.out.param(done, self.out.type_of(a))
    }

    pub fn math(&mut self, op: Math, operand: Value) -> clif::Value {
        let (kind, a) = (self.graph.kind(operand), self.get(operand));
        let ins = self.out.ins();
        let count = match op {
            Math::Neg | Math::Abs | Math::Sqrt | Math::Floor | Math::Ceil | Math::Rint | Math::ReverseBytes => {
                return unary(&mut self.out, op, a);
            }
            Math::Reinterpret(to) => return ins.bitcast(machine_type(to), MemFlagsData::new(), a),
            Math::Convert(to) => return self.convert(a, kind, to),
            Math::Truncate(storage) => {
                let narrow = ins.ireduce(if storage.size() == 1 { I8 } else { I16 }, a);
                let is_signed = matches!(storage, Storage::Byte | Storage::Short);
                return if is_signed {
                    self.out.ins().sextend(I32, narrow)
                } else {
                    self.out.ins().uextend(I32, narrow)
                };
            }
            Math::LeadingZeros => ins.clz(a),
            Math::TrailingZeros => ins.ctz(a),
            Math::BitCount => ins.popcnt(a),
        };
        self.convert(count, kind, Kind::Int)
    }

    fn convert(&mut self, value: clif::Value, from: Kind, to: Kind) -> clif::Value {
        let (ty, ins) = (machine_type(to), self.out.ins());
        match (from.is_float(), to.is_float(), to.is_wide()) {
            _ if from == to => value,
            (false, false, true) => ins.sextend(ty, value),
            (false, false, false) => ins.ireduce(ty, value),
            (false, true, _) => ins.fcvt_from_sint(ty, value),
            (true, false, _) => ins.fcvt_to_sint_sat(ty, value),
            (true, true, true) => ins.fpromote(ty, value),
            (true, true, false) => ins.fdemote(ty, value),
        }
    }

    pub fn foreign_math(&mut self, function: usize, operands: &[Value]) -> clif::Value {
        let args: Vec<_> = operands.iter().map(|&operand| self.get(operand)).collect();
        self.call_leaf(function, &args, Some(F64)).expect("a result was asked for")
    }

    pub fn three_way(&mut self, kind: CompareKind, left: Value, right: Value) -> clif::Value {
        let (a, b) = (self.get(left), self.get(right));
        let sides = match kind {
            CompareKind::Long => {
                [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|test| self.out.ins().icmp(test, a, b))
            }
            CompareKind::FloatLess | CompareKind::DoubleLess => {
                [FloatCC::GreaterThan, FloatCC::UnorderedOrLessThan].map(|test| self.out.ins().fcmp(test, a, b))
            }
            CompareKind::FloatGreater | CompareKind::DoubleGreater => {
                [FloatCC::UnorderedOrGreaterThan, FloatCC::LessThan].map(|test| self.out.ins().fcmp(test, a, b))
            }
        };
        let [above, below] = sides.map(|side| self.out.ins().uextend(I32, side));
        self.out.ins().isub(above, below)
    }
}
