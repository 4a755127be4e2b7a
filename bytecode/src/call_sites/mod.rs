//! Turns the call sites that javac and D8 emit into plain calls of generated classes.
//!
//! `java.lang.invoke` never links a site at run time. Each known kind of site becomes one `invoke-static` with
//! the same operands, so no instruction moves. The generated code is verified like any other, so a malformed
//! site can do no harm; one that is not understood stays as it is.

mod builder;
mod conversions;
mod lambdas;
mod proxies;
mod records;
mod strings;
mod switches;
mod var_handles;

use std::sync::Arc;

pub use self::proxies::proxy_class;
pub(super) use self::var_handles::access_mode_result;
use super::{
    AccessFlags, CallSite, Class, Code, HandleKind, HandleTarget, Insn, InvokeKind, Method, MethodRef, Nesting, Proto,
    Type,
};

/// Rewrites lambdas, string concatenation, the methods of records, pattern switches and `VarHandle` accesses in
/// `code`, the body of the method at `method_index` in `class`. Gives the classes that the new code calls.
///
/// Their names hold a `.`, so no input can name them. They need the access rights of `class`, which is their
/// `nest_host`. `code` need not be verified.
pub fn lower_call_sites(class: &Class, method_index: usize, mut code: Code) -> (Code, Vec<Class>) {
    let mut classes = Vec::new();
    let mut helpers = None;
    for (pc, insn) in code.insns.iter_mut().enumerate() {
        let (Insn::InvokeCustom { args, .. } | Insn::InvokePolymorphic { args, .. }) = insn else { continue };
        let args = args.clone();
        let helpers = helpers.get_or_insert_with(|| generated_class(class, &format!("Sites.{method_index}")));
        let name = format!("site{pc}");
        let target = match insn {
            Insn::InvokePolymorphic { method, proto, .. } => var_handles::lower(helpers, &name, method, proto),
            Insn::InvokeCustom { site, .. } if is_lambda(site) => {
                let mut lambda = generated_class(class, &format!("Lambda.{method_index}_{pc}"));
                lambdas::lower(&mut lambda, site).inspect(|_| classes.push(lambda))
            }
            Insn::InvokeCustom { site, .. } => helper_code(class, site)
                .map(|code| add_method(helpers, &name, site.proto.clone(), AccessFlags::STATIC, code)),
            _ => None,
        };
        if let Some(method) = target {
            *insn = Insn::Invoke { kind: InvokeKind::Static, method, args };
        }
    }
    classes.extend(helpers.filter(|helpers| !helpers.methods.is_empty()));
    (code, classes)
}

/// The JVM's limit on the parameters of a method, which keeps generated frames small.
const MAX_PARAMETERS: usize = 255;

/// The class and the name of a site's bootstrap method.
fn bootstrap(site: &CallSite) -> Option<(&str, &str)> {
    let HandleTarget::Method(method) = &site.bootstrap.target else { return None };
    (site.bootstrap.kind == HandleKind::InvokeStatic && site.proto.params.len() <= MAX_PARAMETERS)
        .then(|| (method.class.descriptor(), &*method.name))
}

fn is_lambda(site: &CallSite) -> bool {
    matches!(bootstrap(site), Some(("Ljava/lang/invoke/LambdaMetafactory;", "metafactory" | "altMetafactory")))
}

/// The body of a static method that does what `site` does.
fn helper_code(host: &Class, site: &CallSite) -> Option<Code> {
    match bootstrap(site)? {
        ("Ljava/lang/invoke/StringConcatFactory;", "makeConcat") => strings::concatenate_all(site),
        ("Ljava/lang/invoke/StringConcatFactory;", "makeConcatWithConstants") => strings::follow_recipe(site),
        ("Ljava/lang/runtime/ObjectMethods;", "bootstrap") => records::lower(host, site),
        ("Ljava/lang/runtime/SwitchBootstraps;", "typeSwitch") => switches::lower(site, false),
        ("Ljava/lang/runtime/SwitchBootstraps;", "enumSwitch") => switches::lower(site, true),
        _ => None,
    }
}

fn generated_class(host: &Class, suffix: &str) -> Class {
    let name = Type::new(format!("{}$${suffix};", host.name.descriptor().trim_end_matches(';')));
    Class { nesting: Nesting { nest_host: Some(host.name.clone()), ..Nesting::default() }, ..empty_class(name) }
}

fn empty_class(name: Type) -> Class {
    Class { superclass: Some(conversions::object()), ..Class::empty(name, AccessFlags::FINAL | AccessFlags::SYNTHETIC) }
}

fn add_method(class: &mut Class, name: &str, proto: Proto, flags: AccessFlags, code: Code) -> Arc<MethodRef> {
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
