//! The kinds of value, as registers, arithmetic and the heap tell them apart.

/// The three ways in which DEX moves a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// An int or a float.
    Single,
    /// A long or a double.
    Wide,
    /// A reference.
    Reference,
}

/// The type that arithmetic works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "Java's own types")]
pub enum Numeric {
    Int,
    Long,
    Float,
    Double,
}

impl Numeric {
    /// How a register holds a number of this type.
    pub fn width(self) -> Width {
        if matches!(self, Self::Long | Self::Double) { Width::Wide } else { Width::Single }
    }
}

/// How a value is kept in a field or an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "Java's own types")]
pub enum Storage {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Storage {
    /// The size in the heap, in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference => 4,
            Self::Long | Self::Double => 8,
        }
    }

    /// The type in which a register holds a primitive.
    pub fn numeric(self) -> Numeric {
        match self {
            Self::Long => Numeric::Long,
            Self::Float => Numeric::Float,
            Self::Double => Numeric::Double,
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int | Self::Reference => Numeric::Int,
        }
    }

    /// How a register holds the value.
    pub fn width(self) -> Width {
        match self {
            Self::Long | Self::Double => Width::Wide,
            Self::Reference => Width::Reference,
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int | Self::Float => Width::Single,
        }
    }
}
