//! The access methods of `VarHandle`. They are signature-polymorphic: each call has a prototype of its own.

use super::well_known::OBJECT;

/// What an access method does. Every ordering stronger than plain is taken for volatile, which is always allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Get,
    GetVolatile,
    Set,
    SetVolatile,
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAndAdd,
    GetAndOr,
    GetAndAnd,
    GetAndXor,
}

impl Access {
    /// What the method of `VarHandle` with this name does, if it is an access method.
    pub fn of_method(name: &str) -> Option<Self> {
        let orderings = ["Volatile", "Acquire", "Release", "Opaque", "Plain"];
        let stem = orderings.iter().find_map(|ordering| name.strip_suffix(ordering));
        Some(match (stem.unwrap_or(name), stem.is_some()) {
            ("get", false) => Self::Get,
            ("get", true) => Self::GetVolatile,
            ("set", false) => Self::Set,
            ("set", true) => Self::SetVolatile,
            ("compareAndSet" | "weakCompareAndSet", _) => Self::CompareAndSet,
            ("compareAndExchange", _) => Self::CompareAndExchange,
            ("getAndSet", _) => Self::GetAndSet,
            ("getAndAdd", _) => Self::GetAndAdd,
            ("getAndBitwiseOr", _) => Self::GetAndOr,
            ("getAndBitwiseAnd", _) => Self::GetAndAnd,
            ("getAndBitwiseXor", _) => Self::GetAndXor,
            _ => return None,
        })
    }

    /// The name of the method that does exactly this.
    pub fn name(self) -> &'static str {
        match self {
            Self::Get => "get",
            Self::GetVolatile => "getVolatile",
            Self::Set => "set",
            Self::SetVolatile => "setVolatile",
            Self::CompareAndSet => "compareAndSet",
            Self::CompareAndExchange => "compareAndExchange",
            Self::GetAndSet => "getAndSet",
            Self::GetAndAdd => "getAndAdd",
            Self::GetAndOr => "getAndBitwiseOr",
            Self::GetAndAnd => "getAndBitwiseAnd",
            Self::GetAndXor => "getAndBitwiseXor",
        }
    }

    /// How many values of the variable's type it takes, after the arguments that locate the variable.
    pub fn value_count(self) -> usize {
        match self {
            Self::Get | Self::GetVolatile => 0,
            Self::Set | Self::SetVolatile | Self::GetAndSet => 1,
            Self::GetAndAdd | Self::GetAndOr | Self::GetAndAnd | Self::GetAndXor => 1,
            Self::CompareAndSet | Self::CompareAndExchange => 2,
        }
    }

    /// Whether it computes with the variable, which therefore cannot be a reference.
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::GetAndAdd | Self::GetAndOr | Self::GetAndAnd | Self::GetAndXor)
    }

    /// The descriptor of its result; `None` if it gives the variable's value.
    pub fn fixed_result(self) -> Option<&'static str> {
        match self {
            Self::Set | Self::SetVolatile => Some("V"),
            Self::CompareAndSet => Some("Z"),
            Self::Get | Self::GetVolatile | Self::CompareAndExchange | Self::GetAndSet => None,
            Self::GetAndAdd | Self::GetAndOr | Self::GetAndAnd | Self::GetAndXor => None,
        }
    }

    /// The descriptor of the result with which `VarHandle` declares the method.
    pub fn declared_result(self) -> &'static str {
        self.fixed_result().unwrap_or(OBJECT)
    }
}
