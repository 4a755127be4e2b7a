//! The classes and methods that the compiler knows by name.

use crate::bytecode::{MethodRef, Type};

#[derive(Clone, Copy)]
pub enum KnownClass {
    Class,
    Cloneable,
    ObjectArray,
    Thread,
    Throwable,
}

impl KnownClass {
    pub fn name(self) -> Type {
        Type::new(match self {
            Self::Class => "Ljava/lang/Class;",
            Self::Cloneable => "Ljava/lang/Cloneable;",
            Self::ObjectArray => "[Ljava/lang/Object;",
            Self::Thread => "Ljava/lang/Thread;",
            Self::Throwable => "Ljava/lang/Throwable;",
        })
    }
}

/// A method that must be recognized before a call is resolved. All others are [intrinsics](crate::host::Intrinsic).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KnownMethod {
    /// Any `arraycopy`. Whether it is that of `System` shows when it is resolved.
    ArrayCopy,
    /// Any `clone`.
    Clone,
}

impl KnownMethod {
    pub fn of(method: &MethodRef) -> Option<Self> {
        match &*method.name {
            "arraycopy" => Some(Self::ArrayCopy),
            "clone" => Some(Self::Clone),
            _ => None,
        }
    }
}
