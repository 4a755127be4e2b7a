//! A method's code on first use: decoded, with its call sites lowered, and verified.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, Code, Hierarchy, Storage, Type, lower_call_sites, verify};
use dexlift_compiler::host::MethodId;

use super::{Class, Classes, Known, LinkError, Loader, Method, Origin, Prepared, Target};
use crate::decoded::Body;

impl Classes {
    /// The code that interpreter and compiler run.
    pub fn code(&self, method: &Method) -> Result<Arc<Code>, LinkError> {
        method.code.get_or_init(|| self.load_code(method).map_err(Box::new)).clone().map_err(|error| *error)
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
        let receiver = (!method.is_static()).then_some(Storage::Reference);
        let params = receiver.into_iter().chain(method.proto.params.iter().filter_map(|ty| ty.storage())).collect();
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
        let (code, generated) = lower_call_sites(def, method.index, code);
        for helper in generated {
            // The table remembers a failure, and the instruction that uses the class throws it.
            let _ = self.define(class.loader, helper, class.origin);
        }
        verify(&Scope { classes: self, loader: class.loader }, def, declared, code)
            .map(Arc::new)
            .map_err(|error| rejected(&error))
    }
}

/// The classes that the code of one loader sees.
struct Scope<'a> {
    classes: &'a Classes,
    loader: Loader,
}

impl Hierarchy for Scope<'_> {
    fn linkable_class(&self, name: &Type) -> Option<Arc<bytecode::Class>> {
        self.classes.load(self.loader, name).ok().filter(|class| class.broken.is_none())?.def.clone()
    }

    fn is_library_class(&self, name: &Type) -> bool {
        self.classes.load(self.loader, name).is_ok_and(|class| class.origin != Origin::App)
    }
}
