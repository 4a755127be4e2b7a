//! Why a class, a member or a method's code cannot be used.

use std::fmt;

use dexlift_compiler::bytecode::Type;
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;

use super::{Known, Method};

/// A Java error that has not been thrown yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LinkError {
    pub class: Known,
    pub message: String,
}

impl LinkError {
    pub fn new(class: Known, message: impl fmt::Display) -> Self {
        Self { class, message: message.to_string() }
    }

    /// `note` follows the name, and is empty or starts with a space.
    pub(super) fn missing_class(name: &Type, note: &str) -> Self {
        Self::new(Known::NoClassDefFoundError, format_args!("{}{note}", name.java_name().replace('.', "/")))
    }

    pub(super) fn incompatible(message: impl fmt::Display) -> Self {
        Self::new(Known::IncompatibleClassChangeError, message)
    }

    pub fn inaccessible(message: impl fmt::Display) -> Self {
        Self::new(Known::IllegalAccessError, message)
    }

    pub(super) fn malformed(message: impl fmt::Display) -> Self {
        Self::new(Known::ClassFormatError, message)
    }

    pub(super) fn too_deep(name: &Type) -> Self {
        Self::new(Known::LinkageError, format_args!("{} is {HIERARCHY_DEPTH}", name.java_name()))
    }

    pub(super) fn out_of_metadata() -> Self {
        Self::new(Known::OutOfMemoryError, "Metaspace")
    }

    pub fn abstract_method(method: &Method) -> Self {
        Self::new(Known::AbstractMethodError, format_args!("{method} has no implementation"))
    }

    pub fn is_missing_class(&self) -> bool {
        self.class == Known::NoClassDefFoundError
    }

    /// Adds the method whose instruction failed.
    pub(super) fn used_by(mut self, user: &Method) -> Self {
        self.message = format!("{}, used by {user}", self.message);
        self
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.class.name().java_name(), self.message)
    }
}
