//! Android's classes: the built-in ones, and those of a JAR that the user gives for where ours end.

use std::sync::Arc;

use dexlift_compiler::bytecode::{AccessFlags, Class, Code, Insn, Method, Program, ReadError, Type};

use super::platform::is_framework;
use super::{Origin, core_library};

/// The built-in class of this name, completed from the framework's; else the framework's own.
pub(super) fn class(framework: Option<&Program>, name: &Type) -> Option<Result<(Arc<Class>, Origin), ReadError>> {
    let given = framework.and_then(|framework| framework.class(name)).map(|found| found.map(without_false_values));
    match (core_library::class(name).filter(|_| is_framework(name)), given) {
        (Some(Ok(ours)), Some(Ok(theirs))) => Some(Ok((Arc::new(completed(&ours, &theirs)), Origin::Core))),
        (Some(ours), _) => Some(ours.map(|def| (def, Origin::Core))),
        (None, theirs) => Some(theirs?.map(|def| (def, Origin::App))),
    }
}

/// Whether code is all that the SDK's `android.jar` has for a method.
pub(super) fn is_stub(code: &Code) -> bool {
    let is_mark =
        |insn: &Insn| matches!(insn, Insn::ConstString { text, .. } if text.iter().copied().eq("Stub!".encode_utf16()));
    code.insns.iter().any(is_mark)
}

/// A stub's static fields hold null or zero, unless they are constants. Without them, a use is a gap.
fn without_false_values(class: Arc<Class>) -> Arc<Class> {
    let has_stub = |method: &Method| method.code.iter().any(|code| code.load().is_ok_and(|code| is_stub(&code)));
    let is_false = |field: &dexlift_compiler::bytecode::Field| {
        field.flags.contains(AccessFlags::STATIC) && field.initial.is_none()
    };
    if class.flags.contains(AccessFlags::ENUM)
        || !class.fields.iter().any(is_false)
        || !class.methods.iter().any(has_stub)
    {
        return class;
    }
    let mut class = Arc::unwrap_or_clone(class);
    class.fields.retain(|field| !is_false(field));
    class.methods.retain(|method| &*method.name != "<clinit>");
    Arc::new(class)
}

/// Adds the interfaces, the constants and the methods that our class lacks. The other fields stay out, since nothing
/// would give them their values: a method that needs one meets a gap.
fn completed(ours: &Class, theirs: &Class) -> Class {
    let mut class = ours.clone();
    class.interfaces.extend(theirs.interfaces.iter().filter(|name| !ours.interfaces.contains(name)).cloned());
    let constants = theirs.fields.iter().filter(|field| field.initial.is_some());
    class.fields.extend(constants.filter(|field| ours.fields.iter().all(|own| own.name != field.name)).cloned());
    let is_ours = |method: &Method| ours.methods.iter().any(|own| own.name == method.name && own.proto == method.proto);
    for method in theirs.methods.iter().filter(|method| !is_ours(method) && !method.name.starts_with('<')) {
        // Our subclasses may override what is final there.
        class.methods.push(Method { flags: method.flags - AccessFlags::FINAL, ..method.clone() });
    }
    class
}
