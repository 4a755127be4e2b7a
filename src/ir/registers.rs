//! The registers of a frame state.
//!
//! A method with a thousand live registers has about as many states, and one differs from the next in a few. So states
//! share runs of registers, and a walk over all states need look at each run only once.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Value;
use crate::bytecode::Reg;

pub type Run = Rc<[(Reg, Value)]>;

/// What a walk has made of each run that it has met. The old run is kept, so that no other gets its address.
#[derive(Default)]
pub struct UpdatedRuns(FxHashMap<*const (Reg, Value), [Run; 2]>);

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
        for run in &mut self.shared {
            let first_time = || [Rc::clone(run), run.iter().map(|&(reg, value)| (reg, update(value))).collect()];
            let [_, new] = updated.0.entry(run.as_ptr()).or_insert_with(first_time);
            *run = Rc::clone(new);
        }
        self.own.iter_mut().for_each(|(_, value)| *value = update(*value));
    }
}
