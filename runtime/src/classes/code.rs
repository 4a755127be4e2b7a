//! A method's code on first use: decoded, with its call sites lowered, and verified.

use std::sync::Arc;

use dexlift_compiler::bytecode::{self, AccessFlags, Code, Hierarchy, Type, lower_call_sites, verify};

use super::{Class, LinkError, Method, Origin};
use crate::vm::Runtime;

impl Runtime {
    /// The code that interpreter and compiler run.
    pub fn code(&self, method: &Method) -> Result<Arc<Code>, LinkError> {
        method.code.get_or_init(|| self.load_code(method).map_err(Box::new)).clone().map_err(|error| *error)
    }

    /// Finds the faults of a program's class that would otherwise show only when its parts are used.
    pub fn link_fully(&self, class: &Class) -> Result<(), LinkError> {
        if class.def.is_some() && class.flags.contains(AccessFlags::ABSTRACT | AccessFlags::FINAL) {
            return Err(LinkError::new(
                "java/lang/VerifyError",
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
        let rejected = |cause: &dyn std::fmt::Display| LinkError::new("java/lang/VerifyError", cause);
        let source = declared.code.as_ref().filter(|_| !method.flags.contains(AccessFlags::NATIVE));
        let source = source.ok_or_else(|| rejected(&format_args!("{method} has no code")))?;
        let code = source.load().map_err(|error| rejected(&format_args!("{method}: {error}")))?;
        let (code, generated) = lower_call_sites(def, method.index, code);
        for helper in generated {
            // The table remembers a failure, and the instruction that uses the class throws it.
            let _ = self.define(helper, class.origin);
        }
        verify(self, def, declared, code).map(Arc::new).map_err(|error| rejected(&error))
    }
}

impl Hierarchy for Runtime {
    fn linkable_class(&self, name: &Type) -> Option<Arc<bytecode::Class>> {
        self.load(name).ok().filter(|class| class.broken.is_none())?.def.clone()
    }

    fn is_library_class(&self, name: &Type) -> bool {
        self.load(name).is_ok_and(|class| class.origin != Origin::App)
    }
}
