//! `VarHandle`: each access calls a typed method of the core library's class.
//!
//! Those methods take a holder and an index whatever the handle's coordinates are, and every primitive as the bits
//! of a long. A site first asks whether the handle has the shape that the site spells. With a constant handle that
//! folds away, and what is left inlines to one memory operation. Any other handle gets the arguments boxed, and
//! converts them itself.

use std::sync::Arc;

use super::builder::{Builder, Value, method};
use super::conversions::STRING;
use super::{MAX_PARAMETERS, add_method};
use crate::names::OBJECT;
use crate::{AccessFlags, Class, Code, Condition, InvokeKind, MethodRef, Proto, Storage, Type};

const VAR_HANDLE: &str = "Ljava/lang/invoke/VarHandle;";

/// What an access mode does, and how many values it takes. All orderings above plain are volatile.
fn operation(mode: &str) -> Option<(&str, usize)> {
    let suffixes = ["Volatile", "Acquire", "Release", "Opaque", "Plain"];
    let stem = suffixes.iter().find_map(|suffix| mode.strip_suffix(suffix)).unwrap_or(mode);
    Some(match (stem, stem == mode) {
        ("get", true) => ("get", 0),
        ("get", false) => ("getVolatile", 0),
        ("set", true) => ("set", 1),
        ("set", false) => ("setVolatile", 1),
        ("compareAndSet" | "weakCompareAndSet", _) => ("compareAndSet", 2),
        ("compareAndExchange", _) => (stem, 2),
        ("getAndSet" | "getAndAdd" | "getAndBitwiseOr" | "getAndBitwiseAnd" | "getAndBitwiseXor", _) => (stem, 1),
        _ => return None,
    })
}

/// The declared result of the method of `VarHandle` called `mode`, if that is signature-polymorphic.
pub(crate) fn access_mode_result(mode: &str) -> Option<&'static str> {
    Some(match operation(mode)?.0 {
        "set" | "setVolatile" => "V",
        "compareAndSet" => "Z",
        _ => OBJECT,
    })
}

pub(super) fn lower(helpers: &mut Class, name: &str, mode: &MethodRef, site: &Proto) -> Option<Arc<MethodRef>> {
    if mode.class.descriptor() != VAR_HANDLE || site.params.len() > MAX_PARAMETERS {
        return None;
    }
    let (operation, values) = operation(&mode.name)?;
    let params = std::iter::once(&mode.class).chain(site.params.iter()).cloned().collect();
    let proto = Proto { params, result: site.result.clone() };
    let code = boxed_access(operation, &proto)?;
    let boxed = add_method(helpers, &format!("{name}$boxed"), proto.clone(), AccessFlags::STATIC, code);
    Some(match typed_access(operation, values, &boxed) {
        Some(code) => add_method(helpers, name, proto, AccessFlags::STATIC, code),
        None => boxed,
    })
}

/// The letter by which the library knows a type: its descriptor's, or `L` for any reference.
fn kind(ty: &Type) -> u8 {
    if ty.is_reference() { b'L' } else { ty.descriptor().as_bytes()[0] }
}

fn boxed_access(operation: &str, proto: &Proto) -> Option<Code> {
    let (mut code, arguments) = Builder::new(None, &proto.params, 4);
    let (handle, operands) = arguments.split_first()?;
    let array = code.box_all(operands)?;
    let kinds = proto.params[1..].iter().chain([&proto.result]).map(|ty| kind(ty).into()).collect();
    let site = Proto { params: proto.params[1..].into(), result: proto.result.clone() };
    let operation = code.string(1, operation.encode_utf16().collect());
    let descriptor = code.string(3, site.to_string().encode_utf16().collect());
    let call = [handle.clone(), operation, code.string(2, kinds), descriptor, array];
    let access = method(VAR_HANDLE, "access$", &[STRING, STRING, STRING, "[Ljava/lang/Object;"], OBJECT);
    let result = code.evaluate(0, InvokeKind::Virtual, &access, &call);
    let result = code.convert(0, &result, &proto.result)?;
    code.leave(&result);
    Some(code.finish())
}

