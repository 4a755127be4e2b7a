//! What must be linked at run time: calls of method handles, constant handles and types, dynamic constants, and sites
//! with any other bootstrap method.
//!
//! Each gets a `Site` of the core library, in a static field whose annotation says what it links to:
//!
//! ```text
//! invoke-polymorphic {handle, x}, invokeExact, (I)J   =>   (long) site3.invokeExact(handle, new Object[] {x})
//! ```
//!
//! The field is constant. If the handle is too, all of this inlines, and the array and the boxes are never allocated.

use std::sync::Arc;

use super::builder::{Builder, method};
use super::classes::{MAX_PARAMETERS, add_field, add_initializer, add_method};
use crate::model::well_known::{CONSTRUCTOR, METHOD_HANDLE, OBJECT, OBJECT_ARRAY};
use crate::model::{
    AccessFlags, Annotation, CallSite, Class, EncodedValue, FieldRef, InvokeKind, MethodRef, Proto, SystemAnnotation,
    Type,
};

const SITE: &str = "Ljava/lang/invoke/Site;";
const CONSTANT: AccessFlags = AccessFlags::STATIC.union(AccessFlags::FINAL);

fn add_site(class: &mut Class, name: &str, target: EncodedValue) -> Arc<FieldRef> {
    let field = add_field(class, name, &Type::new(SITE), CONSTANT);
    let annotation = Annotation::system(SystemAnnotation::Site, [("value", target)]);
    class.fields.last_mut().into_iter().for_each(|added| added.annotations.push(annotation.clone()));
    field
}

/// Adds the initializer that makes the sites of a class, whose fields are all sites. It links nothing, so it cannot fail.
pub(super) fn initialize_sites(class: &mut Class) {
    let (mut code, _) = Builder::new(None, &[], 2);
    for (field, index) in class.fields.iter().zip(0..) {
        let index = code.int(1, index);
        let site = code.construct(0, &method(SITE, CONSTRUCTOR, &["I"], "V"), &[index]);
        let field = FieldRef { class: class.name.clone(), name: field.name.clone(), ty: field.ty.clone() };
        code.put(&site, None, &Arc::new(field));
    }
    add_initializer(class, code);
}

/// `MethodHandle.invoke` or `invokeExact`, called with the types of `site`.
pub(super) fn invoke(helpers: &mut Class, name: &str, mode: &MethodRef, site: &Proto) -> Option<Arc<MethodRef>> {
    if mode.class.descriptor() != METHOD_HANDLE || !matches!(&*mode.name, "invoke" | "invokeExact") {
        return None;
    }
    let params = std::iter::once(&mode.class).chain(site.params.iter()).cloned().collect();
    let call = method(SITE, &format!("{}$", mode.name), &[METHOD_HANDLE, OBJECT_ARRAY], OBJECT);
    let proto = Proto { params, result: site.result.clone() };
    forward(helpers, name, EncodedValue::MethodType(site.clone()), proto, &call)
}

/// `invoke-custom`, or a dynamic constant.
pub(super) fn custom(helpers: &mut Class, name: &str, site: &Arc<CallSite>) -> Option<Arc<MethodRef>> {
    let call = match site.constant {
        Some(_) => method(SITE, "value$", &[], OBJECT),
        None => method(SITE, "call$", &[OBJECT_ARRAY], OBJECT),
    };
    forward(helpers, name, EncodedValue::Dynamic(Arc::clone(site)), site.proto.clone(), &call)
}

/// Adds a method that passes its arguments to `call` of a new site: the first as they are, and the rest in an array.
fn forward(
    helpers: &mut Class,
    name: &str,
    target: EncodedValue,
    proto: Proto,
    call: &Arc<MethodRef>,
) -> Option<Arc<MethodRef>> {
    if proto.params.len() > MAX_PARAMETERS {
        return None;
    }
    let (mut code, arguments) = Builder::new(None, &proto.params, 4);
    let (plain, rest) = arguments.split_at(call.proto.params.len().saturating_sub(1));
    let mut operands = vec![code.get(3, None, &add_site(helpers, name, target))];
    operands.extend_from_slice(plain);
    if !call.proto.params.is_empty() {
        operands.push(code.box_all(rest)?);
    }
    let result = code.evaluate(0, InvokeKind::Virtual, call, &operands);
    let result = code.convert(0, &result, &proto.result)?;
    code.leave(&result);
    Some(add_method(helpers, name, proto, AccessFlags::STATIC, code.finish()))
}

/// Fills a class whose initializer resolves a constant handle or type, and gives the field that then holds it.
pub(super) fn constant(class: &mut Class, target: EncodedValue, ty: &str) -> Arc<FieldRef> {
    add_site(class, "site", target);
    let (field, (mut code, _)) = (add_field(class, "value", &Type::new(ty), CONSTANT), Builder::new(None, &[], 2));
    let index = code.int(1, 0);
    let site = code.construct(0, &method(SITE, CONSTRUCTOR, &["I"], "V"), &[index]);
    let value = code.evaluate(0, InvokeKind::Virtual, &method(SITE, "value$", &[], OBJECT), &[site]);
    let value = code.cast(0, &value, &field.ty);
    code.put(&value, None, &field);
    add_initializer(class, code);
    field
}
