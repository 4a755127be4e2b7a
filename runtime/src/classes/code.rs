//! A method's code on first use: decoded, with its call sites lowered, and verified.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, Code, Hierarchy, Insn, Type, lower_call_sites, verify};
use dexlift_compiler::host::MethodId;
use rustc_hash::FxHashMap;

use super::{
    Asker, Cause, Class, Classes, Definition, Known, LinkError, Loader, Method, Origin, Prepared, Role, Target,
    framework, is_framework, is_reserved,
};
use crate::decoded::Body;

impl Classes {
    /// The code that interpreter and compiler run.
    pub fn code(&self, method: &Method) -> Result<Arc<Code>, LinkError> {
        let outcome = match method.code.get() {
            Some(outcome) => outcome,
            None => match self.load_code(method) {
                Err(error) if error.is_open() => return Err(error),
                outcome => method.code.get_or_init(|| outcome.map_err(Box::new)),
            },
        };
        outcome.clone().map_err(|error| *error)
    }

    /// As [`Classes::code`], where nothing runs: a class that is missing now stays missing.
    pub fn code_offline(&self, method: &Method) -> Result<Arc<Code>, LinkError> {
        loop {
            match self.code(method) {
                Err(LinkError { cause: Cause::Open(question), .. }) => {
                    question.names.iter().try_for_each(|name| self.give_up(&question, name))?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Gets a method ready to be called.
    pub fn prepare<'vm>(&self, method: &'vm Method) -> Result<&'vm Prepared, LinkError> {
        if let Some(prepared) = method.prepared() {
            return Ok(prepared);
        }
        let target = if method.flags.contains(AccessFlags::NATIVE) {
            Target::Native(OnceLock::new())
        } else {
            let body = Body::new(method.id, self.code(method)?);
            body.ring_after(self.thresholds);
            Target::Bytecode(body)
        };
        let params = method.params();
        Ok(method.prepared.get_or_init(|| Box::new(Prepared { params, result: method.proto.result.storage(), target })))
    }

    /// The interpreter's form of a method that has been called, compiled or inlined.
    pub fn body(&self, method: MethodId) -> &Body {
        let method = self.method(method);
        self.prepare(method).ok().and_then(|_| method.body()).expect("only verified code runs")
    }

    /// Finds the faults of a program's class that would otherwise show only when its parts are used.
    pub fn link_fully(&self, class: &Class) -> Result<(), LinkError> {
        if class.def.is_some() && class.flags.contains(AccessFlags::ABSTRACT | AccessFlags::FINAL) {
            return Err(LinkError::new(
                Known::VerifyError,
                format_args!("{} is abstract and final", class.java_name()),
            ));
        }
        // A device has the supertype, so the class is found. The gap shows where something needs an instance.
        if self.sources.platform.is_android() && class.broken.as_ref().is_some_and(LinkError::is_gap) {
            return Ok(());
        }
        let methods = class.require_whole()?.methods.iter().filter(|_| class.origin == Origin::App);
        let mut with_code =
            methods.filter(|method| !method.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::NATIVE));
        with_code.try_for_each(|method| self.code(method).map(drop))
    }

    fn load_code(&self, method: &Method) -> Result<Arc<Code>, LinkError> {
        let class = self.class(method.holder);
        let def = class.def.as_ref().expect("a class that declares methods has a definition");
        let declared = &def.methods[method.index];
        if method.flags.contains(AccessFlags::ABSTRACT) {
            return Err(LinkError::abstract_method(method));
        }
        let rejected = |cause: &dyn std::fmt::Display| LinkError::new(Known::VerifyError, cause);
        let source = declared.code.as_ref().filter(|_| !method.flags.contains(AccessFlags::NATIVE));
        let source = source.ok_or_else(|| rejected(&format_args!("{method} has no code")))?;
        let code = source.load().map_err(|error| rejected(&format_args!("{method}: {error}")))?;
        if self.sources.framework.is_some() && is_framework(&class.name) && framework::is_stub(&code) {
            let error = LinkError::new(Known::NoSuchMethodError, format_args!("{method} is only a stub"));
            return Err(error.into_gap(format_args!("the method {method}; give --framework a JAR with real code")));
        }
        let (code, generated) = lower_call_sites(def, method.index, code);
        let scope = Scope { classes: self, loader: class.loader, given: Default::default(), open: Default::default() };
        for helper in generated {
            // A lambda's interface must be asked for first. After any other failure, the instruction that uses it throws.
            if helper.interfaces.iter().all(|name| scope.class(name).is_some() || scope.open.borrow().is_empty()) {
                let _ = self.define(
                    class.loader,
                    &Definition { def: Arc::new(helper), origin: class.origin, role: Role::Generated },
                );
            }
        }
        // No loader can be asked while an exception unwinds.
        let handlers = code.tries.iter().flat_map(|range| &range.handlers).filter(|_| class.loader != Loader::BOOT);
        handlers.filter_map(|handler| handler.class.as_ref()).for_each(|name| _ = scope.class(name));
        let verified = verify(&scope, def, declared, code).or_else(|error| {
            let is_final = |error: LinkError| !error.is_open();
            let never_links = |insn: &Insn| {
                matches!(insn, Insn::Invoke { .. }) && self.resolver(method).link_error(insn).is_some_and(is_final)
            };
            // The verifier has taken the code. Rejections are rare, so it is read again and no copy is kept.
            let again = source.load().ok().filter(|_| class.origin == Origin::App);
            let again = again.map(|code| lower_call_sites(def, method.index, code).0);
            let other = again.and_then(|code| self.sources.platform.second_reading(&code, never_links));
            other.and_then(|code| verify(&scope, def, declared, code).ok()).ok_or(error)
        });
        match scope.open.into_inner() {
            open if open.is_empty() => verified.map(Arc::new).map_err(|error| rejected(&error)),
            open => Err(rejected(&method).into_question(class.loader, open, Asker::Verifier)),
        }
    }
}

/// The classes that the code of one loader sees.
struct Scope<'a> {
    classes: &'a Classes,
    loader: Loader,
    /// The classes behind the definitions that the verifier has been given.
    given: RefCell<FxHashMap<*const bytecode::Class, &'a Class>>,
    /// The names that were taken for missing, though that is not settled. The verifier's result then does not count.
    open: RefCell<Vec<Type>>,
}

impl<'a> Scope<'a> {
    fn class(&self, name: &Type) -> Option<&'a Class> {
        let outcome = self.classes.identify(self.loader, name);
        let is_open = outcome.as_ref().is_err_and(LinkError::is_missing_class)
            && self.loader != Loader::BOOT
            && !is_reserved(name)
            && self.classes.defined(self.loader, name).is_none();
        self.open.borrow_mut().extend(is_open.then(|| name.clone()));
        outcome.ok()
    }

    fn give(&self, class: &'a Class) -> Option<Arc<bytecode::Class>> {
        class.def.clone().inspect(|def| _ = self.given.borrow_mut().insert(Arc::as_ptr(def), class))
    }
}

impl Hierarchy for Scope<'_> {
    fn linkable_class(&self, name: &Type) -> Option<Arc<bytecode::Class>> {
        self.give(self.class(name).filter(|class| class.missing_supertype().is_none())?)
    }

    fn superclass(&self, def: &Arc<bytecode::Class>) -> Option<Arc<bytecode::Class>> {
        let superclass = self.given.borrow().get(&Arc::as_ptr(def))?.superclass?;
        self.give(self.classes.class(superclass))
    }

    fn is_library_class(&self, name: &Type) -> bool {
        self.class(name).is_some_and(|class| class.origin != Origin::App)
    }
}
