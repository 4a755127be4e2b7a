//! The fields and methods of a linked class.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{AccessFlags, Code, MethodRef, Name, Proto, Storage, Type};
use dexlift_compiler::host::{ClassId, MethodId};
use smallvec::SmallVec;

use super::LinkError;
use crate::decoded::Body;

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
    pub(super) prepared: OnceLock<Box<Prepared>>,
    pub(super) holder_name: Type,
    /// Its slots in its class's virtual table, or its one slot in interface caches. It has several where it
    /// overrides methods of different packages that do not override each other.
    pub(super) slots: SmallVec<[u32; 2]>,
    pub(super) code: OnceLock<Result<Arc<Code>, Box<LinkError>>>,
    pub(super) compiled: AtomicUsize,
    /// Its calls go to the embedder, so it is neither compiled nor inlined.
    pub is_hooked: AtomicBool,
}

/// What a call of a method needs.
pub(crate) struct Prepared {
    /// The receiver first.
    pub params: Box<[Storage]>,
    pub result: Option<Storage>,
    pub target: Target,
}

pub(crate) enum Target {
    Bytecode(Body),
    /// Whoever runs the method finds its function, and keeps the answer here.
    Native(OnceLock<Binding>),
}

/// The function behind a native method, as an index into one of the VM's two lists.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Library(usize),
    Host(usize),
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

    /// How each argument is held, the receiver first.
    pub fn params(&self) -> Box<[Storage]> {
        let receiver = (!self.is_static()).then_some(Storage::Reference);
        receiver.into_iter().chain(self.proto.params.iter().filter_map(Type::storage)).collect()
    }

    /// The method, named by the class that declares it.
    pub fn reference(&self) -> MethodRef {
        MethodRef { class: self.holder_name.clone(), name: self.name.clone(), proto: self.proto.clone() }
    }

    /// `None` until [`Classes::prepare`](super::Classes::prepare) has succeeded.
    #[inline(always)]
    pub fn prepared(&self) -> Option<&Prepared> {
        self.prepared.get().map(Box::as_ref)
    }

    /// The interpreter's form of a method that has been prepared.
    #[inline(always)]
    pub fn body(&self) -> Option<&Body> {
        match &self.prepared()?.target {
            Target::Bytecode(body) => Some(body),
            Target::Native(_) => None,
        }
    }

    #[inline(always)]
    pub fn has_hook(&self) -> bool {
        self.is_hooked.load(Ordering::Relaxed)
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

pub(super) fn is_virtual(name: &str, flags: AccessFlags) -> bool {
    !flags.intersects(AccessFlags::STATIC | AccessFlags::PRIVATE) && !name.starts_with('<')
}
