//! Multiplication, division and remainder by a constant, with cheaper instructions.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;

pub fn multiply(out: &mut Emitter, a: Value, factor: i64) -> Value {
    let exponent = |number: i64| (number > 1 && number.count_ones() == 1).then(|| i64::from(number.ilog2()));
    if let Some(distance) = exponent(factor) {
        out.ins().ishl_imm_u(a, distance)
    } else if let Some(distance @ ..=3) = exponent(factor.wrapping_sub(1)) {
        let shifted = out.ins().ishl_imm_u(a, distance);
        out.ins().iadd(a, shifted)
    } else if let Some(distance) = exponent(factor.wrapping_add(1)) {
        let shifted = out.ins().ishl_imm_u(a, distance);
        out.ins().isub(shifted, a)
    } else {
        out.ins().imul_imm_s(a, factor)
    }
}

/// The divisor is none of -1, 0 and 1.
pub fn divide(out: &mut Emitter, a: Value, divisor: i64) -> Value {
    let quotient = divide_by_magnitude(out, a, divisor.unsigned_abs());
    if divisor < 0 { out.ins().ineg(quotient) } else { quotient }
}

/// The divisor is none of -1, 0 and 1.
pub fn remainder(out: &mut Emitter, a: Value, divisor: i64) -> Value {
    let quotient = divide(out, a, divisor);
    let product = multiply(out, quotient, divisor);
    out.ins().isub(a, product)
}

/// Granlund and Montgomery's multiplication by a scaled reciprocal. A shift rounds down, so a negative
/// dividend needs a correction.
fn divide_by_magnitude(out: &mut Emitter, a: Value, magnitude: u64) -> Value {
    let (bits, exponent) = (i64::from(out.type_of(a).bits()), i64::from(magnitude.next_power_of_two().ilog2()));
    let sign = out.ins().sshr_imm_u(a, bits - 1);
    if magnitude.is_power_of_two() {
        let bias = out.ins().ushr_imm_u(sign, bits - exponent);
        let biased = out.ins().iadd(a, bias);
        return out.ins().sshr_imm_u(biased, exponent);
    }
    let scale = bits - 1 + exponent;
    let reciprocal = ((1_u128 << scale) / u128::from(magnitude) + 1) as i64;
    let reciprocal = out.word(reciprocal);
    let floor = if bits == 32 {
        let wide = out.ins().sextend(I64, a);
        let product = out.ins().imul(wide, reciprocal);
        let shifted = out.ins().sshr_imm_u(product, scale);
        out.ins().ireduce(I32, shifted)
    } else {
        // As a signed number the reciprocal is 2^64 too small, which adding the dividend makes up for.
        let high = out.ins().smulhi(a, reciprocal);
        let high = out.ins().iadd(high, a);
        out.ins().sshr_imm_u(high, exponent - 1)
    };
    out.ins().isub(floor, sign)
}
