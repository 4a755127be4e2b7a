//! What earlier rounds have learnt about merges.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objects::Layout;
use crate::ir::{Block, Value};

/// After this many rounds nothing is tried for speed alone.
const TUNING_ROUNDS: u32 = 6;
/// After this many rounds no object is virtual at the header of a cycle.
const MOST_ROUNDS: u32 = 12;
/// A lazy object that is materialized this often for each run of its merge is better real at once.
const MOSTLY: f32 = 0.6;

/// Names an object at a merge in the same way in every round: a variable, and the cells that lead from it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Route {
    pub block: Block,
    pub variable: Value,
    pub cells: SmallVec<[u8; 8]>,
}

impl Route {
    pub fn through(&self, cell: usize) -> Self {
        let mut longer = self.clone();
        longer.cells.push(cell as u8);
        longer
    }
}

#[derive(Clone)]
pub enum Hint {
    Lazy(Rc<Layout>),
    Real,
}

#[derive(Default)]
pub struct Hints {
    settled: FxHashMap<Route, Hint>,
    /// Hints from this round, which take effect in the next.
    fresh: FxHashMap<Route, Hint>,
    /// How often each lazy object was materialized in this round, for each run of its merge.
    materialized: FxHashMap<Route, f32>,
    rounds: u32,
    is_wrong: bool,
}

impl Hints {
    pub fn get(&self, route: &Route) -> Option<&Hint> {
        self.settled.get(route)
    }

    pub fn is_last_resort(&self) -> bool {
        self.rounds >= MOST_ROUNDS
    }

    /// The round's graph is wrong, and the hint would have prevented that.
    pub fn demand(&mut self, route: &Route, hint: Hint) {
        self.is_wrong = true;
        let is_exhausted = self.settled.contains_key(route) || matches!(self.fresh.get(route), Some(Hint::Real));
        self.fresh.insert(route.clone(), if is_exhausted { Hint::Real } else { hint });
    }

    /// The round's graph is right, but an object that is real at a header need not be.
    pub fn suggest_lazy(&mut self, route: Route, layout: Rc<Layout>) {
        if self.rounds < TUNING_ROUNDS && !self.settled.contains_key(&route) {
            self.fresh.entry(route).or_insert(Hint::Lazy(layout));
        }
    }

    pub fn count_materialization(&mut self, route: &Route, share: f32) {
        *self.materialized.entry(route.clone()).or_default() += share;
    }

    /// Tells whether the round's graph is the one to keep.
    pub fn finish_round(&mut self) -> bool {
        let is_wrong = std::mem::take(&mut self.is_wrong);
        let is_tuning = self.rounds < TUNING_ROUNDS;
        // What a round materializes at headers that the next will plan better says nothing yet.
        let is_settled = self.fresh.is_empty();
        let wasteful = self.materialized.drain().filter(|&(_, share)| is_tuning && is_settled && share >= MOSTLY);
        self.fresh.extend(wasteful.map(|(route, _)| (route, Hint::Real)));
        let is_final = !is_wrong && self.fresh.is_empty();
        self.settled.extend(self.fresh.drain());
        self.rounds += 1;
        is_final
    }
}
