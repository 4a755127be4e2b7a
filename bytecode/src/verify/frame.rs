//! The types of all registers at one place.

use std::rc::Rc;

use smallvec::SmallVec;

use super::types::RegType;
use crate::model::Reg;

const CHUNK: usize = 16;

/// Frames share the chunks in which they agree, so a method with many registers and blocks stays cheap.
#[derive(Clone)]
pub(super) struct Frame {
    chunks: SmallVec<[Rc<Chunk>; 2]>,
    /// On some path here, this constructor has not yet called another.
    pub owes_constructor_call: bool,
}

#[derive(Clone)]
struct Chunk {
    types: [RegType; CHUNK],
    may_hold_unconstructed: bool,
}

impl Frame {
    pub fn new(registers: u16) -> Self {
        let blank = Rc::new(Chunk { types: [RegType::Undefined; CHUNK], may_hold_unconstructed: false });
        Self {
            chunks: SmallVec::from_elem(blank, usize::from(registers).div_ceil(CHUNK)),
            owes_constructor_call: false,
        }
    }

    /// The steps that it takes to visit each chunk.
    pub fn cost(&self) -> usize {
        self.chunks.len()
    }

    pub fn get(&self, register: Reg) -> RegType {
        self.chunks[usize::from(register) / CHUNK].types[usize::from(register) % CHUNK]
    }

    pub fn set(&mut self, register: Reg, ty: RegType) {
        if self.get(register) != ty {
            let chunk = Rc::make_mut(&mut self.chunks[usize::from(register) / CHUNK]);
            chunk.types[usize::from(register) % CHUNK] = ty;
            chunk.may_hold_unconstructed |= ty.is_unconstructed();
        }
    }

    /// Gives every copy of an unconstructed object its constructed type.
    pub fn construct(&mut self, unconstructed: RegType, constructed: RegType) {
        for chunk in &mut self.chunks {
            if chunk.may_hold_unconstructed && chunk.types.contains(&unconstructed) {
                let chunk = Rc::make_mut(chunk);
                chunk.types = chunk.types.map(|ty| if ty == unconstructed { constructed } else { ty });
                chunk.may_hold_unconstructed = chunk.types.iter().any(|ty| ty.is_unconstructed());
            }
        }
        self.owes_constructor_call &= unconstructed != RegType::UnconstructedThis;
    }

    /// Merges `other` in, adds the work to `steps`, and tells whether anything changed.
    pub fn merge(
        &mut self,
        other: &Self,
        steps: &mut usize,
        mut merge: impl FnMut(RegType, RegType) -> RegType,
    ) -> bool {
        let mut changed = other.owes_constructor_call && !self.owes_constructor_call;
        self.owes_constructor_call |= other.owes_constructor_call;
        *steps += self.cost();
        for (ours, theirs) in self.chunks.iter_mut().zip(&other.chunks).filter(|(a, b)| !Rc::ptr_eq(a, b)) {
            *steps += CHUNK;
            let types = std::array::from_fn(|index| merge(ours.types[index], theirs.types[index]));
            changed |= types != ours.types;
            if types == theirs.types {
                *ours = Rc::clone(theirs);
            } else if types != ours.types {
                Rc::make_mut(ours).types = types;
            }
        }
        changed
    }
}
