//! Classes as a running program sees them: loading, linking, resolution and initialization.
//!
//! Loading and resolution run no guest code and reach no safepoint, so the compiler's thread uses them too.
//! Their answers never change: a class once missing stays missing.

mod access;
mod code;
mod dispatch;
mod error;
mod init;
mod layout;
mod link;
mod loader;
mod resolve;
mod table;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, Code, MethodRef, Name, Proto, Storage, Type};
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use error::LinkError;
pub(crate) use loader::Sources;
pub(crate) use resolve::Call;
pub(crate) use table::ClassTable;

use crate::heap::Tracking;
use crate::vm::Prepared;

pub(crate) const OBJECT: &str = "Ljava/lang/Object;";

/// What kind of type a class stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Instance,
    Interface,
    Array,
    Primitive,
}

/// Where a class comes from, which decides what it may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Core,
    Jdk,
    App,
}

/// A linked class, interface, array type or primitive type.
pub(crate) struct Class {
    pub id: ClassId,
    pub name: Type,
    pub kind: Kind,
    pub flags: AccessFlags,
    pub origin: Origin,
    /// `None` for arrays and primitives.
    pub def: Option<Arc<bytecode::Class>>,
    /// `Object` for interfaces and arrays, and where the true superclass is missing.
    pub superclass: Option<ClassId>,
    /// The interfaces that it names.
    pub interfaces: Vec<ClassId>,
    pub component: Option<ClassId>,
    /// In the order of the definition.
    pub fields: Vec<Field>,
    /// In the order of the definition.
    pub methods: Vec<Method>,
    /// Why it can have no instances: a supertype is missing. Its static members work.
    pub broken: Option<LinkError>,
    /// What the collector must do for its instances.
    pub tracking: Tracking,
    /// Where the last instance field ends.
    pub fields_end: u32,
    /// The longest chain of supertypes above it.
    depth: u32,
    /// The supertypes that have a primary slot in class records, by slot. It is the last, if it has one.
    display: SmallVec<[ClassId; 4]>,
    /// Every interface that it implements or extends, each once.
    all_interfaces: Arc<[ClassId]>,
    vtable: Vec<MethodId>,
    /// Indexes into `fields`, sorted by name and type.
    sorted_fields: Vec<u32>,
    /// Indexes into `methods`, sorted by name and prototype.
    sorted_methods: Vec<u32>,
    interface_targets: Mutex<FxHashMap<MethodId, MethodId>>,
    nest: OnceLock<ClassId>,
    nest_members: OnceLock<FxHashSet<Type>>,
    array: OnceLock<ClassId>,
}

impl Class {
    /// The name that `Class.getName` gives.
    pub fn java_name(&self) -> String {
        if self.kind == Kind::Array { self.name.descriptor().replace('/', ".") } else { self.name.java_name() }
    }

    pub fn is_interface(&self) -> bool {
        self.kind == Kind::Interface
    }

    /// Whether it can have instances that are no arrays.
    pub fn is_instantiable(&self) -> bool {
        self.kind == Kind::Instance && !self.flags.contains(AccessFlags::ABSTRACT) && self.broken.is_none()
    }

    /// Whether its instances stand for classes. Only the VM makes those.
    pub fn is_mirror_class(&self) -> bool {
        self.name.descriptor() == "Ljava/lang/Class;"
    }

    /// Whether the VM made it for a call site or a proxy. Stack traces leave its frames out.
    pub fn is_generated(&self) -> bool {
        self.name.descriptor().contains('.')
    }

    /// How an array keeps its elements.
    pub fn element(&self) -> Option<Storage> {
        Some(match self.name.descriptor().strip_prefix('[')?.as_bytes().first()? {
            b'Z' => Storage::Boolean,
            b'B' => Storage::Byte,
            b'C' => Storage::Char,
            b'S' => Storage::Short,
            b'I' => Storage::Int,
            b'J' => Storage::Long,
            b'F' => Storage::Float,
            b'D' => Storage::Double,
            _ => Storage::Reference,
        })
    }

