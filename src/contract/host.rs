//! All that the compiler may ask of a runtime.

use std::sync::Arc;

use super::abi::{Address, HEADER_SIZE};
use crate::bytecode::{Code, FieldRef, InvokeKind, JavaString, MethodRef, Name, Numeric, Pc, Storage, Type};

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
    /// thread can see the object. Where that may change, use [`Host::is_constant_so_far`].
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
    /// It is a constructor of a class that declares a final instance field.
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

/// A library method whose meaning the compiler knows. The method must still work when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Intrinsic {
    /// `Math.abs`
    Abs(Numeric),
    /// `Math.min`
    Min(Numeric),
    /// `Math.max`
    Max(Numeric),
    /// `Math.sqrt`
    Sqrt,
    /// `Math.floor`
    Floor,
    /// `Math.ceil`
    Ceil,
    /// `Math.rint`
    Rint,
    /// `Math.multiplyHigh`
    MultiplyHigh,
    /// A static `(D)D` or `(DD)D` method that is this pure `extern "C"` function.
    PureMath(usize),
    /// `floatToRawIntBits`, `intBitsToFloat` and their double forms: to the given type.
    Reinterpret(Numeric),
    /// `numberOfLeadingZeros`
    LeadingZeros(Numeric),
    /// `numberOfTrailingZeros`
    TrailingZeros(Numeric),
    /// `bitCount`
    BitCount(Numeric),
    /// `reverseBytes` of an int or a long.
    ReverseBytes(Numeric),
    /// `Object.getClass`
    GetClass,
    /// `Thread.currentThread`
    CurrentThread,
    /// `Reference.reachabilityFence`
    KeepAlive,
    /// `System.arraycopy`
    ArrayCopy,
    /// `Arrays.fill` for an array of this primitive, whole or between two indexes.
    ArrayFill(Storage),
    /// A static `(Object array, int length)Object`: a zeroed array of the class of `array`, which is a
    /// non-null array of references. The length is not negative.
    NewArrayLike,
    /// A full memory fence; the method has no parameters.
    Fence,
    /// A static `(Object, long offset)T`: reads, unchecked, at an offset in a non-null object.
    RawLoad {
        /// `T`
        storage: Storage,
        /// The access is volatile.
        is_volatile: bool,
    },
    /// A static `(Object, long offset, T)V`: writes, unchecked, at an offset in a non-null object.
    /// For a reference, the cards of both the object's start and the slot are marked.
    RawStore {
        /// `T`
        storage: Storage,
        /// The access is volatile.
        is_volatile: bool,
    },
    /// A static `(Object, long offset, T expected, T new)T` for int, long or reference: compares and
    /// exchanges as `RawStore` writes, and returns the value that it found.
    RawCompareExchange(Storage),
    /// A static `(Object, long offset, T new)T` for int, long or reference: exchanges atomically.
    RawExchange(Storage),
    /// A static `(Object, long offset, T delta)T` for int or long: adds atomically, and returns the old value.
    RawFetchAdd(Storage),
}

bitflags::bitflags! {
    /// What has gone wrong at an instruction. The compiler does not speculate against any of it again.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Failures: u8 {
        /// It threw, or a call from it did.
        const THREW = 1;
        /// Compiled code left because of a branch or a switch case that it did not expect.
        const BRANCH = 2;
        /// Compiled code left because of a receiver or a class that it did not expect.
        const TYPE = 4;
        /// Its check failed after it was moved ahead of a loop.
        const HOISTED = 8;
        /// A null, bounds, division, cast or store check failed in compiled code.
        const CHECK = 16;
    }
}

/// What the interpreter saw at one instruction.
#[derive(Clone, Debug, Default)]
pub struct SiteProfile {
    /// For an `if`: how often it fell through, then how often it jumped. For a switch: how often it fell
    /// through, then each case. For a call: how often it ran. A count that is not zero never becomes zero.
    pub counts: Vec<u32>,
    /// The first few classes seen, with counts: of the receiver of a virtual or interface call, the
    /// non-null operand of `check-cast` or `instance-of`, or the array of `aput-object`.
    pub classes: Vec<(ClassId, u32)>,
    /// How often a class was seen that is not in `classes`.
    pub other_classes: u32,
    /// What has gone wrong here.
    pub failures: Failures,
}

/// What the interpreter saw in a method.
#[derive(Clone, Debug, Default)]
pub struct MethodProfile {
    /// How often the method was entered while it was profiled.
    pub invocations: u32,
    /// Indexed by pc. It may be shorter than the code; an absent site has seen nothing.
    pub sites: Vec<SiteProfile>,
}

impl MethodProfile {
    /// What was seen at `pc`.
    pub fn site(&self, pc: Pc) -> Option<&SiteProfile> {
        self.sites.get(pc as usize)
    }
}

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
/// `resolve` method means that the instruction throws whenever it runs: the class or member is missing,
/// inaccessible or of the wrong kind. The provided methods give the answers that are always safe.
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

    /// Resolves the class that an instruction of `from` names.
    fn resolve_class(&self, from: MethodId, name: &Type) -> Option<ClassId>;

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

    /// The address of a `u32` that is zero until the host invalidates the code being compiled. Code that could
    /// notice a broken assumption tests it after each safepoint and call, and deoptimizes.
    fn invalidation_flag(&self) -> Address;
}
