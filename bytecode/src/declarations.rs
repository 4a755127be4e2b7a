//! What every reader asks of a class's declarations.

use std::collections::HashSet;

use super::names::OBJECT;
use super::{AccessFlags, Class, EncodedValue, Field, Method, Type, nesting};

/// Checks a class as a whole, and moves its nesting out of its annotations.
pub(crate) fn finish_class(class: &mut Class) -> Result<(), String> {
    let name = &class.name;
    let mut named = [name].into_iter().chain(&class.superclass).chain(&class.interfaces);
    if let Some(other) = named.find(|ty| !ty.descriptor().starts_with('L')) {
        return Err(format!("{other} is not a class"));
    }
    if class.superclass.is_none() && name.descriptor() != OBJECT {
        return Err(format!("{name} has no superclass"));
    }
    let mut fields = HashSet::with_capacity(class.fields.len());
    if let Some(field) = class.fields.iter().find(|field| !fields.insert((&field.name, &field.ty))) {
        return Err(format!("{name} declares the field {}:{} twice", field.name, field.ty));
    }
    let mut methods = HashSet::with_capacity(class.methods.len());
    if let Some(method) = class.methods.iter().find(|method| !methods.insert((&method.name, &method.proto))) {
        return Err(format!("{name} declares the method {}{} twice", method.name, method.proto));
    }
    class.annotations.retain(|annotation| nesting::lift(annotation, &mut class.nesting).is_none());
    Ok(())
}

/// Keeps the first of the members that are listed twice, as ART and the smali assembler do. HotSpot refuses them.
pub(crate) fn drop_repeated_members(class: &mut Class) {
    let (mut fields, mut methods) = (HashSet::new(), HashSet::new());
    class.fields.retain(|field| fields.insert((field.name.clone(), field.ty.clone())));
    class.methods.retain(|method| methods.insert((method.name.clone(), method.proto.clone())));
}

/// Checks a field, and gives an integer that it starts with the field's own type.
pub(crate) fn finish_field(field: &mut Field) -> Result<(), String> {
    if field.ty.storage().is_none() {
        return Err(format!("the field {} is void", field.name));
    }
    if let Some(value) = field.initial.take().filter(|_| field.flags.contains(AccessFlags::STATIC)) {
        let mismatch = || format!("the initial value of {} does not fit its type {}", field.name, field.ty);
        field.initial = Some(coerce(value, &field.ty).ok_or_else(mismatch)?);
    }
    Ok(())
}

/// Checks a method's declaration.
pub(crate) fn finish_method(method: &mut Method) -> Result<(), String> {
    let Method { name, flags, proto, .. } = method;
    if method.code.is_some() == flags.intersects(AccessFlags::ABSTRACT | AccessFlags::NATIVE) {
        let fault = if method.code.is_some() { "is abstract or native, but has code" } else { "has no code" };
        return Err(format!("the method {name} {fault}"));
    }
    if name.starts_with('<') {
        let is_static = flags.contains(AccessFlags::STATIC);
        let is_well_formed = match &**name {
            "<init>" => !is_static,
            "<clinit>" => is_static && proto.params.is_empty(),
            _ => false,
        };
        if !is_well_formed || proto.result.storage().is_some() {
            return Err(format!("{name}{proto} is neither a constructor nor a class initializer"));
        }
        flags.insert(AccessFlags::CONSTRUCTOR);
    }
    if method.parameter_annotations.iter().all(Vec::is_empty) {
        method.parameter_annotations = Vec::new();
    }
    Ok(())
}

fn coerce(value: EncodedValue, ty: &Type) -> Option<EncodedValue> {
    use EncodedValue as V;
    const ABOVE_STRING: [&str; 3] = ["Ljava/lang/CharSequence;", "Ljava/lang/Comparable;", "Ljava/io/Serializable;"];
    Some(match (ty.descriptor(), &value) {
        ("Z", V::Boolean(_)) | ("F", V::Float(_)) | ("D", V::Double(_)) => value,
        (OBJECT | "Ljava/lang/String;", V::String(_)) | (OBJECT | "Ljava/lang/Class;", V::Type(_)) => value,
        (descriptor, V::String(_)) if ABOVE_STRING.contains(&descriptor) => value,
        (_, V::Null) if ty.is_reference() => value,
        (descriptor, _) => match (descriptor, value.integer()?) {
            ("Z", number @ 0..=1) => V::Boolean(number == 1),
            ("B", number) => V::Byte(number.try_into().ok()?),
            ("C", number) => V::Char(number.try_into().ok()?),
            ("S", number) => V::Short(number.try_into().ok()?),
            ("I", number) => V::Int(number.try_into().ok()?),
            ("J", number) => V::Long(number),
            _ => return None,
        },
    })
}
