//! The registers of a frame state.
//!
//! A method with a thousand live registers has about as many states, and each differs from the next in a few registers.
//! Copying all of them would be quadratic. So large states are made of shared, immutable *chunks* of registers, and a
//! walk over all states need only look at the chunks that differ.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Value;
use crate::bytecode::Reg;

pub type Chunk = Rc<[(Reg, Value)]>;

/// For a walk that applies one update to many states: for each position, the chunk that the last state had there and
/// its updated form.
#[derive(Default)]
pub struct UpdatedChunks(Vec<Option<[Chunk; 2]>>);

/// The registers of all frames, outermost first: the shared chunks, then the state's own registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    pub shared: Vec<Chunk>,
    pub own: SmallVec<[(Reg, Value); 6]>,
}

impl Registers {
    pub fn len(&self) -> usize {
        self.shared.iter().map(|chunk| chunk.len()).sum::<usize>() + self.own.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Reg, Value)> + '_ {
        self.shared.iter().flat_map(|chunk| chunk.iter()).chain(&self.own).copied()
    }

    pub fn push_chunk(&mut self, chunk: Chunk) {
        self.shared.extend((!self.own.is_empty()).then(|| self.own.drain(..).collect()));
        self.shared.push(chunk);
    }

    pub fn update(&mut self, updated: &mut UpdatedChunks, mut update: impl FnMut(Value) -> Value) {
        if updated.0.len() < self.shared.len() {
            updated.0.resize(self.shared.len(), None);
        }
        for (chunk, last) in self.shared.iter_mut().zip(&mut updated.0) {
            last.take_if(|[old, _]| !Rc::ptr_eq(old, chunk));
            let [_, new] = last.get_or_insert_with(|| {
                let new: Chunk = chunk.iter().map(|&(reg, value)| (reg, update(value))).collect();
                [Rc::clone(chunk), if new == *chunk { Rc::clone(chunk) } else { new }]
            });
            if !Rc::ptr_eq(new, chunk) {
                *chunk = Rc::clone(new);
            }
        }
        self.own.iter_mut().for_each(|(_, value)| *value = update(*value));
    }
}
