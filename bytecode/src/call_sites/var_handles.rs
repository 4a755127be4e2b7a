//! `VarHandle`: each access calls a typed method of the core library's class.
//!
//! Those methods always take an object and an index, whether the variable is a static, a field or an element, and take
//! every primitive as the bits of a long. For `(int) handle.get(array, i)` the generated code is:
//!
//! ```text
//! if (handle.hasShape$(two coordinates, int, "([II)I")) return (int) handle.getBits$(array, i);
//! return (int) handle.access$("get", "LII", "([II)I", new Object[] {array, i});
//! ```
//!
//! With a constant handle the test folds away, and the first call inlines to one memory operation. The second serves a
//! handle whose types differ from the call's, and converts the boxed arguments itself.

use std::sync::Arc;

use super::builder::{Builder, Value, method};
use super::classes::{MAX_PARAMETERS, add_method};
use crate::model::var_handle::Access;
use crate::model::well_known::{OBJECT, OBJECT_ARRAY, STRING, VAR_HANDLE};
use crate::model::{AccessFlags, Class, Code, Condition, InvokeKind, MethodRef, Proto, Storage, Type};

pub(super) fn lower(helpers: &mut Class, name: &str, mode: &MethodRef, site: &Proto) -> Option<Arc<MethodRef>> {
    if mode.class.descriptor() != VAR_HANDLE || site.params.len() > MAX_PARAMETERS {
        return None;
    }
    let operation = Access::of_method(&mode.name)?;
    let params = std::iter::once(&mode.class).chain(site.params.iter()).cloned().collect();
    let proto = Proto { params, result: site.result.clone() };
    let code = boxed_access(operation, &proto)?;
    let boxed = add_method(helpers, &format!("{name}$boxed"), proto.clone(), AccessFlags::STATIC, code);
    Some(match typed_access(operation, &boxed) {
        Some(code) => add_method(helpers, name, proto, AccessFlags::STATIC, code),
        None => boxed,
    })
}

/// The letter by which the library knows a type: its descriptor's, or `L` for any reference.
fn kind(ty: &Type) -> u8 {
    if ty.is_reference() { b'L' } else { ty.descriptor().as_bytes()[0] }
}

fn boxed_access(operation: Access, proto: &Proto) -> Option<Code> {
    let (mut code, arguments) = Builder::new(None, &proto.params, 4);
    let (handle, operands) = arguments.split_first()?;
    let array = code.box_all(operands)?;
    let kinds = proto.params[1..].iter().chain([&proto.result]).map(|ty| kind(ty).into()).collect();
    let site = Proto { params: proto.params[1..].into(), result: proto.result.clone() };
    let operation = code.string(1, operation.name().encode_utf16().collect());
    let descriptor = code.string(3, site.to_string().encode_utf16().collect());
    let call = [handle.clone(), operation, code.string(2, kinds), descriptor, array];
    let access = method(VAR_HANDLE, "access$", &[STRING, STRING, STRING, OBJECT_ARRAY], OBJECT);
    let result = code.evaluate(0, InvokeKind::Virtual, &access, &call);
    let result = code.convert(0, &result, &proto.result)?;
    code.leave(&result);
    Some(code.finish())
}

/// The test of the shape, the typed call, and the call of `boxed`. `None` if no handle can have these exact types.
fn typed_access(operation: Access, boxed: &Arc<MethodRef>) -> Option<Code> {
    let value_count = operation.value_count();
    let Proto { params, result } = &boxed.proto;
    let (mut code, arguments) = Builder::new(None, params, 4);
    let (handle, operands) = arguments.split_first()?;
    let (coordinates, values) = operands.split_at(operands.len().checked_sub(value_count)?);
    let variable = kind(values.first().map_or(result, |value| &value.ty));
    let (carrier, suffix) = if variable == b'L' { (OBJECT, "Reference$") } else { ("J", "Bits$") };
    let gives = operation.fixed_result().unwrap_or(carrier);
    let natural_result = operation.fixed_result().map_or(variable, |descriptor| descriptor.as_bytes()[0]);
    if variable == b'V'
        || (variable == b'L' && operation.is_arithmetic())
        || values.iter().any(|value| kind(&value.ty) != variable)
        || ![natural_result, b'V'].contains(&kind(result))
    {
        return None;
    }

    let shape = code.int(0, (coordinates.len() as i32) << 8 | i32::from(variable));
    let getter = exact_getter(operation, &boxed.proto).map(|proto| proto.to_string()).unwrap_or_default();
    let shape = [handle.clone(), shape, code.string(1, getter.encode_utf16().collect())];
    let fits = code.evaluate(0, InvokeKind::Virtual, &method(VAR_HANDLE, "hasShape$", &["I", STRING], "Z"), &shape);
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
    let access = method(VAR_HANDLE, &[operation.name(), suffix].concat(), &carried[..2 + value_count], gives);
    let found = code.evaluate(0, InvokeKind::Virtual, &access, &call);
    let found = if gives == "J" { from_bits(&mut code, found, result) } else { code.convert(0, &found, result)? };
    code.leave(&found);

    code.land([other_shape]);
    let found = code.evaluate(0, InvokeKind::Static, boxed, &arguments);
    code.leave(&found);
    Some(code.finish())
}

/// The type of `get` for the one handle with exact behaviour that a call fits, if there can be one.
fn exact_getter(operation: Access, call: &Proto) -> Option<Proto> {
    let (coordinates, values) = call.params[1..].split_at(call.params.len() - 1 - operation.value_count());
    let variable = values.first().unwrap_or(&call.result);
    let result = operation.fixed_result().unwrap_or(variable.descriptor());
    let fits = values.iter().all(|value| value == variable) && call.result.descriptor() == result;
    fits.then(|| Proto { params: coordinates.into(), result: variable.clone() })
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
