//! Turns the call sites that javac and D8 emit into plain calls of generated classes.
//!
//! A JVM links such a site at run time, by calling its bootstrap method. Here each site of a known bootstrap method
//! becomes one `invoke-static` with the same operands, so no instruction moves:
//!
//! ```text
//! invoke-custom {v0}, "run", (I)Runnable, LambdaMetafactory...   =>   invoke-static {v0}, Main$$Lambda.0_1.get$Lambda
//! ```
//!
//! The generated code is verified like any other, so a malformed site can do no harm. A site that is not understood
//! stays as it is.

mod builder;
mod classes;
mod conversions;
mod lambdas;
mod proxies;
mod records;
mod strings;
mod switches;
mod var_handles;

use self::classes::{MAX_PARAMETERS, add_method, empty_class};
pub use self::proxies::proxy_class;
use crate::model::{AccessFlags, CallSite, Class, Code, HandleKind, HandleTarget, Insn, InvokeKind, Nesting, Type};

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
        let target = if let Insn::InvokePolymorphic { method, proto, .. } = insn {
            var_handles::lower(helpers, &name, method, proto)
        } else if let Insn::InvokeCustom { site, .. } = insn {
            let add_helper = |code| add_method(helpers, &name, site.proto.clone(), AccessFlags::STATIC, code);
            Bootstrap::of(site).and_then(|bootstrap| match bootstrap {
                Bootstrap::Lambda => {
                    let mut lambda = generated_class(class, &format!("Lambda.{method_index}_{pc}"));
                    lambdas::lower(&mut lambda, site).inspect(|_| classes.push(lambda))
                }
                Bootstrap::Concatenation => strings::concatenate_all(site).map(add_helper),
                Bootstrap::ConcatenationByRecipe => strings::follow_recipe(site).map(add_helper),
                Bootstrap::RecordMethod => records::lower(class, site).map(add_helper),
                Bootstrap::TypeSwitch => switches::lower(site, false).map(add_helper),
                Bootstrap::EnumSwitch => switches::lower(site, true).map(add_helper),
            })
        } else {
            None
        };
        if let Some(method) = target {
            *insn = Insn::Invoke { kind: InvokeKind::Static, method, args };
        }
    }
    classes.extend(helpers.filter(|helpers| !helpers.methods.is_empty()));
    (code, classes)
}

/// The JDK's bootstrap methods whose sites are lowered.
enum Bootstrap {
    Lambda,
    Concatenation,
    ConcatenationByRecipe,
    RecordMethod,
    TypeSwitch,
    EnumSwitch,
}

impl Bootstrap {
    fn of(site: &CallSite) -> Option<Self> {
        let HandleTarget::Method(method) = &site.bootstrap.target else { return None };
        if site.bootstrap.kind != HandleKind::InvokeStatic || site.proto.params.len() > MAX_PARAMETERS {
            return None;
        }
        Some(match (method.class.descriptor(), &*method.name) {
            ("Ljava/lang/invoke/LambdaMetafactory;", "metafactory" | "altMetafactory") => Self::Lambda,
            ("Ljava/lang/invoke/StringConcatFactory;", "makeConcat") => Self::Concatenation,
            ("Ljava/lang/invoke/StringConcatFactory;", "makeConcatWithConstants") => Self::ConcatenationByRecipe,
            ("Ljava/lang/runtime/ObjectMethods;", "bootstrap") => Self::RecordMethod,
            ("Ljava/lang/runtime/SwitchBootstraps;", "typeSwitch") => Self::TypeSwitch,
            ("Ljava/lang/runtime/SwitchBootstraps;", "enumSwitch") => Self::EnumSwitch,
            _ => return None,
        })
    }
}

fn generated_class(host: &Class, suffix: &str) -> Class {
    let name = Type::new(format!("{}$${suffix};", host.name.descriptor().trim_end_matches(';')));
    Class { nesting: Nesting { nest_host: Some(host.name.clone()), ..Nesting::default() }, ..empty_class(name) }
}
