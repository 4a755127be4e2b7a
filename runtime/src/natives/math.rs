//! The floating-point functions that Java cannot express, or not as fast.

use crate::vm::{Native, Thread, natives};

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

/// The address of the function behind a native with `params` double parameters, for compiled code to call.
pub(crate) fn pure_math(class: &str, name: &str, params: usize) -> Option<usize> {
    let function = match (class, name, params) {
        ("java/lang/Math", "sin", 1) => sin as *const (),
        ("java/lang/Math", "cos", 1) => cos as *const (),
        ("java/lang/Math", "tan", 1) => tan as *const (),
        ("java/lang/Math", "exp", 1) => exp as *const (),
        ("java/lang/Math", "log", 1) => log as *const (),
        ("java/lang/Math", "log10", 1) => log10 as *const (),
        ("java/lang/Math", "pow", 2) => pow as *const (),
        _ => return None,
    };
    Some(function as usize)
}

// The platform's functions round correctly almost always, as HotSpot's do, so the two rarely differ. Where one can
// be off by more than the ulp that Java allows, the `libm` crate takes over.

/// A sine, cosine or tangent below this size, or a tangent above its inverse, comes from an angle so near a multiple
/// of pi/2 that most bits cancel in its reduction. glibc keeps too few for that when the angle is large.
const CANCELLED: f64 = 1.0 / (1 << 20) as f64;

extern "C" fn sin(x: f64) -> f64 {
    let sine = x.sin();
    if sine.abs() < CANCELLED && x.abs() > 1.0 { libm::sin(x) } else { sine }
}

extern "C" fn cos(x: f64) -> f64 {
    let cosine = x.cos();
    if cosine.abs() < CANCELLED { libm::cos(x) } else { cosine }
}

extern "C" fn tan(x: f64) -> f64 {
    let tangent = x.tan();
    if (CANCELLED..1.0 / CANCELLED).contains(&tangent.abs()) || x.abs() <= 1.0 { tangent } else { libm::tan(x) }
}

extern "C" fn exp(x: f64) -> f64 {
    x.exp()
}

extern "C" fn log(x: f64) -> f64 {
    x.ln()
}

/// glibc's is off by more than an ulp near 1.
extern "C" fn log10(x: f64) -> f64 {
    libm::log10(x)
}

extern "C" fn pow(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        x * x
    } else if x.abs() == 1.0 && !y.is_finite() {
        // C gives 1 here.
        f64::NAN
    } else {
        x.powf(y)
    }
}
