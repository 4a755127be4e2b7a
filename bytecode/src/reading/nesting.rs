//! The system annotations in which DEX and smali keep a class's [`Nesting`].

use crate::model::{AccessFlags, Annotation, EncodedValue, InnerClass, Nesting, SystemAnnotation, Type};

/// Copies the facts of a system annotation about nesting into `nesting`. `None` for any other annotation.
pub(crate) fn lift(annotation: &Annotation, nesting: &mut Nesting) -> Option<()> {
    let kind = annotation.system_kind()?;
    let element = |wanted: &str| annotation.elements.iter().find(|(name, _)| &**name == wanted).map(|(_, value)| value);
    let types = |values: &[EncodedValue]| -> Option<Vec<Type>> {
        values.iter().map(|value| if let EncodedValue::Type(ty) = value { Some(ty.clone()) } else { None }).collect()
    };
    match (kind, &annotation.elements.first()?.1) {
        (SystemAnnotation::InnerClass, _) => {
            let flags = AccessFlags::from_bits_truncate(element("accessFlags")?.integer()? as u32);
            let simple_name = match element("name")? {
                EncodedValue::String(name) => Some(String::from_utf16_lossy(name).into()),
                _ => None,
            };
            nesting.inner = Some(InnerClass { simple_name, flags });
        }
        (SystemAnnotation::EnclosingClass, EncodedValue::Type(class)) => nesting.enclosing_class = Some(class.clone()),
        (SystemAnnotation::EnclosingMethod, EncodedValue::Method(method)) => {
            nesting.enclosing_class = Some(method.class.clone());
            nesting.enclosing_method = Some(method.clone());
        }
        (SystemAnnotation::MemberClasses, EncodedValue::Array(values)) => nesting.member_classes = types(values)?,
        (SystemAnnotation::NestHost, EncodedValue::Type(host)) => nesting.nest_host = Some(host.clone()),
        (SystemAnnotation::NestMembers, EncodedValue::Array(values)) => nesting.nest_members = types(values)?,
        _ => return None,
    }
    Some(())
}

/// The inverse of [`lift`]: `nesting` as system annotations.
pub(crate) fn annotations(nesting: &Nesting) -> Vec<Annotation> {
    let list = |kind, element, types: &[Type]| {
        let values = types.iter().cloned().map(EncodedValue::Type).collect();
        (!types.is_empty()).then(|| Annotation::system(kind, [(element, EncodedValue::Array(values))]))
    };
    let inner = nesting.inner.as_ref().map(|inner| {
        let name = inner.simple_name.as_ref().map(|name| EncodedValue::String(name.encode_utf16().collect()));
        let flags = EncodedValue::Int(inner.flags.bits() as i32);
        Annotation::system(
            SystemAnnotation::InnerClass,
            [("accessFlags", flags), ("name", name.unwrap_or(EncodedValue::Null))],
        )
    });
    let enclosing = match (nesting.enclosing_method.clone(), nesting.enclosing_class.clone()) {
        (Some(method), _) => {
            Some(Annotation::system(SystemAnnotation::EnclosingMethod, [("value", EncodedValue::Method(method))]))
        }
        (None, class) => class
            .map(|class| Annotation::system(SystemAnnotation::EnclosingClass, [("value", EncodedValue::Type(class))])),
    };
    let host = nesting
        .nest_host
        .clone()
        .map(|host| Annotation::system(SystemAnnotation::NestHost, [("host", EncodedValue::Type(host))]));
    let members = list(SystemAnnotation::MemberClasses, "value", &nesting.member_classes);
    let nest = list(SystemAnnotation::NestMembers, "classes", &nesting.nest_members);
    [enclosing, inner, members, host, nest].into_iter().flatten().collect()
}
