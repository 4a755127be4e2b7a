//! Reads the registers of a frame that goes on running, for stack traces.

use dexlift_compiler::abi::elements_offset;
use dexlift_compiler::bytecode::{Reg, Storage, Width};
use dexlift_compiler::codegen::{DeoptFrame, DeoptObject, DeoptState, Recovered, Source};
use dexlift_compiler::host::ClassId;

use crate::heap::Ref;
use crate::vm::{Frame, Runtime};

/// Where the registers of a frame are.
#[derive(Clone, Copy)]
pub(crate) enum Locals<'a> {
    None,
    Interpreted(Frame),
    Compiled(Snapshot<'a>, &'a DeoptFrame),
}

/// A frame state, with the slots that compiled code has filled for it.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub(super) state: &'a DeoptState,
    pub(super) slots: &'a dyn Fn(u32) -> u64,
}

/// A value, which may be an object that was never allocated.
#[derive(Clone, Copy)]
pub(crate) enum Seen<'a> {
    Number(u64),
    Real(Ref),
    /// With its index among the state's objects.
    Virtual(Snapshot<'a>, &'a DeoptObject, usize),
}

impl<'a> Locals<'a> {
    /// `None` if the register holds nothing of this kind.
    pub fn register(self, vm: &Runtime, register: Reg, storage: Storage) -> Option<Seen<'a>> {
        let seen = match self {
            Self::None => return None,
            Self::Interpreted(frame) if frame.holds_reference(register) => Seen::Real(frame.get(register)),
            Self::Interpreted(frame) => Seen::Number(frame.bits(register, storage.width())),
            Self::Compiled(snapshot, frame) => {
                snapshot.read(vm, frame.registers.iter().find(|&&(other, _)| other == register)?.1)
            }
        };
        let is_zero = matches!(seen, Seen::Number(0) | Seen::Real(Ref::NULL));
        (is_zero || matches!(seen, Seen::Number(_)) != (storage.width() == Width::Reference)).then_some(seen)
    }
}

impl<'a> Snapshot<'a> {
    pub(super) fn read(self, vm: &Runtime, source: Source) -> Seen<'a> {
        match self.state.read(source, self.slots) {
            Recovered::Number(bits) => Seen::Number(bits),
            Recovered::Reference(address) => Seen::Real(Ref(address)),
            Recovered::Root(root) => Seen::Real(vm.space().load(root.0)),
            Recovered::Virtual(index) => Seen::Virtual(self, &self.state.objects[index as usize], index as usize),
        }
    }
}

impl Seen<'_> {
    /// The bits of a number; 0 for anything else.
    pub fn bits(self) -> u64 {
        if let Self::Number(bits) = self { bits } else { 0 }
    }

    /// `None` for null and for numbers.
    pub fn class(self, vm: &Runtime) -> Option<ClassId> {
        match self {
            Self::Number(_) | Self::Real(Ref::NULL) => None,
            Self::Real(object) => Some(vm.space().class_of(object)),
            Self::Virtual(_, object, _) => Some(object.class),
        }
    }

    /// `None` for all but arrays.
    pub fn length(self, vm: &Runtime) -> Option<u32> {
        vm.class(self.class(vm)?).element()?;
        match self {
            Self::Number(_) => None,
            Self::Real(array) => Some(vm.space().length(array)),
            Self::Virtual(_, array, _) => array.length,
        }
    }

    /// What an object holds at an offset.
    pub fn field(self, vm: &Runtime, offset: u32, storage: Storage) -> Self {
        match self {
            Self::Number(_) | Self::Real(Ref::NULL) => Self::Number(0),
            Self::Real(object) if storage == Storage::Reference => Self::Real(vm.space().field(object, offset)),
            Self::Real(object) => Self::Number(vm.space().load_bits(object.0 + offset, storage, false)),
            Self::Virtual(snapshot, object, _) => {
                let content = object.contents.iter().find(|&&(other, ..)| other == offset);
                content.map_or(Self::Number(0), |&(_, _, source)| snapshot.read(vm, source))
            }
        }
    }

    /// The elements of a `byte[]`.
    pub fn bytes(self, vm: &Runtime) -> Vec<u8> {
        let offsets = (0..self.length(vm).unwrap_or(0)).map(|index| elements_offset(Storage::Byte) + index);
        offsets.map(|offset| self.field(vm, offset, Storage::Byte).bits() as u8).collect()
    }
}
