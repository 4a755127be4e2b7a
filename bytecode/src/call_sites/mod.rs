//! Turns the call sites that javac and D8 emit into plain calls of generated classes.
//!
//! A JVM links such a site at run time, by calling its bootstrap method. Here each site of a known bootstrap method
//! becomes one `invoke-static` with the same operands, so no instruction moves:
//!
//! ```text
//! invoke-custom {v0}, "run", (I)Runnable, LambdaMetafactory...   =>   invoke-static {v0}, Main$$Lambda.0_1.get$Lambda
//! ```
//!
//! The generated code is verified like any other, so a malformed site can do no harm. Any other site is [`linked`]
//! at run time.

mod accessors;
mod builder;
mod classes;
mod conversions;
mod lambdas;
mod linked;
mod proxies;
mod records;
mod strings;
mod switches;
mod var_handles;

use std::sync::Arc;

pub use self::accessors::accessor_class;
use self::classes::{MAX_PARAMETERS, add_method, generated_class};
pub use self::proxies::proxy_class;
use crate::model::well_known::{METHOD_HANDLE, METHOD_TYPE};
use crate::model::{
    AccessFlags, CallSite, Class, Code, EncodedValue, HandleKind, HandleTarget, Insn, InvokeKind, MethodRef, Storage,
};

/// Rewrites the call sites, the calls of handles and the constant handles in `code`, the body of the method at
/// `method_index` in `class`. Gives the classes that the new code uses.
///
/// Their names hold a `.`, so no input can name them. They need the access rights of `class`, which is their
/// `nest_host`. `code` need not be verified.
pub fn lower_call_sites(class: &Class, method_index: usize, mut code: Code) -> (Code, Vec<Class>) {
    let mut lowering = Lowering { class, method_index, classes: Vec::new(), helpers: None };
    for (pc, insn) in code.insns.iter_mut().enumerate() {
        if let Some(lowered) = lowering.insn(pc, insn) {
            *insn = lowered;
        }
    }
    let mut helpers = lowering.helpers.filter(|helpers| !helpers.methods.is_empty());
    helpers.iter_mut().filter(|helpers| !helpers.fields.is_empty()).for_each(linked::initialize_sites);
    lowering.classes.extend(helpers);
    (code, lowering.classes)
}

/// The class that `LambdaMetafactory` makes for a site in `host`, when a program calls it. Its static method
/// `get$Lambda` gives the instances. `number` tells it from the others.
pub fn lambda_class(host: &Class, number: u32, site: &CallSite) -> Option<Class> {
    let mut class = generated_class(host, &format!("Lambda.{number}"));
    (site.proto.params.len() <= MAX_PARAMETERS).then(|| lambdas::lower(&mut class, site))?.map(|_| class)
}

struct Lowering<'a> {
    class: &'a Class,
    method_index: usize,
    classes: Vec<Class>,
    /// The class with a static method for each site.
    helpers: Option<Class>,
}

impl Lowering<'_> {
    fn insn(&mut self, pc: usize, insn: &Insn) -> Option<Insn> {
        let call = |method, args: &Arc<_>| Insn::Invoke { kind: InvokeKind::Static, method, args: Arc::clone(args) };
        let (dst, target, ty) = if let Insn::InvokeCustom { site, args } = insn {
            return self.site(pc, site).map(|method| call(method, args));
        } else if let Insn::InvokePolymorphic { method, proto, args } = insn {
            let (helpers, name) = (self.helpers(), &format!("site{pc}"));
            let target = var_handles::lower(helpers, name, method, proto);
            return target.or_else(|| linked::invoke(helpers, name, method, proto)).map(|method| call(method, args));
        } else if let Insn::ConstMethodHandle { dst, handle } = insn {
            (*dst, EncodedValue::MethodHandle(Arc::clone(handle)), METHOD_HANDLE)
        } else if let Insn::ConstMethodType { dst, proto } = insn {
            (*dst, EncodedValue::MethodType((**proto).clone()), METHOD_TYPE)
        } else {
            return None;
        };
        let mut holder = self.class_at("Constant", pc);
        let field = linked::constant(&mut holder, target, ty);
        self.classes.push(holder);
        Some(Insn::FieldGet { storage: Storage::Reference, dst, object: None, field })
    }

    fn site(&mut self, pc: usize, site: &Arc<CallSite>) -> Option<Arc<MethodRef>> {
        let code = match Bootstrap::of(site) {
            Some(Bootstrap::Lambda) => {
                let mut lambda = self.class_at("Lambda", pc);
                if let Some(factory) = lambdas::lower(&mut lambda, site) {
                    self.classes.push(lambda);
                    return Some(factory);
                }
                None
            }
            Some(Bootstrap::Concatenation) => strings::concatenate_all(site),
            Some(Bootstrap::ConcatenationByRecipe) => strings::follow_recipe(site),
            Some(Bootstrap::RecordMethod) => records::lower(self.class, site),
            Some(Bootstrap::TypeSwitch) => switches::lower(site, false),
            Some(Bootstrap::EnumSwitch) => switches::lower(site, true),
            None => None,
        };
        let name = &format!("site{pc}");
        match code {
            Some(code) => Some(add_method(self.helpers(), name, site.proto.clone(), AccessFlags::STATIC, code)),
            None => linked::custom(self.helpers(), name, site),
        }
    }

    fn class_at(&self, role: &str, pc: usize) -> Class {
        generated_class(self.class, &format!("{role}.{}_{pc}", self.method_index))
    }

    fn helpers(&mut self) -> &mut Class {
        self.helpers.get_or_insert_with(|| generated_class(self.class, &format!("Sites.{}", self.method_index)))
    }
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
        if site.bootstrap.kind != HandleKind::InvokeStatic
            || site.constant.is_some()
            || site.proto.params.len() > MAX_PARAMETERS
        {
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
