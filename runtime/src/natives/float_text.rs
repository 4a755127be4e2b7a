//! Decimal digits of floats and doubles.

use std::fmt::LowerExp;

use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/FloatText.decimal(D)Ljava/lang/String;" => print::<f64>,
    "java/lang/FloatText.decimal(F)Ljava/lang/String;" => print::<f32>,
    "java/lang/FloatText.parseDecimal(Ljava/lang/String;Z)D" => parse,
};

fn parse(t: &mut Thread, literal: Ref, to_float: bool) -> Result<f64> {
    let literal = t.non_null(literal)?;
    let literal = t.string(literal);
    Ok(if to_float { literal.parse::<f32>().map(f64::from) } else { literal.parse() }.unwrap_or(f64::NAN))
}

fn print<F: ryu::Float + LowerExp + Into<f64>>(t: &mut Thread, number: F) -> Result<Ref> {
    if (1e-3..1e7).contains(&number.into().abs()) {
        // Here Java's layout is Ryu's.
        return t.new_string(ryu::Buffer::new().format_finite(number));
    }
    t.new_string(&decimal(number))
}

/// The text of `Double.toString` and `Float.toString`, by the rule of JDK 19 and later.
fn decimal<F: ryu::Float + LowerExp + Into<f64>>(number: F) -> String {
    let wide: f64 = number.into();
    let sign = if wide.is_sign_negative() { "-" } else { "" };
    if wide.is_nan() {
        return "NaN".to_owned();
    } else if wide.is_infinite() {
        return format!("{sign}Infinity");
    } else if wide == 0.0 {
        return format!("{sign}0.0");
    }

    let (mut digits, mut exponent) = significant_digits(ryu::Buffer::new().format_finite(number));
    if digits.len() == 1 {
        // Two digits are printed anyway, so Java takes the nearest two: 4.9E-324 and not 5.0E-324.
        (digits, exponent) = significant_digits(&format!("{number:.1e}"));
    }
    let with_point = |whole: usize| {
        let padded = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
    };
    match exponent {
        -3..0 => format!("{sign}0.{}{digits}", "0".repeat((-1 - exponent) as usize)),
        0..7 => with_point(exponent as usize + 1),
        _ => format!("{}E{exponent}", with_point(1)),
    }
}

/// The digits of a decimal literal without the zeros around them, and the power of ten of the first.
fn significant_digits(literal: &str) -> (String, i32) {
    let (number, exponent) =
        literal.trim_start_matches('-').split_once('e').unwrap_or((literal.trim_start_matches('-'), "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_start_matches('0');
    let exponent: i32 = exponent.parse().expect("Rust prints exponents as integers");
    (digits.trim_end_matches('0').to_owned(), exponent + digits.len() as i32 - fraction.len() as i32 - 1)
}
