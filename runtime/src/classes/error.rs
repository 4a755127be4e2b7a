//! Why a class, a member or a method's code cannot be used.

use std::fmt;

use dexlift_compiler::bytecode::Type;

use super::Method;

const NO_CLASS: &str = "java/lang/NoClassDefFoundError";

/// A Java error that has not been thrown yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LinkError {
    /// The class of the error, such as `java/lang/NoSuchFieldError`.
    pub class: &'static str,
    pub message: String,
}

impl LinkError {
    pub fn new(class: &'static str, message: impl fmt::Display) -> Self {
        Self { class, message: message.to_string() }
    }

    /// `note` follows the name, and is empty or starts with a space.
    pub(super) fn missing_class(name: &Type, note: &str) -> Self {
        Self::new(NO_CLASS, format_args!("{}{note}", name.java_name().replace('.', "/")))
    }

    pub(super) fn incompatible(message: impl fmt::Display) -> Self {
        Self::new("java/lang/IncompatibleClassChangeError", message)
    }

    pub(super) fn inaccessible(message: impl fmt::Display) -> Self {
        Self::new("java/lang/IllegalAccessError", message)
    }

    pub(super) fn malformed(message: impl fmt::Display) -> Self {
        Self::new("java/lang/ClassFormatError", message)
    }

    pub(super) fn out_of_metadata() -> Self {
        Self::new("java/lang/OutOfMemoryError", "Metaspace")
    }

    pub fn abstract_method(method: &Method) -> Self {
        Self::new("java/lang/AbstractMethodError", format_args!("{method} has no implementation"))
    }

    pub fn is_missing_class(&self) -> bool {
        self.class == NO_CLASS
    }

    /// Adds the method whose instruction failed.
    pub(super) fn used_by(mut self, user: &Method) -> Self {
        self.message = format!("{}, used by {user}", self.message);
        self
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.class.replace('/', "."), self.message)
    }
}
