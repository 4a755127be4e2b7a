//! How a host describes classes, fields, methods and constants.

use std::sync::Arc;

use super::Intrinsic;
use crate::bytecode::{FieldRef, MethodRef, Storage, Type};
use crate::contract::abi::{Address, HEADER_SIZE};

/// A loaded and linked class: the address of its [`ClassRecord`](crate::abi::ClassRecord).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub Address);

/// A method: the address of its [`MethodRecord`](crate::abi::MethodRecord).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(pub Address);

/// An object known at compile time: the address of a root that refers to it for as long as the code
/// lives. Two different roots may refer to one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub Address);

/// A value known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An int, or anything narrower.
    Int(i32),
    /// A long.
    Long(i64),
    /// The bits of a float.
    Float(u32),
    /// The bits of a double.
    Double(u64),
    /// The null reference.
    Null,
    /// An object.
    Object(ObjectId),
}

/// Where things lie in the [space](crate::abi).
#[derive(Clone, Copy, Debug)]
pub struct SpaceLayout {
    /// The space starts at the machine's address 0.
    pub zero_based: bool,
    /// The card of address `a` is the byte at `card_table + (a >> CARD_SHIFT)`.
    pub card_table: Address,
}

/// What kind of type a class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    /// A class that is not an interface or an array.
    Instance,
    /// An interface.
    Interface,
    /// An array of the given primitive.
    PrimitiveArray(Storage),
    /// An array of references to the given class.
    ReferenceArray(ClassId),
}

/// The facts about a class that never change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassInfo {
    /// Its name.
    pub name: Type,
    /// Its kind.
    pub kind: ClassKind,
    /// `None` for `Object`; `Object` for interfaces and arrays.
    pub superclass: Option<ClassId>,
    /// It can have no subtype but itself. Arrays are final if their elements are.
    pub is_final: bool,
    /// It is an interface, or a class that `new-instance` refuses.
    pub is_abstract: bool,
    /// The collector must see each instance (finalizable objects, weak references), so its allocation is
    /// never removed, and always goes through the runtime.
    pub is_tracked: bool,
    /// The size of an instance, header and padding included; 0 for arrays.
    pub instance_size: u32,
    /// Its instance fields, inherited ones included.
    pub fields: Vec<FieldInfo>,
    /// [`ClassRecord::super_slot`](crate::abi::ClassRecord::super_slot).
    pub super_slot: u32,
}

impl ClassInfo {
    /// A class with no superclass, no fields and none of the flags.
    pub fn new(name: Type, kind: ClassKind) -> Self {
        let instance_size = if kind == ClassKind::Instance { HEADER_SIZE } else { 0 };
        Self {
            name,
            kind,
            superclass: None,
            is_final: false,
            is_abstract: false,
            is_tracked: false,
            instance_size,
            fields: Vec::new(),
            super_slot: 0,
        }
    }
}

/// A resolved field. `holder`, `offset` and whether it is static identify it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldInfo {
    /// The field, named by the class that declares it.
    pub reference: Arc<FieldRef>,
    /// The class that declares it.
    pub holder: ClassId,
    /// Its offset in an instance, or its address if it is static.
    pub offset: u32,
    /// It is volatile.
    pub is_volatile: bool,
    /// It is final, and nothing can write it but its class's initializer, or its object's constructors before another
    /// thread can see the object. Where that may change, use [`Host::is_constant_so_far`](super::Host::is_constant_so_far).
    pub is_constant: bool,
}

impl FieldInfo {
    /// A plain field: neither volatile nor constant.
    pub fn new(reference: Arc<FieldRef>, holder: ClassId, offset: u32) -> Self {
        Self { reference, holder, offset, is_volatile: false, is_constant: false }
    }
}

/// The facts about a method that never change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MethodInfo {
    /// The method, named by the class that declares it.
    pub reference: Arc<MethodRef>,
    /// The class that declares it.
    pub holder: ClassId,
    /// It has no receiver.
    pub is_static: bool,
    /// It is a constructor of a class that declares a final instance field, so it must end with a store barrier.
    pub freezes_fields: bool,
    /// What the compiler may do in place of a call.
    pub intrinsic: Option<Intrinsic>,
}

impl MethodInfo {
    /// A method that freezes no fields, and is no intrinsic.
    pub fn new(reference: Arc<MethodRef>, holder: ClassId, is_static: bool) -> Self {
        Self { reference, holder, is_static, freezes_fields: false, intrinsic: None }
    }
}

/// How a call reaches its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    /// The method itself runs: it is static, private, final, a constructor, or named by `invoke-super`.
    Direct,
    /// Through this slot of the receiver's virtual table.
    Virtual(u32),
    /// Through this slot of the receiver's [interface cache](crate::abi::ClassRecord::interface_cache).
    Interface(u32),
}

/// A resolved call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// The method that resolution found. If it is `Direct` and its holder is an interface, the receiver is
    /// not known to implement that.
    pub method: MethodId,
    /// How the target is chosen.
    pub dispatch: Dispatch,
}
