//! The system annotations in which DEX and smali keep a class's [`Nesting`].

use super::{AccessFlags, Annotation, EncodedValue, InnerClass, Nesting, Type};

/// Records what `annotation` says of nesting; `None` if it says nothing of that.
pub(super) fn lift(annotation: &Annotation, nesting: &mut Nesting) -> Option<()> {
    let kind = annotation.class.descriptor().strip_prefix("Ldalvik/annotation/")?;
    let element = |wanted: &str| annotation.elements.iter().find(|(name, _)| &**name == wanted).map(|(_, value)| value);
    let types = |values: &[EncodedValue]| -> Option<Vec<Type>> {
        values.iter().map(|value| if let EncodedValue::Type(ty) = value { Some(ty.clone()) } else { None }).collect()
    };
    match (kind, &annotation.elements.first()?.1) {
        ("InnerClass;", _) => {
            let flags = AccessFlags::from_bits_truncate(element("accessFlags")?.integer()? as u32);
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
pub(super) fn annotations(nesting: &Nesting) -> Vec<Annotation> {
    let list = |kind, element, types: &[Type]| {
        let values = types.iter().cloned().map(EncodedValue::Type).collect();
        (!types.is_empty()).then(|| Annotation::system(kind, [(element, EncodedValue::Array(values))]))
    };
    let inner = nesting.inner.as_ref().map(|inner| {
        let name = inner.simple_name.as_ref().map(|name| EncodedValue::String(name.encode_utf16().collect()));
        let flags = EncodedValue::Int(inner.flags.bits() as i32);
        Annotation::system("InnerClass", [("accessFlags", flags), ("name", name.unwrap_or(EncodedValue::Null))])
    });
    let enclosing = match (nesting.enclosing_method.clone(), nesting.enclosing_class.clone()) {
        (Some(method), _) => Some(Annotation::system("EnclosingMethod", [("value", EncodedValue::Method(method))])),
        (None, class) => {
            class.map(|class| Annotation::system("EnclosingClass", [("value", EncodedValue::Type(class))]))
        }
    };
    let host =
        nesting.nest_host.clone().map(|host| Annotation::system("NestHost", [("host", EncodedValue::Type(host))]));
    let members = list("MemberClasses", "value", &nesting.member_classes);
    let nest = list("NestMembers", "classes", &nesting.nest_members);
    [enclosing, inner, members, host, nest].into_iter().flatten().collect()
}
