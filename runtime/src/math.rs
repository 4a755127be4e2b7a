//! The functions of `java.lang.Math` that no instruction computes. Natives and compiled code both call these, so every
//! mode gives the same bits.

/// The address of the function with this name and `params` double parameters, for compiled code to call.
pub fn address_of(name: &str, params: usize) -> Option<usize> {
    let function = match (name, params) {
        ("sin", 1) => sin as *const (),
        ("cos", 1) => cos as *const (),
        ("tan", 1) => tan as *const (),
        ("exp", 1) => exp as *const (),
        ("log", 1) => log as *const (),
        ("log10", 1) => log10 as *const (),
        ("pow", 2) => pow as *const (),
        _ => return None,
    };
    Some(function as usize)
}

// The platform's functions round correctly almost always, as HotSpot's do, so the two rarely differ. Where one can
// be off by more than the ulp that Java allows, the `libm` crate takes over.

/// A sine, cosine or tangent below this size, or a tangent above its inverse, comes from an angle so near a multiple
/// of pi/2 that most bits cancel in its reduction. glibc keeps too few for that when the angle is large.
const CANCELLED: f64 = 1.0 / (1 << 20) as f64;

pub extern "C" fn sin(x: f64) -> f64 {
    let sine = x.sin();
    if sine.abs() < CANCELLED && x.abs() > 1.0 { libm::sin(x) } else { sine }
}

pub extern "C" fn cos(x: f64) -> f64 {
    let cosine = x.cos();
    if cosine.abs() < CANCELLED { libm::cos(x) } else { cosine }
}

pub extern "C" fn tan(x: f64) -> f64 {
    let tangent = x.tan();
    if (CANCELLED..1.0 / CANCELLED).contains(&tangent.abs()) || x.abs() <= 1.0 { tangent } else { libm::tan(x) }
}

pub extern "C" fn exp(x: f64) -> f64 {
    x.exp()
}

pub extern "C" fn log(x: f64) -> f64 {
    x.ln()
}

/// glibc's is off by more than an ulp near 1.
pub extern "C" fn log10(x: f64) -> f64 {
    libm::log10(x)
}

pub extern "C" fn pow(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        x * x
    } else if x.abs() == 1.0 && !y.is_finite() {
        // C gives 1 here.
        f64::NAN
    } else {
        x.powf(y)
    }
}
