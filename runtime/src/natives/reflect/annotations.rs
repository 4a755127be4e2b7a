//! Hands annotations to the library, in the form that `jdk.internal.core.reflect.Metadata` describes.

use dexlift_compiler::bytecode::{Annotation, EncodedValue, HandleTarget, MethodHandle, Visibility};

use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Metadata.read(Ljava/lang/Class;IIZ)Ljava/lang/Object;" => read,
};

const CLASS: i32 = 0;
const FIELD: i32 = 1;
const METHOD: i32 = 2;

fn read(t: &mut Thread, mirror: Ref, kind: i32, index: i32, system: bool) -> Result<Ref> {
    let Some(def) = &t.class_of_mirror(mirror).def else { return Ok(Ref::NULL) };
    let wanted = if system { Visibility::System } else { Visibility::Runtime };
    let list = |annotations: &Vec<Annotation>| {
        let visible = annotations.iter().filter(|annotation| annotation.visibility == wanted);
        EncodedValue::Array(visible.cloned().map(EncodedValue::Annotation).collect())
    };
    let value = match kind {
        CLASS => list(&def.annotations),
        FIELD => list(&def.fields[index as usize].annotations),
        METHOD => list(&def.methods[index as usize].annotations),
        _ => EncodedValue::Array(def.methods[index as usize].parameter_annotations.iter().map(list).collect()),
    };
    encode(t, &value)
}

/// An element of a tagged array.
enum Part<'a> {
    Text(&'a str),
    Spelled(String),
    Number(i32),
    Handle(&'a MethodHandle),
    Value(&'a EncodedValue),
}

fn handle_parts(handle: &MethodHandle) -> Vec<Part<'_>> {
    let (class, name, descriptor) = match &handle.target {
        HandleTarget::Field(field) => (&field.class, &field.name, field.ty.to_string()),
        HandleTarget::Method(method) => (&method.class, &method.name, method.proto.to_string()),
    };
    let kind = Part::Number(handle.kind.jvm_number());
    vec![Part::Text("h"), Part::Text(class.descriptor()), Part::Text(name), Part::Spelled(descriptor), kind]
}

fn encode(t: &mut Thread, value: &EncodedValue) -> Result<Ref> {
    use Part::{Handle, Number, Spelled, Text, Value};
    let parts = match value {
        &EncodedValue::Boolean(value) => {
            let class = t.classes.core(Known::BooleanArray);
            return t.new_array(class, 1).inspect(|&array| t.space().set_element(array, 0, u8::from(value)));
        }
        &EncodedValue::Byte(value) => return t.new_array_of(&[value]),
        &EncodedValue::Char(value) => return t.new_array_of(&[value]),
        &EncodedValue::Short(value) => return t.new_array_of(&[value]),
        &EncodedValue::Int(value) => return t.new_array_of(&[value]),
        &EncodedValue::Long(value) => return t.new_array_of(&[value]),
        &EncodedValue::Float(value) => return t.new_array_of(&[value]),
        &EncodedValue::Double(value) => return t.new_array_of(&[value]),
        EncodedValue::String(text) => return t.new_string_utf16(text),
        EncodedValue::Type(class) => vec![Text("c"), Text(class.descriptor())],
        EncodedValue::Enum(constant) => vec![Text("e"), Text(constant.class.descriptor()), Text(&constant.name)],
        EncodedValue::Array(items) => [Text("[")].into_iter().chain(items.iter().map(Value)).collect(),
        EncodedValue::Annotation(annotation) => {
            let elements = annotation.elements.iter().flat_map(|(name, value)| [Text(name), Value(value)]);
            [Text("@"), Text(annotation.class.descriptor())].into_iter().chain(elements).collect()
        }
        EncodedValue::MethodType(proto) => vec![Text("t"), Spelled(proto.to_string())],
        EncodedValue::MethodHandle(handle) => handle_parts(handle),
        EncodedValue::Dynamic(site) => {
            let (proto, constant) = (Spelled(site.proto.to_string()), Number(site.constant.map_or(-1, i32::from)));
            let head = [Text("d"), proto, Text(&site.name), constant, Handle(&site.bootstrap)];
            head.into_iter().chain(site.arguments.iter().map(Value)).collect()
        }
        EncodedValue::Damaged(cause) => return Err(t.throw(Known::AnnotationFormatError, cause)),
        // No element of an annotation has the type of the others.
        _ => return Ok(Ref::NULL),
    };
    tagged(t, &parts)
}

fn tagged(t: &mut Thread, parts: &[Part<'_>]) -> Result<Ref> {
    t.new_object_array(Known::ObjectArray, parts, |t, part| match part {
        Part::Text(text) => t.new_string(text),
        Part::Spelled(text) => t.new_string(text),
        &Part::Number(number) => t.new_array_of(&[number]),
        Part::Handle(handle) => tagged(t, &handle_parts(handle)),
        Part::Value(value) => encode(t, value),
    })
}
