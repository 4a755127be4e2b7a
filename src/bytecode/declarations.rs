//! What every reader asks of a class's declarations, and the system annotations that stand for its [`Nesting`].

use std::collections::HashSet;

use super::{AccessFlags, Annotation, Class, EncodedValue, Field, InnerClass, Method, Nesting, Type, Visibility};

const OBJECT: &str = "Ljava/lang/Object;";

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
    class.annotations.retain(|annotation| lift(annotation, &mut class.nesting).is_none());
    Ok(())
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
        (descriptor, _) => match (descriptor, integer(&value)?) {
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

/// The value of any kind of integer.
pub(crate) fn integer(value: &EncodedValue) -> Option<i64> {
    Some(match *value {
        EncodedValue::Boolean(value) => value.into(),
        EncodedValue::Byte(value) => value.into(),
        EncodedValue::Char(value) => value.into(),
        EncodedValue::Short(value) => value.into(),
        EncodedValue::Int(value) => value.into(),
        EncodedValue::Long(value) => value,
        _ => return None,
    })
}

/// Records what `annotation` says of nesting; `None` if it says nothing of that.
fn lift(annotation: &Annotation, nesting: &mut Nesting) -> Option<()> {
    let kind = annotation.class.descriptor().strip_prefix("Ldalvik/annotation/")?;
    let element = |wanted: &str| annotation.elements.iter().find(|(name, _)| &**name == wanted).map(|(_, value)| value);
    let types = |values: &[EncodedValue]| -> Option<Vec<Type>> {
        values.iter().map(|value| if let EncodedValue::Type(ty) = value { Some(ty.clone()) } else { None }).collect()
    };
    match (kind, &annotation.elements.first()?.1) {
        ("InnerClass;", _) => {
            let flags = AccessFlags::from_bits_truncate(integer(element("accessFlags")?)? as u32);
            let simple_name = match element("name")? {
                EncodedValue::String(name) => Some(String::from_utf16_lossy(name).into()),
                _ => None,
            };
            nesting.inner = Some(InnerClass { simple_name, flags });
        }
        ("EnclosingClass;", EncodedValue::Type(class)) => nesting.enclosing_class = Some(class.clone()),
        ("EnclosingMethod;", EncodedValue::Method(method)) => {
            nesting.enclosing_class = Some(method.class.clone());
            nesting.enclosing_method = Some(method.clone());
        }
        ("MemberClasses;", EncodedValue::Array(values)) => nesting.member_classes = types(values)?,
        ("NestHost;", EncodedValue::Type(host)) => nesting.nest_host = Some(host.clone()),
        ("NestMembers;", EncodedValue::Array(values)) => nesting.nest_members = types(values)?,
        _ => return None,
    }
    Some(())
}

/// The system annotations that say what `nesting` says.
pub(crate) fn nesting_annotations(nesting: &Nesting) -> Vec<Annotation> {
    let system = |kind: &str, elements: Vec<(&str, EncodedValue)>| Annotation {
        visibility: Visibility::System,
        class: Type::new(format!("Ldalvik/annotation/{kind};")),
        elements: elements.into_iter().map(|(name, value)| (name.into(), value)).collect(),
    };
    let list = |kind, element, types: &[Type]| {
        let values = types.iter().cloned().map(EncodedValue::Type).collect();
        (!types.is_empty()).then(|| system(kind, vec![(element, EncodedValue::Array(values))]))
    };
    let inner = nesting.inner.as_ref().map(|inner| {
        let name = inner.simple_name.as_ref().map(|name| EncodedValue::String(name.encode_utf16().collect()));
        let flags = EncodedValue::Int(inner.flags.bits() as i32);
        system("InnerClass", vec![("accessFlags", flags), ("name", name.unwrap_or(EncodedValue::Null))])
    });
    let enclosing = match (nesting.enclosing_method.clone(), nesting.enclosing_class.clone()) {
        (Some(method), _) => Some(system("EnclosingMethod", vec![("value", EncodedValue::Method(method))])),
        (None, class) => class.map(|class| system("EnclosingClass", vec![("value", EncodedValue::Type(class))])),
    };
    let host = nesting.nest_host.clone().map(|host| system("NestHost", vec![("host", EncodedValue::Type(host))]));
    let members = list("MemberClasses", "value", &nesting.member_classes);
    let nest = list("NestMembers", "classes", &nesting.nest_members);
    [enclosing, inner, members, host, nest].into_iter().flatten().collect()
}
