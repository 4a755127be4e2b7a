//! Frame states: what the interpreter needs to take over.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::registers::{Registers, UpdatedChunks};
use super::{Location, Ty, Value, Values};
use crate::bytecode::{Pc, Storage};
use crate::contract::abi::elements_offset;
use crate::contract::host::{ClassId, Host, MethodId};

/// One bytecode frame, without its values.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame {
    pub method: MethodId,
    pub pc: Pc,
    /// How many of the state's registers are its own.
    pub live: usize,
    /// The frame that this one is inlined into.
    pub caller: Option<Rc<Frame>>,
}

/// The innermost method and pc tell nearly all frames apart, so the callers are not hashed.
impl Hash for Frame {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.method, self.pc).hash(hasher);
    }
}

impl Frame {
    /// This frame and its callers, outermost first.
    pub fn chain(&self) -> Vec<&Frame> {
        let mut frames: Vec<_> = std::iter::successors(Some(self), |frame| frame.caller.as_deref()).collect();
        frames.reverse();
        frames
    }
}

/// The class of an object, with its length if it is an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub class: ClassId,
    pub length: Option<u32>,
}

impl Shape {
    /// The offset and the storage of each cell.
    pub fn layout(self, host: &dyn Host) -> Vec<(u32, Storage)> {
        match (self.length, Ty::exactly(self.class).element_storage(host)) {
            (Some(length), Some(element)) => {
                (0..length).map(|index| (elements_offset(element) + index * element.size(), element)).collect()
            }
            _ => host
                .class(self.class)
                .fields
                .iter()
                .filter_map(|field| Some((field.offset, field.reference.ty.storage()?)))
                .collect(),
        }
    }
}

/// An object that escape analysis has removed. A deoptimization with this frame state allocates it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VirtualObject {
    pub shape: Shape,
    /// Its fields in the host's order, or its elements.
    pub cells: Values,
    pub locks: u32,
    /// For a lazy object, an int and a reference: if the int is 0, the reference stands for the object.
    pub lazy: Option<[Value; 2]>,
}

/// A store that has been removed or delayed, and that a deoptimization must still perform.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PendingStore {
    pub location: Location,
    /// As for [`Op::Store`](super::Op::Store).
    pub operands: Values,
    /// An int: if it is 0, nothing is stored.
    pub is_due: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameState {
    /// The innermost frame.
    pub frame: Rc<Frame>,
    /// The live registers of each frame, outermost first.
    pub registers: Registers,
    /// The exception that the instruction at the innermost `pc` has thrown.
    pub throwing: Option<Value>,
    /// What [`Op::Virtual`](super::Op::Virtual) refers to.
    pub objects: Vec<VirtualObject>,
    /// In program order.
    pub pending: Vec<PendingStore>,
    /// Objects whose locks the program holds once more (1), or once less (-1), than the compiled code does.
    pub holds: Vec<(Value, i8)>,
}

impl FrameState {
    /// The start of a method, with no registers.
    pub fn empty(method: MethodId) -> Self {
        let frame = Rc::new(Frame { method, pc: 0, live: 0, caller: None });
        let (registers, throwing, objects, pending, holds) = Default::default();
        Self { frame, registers, throwing, objects, pending, holds }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        let shared = self.registers.shared.iter().flat_map(|chunk| chunk.iter());
        shared.map(|&(_, value)| value).chain(self.own_values())
    }

    /// What it costs a pass to visit it. A chunk of registers that it shares with other states counts once.
    pub fn size(&self) -> usize {
        let cells: usize = self.objects.iter().map(|object| 1 + object.cells.len()).sum();
        self.registers.shared.len() + self.registers.own.len() + cells + self.pending.len() + self.holds.len()
    }

    /// All its values but those in shared chunks of registers.
    pub fn own_values(&self) -> impl Iterator<Item = Value> + '_ {
        let objects = self.objects.iter().flat_map(|object| object.cells.iter().chain(object.lazy.iter().flatten()));
        let pending = self.pending.iter().flat_map(|store| store.operands.iter().chain([&store.is_due]));
        let (own, locked) = (self.registers.own.iter().map(|(_, value)| value), self.holds.iter().map(|hold| &hold.0));
        own.chain(&self.throwing).chain(objects).chain(pending).chain(locked).copied()
    }

    pub fn update_values(&mut self, update: impl FnMut(Value) -> Value) {
        self.update_values_once(&mut UpdatedChunks::default(), update);
    }

    /// For a walk that makes the same update to many states.
    pub fn update_values_once(&mut self, updated: &mut UpdatedChunks, mut update: impl FnMut(Value) -> Value) {
        self.registers.update(updated, &mut update);
        let mut visit = |values: &mut [Value]| values.iter_mut().for_each(|value| *value = update(*value));
        visit(self.throwing.as_mut_slice());
        for object in &mut self.objects {
            visit(&mut object.cells);
            visit(object.lazy.as_mut_slice().as_flattened_mut());
        }
        self.holds.iter_mut().for_each(|(object, _)| visit(std::slice::from_mut(object)));
        for store in &mut self.pending {
            visit(&mut store.operands);
            visit(std::slice::from_mut(&mut store.is_due));
        }
    }
}
