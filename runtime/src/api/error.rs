//! What can go wrong, as the embedder sees it.

use std::fmt;

use dexlift_compiler::bytecode::ReadError;

use super::Object;

/// Why a VM could not be made, or a call gave no result. The VM stays usable after each of these.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An input cannot be read.
    Input(ReadError),
    /// The options are wrong, or the system has no room for a VM.
    Setup(String),
    /// A name matches no class or method that can be used, or it matches several.
    Lookup {
        /// What is wrong.
        message: String,
        /// What may have been meant.
        candidates: Vec<String>,
    },
    /// The values do not fit the method's parameters.
    Argument(String),
    /// The guest threw an exception.
    Exception(Exception),
    /// The guest called `System.exit` with this status.
    Exit(i32),
    /// The timeout ran out.
    Timeout,
    /// A [`Canceller`](crate::Canceller) stopped the call.
    Cancelled,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 50;
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Setup(message) | Self::Argument(message) => f.write_str(message),
            Self::Lookup { message, candidates } => {
                write!(f, "{message}{}", if candidates.is_empty() { "" } else { "; candidates:" })?;
                candidates.iter().take(SHOWN).try_for_each(|candidate| write!(f, "\n  {candidate}"))?;
                match candidates.len().saturating_sub(SHOWN) {
                    0 => Ok(()),
                    more => write!(f, "\n  and {more} more"),
                }
            }
            Self::Exception(exception) => exception.fmt(f),
            Self::Exit(status) => write!(f, "the program exited with status {status}"),
            Self::Timeout => f.write_str("the timeout ran out"),
            Self::Cancelled => f.write_str("the call was cancelled"),
        }
    }
}

impl std::error::Error for Error {}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::Input(error)
    }
}

/// A Java exception: one that the guest threw, or one for a host method to throw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    pub(super) class: String,
    pub(super) message: Option<String>,
    pub(super) trace: String,
    pub(super) frames: Vec<String>,
    pub(super) cause: Option<Box<Exception>>,
    /// Within a hook, the guest's own object, so that it is thrown on as it is.
    pub(super) object: Option<Object>,
}

impl Exception {
    /// An exception to throw. The class, such as `java.io.IOException`, needs a constructor that takes a `String`.
    pub fn new(class: impl Into<String>, message: impl Into<String>) -> Self {
        let (trace, frames, cause, object) = Default::default();
        Self { class: class.into(), message: Some(message.into()), trace, frames, cause, object }
    }

    /// The name of its class, such as `java.lang.ArithmeticException`.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// What its `getMessage` gives.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// What its `printStackTrace` prints; empty if it has not been thrown.
    pub fn trace(&self) -> &str {
        &self.trace
    }

    /// Its stack, innermost first. A frame reads as `a.b.C.f(C.java:12)`.
    pub fn frames(&self) -> &[String] {
        &self.frames
    }

    /// What its `getCause` gives.
    pub fn cause(&self) -> Option<&Self> {
        self.cause.as_deref()
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.class)?;
        self.message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}

impl std::error::Error for Exception {}
