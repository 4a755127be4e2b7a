//! The checks of a class's declarations that are the same for every reader.

use std::collections::HashSet;

use super::nesting;
use crate::model::well_known::{CLASS, CLASS_INITIALIZER, CONSTRUCTOR, OBJECT, SERIALIZABLE, STRING};
use crate::model::{AccessFlags, Class, EncodedValue, Field, Method, Storage, Type};

/// Checks a class as a whole, and moves its nesting out of its annotations.
pub(crate) fn finish_class(class: &mut Class) -> Result<(), String> {
    let name = &class.name;
    let mut named = [name].into_iter().chain(&class.superclass).chain(&class.interfaces);
    if let Some(other) = named.find(|ty| !ty.is_class()) {
        return Err(format!("{other} is not a class"));
    }
    if class.superclass.is_none() && !name.is_object() {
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

/// Checks a field, and converts its initial value to the field's type: smali's `= 1` suits a `long` too.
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
            CONSTRUCTOR => !is_static,
            CLASS_INITIALIZER => is_static && proto.params.is_empty(),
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
    const ABOVE_STRING: [&str; 4] = [OBJECT, SERIALIZABLE, "Ljava/lang/CharSequence;", "Ljava/lang/Comparable;"];
    let fits = match (ty.storage()?, &value) {
        (Storage::Boolean, _) => return value.integer().filter(|n| matches!(n, 0 | 1)).map(|n| V::Boolean(n == 1)),
        (Storage::Byte, _) => return value.integer()?.try_into().ok().map(V::Byte),
        (Storage::Char, _) => return value.integer()?.try_into().ok().map(V::Char),
        (Storage::Short, _) => return value.integer()?.try_into().ok().map(V::Short),
        (Storage::Int, _) => return value.integer()?.try_into().ok().map(V::Int),
        (Storage::Long, _) => return value.integer().map(V::Long),
        (Storage::Float, V::Float(_)) | (Storage::Double, V::Double(_)) | (Storage::Reference, V::Null) => true,
        (Storage::Reference, V::String(_)) => ty.descriptor() == STRING || ABOVE_STRING.contains(&ty.descriptor()),
        (Storage::Reference, V::Type(_)) => matches!(ty.descriptor(), OBJECT | CLASS),
        (Storage::Float | Storage::Double | Storage::Reference, _) => false,
    };
    fits.then_some(value)
}
