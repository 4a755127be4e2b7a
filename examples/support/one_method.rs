//! The least that a host can be: one static method, and no class that resolves.

use std::error::Error;
use std::sync::Arc;

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::{
    Class, Code, FieldRef, Hierarchy, InvokeKind, JavaString, MethodRef, Program, Type, verify,
};
use dexlift_compiler::host::{
    Callee, ClassId, ClassInfo, ClassKind, FieldInfo, Host, MethodId, MethodInfo, ObjectId, SpaceLayout,
};

struct NoClasses;

impl Hierarchy for NoClasses {
    fn linkable_class(&self, _: &Type) -> Option<Arc<Class>> {
        None
    }

    fn is_library_class(&self, _: &Type) -> bool {
        false
    }
}

pub struct OneMethod {
    reference: Arc<MethodRef>,
    code: Arc<Code>,
}

impl OneMethod {
    /// Reads and verifies the first method of a class.
    pub fn from_smali(smali: &str) -> Result<Self, Box<dyn Error>> {
        let mut program = Program::default();
        program.add_bytes("example.smali", smali.into())?;
        let class = program.class_names().find_map(|name| program.class(name)).ok_or("no class")??;
        let method = class.methods.first().ok_or("no method")?;
        let code = Arc::new(verify(&NoClasses, &class, method, method.code.as_ref().ok_or("no code")?.load()?)?);
        let reference = MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() };
        Ok(Self { reference: Arc::new(reference), code })
    }
}

impl Host for OneMethod {
    fn space(&self) -> SpaceLayout {
        SpaceLayout { zero_based: false, card_table: 0 }
    }

    fn class(&self, _: ClassId) -> Arc<ClassInfo> {
        Arc::new(ClassInfo::new(self.reference.class.clone(), ClassKind::Instance))
    }

    fn method(&self, _: MethodId) -> Arc<MethodInfo> {
        Arc::new(MethodInfo::new(self.reference.clone(), ClassId(16), true))
    }

    fn code(&self, _: MethodId) -> Option<Arc<Code>> {
        Some(self.code.clone())
    }

    fn find_class(&self, _: &Type) -> Option<ClassId> {
        None
    }

    fn resolve_class(&self, _: MethodId, _: &Type) -> Option<ClassId> {
        None
    }

    fn resolve_field(&self, _: MethodId, _: &FieldRef, _: bool, _: bool) -> Option<FieldInfo> {
        None
    }

    fn resolve_call(&self, _: MethodId, _: InvokeKind, _: &MethodRef) -> Option<Callee> {
        None
    }

    fn select(&self, _: ClassId, _: MethodId) -> Option<MethodId> {
        None
    }

    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool {
        class == supertype
    }

    fn is_initialized(&self, _: ClassId) -> bool {
        true
    }

    fn string(&self, _: &JavaString) -> Option<ObjectId> {
        None
    }

    fn mirror(&self, _: &Type) -> Option<ObjectId> {
        None
    }

    fn class_of(&self, _: ObjectId) -> ClassId {
        unreachable!("this host names no objects")
    }

    fn invalidation_flag(&self) -> Address {
        unreachable!("this host allows no assumptions")
    }
}
