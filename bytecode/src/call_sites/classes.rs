//! Puts generated classes together.

use std::sync::Arc;

use super::builder::Builder;
use crate::model::well_known::{CLASS_INITIALIZER, OBJECT};
use crate::model::{AccessFlags, Class, Code, Field, FieldRef, Insn, Method, MethodRef, Nesting, Proto, Type};

/// The JVM's limit on the parameters of a method, which keeps generated frames small.
pub(super) const MAX_PARAMETERS: usize = 255;

pub(super) fn empty_class(name: Type) -> Class {
    Class { superclass: Some(Type::new(OBJECT)), ..Class::empty(name, AccessFlags::FINAL | AccessFlags::SYNTHETIC) }
}

/// A class that has the rights of `host`.
pub(super) fn generated_class(host: &Class, suffix: &str) -> Class {
    let name = Type::new(format!("{}$${suffix};", host.name.descriptor().trim_end_matches(';')));
    Class { nesting: Nesting { nest_host: Some(host.name.clone()), ..Nesting::default() }, ..empty_class(name) }
}

pub(super) fn add_field(class: &mut Class, name: &str, ty: &Type, flags: AccessFlags) -> Arc<FieldRef> {
    class.fields.push(Field { name: name.into(), ty: ty.clone(), flags, initial: None, annotations: Vec::new() });
    Arc::new(FieldRef { class: class.name.clone(), name: name.into(), ty: ty.clone() })
}

/// Ends `code`, and makes it the class's initializer.
pub(super) fn add_initializer(class: &mut Class, mut code: Builder) {
    code.emit(Insn::ReturnVoid);
    let proto = Proto { params: Arc::default(), result: Type::new("V") };
    add_method(class, CLASS_INITIALIZER, proto, AccessFlags::STATIC | AccessFlags::CONSTRUCTOR, code.finish());
}

pub(super) fn add_method(
    class: &mut Class,
    name: &str,
    proto: Proto,
    flags: AccessFlags,
    code: Code,
) -> Arc<MethodRef> {
    let method = MethodRef { class: class.name.clone(), name: name.into(), proto };
    class.methods.push(Method {
        name: method.name.clone(),
        proto: method.proto.clone(),
        flags,
        code: Some(Arc::new(code)),
        annotations: Vec::new(),
        parameter_annotations: Vec::new(),
    });
    Arc::new(method)
}
