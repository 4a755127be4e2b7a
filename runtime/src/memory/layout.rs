//! What the collector knows of a class.

use dexlift_compiler::abi::{self, Address, OBJECT_ALIGNMENT};
use dexlift_compiler::bytecode::Storage;

use super::Group;

/// How the instances of a class are laid out.
#[derive(Clone, Debug)]
pub enum Layout {
    /// An object with fields.
    Instance {
        /// Its size, header included.
        size: u32,
        /// The offsets of its reference fields.
        references: Vec<u32>,
        /// What its death, or its referent's, sets off.
        tracking: Tracking,
    },
    /// An array with these elements.
    Array(Storage),
}

/// What the collector does for an object, beyond keeping it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// Nothing.
    None,
    /// Once unreachable, it is kept and handed out as [`Pending::Finalization`](super::Pending).
    Finalizable,
    /// One of its fields does not keep an object alive.
    Reference {
        /// When the field is cleared.
        strength: Strength,
        /// The offset of that field.
        referent: u32,
        /// The offset of a reference field. Unless that is null, clearing the referent hands this object
        /// out as [`Pending::Reference`](super::Pending).
        queue: u32,
    },
}

/// When a referent that is not strongly reachable is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Strength {
    /// Before memory runs out.
    Soft = 1,
    /// At once.
    Weak,
    /// After its finalizer has run.
    Phantom,
}

/// A [`Layout`] as the collector reads it. It lies just before the class's record.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Shape {
    /// What [`Space::class_number`](super::Space::class_number) reads.
    number: u32,
    pub(super) group: Group,
    /// Bit `n` is set if a strong reference lies at offset `4 * n`.
    pub(super) near_references: u64,
    /// The address of a list of the other offsets, which ends with 0; or 0.
    pub(super) far_references: Address,
    /// The size of an instance, or the offset of an array's elements.
    pub(super) size: u32,
    pub(super) referent: u16,
    pub(super) queue: u16,
    pub(super) kind: u8,
    pub(super) element_shift: u8,
    /// A [`Strength`], or 0.
    pub(super) strength: u8,
    is_finalizable: u8,
}

impl Shape {
    pub(super) const SIZE: u32 = size_of::<Self>() as u32;

    /// An instance whose references are all in `near_references`.
    pub(super) const PLAIN: u8 = 0;
    /// An instance with far references or a referent.
    pub(super) const SPECIAL: u8 = 1;
    pub(super) const REFERENCE_ARRAY: u8 = 2;
    pub(super) const PRIMITIVE_ARRAY: u8 = 3;

    /// The shape, and the offsets that `far_references` must be made to list.
    pub(super) fn new(layout: &Layout, group: Group) -> (Self, Vec<u32>) {
        let mut shape = Self { group, ..Self::default() };
        let mut far = Vec::new();
        match *layout {
            Layout::Array(element) => {
                shape.kind = if element == Storage::Reference { Self::REFERENCE_ARRAY } else { Self::PRIMITIVE_ARRAY };
                shape.size = abi::elements_offset(element);
                shape.element_shift = element.size().ilog2() as u8;
            }
            Layout::Instance { size, ref references, tracking } => {
                shape.size = size.max(abi::HEADER_SIZE).next_multiple_of(OBJECT_ALIGNMENT);
                shape.is_finalizable = (tracking == Tracking::Finalizable).into();
                if let Tracking::Reference { strength, referent, queue } = tracking {
                    let narrow = |offset| u16::try_from(offset).expect("the fields of a base class come first");
                    (shape.strength, shape.referent, shape.queue) = (strength as u8, narrow(referent), narrow(queue));
                }
                for &offset in references.iter().filter(|&&offset| offset != u32::from(shape.referent)) {
                    assert!(offset >= abi::HEADER_SIZE && offset < size && offset.is_multiple_of(4));
                    match 1u64.checked_shl(offset / 4) {
                        Some(bit) => shape.near_references |= bit,
                        None => far.push(offset),
                    }
                }
                shape.kind = if far.is_empty() && shape.strength == 0 { Self::PLAIN } else { Self::SPECIAL };
            }
        }
        (shape, far)
    }

    #[inline(always)]
    pub(super) fn is_array(&self) -> bool {
        self.kind >= Self::REFERENCE_ARRAY
    }

    #[inline(always)]
    pub(super) fn is_reference_array(&self) -> bool {
        self.kind == Self::REFERENCE_ARRAY
    }

    #[inline(always)]
    pub(super) fn has_references(&self) -> bool {
        self.near_references != 0 || matches!(self.kind, Self::SPECIAL | Self::REFERENCE_ARRAY)
    }

    #[inline(always)]
    pub(super) fn is_finalizable(&self) -> bool {
        self.is_finalizable != 0
    }

    #[inline(always)]
    pub(super) fn array_size(&self, length: u32) -> u64 {
        let mask = u64::from(OBJECT_ALIGNMENT - 1);
        (u64::from(self.size) + (u64::from(length) << self.element_shift) + mask) & !mask
    }
}
