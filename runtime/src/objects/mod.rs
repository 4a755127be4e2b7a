//! The objects that the VM makes by itself: strings, and the `java.lang.Class` of each class.
//!
//! Making one runs no guest code, so the compiler's thread can do it too.

pub(crate) mod mirrors;
pub(crate) mod strings;

pub(crate) use strings::Interned;
