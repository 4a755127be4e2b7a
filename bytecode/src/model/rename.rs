//! Gives a class another name, in its own code too.

use std::sync::Arc;

use super::{Class, Code, CodeSource, EncodedValue, HandleTarget, Insn, MethodHandle, Type};
use crate::error::ReadError;

impl Class {
    /// The same class under another name. Its instructions then mean that name where they had the old one as a class or
    /// as a member's holder. Descriptors stay as they are, as in a hidden class on the JVM.
    pub fn renamed(mut self, name: Type) -> Self {
        let old = std::mem::replace(&mut self.name, name.clone());
        for code in self.methods.iter_mut().filter_map(|method| method.code.as_mut()) {
            *code = Arc::new(Renamed { code: Arc::clone(code), old: old.clone(), new: name.clone() });
        }
        self
    }
}

struct Renamed {
    code: Arc<dyn CodeSource>,
    old: Type,
    new: Type,
}

impl CodeSource for Renamed {
    fn load(&self) -> Result<Code, ReadError> {
        let mut code = self.code.load()?;
        code.insns.iter_mut().for_each(|insn| self.insn(insn));
        let handlers = code.tries.iter_mut().flat_map(|range| &mut range.handlers);
        handlers.filter_map(|handler| handler.class.as_mut()).for_each(|class| self.class(class));
        Ok(code)
    }
}

impl Renamed {
    fn class(&self, class: &mut Type) {
        if *class == self.old {
            *class = self.new.clone();
        }
    }

    fn handle(&self, handle: &mut MethodHandle) {
        self.class(match &mut handle.target {
            HandleTarget::Field(field) => &mut Arc::make_mut(field).class,
            HandleTarget::Method(method) => &mut Arc::make_mut(method).class,
        });
    }

    fn insn(&self, insn: &mut Insn) {
        match insn {
            Insn::ConstClass { class, .. }
            | Insn::CheckCast { class, .. }
            | Insn::InstanceOf { class, .. }
            | Insn::NewInstance { class, .. } => self.class(class),
            Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } => self.class(&mut Arc::make_mut(field).class),
            Insn::Invoke { method, .. } => self.class(&mut Arc::make_mut(method).class),
            Insn::ConstMethodHandle { handle, .. } => self.handle(Arc::make_mut(handle)),
            Insn::InvokeCustom { site, .. } => {
                let site = Arc::make_mut(site);
                self.handle(&mut site.bootstrap);
                for argument in &mut site.arguments {
                    match argument {
                        EncodedValue::MethodHandle(handle) => self.handle(Arc::make_mut(handle)),
                        EncodedValue::Type(class) => self.class(class),
                        _ => {}
                    }
                }
            }
            Insn::Nop
            | Insn::Move { .. }
            | Insn::MoveResult { .. }
            | Insn::MoveException { .. }
            | Insn::ReturnVoid
            | Insn::Return { .. }
            | Insn::Const { .. }
            | Insn::ConstWide { .. }
            | Insn::ConstString { .. }
            | Insn::ConstMethodType { .. }
            | Insn::MonitorEnter { .. }
            | Insn::MonitorExit { .. }
            | Insn::ArrayLength { .. }
            | Insn::NewArray { .. }
            | Insn::FilledNewArray { .. }
            | Insn::FillArrayData { .. }
            | Insn::Throw { .. }
            | Insn::Goto { .. }
            | Insn::Switch { .. }
            | Insn::Compare { .. }
            | Insn::If { .. }
            | Insn::ArrayGet { .. }
            | Insn::ArrayPut { .. }
            | Insn::InvokePolymorphic { .. }
            | Insn::Unary { .. }
            | Insn::Binary { .. } => {}
        }
    }
}
