//! The generator's types, and the registers that hold them.

use std::fmt;

pub const OBJECT: &str = "Ljava/lang/Object;";
pub const NODE: &str = "LA;";

/// Every array in a variable has at least this many elements.
pub const MIN_LENGTH: i32 = 4;

/// The type of a variable, which never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Int,
    Long,
    Float,
    Double,
    /// A *node*: an instance of the generated class `A` or a subclass. It is never null.
    Node,
    MaybeNode,
    /// Any reference.
    Object,
    /// An `Integer` that is not null.
    Boxed,
    /// An array of this descriptor that is not null.
    Array(&'static str),
}

impl Ty {
    pub const NUMBERS: [Self; 4] = [Self::Int, Self::Long, Self::Float, Self::Double];

    /// The type of what is stored to a field or an element with this descriptor.
    pub fn stored_in(descriptor: &'static str) -> Self {
        match descriptor {
            "J" => Self::Long,
            "F" => Self::Float,
            "D" => Self::Double,
            NODE => Self::MaybeNode,
            OBJECT => Self::Object,
            _ if descriptor.starts_with('[') => Self::Array(descriptor),
            _ => Self::Int,
        }
    }

    pub fn descriptor(self) -> &'static str {
        match self {
            Self::Int => "I",
            Self::Long => "J",
            Self::Float => "F",
            Self::Double => "D",
            Self::Node | Self::MaybeNode => NODE,
            Self::Object => OBJECT,
            Self::Boxed => "Ljava/lang/Integer;",
            Self::Array(descriptor) => descriptor,
        }
    }

    /// How opcodes spell a numeric type, as in `add-long`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            _ => "int",
        }
    }

    pub fn is_reference(self) -> bool {
        !Self::NUMBERS.contains(&self)
    }

    pub fn registers(self) -> u16 {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }

    /// The suffix of `move` and `return` for this type, such as `-wide`.
    pub fn suffix(self) -> &'static str {
        access_suffix(self.descriptor())
    }
}

/// The suffix of `iget`, `aput` and the like for this descriptor, such as `-byte`.
pub fn access_suffix(descriptor: &str) -> &'static str {
    match descriptor {
        "Z" => "-boolean",
        "B" => "-byte",
        "C" => "-char",
        "S" => "-short",
        "I" | "F" => "",
        "J" | "D" => "-wide",
        _ => "-object",
    }
}

/// A register with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var {
    pub register: u16,
    pub ty: Ty,
}

impl Var {
    /// The same register read as another type, as DEX allows for a constant.
    pub fn viewed_as(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.register)
    }
}

/// A place in a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ":l{}", self.0)
    }
}
