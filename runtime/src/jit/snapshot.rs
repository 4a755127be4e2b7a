//! The values of a compiled frame, among which are objects that were never allocated.

use dexlift_compiler::abi::elements_offset;
use dexlift_compiler::bytecode::Storage;
use dexlift_compiler::codegen::{DeoptState, Recovered, Source};
use dexlift_compiler::host::ClassId;

use crate::classes::Classes;
use crate::memory::{Ref, Space};

/// A frame state, with the values that compiled code has saved for it.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub state: &'a DeoptState,
    pub slots: &'a [u64],
}

/// A value in a frame.
#[derive(Clone, Copy)]
pub(crate) enum Seen<'a> {
    Number(u64),
    Real(Ref),
    /// An object that is not in the heap, by its index among the state's objects.
    Virtual(Snapshot<'a>, usize),
}

impl<'a> Snapshot<'a> {
    pub fn read(self, space: &Space, source: Source) -> Seen<'a> {
        match self.state.read(source, &|index| self.slots[index as usize]) {
            Recovered::Number(bits) => Seen::Number(bits),
            Recovered::Reference(address) => Seen::Real(Ref(address)),
            Recovered::Root(root) => Seen::Real(space.load(root.0)),
            Recovered::Virtual(index) => Seen::Virtual(self, index as usize),
        }
    }
}

impl Seen<'_> {
    /// The bits of a number; 0 for anything else.
    pub fn bits(self) -> u64 {
        if let Self::Number(bits) = self { bits } else { 0 }
    }

    /// `None` for null and for numbers.
    pub fn class(self, space: &Space) -> Option<ClassId> {
        match self {
            Self::Number(_) | Self::Real(Ref::NULL) => None,
            Self::Real(object) => Some(space.class_of(object)),
            Self::Virtual(snapshot, index) => Some(snapshot.state.objects[index].class),
        }
    }

    /// `None` for all but arrays.
    pub fn length(self, classes: &Classes) -> Option<u32> {
        classes.class(self.class(classes.space())?).element()?;
        match self {
            Self::Number(_) => None,
            Self::Real(array) => Some(classes.space().length(array)),
            Self::Virtual(snapshot, index) => snapshot.state.objects[index].length,
        }
    }

    /// What an object holds at an offset.
    pub fn field(self, space: &Space, offset: u32, storage: Storage) -> Self {
        match self {
            Self::Number(_) | Self::Real(Ref::NULL) => Self::Number(0),
            Self::Real(object) if storage == Storage::Reference => Self::Real(space.field(object, offset)),
            Self::Real(object) => Self::Number(space.load_bits(object.0 + offset, storage, false)),
            Self::Virtual(snapshot, index) => {
                let content = snapshot.state.objects[index].contents.iter().find(|&&(other, ..)| other == offset);
                content.map_or(Self::Number(0), |&(_, _, source)| snapshot.read(space, source))
            }
        }
    }

    /// The elements of a `byte[]`.
    pub fn bytes(self, classes: &Classes) -> Vec<u8> {
        let offsets = (0..self.length(classes).unwrap_or(0)).map(|index| elements_offset(Storage::Byte) + index);
        offsets.map(|offset| self.field(classes.space(), offset, Storage::Byte).bits() as u8).collect()
    }
}
