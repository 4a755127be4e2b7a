//! Android's classes: the built-in ones, and those of a JAR that the user gives for where ours end.

use std::iter::successors;
use std::sync::Arc;

use dexlift_compiler::bytecode::{AccessFlags, Class, Code, Field, Insn, Method, Program, ReadError, Type};

use super::platform::{is_framework, starts_with_any};
use super::{Origin, core_library};

/// Classes that need nothing from a device, so that a JAR's real code replaces ours whole, with its nested classes.
const SELF_CONTAINED: [&str; 8] = [
    "Landroid/graphics/Color",
    "Landroid/net/Uri",
    "Landroid/text/TextUtils",
    "Landroid/util/ArrayMap",
    "Landroid/util/LongSparseArray",
    "Landroid/util/Sparse",
    "Lorg/json/",
    "Lorg/xmlpull/v1/XmlPullParserFactory",
];

/// The built-in class of this name, completed from the framework's; else the framework's own. `library` finds the
/// superclasses of a built-in class.
pub(super) fn class(
    framework: Option<&Program>,
    name: &Type,
    library: impl Fn(&Type) -> Option<Arc<Class>>,
) -> Option<Result<(Arc<Class>, Origin), ReadError>> {
    let given = framework.and_then(|framework| framework.class(name)).map(|found| found.map(without_false_values));
    match (core_library::class(name).filter(|_| is_framework(name)), given) {
        (_, Some(Ok(theirs))) if starts_with_any(name, &SELF_CONTAINED) && !has_stubs(&theirs) => {
            Some(Ok((theirs, Origin::App)))
        }
        (Some(Ok(ours)), Some(Ok(theirs))) => {
            let ancestry = successors(Some(ours), |class| library(class.superclass.as_ref()?));
            let below_object: Vec<_> = ancestry.take_while(|class| class.superclass.is_some()).collect();
            Some(Ok((Arc::new(completed(&below_object, &theirs)), Origin::Core)))
        }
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

fn has_stubs(class: &Class) -> bool {
    class.methods.iter().flat_map(|method| &method.code).any(|code| code.load().is_ok_and(|code| is_stub(&code)))
}

/// A stub's static fields hold null or zero, unless they are constants. Without them, a use is a gap.
fn without_false_values(class: Arc<Class>) -> Arc<Class> {
    let is_false = |field: &Field| field.flags.contains(AccessFlags::STATIC) && field.initial.is_none();
    if class.flags.contains(AccessFlags::ENUM) || !class.fields.iter().any(is_false) || !has_stubs(&class) {
        return class;
    }
    let mut class = Arc::unwrap_or_clone(class);
    class.fields.retain(|field| !is_false(field));
    class.methods.retain(|method| &*method.name != "<clinit>");
    Arc::new(class)
}

/// Adds the interfaces, the constants and the methods that our class, the first of `ancestry`, neither declares nor
/// inherits. The other fields stay out, since nothing would give them their values: a method that needs one meets a gap.
fn completed(ancestry: &[Arc<Class>], theirs: &Class) -> Class {
    let ours = &*ancestry[0];
    let mut class = ours.clone();
    class.interfaces.extend(theirs.interfaces.iter().filter(|name| !ours.interfaces.contains(name)).cloned());
    let constants = theirs.fields.iter().filter(|field| field.initial.is_some());
    class.fields.extend(constants.filter(|field| ours.fields.iter().all(|own| own.name != field.name)).cloned());
    let methods = || ancestry.iter().flat_map(|class| &class.methods);
    let is_ours = |method: &Method| methods().any(|own| own.name == method.name && own.proto == method.proto);
    for method in theirs.methods.iter().filter(|method| !is_ours(method) && !method.name.starts_with('<')) {
        // Our subclasses may override what is final there.
        class.methods.push(Method { flags: method.flags - AccessFlags::FINAL, ..method.clone() });
    }
    class
}
