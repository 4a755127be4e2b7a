//! Puts generated classes together.

use std::sync::Arc;

use crate::model::well_known::OBJECT;
use crate::model::{AccessFlags, Class, Code, Method, MethodRef, Proto, Type};

/// The JVM's limit on the parameters of a method, which keeps generated frames small.
pub(super) const MAX_PARAMETERS: usize = 255;

pub(super) fn empty_class(name: Type) -> Class {
    Class { superclass: Some(Type::new(OBJECT)), ..Class::empty(name, AccessFlags::FINAL | AccessFlags::SYNTHETIC) }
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
