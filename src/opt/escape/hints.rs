//! What one round tells the next about the objects at merges.
//!
//! A hint arises in three ways:
//!
//! - A back edge does not fit its header's plan. The round's graph is then wrong, and the hint is *demanded*.
//! - A back edge had to materialize an object, because the header has a plain reference there, such as the null that
//!   a `previous` variable starts with. The graph is right, but a lazy object is *suggested*.
//! - A lazy object has cost more than `MAX_LAZY_COST` of what it saves, so it is better materialized at its merge.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::layouts::Layout;
use crate::ir::{Block, Value};

/// After this many rounds only demanded hints are taken.
const TUNING_ROUNDS: u32 = 6;
/// After this many rounds no object is virtual at a loop's header. Every back edge fits then.
const MAX_ROUNDS: u32 = 12;
/// A lazy object may cost less than this share of the allocations that it could save.
const MAX_LAZY_COST: f32 = 0.6;

/// An access path, such as `token.span`, at a merge. Unlike an `ObjectId`, it names the same object in every round.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Route {
    pub block: Block,
    pub variable: Value,
    /// The indexes of the cells that lead from the variable's object to this one.
    pub cells: SmallVec<[u8; 8]>,
}

impl Route {
    pub fn new(block: Block, variable: Value) -> Self {
        Self { block, variable, cells: SmallVec::new() }
    }

    pub fn through(&self, cell: usize) -> Self {
        let mut longer = self.clone();
        longer.cells.push(cell as u8);
        longer
    }
}

/// What a merge should make of an object.
#[derive(Clone)]
pub enum Hint {
    Lazy(Rc<Layout>),
    Materialized,
}

#[derive(Default)]
pub struct Hints {
    /// The hints of earlier rounds.
    active: FxHashMap<Route, Hint>,
    /// The hints of this round, which take effect in the next.
    new: FxHashMap<Route, Hint>,
    /// What each lazy object has cost in this round, as a share of what it could save.
    costs: FxHashMap<Route, f32>,
    /// The objects at headers for which a back edge brings a new allocation. They are made in each iteration, so
    /// there is much more to save than their forward edges tell.
    allocated_in_loop: FxHashSet<Route>,
    /// This round has added to `allocated_in_loop`, so it has weighed its costs against too small a saving.
    are_costs_stale: bool,
    /// A back edge of this round did not fit.
    is_round_wrong: bool,
    rounds: u32,
}

impl Hints {
    pub fn get(&self, route: &Route) -> Option<&Hint> {
        self.active.get(route)
    }

    pub fn is_allocated_in_loop(&self, route: &Route) -> bool {
        self.allocated_in_loop.contains(route)
    }

    pub fn note_allocation_in_loop(&mut self, route: &Route) {
        self.are_costs_stale |= self.allocated_in_loop.insert(route.clone());
    }

    /// Whether another round may still be spent on better code alone.
    pub fn is_tuning(&self) -> bool {
        self.rounds < TUNING_ROUNDS
    }

    pub fn gives_up_on_loops(&self) -> bool {
        self.rounds >= MAX_ROUNDS
    }

    /// Fails the round. An object that had a hint already, and still does not fit, is materialized.
    pub fn demand(&mut self, route: &Route, hint: Hint) {
        self.is_round_wrong = true;
        let has_been_tried = self.active.contains_key(route) || matches!(self.new.get(route), Some(Hint::Materialized));
        self.new.insert(route.clone(), if has_been_tried { Hint::Materialized } else { hint });
    }

    pub fn suggest_lazy(&mut self, route: Route, layout: Rc<Layout>) {
        if self.is_tuning() && !self.active.contains_key(&route) {
            self.note_allocation_in_loop(&route);
            self.new.entry(route).or_insert(Hint::Lazy(layout));
        }
    }

    pub fn charge(&mut self, route: &Route, share: f32) {
        *self.costs.entry(route.clone()).or_default() += share;
    }

    /// Activates the round's hints, and tells whether its graph is the one to keep.
    pub fn finish_round(&mut self) -> bool {
        let (is_wrong, is_tuning) = (std::mem::take(&mut self.is_round_wrong), self.is_tuning());
        let wasteful: Vec<_> = self.costs.drain().filter(|&(_, share)| is_tuning && share >= MAX_LAZY_COST).collect();
        let is_final = !is_wrong && self.new.is_empty() && wasteful.is_empty();
        // Costs mean something only once the plans of the headers have stopped changing.
        if !std::mem::take(&mut self.are_costs_stale) && self.new.is_empty() {
            self.new.extend(wasteful.into_iter().map(|(route, _)| (route, Hint::Materialized)));
        }
        self.active.extend(self.new.drain());
        self.rounds += 1;
        is_final
    }
}
