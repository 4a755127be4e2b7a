//! A host for which every name resolves, and nothing else is known.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bytecode::{Class, Code, FieldRef, Hierarchy, InvokeKind, JavaString, MethodRef, Type};
use crate::contract::abi::Address;
use crate::contract::host::{
    Callee, ClassId, ClassInfo, ClassKind, Dispatch, FieldInfo, Host, MethodId, MethodInfo, ObjectId, SpaceLayout,
};

/// What an id stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    Class(Type),
    Text(JavaString),
    Field(FieldRef),
    Method { method: MethodRef, is_static: bool },
}

pub struct Symbols {
    /// The method that is outlined, and its code.
    pub method: MethodId,
    pub code: Arc<Code>,
    all: RefCell<Vec<Symbol>>,
    ids: RefCell<FxHashMap<Symbol, Address>>,
}

impl Symbols {
    pub fn new(method: MethodRef, is_static: bool, code: Arc<Code>) -> Self {
        let symbols = Self { method: MethodId(0), code, all: RefCell::default(), ids: RefCell::default() };
        Self { method: MethodId(symbols.id(Symbol::Method { method, is_static })), ..symbols }
    }

    pub fn id(&self, symbol: Symbol) -> Address {
        *self.ids.borrow_mut().entry(symbol).or_insert_with_key(|symbol| {
            self.all.borrow_mut().push(symbol.clone());
            self.all.borrow().len() as Address
        })
    }

    pub fn symbol(&self, id: Address) -> Symbol {
        self.all.borrow()[id as usize - 1].clone()
    }

    pub fn name_of(&self, class: ClassId) -> Type {
        let Symbol::Class(name) = self.symbol(class.0) else { unreachable!("only `class_id` makes a class's id") };
        name
    }

    fn class_id(&self, name: &Type) -> ClassId {
        ClassId(self.id(Symbol::Class(name.clone())))
    }
}

impl Host for Symbols {
    fn space(&self) -> SpaceLayout {
        SpaceLayout { zero_based: true, card_table: 0 }
    }

    fn class(&self, class: ClassId) -> Arc<ClassInfo> {
        Arc::new(ClassInfo::new(self.name_of(class), ClassKind::Instance))
    }

    fn method(&self, id: MethodId) -> Arc<MethodInfo> {
        let Symbol::Method { method, is_static } = self.symbol(id.0) else { unreachable!("it is a method's id") };
        let holder = self.class_id(&method.class);
        Arc::new(MethodInfo::new(Arc::new(method), holder, is_static))
    }

    /// Nothing is inlined, so only one method is asked for.
    fn code(&self, _: MethodId) -> Option<Arc<Code>> {
        Some(Arc::clone(&self.code))
    }

    fn find_class(&self, _: &Type) -> Option<ClassId> {
        None
    }

    fn resolve_class(&self, _: MethodId, name: &Type) -> Option<ClassId> {
        Some(self.class_id(name))
    }

    fn resolve_field(&self, _: MethodId, field: &FieldRef, _: bool, _: bool) -> Option<FieldInfo> {
        let id = self.id(Symbol::Field(field.clone()));
        Some(FieldInfo::new(Arc::new(field.clone()), self.class_id(&field.class), id))
    }

    fn resolve_call(&self, _: MethodId, kind: InvokeKind, method: &MethodRef) -> Option<Callee> {
        let id = self.id(Symbol::Method { method: method.clone(), is_static: kind == InvokeKind::Static });
        Some(Callee { method: MethodId(id), dispatch: Dispatch::Direct })
    }

    fn select(&self, _: ClassId, _: MethodId) -> Option<MethodId> {
        None
    }

    /// So no value is taken for null because two of its types exclude each other.
    fn is_subtype(&self, _: ClassId, _: ClassId) -> bool {
        true
    }

    fn is_initialized(&self, _: ClassId) -> bool {
        true
    }

    fn string(&self, text: &JavaString) -> Option<ObjectId> {
        Some(ObjectId(self.id(Symbol::Text(text.clone()))))
    }

    fn mirror(&self, name: &Type) -> Option<ObjectId> {
        Some(ObjectId(self.class_id(name).0))
    }

    fn class_of(&self, _: ObjectId) -> ClassId {
        self.class_id(&Type::new("Ljava/lang/Object;"))
    }

    fn invalidation_flag(&self) -> Address {
        0
    }
}

/// The verifier then still finds what each register holds, which is all that building SSA needs.
pub struct NoClasses;

impl Hierarchy for NoClasses {
    fn linkable_class(&self, _: &Type) -> Option<Arc<Class>> {
        None
    }

    fn is_library_class(&self, _: &Type) -> bool {
        false
    }
}
