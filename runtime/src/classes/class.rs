//! A linked class.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, EncodedValue, Proto, Storage, Type};
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Field, Known, LinkError, Loader, Method};
use crate::memory::Tracking;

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

/// How a class came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Named,
    /// The program has defined it as a hidden class.
    Hidden,
    /// The VM has made it, for a call site or a proxy.
    Generated,
    /// The VM has made it to call one method, after reflection has checked the access. It may use anything.
    Accessor,
}

impl Role {
    pub fn is_generated(self) -> bool {
        matches!(self, Self::Generated | Self::Accessor)
    }
}

/// A linked class, interface, array type or primitive type.
pub(crate) struct Class {
    pub id: ClassId,
    pub name: Type,
    pub kind: Kind,
    pub flags: AccessFlags,
    pub origin: Origin,
    pub role: Role,
    /// It is one of the library's own parts, which a program cannot link to.
    pub is_internal: bool,
    /// The loader that defined it.
    pub loader: Loader,
    /// What the VM knows it as, if anything.
    pub known: Option<Known>,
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
    /// Why it can have no instances. If that is a missing supertype, its static members work.
    pub broken: Option<LinkError>,
    /// A missing interface that it does without. It is to blame for a member or a supertype that cannot be found.
    pub lacking: Option<LinkError>,
    /// What the collector must do for its instances.
    pub tracking: Tracking,
    /// Where the last instance field ends.
    pub fields_end: u32,
    /// The longest chain of supertypes above it.
    pub(super) depth: u32,
    /// The superclasses that a type test finds by one load: those in the primary slots of its record, `Object` first.
    /// The class itself is the last, if there is room.
    pub(super) display: SmallVec<[ClassId; 4]>,
    /// Every interface that it implements or extends, each once.
    pub(super) all_interfaces: Arc<[ClassId]>,
    pub(super) vtable: Vec<MethodId>,
    /// Indexes into `fields`, sorted by [`rank`] and type.
    pub(super) sorted_fields: Vec<u32>,
    /// Indexes into `methods`, sorted by [`rank`] and prototype.
    pub(super) sorted_methods: Vec<u32>,
    pub(super) interface_targets: Mutex<FxHashMap<MethodId, MethodId>>,
    /// The classes that were missing when one of its instructions needed them.
    pub(super) failed_names: Mutex<FxHashMap<Type, LinkError>>,
    pub nest: OnceLock<ClassId>,
    pub(super) nest_members: OnceLock<FxHashSet<Type>>,
    pub(super) array: OnceLock<ClassId>,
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

    pub fn is(&self, class: Known) -> bool {
        self.known == Some(class)
    }

    /// Whether the VM made it for a call site or a proxy. Stack traces leave its frames out.
    pub fn is_generated(&self) -> bool {
        self.role.is_generated()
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
        let first = self.sorted_fields.partition_point(|&index| rank(&self.fields[index as usize].name) < rank(name));
        self.sorted_fields.get(first).map(|&index| &self.fields[index as usize]).filter(|field| *field.name == *name)
    }

    pub(super) fn declared_field(&self, name: &str, ty: &Type) -> Option<&Field> {
        let key = |&index: &u32| (rank(&self.fields[index as usize].name), &self.fields[index as usize].ty);
        let found = self.sorted_fields.binary_search_by_key(&(rank(name), ty), key).ok()?;
        Some(&self.fields[self.sorted_fields[found] as usize])
    }

    /// The method that it declares under this name and prototype.
    pub fn method(&self, name: &str, proto: &Proto) -> Option<&Method> {
        let key = |&index: &u32| (rank(&self.methods[index as usize].name), &self.methods[index as usize].proto);
        let found = self.sorted_methods.binary_search_by_key(&(rank(name), proto), key).ok()?;
        Some(&self.methods[self.sorted_methods[found] as usize])
    }

    /// Its `<clinit>`.
    pub fn initializer(&self) -> Option<&Method> {
        let first =
            self.sorted_methods.partition_point(|&index| rank(&self.methods[index as usize].name) < rank("<clinit>"));
        let methods = self.sorted_methods[first..].iter().map(|&index| &self.methods[index as usize]);
        methods.take_while(|method| &*method.name == "<clinit>").find(|method| {
            method.is_static() && method.proto.params.is_empty() && method.proto.result.storage().is_none()
        })
    }

    /// The static fields that start with something other than null.
    pub fn initial_values(&self) -> impl Iterator<Item = (&Field, &EncodedValue)> {
        let values = self.def.iter().flat_map(|def| &def.fields).map(|field| field.initial.as_ref());
        self.fields.iter().zip(values).filter_map(|(field, value)| {
            Some((field, value.filter(|value| field.is_static() && **value != EncodedValue::Null)?))
        })
    }

    /// Why its place in the hierarchy is unknown, if it is.
    pub fn missing_supertype(&self) -> Option<&LinkError> {
        self.broken.as_ref().filter(|error| error.is_missing_class())
    }

    /// Fails for a class that is [broken](Self::broken).
    pub fn require_whole(&self) -> Result<&Self, LinkError> {
        self.broken.clone().map_or(Ok(self), Err)
    }

    /// Fails for a class that `new-instance` refuses.
    pub fn require_instantiable(&self) -> Result<&Self, LinkError> {
        if !self.require_whole()?.is_instantiable() {
            Err(LinkError::new(Known::InstantiationError, self.java_name()))
        } else if self.is(Known::Class) {
            // Only the VM makes mirrors.
            Err(LinkError::inaccessible(self.java_name()))
        } else {
            Ok(self)
        }
    }
}

/// The order of members' names. Most comparisons end at the numbers, and read no text.
pub(super) fn rank(name: &str) -> (usize, Option<u8>, &str) {
    (name.len(), name.bytes().next_back(), name)
}
