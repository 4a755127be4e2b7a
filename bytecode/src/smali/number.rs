//! Numeric literals.

use crate::model::EncodedValue;

/// The value of a number, with the type that its suffix gives it.
pub(super) fn parse(word: &str) -> Option<EncodedValue> {
    let (is_negative, magnitude) = word.strip_prefix('-').map_or((false, word), |rest| (true, rest));
    integer(is_negative, magnitude).or_else(|| floating(is_negative, &magnitude.to_ascii_lowercase()))
}

fn integer(is_negative: bool, text: &str) -> Option<EncodedValue> {
    let (digits, bits) = match text.as_bytes().last()? {
        b't' | b'T' => (&text[..text.len() - 1], 8),
        b's' | b'S' => (&text[..text.len() - 1], 16),
        b'l' | b'L' => (&text[..text.len() - 1], 64),
        _ => (text, 32),
    };
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', _, ..] => (digits, 8),
        _ => (digits, 10),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    let value = if is_negative { -magnitude } else { magnitude };
    // A number may be written as unsigned.
    (-(1 << (bits - 1))..1 << bits).contains(&value).then_some(match bits {
        8 => EncodedValue::Byte(value as i8),
        16 => EncodedValue::Short(value as i16),
        32 => EncodedValue::Int(value as i32),
        _ => EncodedValue::Long(value as i64),
    })
}

fn floating(is_negative: bool, text: &str) -> Option<EncodedValue> {
    let is_float = text.ends_with('f');
    let body = text.strip_suffix(['f', 'd']).unwrap_or(text);
    let is_decimal = body.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && (body.len() < text.len() || body.contains(['.', 'e']));
    let magnitude = match body.strip_prefix("0x") {
        Some(digits) => hexadecimal(digits)?,
        None if !is_decimal && !matches!(body, "nan" | "infinity") => return None,
        None if is_float => body.parse::<f32>().ok()?.into(),
        None => body.parse().ok()?,
    };
    let value = if is_negative { -magnitude } else { magnitude };
    Some(if is_float { EncodedValue::Float(value as f32) } else { EncodedValue::Double(value) })
}

/// A number such as `1.8p-3`.
fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::from(i16::try_from(fraction.len()).ok()?);
    // In two steps, since the power alone may be out of range.
    let power = |exponent: i32| 2f64.powi(exponent.clamp(-1000, 1000));
    Some(mantissa as f64 * power(exponent / 2) * power(exponent - exponent / 2))
}
