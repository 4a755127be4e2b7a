//! Values as Rust code passes them to and from guest code.

use dexlift_compiler::bytecode::Storage;

use crate::memory::Ref;

/// An argument or a result. Each accessor reads the bits as its type, so the caller must know which it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Void,
    /// An int, or anything narrower.
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ref(Ref),
}

impl Value {
    /// `None` stands for void.
    pub fn from_bits(storage: Option<Storage>, bits: u64) -> Self {
        match storage {
            None => Self::Void,
            Some(Storage::Long) => Self::Long(bits as i64),
            Some(Storage::Float) => Self::Float(f32::from_bits(bits as u32)),
            Some(Storage::Double) => Self::Double(f64::from_bits(bits)),
            Some(Storage::Reference) => Self::Ref(Ref(bits as u32)),
            Some(_) => Self::Int(bits as i32),
        }
    }

    pub fn bits(self) -> u64 {
        match self {
            Self::Void => 0,
            Self::Int(value) => (value as u32).into(),
            Self::Long(value) => value as u64,
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits(),
            Self::Ref(object) => object.0.into(),
        }
    }

    pub fn int(self) -> i32 {
        self.bits() as i32
    }

    /// Null for anything but a reference.
    pub fn object(self) -> Ref {
        if let Self::Ref(object) = self { object } else { Ref::NULL }
    }
}
