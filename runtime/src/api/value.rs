//! Java values on the Rust side.

use std::fmt;
use std::sync::{Arc, Weak};

use crate::memory::{Heap, Root};

/// An argument or a result.
///
/// Strings, boxed primitives and arrays cross over as copies. As an argument, an integer fits any integer type that
/// holds it, and a primitive is boxed where a reference is wanted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// The result of a `void` method.
    Void,
    /// `null`
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// A `byte`.
    Byte(i8),
    /// A `char`.
    Char(u16),
    /// A `short`.
    Short(i16),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `String`.
    String(String),
    /// A `String` that Rust's cannot hold, since it has a lone surrogate.
    Utf16(Vec<u16>),
    /// A `byte[]`.
    Bytes(Vec<u8>),
    /// Any other array.
    Array(Vec<Value>),
    /// Any other object, and an array that is too large or too deep to copy, or that holds itself.
    Object(Object),
}

impl Value {
    /// A `String` of these UTF-16 units.
    pub fn from_utf16(units: Vec<u16>) -> Self {
        String::from_utf16(&units).map_or(Self::Utf16(units), Self::String)
    }

    /// The value of a `byte`, `char`, `short`, `int` or `long`.
    pub fn as_integer(&self) -> Option<i64> {
        Some(match *self {
            Self::Byte(value) => value.into(),
            Self::Char(value) => value.into(),
            Self::Short(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            _ => return None,
        })
    }

    /// The text of a `String`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(
    bool => Boolean, i8 => Byte, u16 => Char, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double,
    &str => String, String => String, &[u8] => Bytes, Vec<u8> => Bytes, Vec<Value> => Array, Object => Object
);

/// A handle that keeps an object alive, and follows it when the collector moves it. It serves only the VM that it came
/// from. Handles are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Object(pub(super) Arc<Held>);

pub(super) struct Held {
    pub root: Root,
    pub heap: Weak<Heap>,
    pub class: String,
}

impl Object {
    /// The name of its class, as `Class.getName` gives it.
    pub fn class(&self) -> &str {
        &self.0.class
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Object {}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Object").field(&self.0.class).finish()
    }
}
