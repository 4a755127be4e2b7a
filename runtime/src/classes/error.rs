//! Why a class, a member or a method's code cannot be used.

use std::fmt;
use std::sync::Arc;

use dexlift_compiler::bytecode::Type;
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;
use dexlift_compiler::host::ClassId;

use super::{Known, Loader, Method};

/// A Java error that has not been thrown yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LinkError {
    pub class: Known,
    pub message: String,
    pub cause: Cause,
}

/// What is behind an error, where that matters to whoever throws it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The program's own fault, as on its platform.
    Program,
    /// The same, where the fault is that this class is missing.
    Missing(Type),
    /// Something that dexlift lacks.
    Gap(Arc<str>),
    /// It is no error yet. Once the question is settled, the same request may succeed.
    Open(Arc<Question>),
}

/// Names that a loader does not have so far. Only a running thread can ask a guest's loader for them, or fix that they
/// are missing.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub loader: Loader,
    pub names: Vec<Type>,
    pub asker: Asker,
}

/// Who needs a class, which decides what follows if it is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asker {
    /// The error is thrown, and nothing is kept.
    Anyone,
    /// An instruction of this class. As on the JVM, it then fails for good.
    Class(ClassId),
    /// The verifier lets any object pass for a missing class, so the name must stay missing for all the loader's code.
    Verifier,
}

impl LinkError {
    pub fn new(class: Known, message: impl fmt::Display) -> Self {
        Self { class, message: message.to_string(), cause: Cause::Program }
    }

    pub(super) fn into_gap(self, text: impl fmt::Display) -> Self {
        Self { cause: Cause::Gap(text.to_string().into()), ..self }
    }

    pub(super) fn into_question(self, loader: Loader, names: Vec<Type>, asker: Asker) -> Self {
        Self { cause: Cause::Open(Arc::new(Question { loader, names, asker })), ..self }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.cause, Cause::Open(_))
    }

    /// `note` follows the name, and is empty or starts with a space.
    pub fn missing_class(name: &Type, note: &str) -> Self {
        let message = format!("{}{note}", name.java_name().replace('.', "/"));
        Self { class: Known::NoClassDefFoundError, message, cause: Cause::Missing(name.clone()) }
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

    pub(super) fn is_gap(&self) -> bool {
        matches!(self.cause, Cause::Gap(_))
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