/// `None` if no handle can have the types that the site spells.
fn typed_access(operation: &str, value_count: usize, boxed: &Arc<MethodRef>) -> Option<Code> {
    let Proto { params, result } = &boxed.proto;
    let (mut code, arguments) = Builder::new(None, params, 4);
    let (handle, operands) = arguments.split_first()?;
    let (coordinates, values) = operands.split_at(operands.len().checked_sub(value_count)?);
    let variable = kind(values.first().map_or(result, |value| &value.ty));
    let (carrier, suffix) = if variable == b'L' { (OBJECT, "Reference$") } else { ("J", "Bits$") };
    let (gives, natural_result) = match operation {
        "set" | "setVolatile" => ("V", b'V'),
        "compareAndSet" => ("Z", b'Z'),
        _ => (carrier, variable),
    };
    let is_arithmetic = operation.starts_with("getAnd") && operation != "getAndSet";
    if variable == b'V'
        || (variable == b'L' && is_arithmetic)
        || values.iter().any(|value| kind(&value.ty) != variable)
        || ![natural_result, b'V'].contains(&kind(result))
    {
        return None;
    }

    let shape = [handle.clone(), code.int(0, (coordinates.len() as i32) << 8 | i32::from(variable))];
    let fits = code.evaluate(0, InvokeKind::Virtual, &method(VAR_HANDLE, "hasShape$", &["I"], "Z"), &shape);
    let other_shape = code.branch(Condition::Eq, &fits, None);
    let mut call = match coordinates {
        [] => vec![handle.clone(), code.int(0, 0), code.int(1, 0)],
        [holder] if holder.ty.is_reference() => vec![handle.clone(), holder.clone(), code.int(1, 0)],
        [holder, index] if holder.ty.is_reference() => {
            let index = Some(index).filter(|index| b"BCSI".contains(&kind(&index.ty)))?;
            vec![handle.clone(), holder.clone(), index.clone()]
        }
        _ => return None,
    };
    call.extend(values.iter().enumerate().map(|(n, value)| to_carrier(&mut code, 2 + n, value)));
    let carried = [OBJECT, "I", carrier, carrier];
    let access = method(VAR_HANDLE, &[operation, suffix].concat(), &carried[..2 + value_count], gives);
    let found = code.evaluate(0, InvokeKind::Virtual, &access, &call);
    let found = if gives == "J" { from_bits(&mut code, found, result) } else { code.convert(0, &found, result)? };
    code.leave(&found);

    code.land([other_shape]);
    let found = code.evaluate(0, InvokeKind::Static, boxed, &arguments);
    code.leave(&found);
    Some(code.finish())
}

fn to_carrier(code: &mut Builder, temporary: usize, value: &Value) -> Value {
    let reinterpret = match value.storage() {
        Storage::Reference => return value.clone(),
        Storage::Float => method("Ljava/lang/Float;", "floatToRawIntBits", &["F"], "I"),
        Storage::Double => method("Ljava/lang/Double;", "doubleToRawLongBits", &["D"], "J"),
        _ => return code.change_number(temporary, value, &Type::new("J")),
    };
    let bits = code.evaluate(temporary, InvokeKind::Static, &reinterpret, std::slice::from_ref(value));
    code.change_number(temporary, &bits, &Type::new("J"))
}

fn from_bits(code: &mut Builder, bits: Value, ty: &Type) -> Value {
    let reinterpret = match ty.storage() {
        None => return bits.typed(ty),
        Some(Storage::Float) => method("Ljava/lang/Float;", "intBitsToFloat", &["I"], "F"),
        Some(Storage::Double) => method("Ljava/lang/Double;", "longBitsToDouble", &["J"], "D"),
        Some(_) => return code.change_number(0, &bits, ty),
    };
    let bits = code.change_number(0, &bits, &reinterpret.proto.params[0]);
    code.evaluate(0, InvokeKind::Static, &reinterpret, &[bits])
}
