//! Constant folding: the value of an operation whose operands are constants.

use super::{Arith, Kind, Math, Op, Relation};
use crate::bytecode::{CompareKind, Storage};
use crate::contract::host::Constant::{self, Double, Float, Int, Long, Null, Object};

/// `None` where the result is not known, or is better left to the machine.
pub fn evaluate(op: Op, operands: &[Constant]) -> Option<Constant> {
    match (op, operands) {
        (Op::Arith(op), &[Int(a), Int(b)]) => integer(op, a.into(), b.into(), 32).map(|result| Int(result as i32)),
        (Op::Arith(op), &[Long(a), Long(b)]) => integer(op, a, b, 64).map(Long),
        (Op::Arith(op), &[Long(a), Int(distance)]) => integer(op, a, distance.into(), 64).map(Long),
        // Floats are computed as doubles. For these operations, rounding twice gives the same as rounding once.
        (Op::Arith(op), &[a, b]) => from_real(real(op, as_real(a)?, as_real(b)?)?, matches!(a, Double(_))),
        (Op::Math(op), &[a]) => math(op, a),
        (Op::Compare(kind), &[a, b]) => {
            let if_unordered = if matches!(kind, CompareKind::FloatLess | CompareKind::DoubleLess) { -1 } else { 1 };
            Some(Int(order(a, b)?.map_or(if_unordered, |order| order as i32)))
        }
        (Op::Test(relation), &[a, b]) => test(relation, a, b).map(|holds| Int(holds.into())),
        (Op::InstanceOf(_), [Null]) => Some(Int(0)),
        (Op::CanCast(_), [Null]) => Some(Int(1)),
        _ => None,
    }
}

/// The operands are sign-extended from `bits`; only that many bits of the result count.
fn integer(op: Arith, a: i64, b: i64, bits: u32) -> Option<i64> {
    let distance = b as u32 % bits;
    Some(match op {
        Arith::Add => a.wrapping_add(b),
        Arith::Sub => a.wrapping_sub(b),
        Arith::Mul => a.wrapping_mul(b),
        Arith::MulHigh => ((i128::from(a) * i128::from(b)) >> bits) as i64,
        Arith::Div | Arith::Rem if b == 0 => return None,
        Arith::Div => a.wrapping_div(b),
        Arith::Rem => a.wrapping_rem(b),
        Arith::And => a & b,
        Arith::Or => a | b,
        Arith::Xor => a ^ b,
        Arith::Shl => a << distance,
        Arith::Shr => a >> distance,
        Arith::Ushr => ((a as u64 & (u64::MAX >> (64 - bits))) >> distance) as i64,
        Arith::RotateLeft if bits == 32 => (a as i32).rotate_left(distance).into(),
        Arith::RotateLeft => a.rotate_left(distance),
        Arith::Min => a.min(b),
        Arith::Max => a.max(b),
    })
}

fn real(op: Arith, a: f64, b: f64) -> Option<f64> {
    match op {
        Arith::Add => Some(a + b),
        Arith::Sub => Some(a - b),
        Arith::Mul => Some(a * b),
        Arith::Div => Some(a / b),
        Arith::Rem => Some(a % b),
        _ => None,
    }
}

fn as_real(constant: Constant) -> Option<f64> {
    match constant {
        Float(bits) => Some(f32::from_bits(bits).into()),
        Double(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// A NaN is not folded, since its bits depend on the processor.
fn from_real(number: f64, is_wide: bool) -> Option<Constant> {
    (!number.is_nan()).then(|| if is_wide { Double(number.to_bits()) } else { Float((number as f32).to_bits()) })
}

fn as_integer(constant: Constant) -> Option<i64> {
    match constant {
        Int(number) => Some(number.into()),
        Long(number) => Some(number),
        _ => None,
    }
}

fn math(op: Math, a: Constant) -> Option<Constant> {
    Some(match (op, a) {
        (Math::Neg, Int(a)) => Int(a.wrapping_neg()),
        (Math::Neg, Long(a)) => Long(a.wrapping_neg()),
        (Math::Abs, Int(a)) => Int(a.wrapping_abs()),
        (Math::Abs, Long(a)) => Long(a.wrapping_abs()),
        (Math::LeadingZeros, Int(a)) => Int(a.leading_zeros() as i32),
        (Math::TrailingZeros, Int(a)) => Int(a.trailing_zeros() as i32),
        (Math::Truncate(Storage::Boolean), Int(a)) => Int((a as u8).into()),
        (Math::Truncate(Storage::Byte), Int(a)) => Int((a as i8).into()),
        (Math::Truncate(Storage::Char), Int(a)) => Int((a as u16).into()),
        (Math::Truncate(Storage::Short), Int(a)) => Int((a as i16).into()),
        (Math::Reinterpret(_), Int(a)) => Float(a as u32),
        (Math::Reinterpret(_), Long(a)) => Double(a as u64),
        (Math::Reinterpret(_), Float(bits)) => Int(bits as i32),
        (Math::Reinterpret(_), Double(bits)) => Long(bits as i64),
        (Math::Convert(to), Int(_) | Long(_)) => match (to, as_integer(a)?) {
            (Kind::Int, a) => Int(a as i32),
            (Kind::Long, a) => Long(a),
            (Kind::Float, a) => Float((a as f32).to_bits()),
            (_, a) => Double((a as f64).to_bits()),
        },
        (Math::Convert(Kind::Int), _) => Int(as_real(a)? as i32),
        (Math::Convert(Kind::Long), _) => Long(as_real(a)? as i64),
        (Math::Convert(to), _) => from_real(as_real(a)?, to.is_wide())?,
        (Math::Neg, _) => from_real(-as_real(a)?, matches!(a, Double(_)))?,
        (Math::Sqrt, _) => from_real(as_real(a)?.sqrt(), true)?,
        _ => return None,
    })
}

/// The inner `None` stands for NaN.
fn order(a: Constant, b: Constant) -> Option<Option<std::cmp::Ordering>> {
    match (as_integer(a), as_integer(b)) {
        (Some(a), Some(b)) => Some(Some(a.cmp(&b))),
        _ => Some(as_real(a)?.partial_cmp(&as_real(b)?)),
    }
}

fn test(relation: Relation, a: Constant, b: Constant) -> Option<bool> {
    Some(match (relation, a, b) {
        (_, Null, _) | (_, _, Null) => a == b,
        // Two different constants may still be the same object.
        (_, Object(_), _) => (a == b).then_some(true)?,
        (Relation::Below, ..) => (as_integer(a)? as u64) < as_integer(b)? as u64,
        (Relation::Equal, ..) => order(a, b)?.is_some_and(|order| order.is_eq()),
        (Relation::Less, ..) => order(a, b)?.is_some_and(|order| order.is_lt()),
        (Relation::LessOrEqual, ..) => order(a, b)?.is_some_and(|order| order.is_le()),
    })
}
