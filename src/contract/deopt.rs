//! The frame states of compiled code, and how a runtime reads them. `codegen/exits.rs` writes them.
//!
//! When code deoptimizes, it copies the values that the interpreter needs into an array of `u64` *slots* in its frame.
//! A [`DeoptState`] says where each register comes from: a slot, a constant, or an object that was never allocated.

use super::abi::Address;
use super::host::{ClassId, Constant, MethodId, ObjectId};
use crate::bytecode::{Pc, Reg, Storage, Width};

/// How the innermost frame goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resume {
    /// It runs the instruction at its `pc`.
    At,
    /// The call at its `pc` has returned, with this result unless it is void.
    AfterCall(Option<Source>),
}

/// Where a value for the interpreter comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The low bytes of the exit's slot with this index. The storage is `Int`, `Long`, `Float`, `Double` or
    /// `Reference`. An int may stand for a float with its bits, a long for a double, and the int 0 for null.
    Slot(u32, Storage),
    /// A constant, which may stand for another type in the same way.
    Constant(Constant),
    /// The object with this index in [`DeoptState::objects`].
    Object(u32),
}

impl Source {
    /// What the value takes in the interpreter's registers.
    pub fn width(self) -> Width {
        match self {
            Self::Slot(_, storage) => storage.width(),
            Self::Constant(Constant::Int(_) | Constant::Float(_)) => Width::Single,
            Self::Constant(Constant::Long(_) | Constant::Double(_)) => Width::Wide,
            Self::Constant(Constant::Null | Constant::Object(_)) | Self::Object(_) => Width::Reference,
        }
    }
}

/// The value that a [`Source`] has in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovered {
    /// The bits of a number, zero-extended.
    Number(u64),
    /// An object in the heap, or 0 for null.
    Reference(Address),
    /// The object that a root refers to.
    Root(ObjectId),
    /// The object with this index in [`DeoptState::objects`], which is not in the heap.
    Virtual(u32),
}

/// The interpreter's frames at an exit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DeoptState {
    /// The frames, outermost first.
    pub frames: Vec<DeoptFrame>,
    /// How the innermost frame goes on.
    pub resume: Resume,
    /// Objects whose allocation was removed. They may form cycles: allocate all, then fill them in.
    pub objects: Vec<DeoptObject>,
    /// Objects whose locks the thread holds, and must take once more; only if the host [counts holds](super::host::Host::counts_holds).
    pub to_lock: Vec<Source>,
    /// Likewise, those whose locks it must then release once.
    pub to_unlock: Vec<Source>,
}

impl DeoptState {
    /// Reads a source of this state, given the contents of each slot. Only the objects that read as
    /// [`Recovered::Virtual`] are to be rebuilt.
    pub fn read(&self, source: Source, slots: &dyn Fn(u32) -> u64) -> Recovered {
        match source {
            Source::Slot(index, storage) => match storage.width() {
                Width::Single => Recovered::Number((slots(index) as u32).into()),
                Width::Wide => Recovered::Number(slots(index)),
                Width::Reference => Recovered::Reference(slots(index) as Address),
            },
            Source::Constant(Constant::Int(value)) => Recovered::Number((value as u32).into()),
            Source::Constant(Constant::Long(value)) => Recovered::Number(value as u64),
            Source::Constant(Constant::Float(bits)) => Recovered::Number(bits.into()),
            Source::Constant(Constant::Double(bits)) => Recovered::Number(bits),
            Source::Constant(Constant::Null) => Recovered::Reference(0),
            Source::Constant(Constant::Object(root)) => Recovered::Root(root),
            Source::Object(index) => match self.objects[index as usize].unless_real {
                Some((is_virtual, real)) if self.read(is_virtual, slots) == Recovered::Number(0) => {
                    self.read(real, slots)
                }
                _ => Recovered::Virtual(index),
            },
        }
    }

    /// The slots that hold references, in ascending order. The collector does not know of an exit's slots, so a
    /// runtime must keep these as roots while it allocates the state's objects.
    pub fn reference_slots(&self) -> Vec<u32> {
        let references = self.slots().filter(|&(_, storage)| storage == Storage::Reference);
        let mut indexes: Vec<_> = references.map(|(index, _)| index).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes
    }

    /// How many slots the state reads.
    pub fn slot_count(&self) -> usize {
        self.slots().map(|(index, _)| index as usize + 1).max().unwrap_or(0)
    }

    /// Each mention of a slot.
    fn slots(&self) -> impl Iterator<Item = (u32, Storage)> {
        let registers = self.frames.iter().flat_map(|frame| &frame.registers).map(|&(_, source)| source);
        let objects = self.objects.iter().flat_map(|object| {
            let contents = object.contents.iter().map(|&(_, _, source)| source);
            contents.chain(object.unless_real.into_iter().flat_map(<[Source; 2]>::from))
        });
        let result = if let Resume::AfterCall(result) = self.resume { result } else { None };
        let sources = registers.chain(objects).chain(result).chain(self.to_lock.iter().chain(&self.to_unlock).copied());
        sources
            .filter_map(|source| if let Source::Slot(index, storage) = source { Some((index, storage)) } else { None })
    }
}

/// One frame of the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeoptFrame {
    /// Its method.
    pub method: MethodId,
    /// Its instruction.
    pub pc: Pc,
    /// Its live registers. A long or a double fills the next register too.
    pub registers: Vec<(Reg, Source)>,
}

/// An object to rebuild.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeoptObject {
    /// Its class.
    pub class: ClassId,
    /// Its length, if it is an array.
    pub length: Option<u32>,
    /// Its fields or elements that are not zero, by offset from the object's start.
    pub contents: Vec<(Address, Storage, Source)>,
    /// How many times the thread holds its lock.
    pub locks: u32,
    /// For a lazy object, which is in the heap on some paths: a flag and a reference. If the flag is 0, nothing is
    /// rebuilt, and the reference, which may be null, stands for the object. [`DeoptState::read`] sees to that.
    pub unless_real: Option<(Source, Source)>,
}
