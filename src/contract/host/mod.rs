//! All that the compiler may ask of a runtime.

mod descriptions;
mod intrinsics;
mod profile;

use std::sync::Arc;

pub use self::descriptions::{
    Callee, ClassId, ClassInfo, ClassKind, Constant, Dispatch, FieldInfo, MethodId, MethodInfo, ObjectId, SpaceLayout,
};
pub use self::intrinsics::Intrinsic;
pub use self::profile::{Failures, MethodProfile, SiteProfile};
use super::abi::Address;
use crate::bytecode::{Code, FieldRef, InvokeKind, JavaString, MethodRef, Name, Pc, Type};

/// Something that has held so far, and that compiled code relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Assumption {
    /// Every instantiable subtype of `class` selects `target` for `method`.
    UniqueTarget {
        /// The receiver's class, or a supertype of it.
        class: ClassId,
        /// The virtual method that is called.
        method: MethodId,
        /// The only method that can run.
        target: MethodId,
    },
    /// A field stays [constant](FieldInfo::is_constant).
    ConstantField {
        /// The class that declares it.
        holder: ClassId,
        /// Its [offset](FieldInfo::offset).
        offset: u32,
    },
}

/// A runtime, as one compilation sees it.
///
/// A host may load classes to answer, but never initializes one or runs guest code. `None` from a
/// `resolve` method means that the instruction throws whenever it runs, as the class or member is missing,
/// inaccessible or of the wrong kind; or else that it [may link later](Host::may_link_later). The provided methods give the answers that are always safe.
pub trait Host {
    /// Where things lie.
    fn space(&self) -> SpaceLayout;

    /// Describes a class.
    fn class(&self, class: ClassId) -> Arc<ClassInfo>;

    /// Describes a method.
    fn method(&self, method: MethodId) -> Arc<MethodInfo>;

    /// A method's verified code; `None` if it is native, abstract or rejected.
    fn code(&self, method: MethodId) -> Option<Arc<Code>>;

    /// Finds a class, an interface or an array by name, with no access check.
    fn find_class(&self, name: &Type) -> Option<ClassId>;

    /// The class that a name in a descriptor of `holder` stands for, if that is known yet. It differs from
    /// [`Host::find_class`] where there are several class loaders.
    fn find_class_for(&self, _holder: ClassId, name: &Type) -> Option<ClassId> {
        self.find_class(name)
    }

    /// Whether an instruction that does not resolve may yet do so, once it has run. The code then deoptimizes there.
    fn may_link_later(&self, _method: MethodId, _pc: Pc) -> bool {
        false
    }

    /// Resolves the class that an instruction of `from` names.
    fn resolve_class(&self, from: MethodId, name: &Type) -> Option<ClassId>;

    /// Resolves the class that a handler of `from` catches. `None` means that it never catches anything.
    fn resolve_caught(&self, from: MethodId, name: &Type) -> Option<ClassId> {
        self.resolve_class(from, name)
    }

    /// Whether `const-class` in `from` may name this class. A host may allow that for a class that has no layout.
    fn resolves_literal(&self, from: MethodId, name: &Type) -> bool {
        self.resolve_class(from, name).is_some()
    }

    /// Resolves the field that an instruction of `from` reads or writes.
    fn resolve_field(&self, from: MethodId, field: &FieldRef, is_static: bool, is_write: bool) -> Option<FieldInfo>;

    /// Resolves a call in `from`.
    fn resolve_call(&self, from: MethodId, kind: InvokeKind, method: &MethodRef) -> Option<Callee>;

    /// The method that a virtual or interface call of `method` runs on an instance of exactly `class`;
    /// `None` if that call throws a linkage error, or `class` is no subtype of the method's holder.
    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId>;

    /// Whether an instance of `class` is an instance of `supertype`.
    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool;

    /// Whether using `class` from now on certainly runs no initializer, and waits for none: it is
    /// initialized, or neither it nor its supertypes have anything to initialize.
    fn is_initialized(&self, class: ClassId) -> bool;

    /// The interned string with this text; `None` if there is no memory for it.
    fn string(&self, text: &JavaString) -> Option<ObjectId>;

    /// The `java.lang.Class` of a type that resolves, primitives included; `None` if there is no memory for it.
    fn mirror(&self, name: &Type) -> Option<ObjectId>;

    /// As [`Host::mirror`], for a name in the code of `holder`.
    fn mirror_for(&self, _holder: ClassId, name: &Type) -> Option<ObjectId> {
        self.mirror(name)
    }

    /// The exact class of a constant object.
    fn class_of(&self, object: ObjectId) -> ClassId;

    /// The value of a constant static field of an initialized class, or of a constant field of a constant
    /// object whose constructor has finished.
    fn field_value(&self, _object: Option<ObjectId>, _field: &FieldInfo) -> Option<Constant> {
        None
    }

    /// For reports: the smali file that defines a class, or else the source file that the class names.
    fn source_file(&self, _class: ClassId) -> Option<Name> {
        None
    }

    /// The length of a constant array.
    fn array_length(&self, _array: ObjectId) -> Option<i32> {
        None
    }

    /// A snapshot of a method's profile. With no counts it still tells what has failed.
    fn profile(&self, _method: MethodId) -> Option<Arc<MethodProfile>> {
        None
    }

    /// The size in bytes of the code that a method has now, if it has been compiled.
    fn code_size(&self, _method: MethodId) -> Option<usize> {
        None
    }

    /// The only method that a virtual call of `method` can run on the subtypes of `class` loaded so far;
    /// `class` is not an interface. A host that answers must check each [`Assumption`] again when it
    /// installs the code, and invalidate the code before an instance that breaks one exists.
    fn unique_target(&self, _class: ClassId, _method: MethodId) -> Option<MethodId> {
        None
    }

    /// Whether a field may count as [constant](FieldInfo::is_constant) on an [`Assumption`]. A host that says so
    /// must check that again when it installs the code, and invalidate the code before anything else writes the field.
    fn is_constant_so_far(&self, _field: &FieldInfo) -> bool {
        false
    }

    /// Whether the runtime counts further holds in the lock word, as [`ONE_HOLD`](crate::abi::ONE_HOLD) says, and heeds
    /// [`DeoptState::to_lock`](crate::codegen::DeoptState::to_lock). Only then are locks of objects in the heap removed.
    fn counts_holds(&self) -> bool {
        false
    }

    /// The address of a `u32` that is zero until the host invalidates the code being compiled. Code that could
    /// notice a broken assumption tests it after each safepoint and call, and deoptimizes.
    fn invalidation_flag(&self) -> Address;
}
