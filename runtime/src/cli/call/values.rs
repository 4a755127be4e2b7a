//! Reads arguments by their parameters' types, and turns results into JSON.

use std::collections::HashMap;

use super::json::Json;
use crate::compiler::bytecode::{Storage, Type};
use crate::{Object, Value};

/// The results that earlier lines of a batch have kept.
pub type Kept = HashMap<String, Value>;

pub const OBJECT: &str = "Ljava/lang/Object;";

/// How results are written.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub is_hex: bool,
}

/// Whether an argument asks for the app's `Context`.
pub fn is_context(json: &Json, ty: &Type) -> bool {
    let types = ["Landroid/content/Context;", "Landroid/content/ContextWrapper;", "Landroid/app/Application;"];
    types.contains(&ty.descriptor()) && *json == Json::text("context")
}

fn from_hex(digits: &str) -> Option<Vec<u8>> {
    let digits: Vec<_> =
        digits.chars().filter(|it| !it.is_whitespace()).map(|it| it.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
}

/// An argument on the command line, where text needs no quotes.
pub fn parse_bare(text: &str, ty: &Type) -> Result<Json, String> {
    let parsed = Json::parse(text);
    let wants_text = matches!(ty.descriptor(), "Ljava/lang/String;" | "Ljava/lang/CharSequence;");
    let characters: Vec<char> = text.chars().collect();
    Ok(match (primitive_of(ty), &characters[..], parsed) {
        (Some(Storage::Char), [character] | ['\'', character, '\''], _) => Json::text(&character.to_string()),
        (_, _, Ok(json @ Json::String(_))) => json,
        _ if ty.descriptor() == "[B" && text.starts_with("hex:") => Json::text(text),
        _ if wants_text && text != "null" => Json::text(text),
        (None, _, Ok(Json::Word(word))) if !ty.is_array() && word != "null" && infer(&word).is_none() => {
            Json::text(text)
        }
        (_, _, Ok(json)) => json,
        (_, _, Err(error)) if ty.is_array() => return Err(error),
        (_, _, Err(_)) => Json::text(text),
    })
}

/// The primitive type that `ty` is, or boxes.
fn primitive_of(ty: &Type) -> Option<Storage> {
    Some(match ty.descriptor() {
        "Z" | "Ljava/lang/Boolean;" => Storage::Boolean,
        "B" | "Ljava/lang/Byte;" => Storage::Byte,
        "C" | "Ljava/lang/Character;" => Storage::Char,
        "S" | "Ljava/lang/Short;" => Storage::Short,
        "I" | "Ljava/lang/Integer;" => Storage::Int,
        "J" | "Ljava/lang/Long;" => Storage::Long,
        "F" | "Ljava/lang/Float;" => Storage::Float,
        "D" | "Ljava/lang/Double;" => Storage::Double,
        _ => return None,
    })
}

pub fn read(json: &Json, ty: &Type, kept: &Kept) -> Result<Value, String> {
    let value = match (json, primitive_of(ty)) {
        (Json::Word(word), _) if word == "null" => ty.is_reference().then_some(Value::Null),
        (Json::Word(word), Some(storage)) => primitive(word, storage),
        (Json::Word(word), None) => infer(word),
        (Json::String(units), Some(Storage::Char)) if units.len() == 1 => Some(Value::Char(units[0])),
        // JSON has no number for NaN or the infinities, and many of its writers none for a large long.
        (Json::String(units), Some(storage @ (Storage::Long | Storage::Float | Storage::Double))) => {
            primitive(&String::from_utf16_lossy(units), storage)
        }
        (Json::String(_), Some(_)) => None,
        (Json::String(units), None) if ty.descriptor() == "[C" => {
            Some(Value::Array(units.iter().copied().map(Value::Char).collect()))
        }
        (Json::String(units), None) if ty.descriptor() == "[B" => {
            String::from_utf16_lossy(units).strip_prefix("hex:").and_then(from_hex).map(Value::Bytes)
        }
        (Json::String(units), None) => Some(Value::from_utf16(units.clone())),
        (Json::Array(items), _) => {
            let element = ty.component().unwrap_or_else(|| Type::new(OBJECT));
            // Bytes are often written as unsigned.
            let read_item = |item: &Json| match item {
                Json::Word(word)
                    if element.descriptor() == "B"
                        && let Ok(byte) = word.parse::<u8>() =>
                {
                    Ok(Value::Byte(byte as i8))
                }
                _ => read(item, &element, kept),
            };
            Some(Value::Array(items.iter().map(read_item).collect::<Result<_, _>>()?))
        }
        (Json::Object(members), _) => match &members[..] {
            [(key, Json::String(name))] if key == "ref" => {
                let name = String::from_utf16_lossy(name);
                Some(kept.get(&name).cloned().ok_or_else(|| format!("no result is kept as {name:?}"))?)
            }
            _ => None,
        },
    };
    value.ok_or_else(|| format!("{:.80} is not a value of type {}", json.to_string(), ty.java_name()))
}

/// The value that a literal has in Java.
fn infer(word: &str) -> Option<Value> {
    let is_float = word.ends_with(['f', 'F']) && integer(word, 64).is_none();
    let floating = if is_float { Storage::Float } else { Storage::Double };
    [Storage::Boolean, Storage::Int, Storage::Long, floating].into_iter().find_map(|storage| primitive(word, storage))
}

fn primitive(word: &str, storage: Storage) -> Option<Value> {
    Some(match storage {
        Storage::Boolean => Value::Boolean(word.parse().ok()?),
        Storage::Byte => Value::Byte(integer(word, 8)? as i8),
        Storage::Short => Value::Short(integer(word, 16)? as i16),
        Storage::Char => Value::Char(integer(word, 32)?.try_into().ok()?),
        Storage::Int => Value::Int(integer(word, 32)? as i32),
        Storage::Long => Value::Long(integer(word, 64)?),
        Storage::Float => Value::Float(floating(word, |value| value as f32)?),
        Storage::Double => Value::Double(floating(word, |value| value)?),
        Storage::Reference => return None,
    })
}

/// An integer of so many bits. As in Java, only decimal digits are bound to the signed range.
fn integer(word: &str, bits: u32) -> Option<i64> {
    let word = word.replace('_', "").to_ascii_lowercase();
    let word = word.strip_suffix('l').filter(|_| bits == 64).unwrap_or(&word);
    let (sign, magnitude) = word.strip_prefix('-').map_or((1, word.trim_start_matches('+')), |rest| (-1, rest));
    let (digits, radix) = match magnitude.as_bytes() {
        [b'0', b'x', ..] => (&magnitude[2..], 16),
        [b'0', b'b', ..] => (&magnitude[2..], 2),
        [b'0', _, ..] => (magnitude, 8),
        _ => (magnitude, 10),
    };
    let value = sign * i128::from(u64::from_str_radix(digits, radix).ok()?);
    let end = if radix == 10 { 1 << (bits - 1) } else { 1 << bits };
    (-(1 << (bits - 1))..end).contains(&value).then_some((value as i64) << (64 - bits) >> (64 - bits))
}

/// Decimal digits are rounded once, straight to `T`.
fn floating<T: std::str::FromStr>(word: &str, narrow: fn(f64) -> T) -> Option<T> {
    let lower = word.replace('_', "").to_ascii_lowercase();
    let body = lower.strip_suffix(['f', 'd']).unwrap_or(&lower);
    let (sign, magnitude) = body.strip_prefix('-').map_or((1.0, body), |rest| (-1.0, rest));
    let Some(digits) = magnitude.strip_prefix("0x") else {
        let is_number =
            body.contains(|c: char| c.is_ascii_digit()) || word.ends_with("NaN") || word.ends_with("Infinity");
        return body.parse().ok().filter(|_| is_number).or_else(|| Some(narrow(integer(word, 64)? as f64)));
    };
    let Some((digits, exponent)) = digits.split_once('p') else { return Some(narrow(integer(word, 64)? as f64)) };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    Some(narrow(sign * libm::scalbn(mantissa as f64, exponent)))
}

/// `describe` gives the JSON for an object that has no plain value.
pub fn write(value: &Value, style: Style, describe: &mut impl FnMut(&Object) -> Json) -> Json {
    let floating = |text: String, is_finite| {
        if is_finite { Json::Word(text) } else { Json::text(&text.replace("inf", "Infinity")) }
    };
    match value {
        Value::Void | Value::Null => Json::word("null"),
        Value::Boolean(value) => Json::word(value),
        Value::Byte(value) => Json::word(value),
        Value::Char(unit) => Json::String(vec![*unit]),
        Value::Short(value) => Json::word(value),
        Value::Int(value) => Json::word(value),
        Value::Long(value) => Json::word(value),
        Value::Float(value) => floating(format!("{value:?}"), value.is_finite()),
        Value::Double(value) => floating(format!("{value:?}"), value.is_finite()),
        Value::String(text) => Json::text(text),
        Value::Utf16(units) => Json::String(units.clone()),
        Value::Bytes(bytes) if style.is_hex => {
            Json::text(&bytes.iter().fold("hex:".to_owned(), |text, byte| text + &format!("{byte:02x}")))
        }
        Value::Bytes(bytes) => Json::Array(bytes.iter().map(|&byte| Json::word(byte as i8)).collect()),
        Value::Array(items) => Json::Array(items.iter().map(|item| write(item, style, describe)).collect()),
        Value::Object(object) => describe(object),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn argument(text: &str, descriptor: &str) -> Option<Value> {
        let ty = Type::new(descriptor);
        read(&parse_bare(text, &ty).ok()?, &ty, &Kept::new()).ok()
    }

    #[test]
    fn arguments_are_read_by_their_type() {
        const STRING: &str = "Ljava/lang/String;";
        let cases = [
            ("0xFFFF_FFFF", "I", Value::Int(-1)),
            ("-0b101", "I", Value::Int(-5)),
            ("017", "S", Value::Short(15)),
            ("-9223372036854775808L", "J", Value::Long(i64::MIN)),
            ("1.5e3f", "F", Value::Float(1500.0)),
            ("-0x1.8p1", "D", Value::Double(-3.0)),
            ("0x1f", "D", Value::Double(31.0)),
            ("-Infinity", "D", Value::Double(f64::NEG_INFINITY)),
            ("7", "C", Value::Char(0x37)),
            ("'a'", "C", Value::Char(0x61)),
            ("65", "C", Value::Char(65)),
            ("12", STRING, "12".into()),
            ("[not json", STRING, "[not json".into()),
            ("null", STRING, Value::Null),
            (r#""null""#, STRING, "null".into()),
            (r#""a\ud800""#, STRING, Value::Utf16(vec![0x61, 0xd800])),
            ("[1, -2, 255]", "[B", Value::Array([1, -2, -1].map(Value::Byte).into())),
            ("hex:00 fF", "[B", Value::Bytes(vec![0, 255])),
            ("5000000000", OBJECT, Value::Long(5_000_000_000)),
            ("info", OBJECT, "info".into()),
        ];
        for (text, descriptor, expected) in cases {
            assert_eq!(argument(text, descriptor), Some(expected), "{text}");
        }
        for (text, descriptor) in [
            ("2147483648", "I"),
            ("128", "B"),
            ("1.5", "I"),
            ("null", "I"),
            ("ab", "C"),
            ("[1,", "[I"),
            ("hex:0", "[B"),
        ] {
            assert_eq!(argument(text, descriptor), None, "{text}");
        }
    }

    #[test]
    fn results_escape_what_could_steer_a_terminal() {
        let value = Value::Array(vec![Value::Utf16(vec![0x1b, 0x9b, 0x202e, 0xd800, 0xe9]), Value::Float(f32::NAN)]);
        let json = write(&value, Style::default(), &mut |_| unreachable!());
        assert_eq!(json.to_string(), r#"["\u001b\u009b\u202e\ud800é", "NaN"]"#);
        assert_eq!(Json::parse(&json.to_string()), Ok(json));
    }
}