    /// The first field that it declares under this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        let first = self.sorted_fields.partition_point(|&index| *self.fields[index as usize].name < *name);
        self.sorted_fields.get(first).map(|&index| &self.fields[index as usize]).filter(|field| *field.name == *name)
    }

    fn declared_field(&self, name: &str, ty: &Type) -> Option<&Field> {
        let key = |&index: &u32| (&*self.fields[index as usize].name, &self.fields[index as usize].ty);
        let found = self.sorted_fields.binary_search_by_key(&(name, ty), key).ok()?;
        Some(&self.fields[self.sorted_fields[found] as usize])
    }

    /// The method that it declares under this name and prototype.
    pub fn method(&self, name: &str, proto: &Proto) -> Option<&Method> {
        let key = |&index: &u32| (&*self.methods[index as usize].name, &self.methods[index as usize].proto);
        let found = self.sorted_methods.binary_search_by_key(&(name, proto), key).ok()?;
        Some(&self.methods[self.sorted_methods[found] as usize])
    }

    /// Its `<clinit>`.
    pub fn initializer(&self) -> Option<&Method> {
        let first = self.sorted_methods.partition_point(|&index| &*self.methods[index as usize].name < "<clinit>");
        let methods = self.sorted_methods[first..].iter().map(|&index| &self.methods[index as usize]);
        methods.take_while(|method| &*method.name == "<clinit>").find(|method| {
            method.is_static() && method.proto.params.is_empty() && method.proto.result.storage().is_none()
        })
    }

    /// Fails for a class that can have no instances because a supertype is missing.
    pub fn require_whole(&self) -> Result<&Self, LinkError> {
        self.broken.clone().map_or(Ok(self), Err)
    }

    /// Fails for a class that `new-instance` refuses.
    pub fn require_instantiable(&self) -> Result<&Self, LinkError> {
        if !self.require_whole()?.is_instantiable() {
            Err(LinkError::new("java/lang/InstantiationError", self.java_name()))
        } else if self.is_mirror_class() {
            Err(LinkError::inaccessible(self.java_name()))
        } else {
            Ok(self)
        }
    }
}

/// A declared field.
pub(crate) struct Field {
    pub holder: ClassId,
    pub name: Name,
    pub ty: Type,
    pub flags: AccessFlags,
    pub storage: Storage,
    /// Its offset in an instance, or its address if it is static.
    pub offset: u32,
}

impl Field {
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    pub fn is_volatile(&self) -> bool {
        self.flags.contains(AccessFlags::VOLATILE)
    }
}

/// A declared method.
pub(crate) struct Method {
    pub id: MethodId,
    pub holder: ClassId,
    /// Its place among its class's methods.
    pub index: usize,
    pub name: Name,
    pub proto: Proto,
    pub flags: AccessFlags,
    /// What is worked out at its first call.
    pub prepared: OnceLock<Box<Prepared>>,
    holder_name: Type,
    /// Its slots in its class's virtual table, or its one slot in interface caches. It has several where it
    /// overrides methods of different packages that do not override each other.
    slots: SmallVec<[u32; 2]>,
    code: OnceLock<Result<Arc<Code>, Box<LinkError>>>,
    compiled: AtomicUsize,
}

impl Method {
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }

    /// Whether it takes part in virtual dispatch.
    pub fn is_virtual(&self) -> bool {
        is_virtual(&self.name, self.flags)
    }

    /// The method, named by the class that declares it.
    pub fn reference(&self) -> MethodRef {
        MethodRef { class: self.holder_name.clone(), name: self.name.clone(), proto: self.proto.clone() }
    }

    /// The machine address of the code that new calls should run.
    #[inline(always)]
    pub fn compiled_entry(&self) -> Option<usize> {
        Some(self.compiled.load(Ordering::Acquire)).filter(|&entry| entry != 0)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}->{}{}", self.holder_name, self.name, self.proto)
    }
}

fn is_virtual(name: &str, flags: AccessFlags) -> bool {
    !flags.intersects(AccessFlags::STATIC | AccessFlags::PRIVATE) && !name.starts_with('<')
}
