//! How smali spells modifiers, names and constants.

use super::scanner::is_name_byte;
use crate::model::well_known::{CLASS_INITIALIZER, CONSTRUCTOR};
use crate::model::{
    AccessFlags, Annotation, CallSite, EncodedValue, FieldRef, HandleKind, HandleTarget, MethodHandle, MethodRef,
    Proto, Type,
};

/// Two bits mean one thing on a field and another on a method; the method's name for them comes second.
pub(super) const MODIFIERS: [(AccessFlags, &str); 19] = [
    (AccessFlags::PUBLIC, "public"),
    (AccessFlags::PRIVATE, "private"),
    (AccessFlags::PROTECTED, "protected"),
    (AccessFlags::STATIC, "static"),
    (AccessFlags::FINAL, "final"),
    (AccessFlags::SYNCHRONIZED, "synchronized"),
    (AccessFlags::VOLATILE, "volatile"),
    (AccessFlags::BRIDGE, "bridge"),
    (AccessFlags::TRANSIENT, "transient"),
    (AccessFlags::VARARGS, "varargs"),
    (AccessFlags::NATIVE, "native"),
    (AccessFlags::INTERFACE, "interface"),
    (AccessFlags::ABSTRACT, "abstract"),
    (AccessFlags::STRICT, "strictfp"),
    (AccessFlags::SYNTHETIC, "synthetic"),
    (AccessFlags::ANNOTATION, "annotation"),
    (AccessFlags::ENUM, "enum"),
    (AccessFlags::CONSTRUCTOR, "constructor"),
    (AccessFlags::DECLARED_SYNCHRONIZED, "declared-synchronized"),
];

/// Each modifier with a space after it.
pub(super) fn modifiers(flags: AccessFlags, of_method: bool) -> String {
    let foreign = if of_method { ["volatile", "transient"] } else { ["bridge", "varargs"] };
    let present = MODIFIERS.iter().filter(|(flag, word)| flags.contains(*flag) && !foreign.contains(word));
    present.flat_map(|&(_, word)| [word, " "]).collect()
}

pub(super) fn name(name: &str) -> String {
    let is_plain = name.bytes().all(is_name_byte) || matches!(name, CONSTRUCTOR | CLASS_INITIALIZER);
    if is_plain { name.to_owned() } else { format!("`{name}`") }
}

pub(super) fn ty(ty: &Type) -> String {
    match ty.descriptor().strip_suffix(';').and_then(|text| text.split_once('L')) {
        Some((dimensions, path)) => format!("{dimensions}L{};", join(path.split('/').map(name), "/")),
        None => ty.to_string(),
    }
}

pub(super) fn proto(proto: &Proto) -> String {
    format!("({}){}", join(proto.params.iter().map(ty), ""), ty(&proto.result))
}

pub(super) fn field(field: &FieldRef) -> String {
    format!("{}->{}:{}", ty(&field.class), name(&field.name), ty(&field.ty))
}

pub(super) fn method(method: &MethodRef) -> String {
    format!("{}->{}{}", ty(&method.class), name(&method.name), proto(&method.proto))
}

fn handle_target(target: &HandleTarget) -> String {
    match target {
        HandleTarget::Field(target) => field(target),
        HandleTarget::Method(target) => method(target),
    }
}

pub(super) fn method_handle(handle: &MethodHandle) -> String {
    format!("{}@{}", HandleKind::ALL[handle.kind as usize].1, handle_target(&handle.target))
}

/// An assembler takes sites with equal labels for one site.
pub(super) fn call_site(site: &CallSite, label: usize) -> String {
    let arguments = [text(&site.name), proto(&site.proto)].into_iter().chain(site.arguments.iter().map(value));
    format!("call_site_{label}({})@{}", join(arguments, ", "), handle_target(&site.bootstrap.target))
}

pub(super) fn integer(value: impl Into<i64>) -> String {
    let value: i64 = value.into();
    let (sign, suffix) = (if value < 0 { "-" } else { "" }, if i32::try_from(value).is_ok() { "" } else { "L" });
    format!("{sign}{:#x}{suffix}", value.unsigned_abs())
}

pub(super) fn text(text: &str) -> String {
    string(&Vec::from_iter(text.encode_utf16()))
}

pub(super) fn string(units: &[u16]) -> String {
    format!("\"{}\"", join(units.iter().copied().map(character), ""))
}

fn character(unit: u16) -> String {
    match u8::try_from(unit) {
        Ok(byte @ (b' '..=b'~' | b'\n' | b'\r' | b'\t')) => byte.escape_ascii().to_string(),
        _ => format!("\\u{unit:04x}"),
    }
}

pub(super) fn value(constant: &EncodedValue) -> String {
    use EncodedValue as V;
    match constant {
        V::Null | V::Damaged(_) | V::Dynamic(_) => "null".to_owned(),
        V::Boolean(flag) => flag.to_string(),
        V::Byte(number) => integer(*number) + "t",
        V::Char(unit) => format!("'{}'", character(*unit)),
        V::Short(number) => integer(*number) + "s",
        V::Int(number) => integer(*number),
        V::Long(number) => format!("{number}L"),
        V::Float(number) => format!("{number:?}").replace("inf", "Infinity") + "f",
        V::Double(number) => format!("{number:?}").replace("inf", "Infinity"),
        V::String(units) => string(units),
        V::Type(target) => ty(target),
        V::Field(target) => field(target),
        V::Enum(target) => format!(".enum {}", field(target)),
        V::Method(target) => method(target),
        V::MethodType(target) => proto(target),
        V::MethodHandle(handle) => method_handle(handle),
        V::Array(values) => format!("{{{}}}", join(values.iter().map(value), ", ")),
        V::Annotation(inner) => {
            format!(".subannotation {} {} .end subannotation", ty(&inner.class), join(elements(inner), " "))
        }
    }
}

pub(super) fn elements(annotation: &Annotation) -> impl Iterator<Item = String> {
    annotation.elements.iter().map(|(key, constant)| format!("{} = {}", name(key), value(constant)))
}

pub(super) fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
