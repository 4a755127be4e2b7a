//! The floating-point functions that Java cannot express, or not as fast.

use crate::exec::{Native, Thread, natives};
use crate::math::{cos, exp, log, log10, pow, sin, tan};

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/Math.sin(D)D" => |_: &mut Thread, x: f64| sin(x),
    "java/lang/Math.cos(D)D" => |_: &mut Thread, x: f64| cos(x),
    "java/lang/Math.tan(D)D" => |_: &mut Thread, x: f64| tan(x),
    "java/lang/Math.exp(D)D" => |_: &mut Thread, x: f64| exp(x),
    "java/lang/Math.log(D)D" => |_: &mut Thread, x: f64| log(x),
    "java/lang/Math.log10(D)D" => |_: &mut Thread, x: f64| log10(x),
    "java/lang/Math.pow(DD)D" => |_: &mut Thread, x: f64, y: f64| pow(x, y),
    "java/lang/Math.sqrt(D)D" => |_: &mut Thread, x: f64| x.sqrt(),
    "java/lang/Math.floor(D)D" => |_: &mut Thread, x: f64| x.floor(),
    "java/lang/Math.ceil(D)D" => |_: &mut Thread, x: f64| x.ceil(),
    "java/lang/Math.rint(D)D" => |_: &mut Thread, x: f64| x.round_ties_even(),
    "java/lang/Math.fma(DDD)D" => |_: &mut Thread, a: f64, b: f64, c: f64| a.mul_add(b, c),
    "java/lang/Math.fma(FFF)F" => |_: &mut Thread, a: f32, b: f32, c: f32| a.mul_add(b, c),
    "java/lang/Float.floatToRawIntBits(F)I" => |_: &mut Thread, x: f32| x.to_bits() as i32,
    "java/lang/Float.intBitsToFloat(I)F" => |_: &mut Thread, bits: i32| f32::from_bits(bits as u32),
    "java/lang/Double.doubleToRawLongBits(D)J" => |_: &mut Thread, x: f64| x.to_bits() as i64,
    "java/lang/Double.longBitsToDouble(J)D" => |_: &mut Thread, bits: i64| f64::from_bits(bits as u64),
};
