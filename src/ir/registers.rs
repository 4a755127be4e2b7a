//! The registers of a frame state.
//!
//! A method with a thousand live registers has about as many states, and one differs from the next in a few. So states
//! share runs of registers, and a walk over all states need only look at the runs that differ.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Value;
use crate::bytecode::Reg;

pub type Run = Rc<[(Reg, Value)]>;

/// The runs of the states that a walk has met last, by their places, each with what the walk has made of it.
#[derive(Default)]
pub struct UpdatedRuns(Vec<Option<[Run; 2]>>);

/// The shared runs come first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    pub shared: Vec<Run>,
    pub own: SmallVec<[(Reg, Value); 6]>,
}

impl Registers {
    pub fn len(&self) -> usize {
        self.shared.iter().map(|run| run.len()).sum::<usize>() + self.own.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Reg, Value)> + '_ {
        self.shared.iter().flat_map(|run| run.iter()).chain(&self.own).copied()
    }

    pub fn push_run(&mut self, run: Run) {
        self.shared.extend((!self.own.is_empty()).then(|| self.own.drain(..).collect()));
        self.shared.push(run);
    }

    pub fn update(&mut self, updated: &mut UpdatedRuns, mut update: impl FnMut(Value) -> Value) {
        if updated.0.len() < self.shared.len() {
            updated.0.resize(self.shared.len(), None);
        }
        for (run, last) in self.shared.iter_mut().zip(&mut updated.0) {
            last.take_if(|[old, _]| !Rc::ptr_eq(old, run));
            let [_, new] = last.get_or_insert_with(|| {
                let new: Run = run.iter().map(|&(reg, value)| (reg, update(value))).collect();
                [Rc::clone(run), if new == *run { Rc::clone(run) } else { new }]
            });
            if !Rc::ptr_eq(new, run) {
                *run = Rc::clone(new);
            }
        }
        self.own.iter_mut().for_each(|(_, value)| *value = update(*value));
    }
}
