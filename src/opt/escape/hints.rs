//! What earlier rounds have learnt about merges.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::objects::Layout;
use crate::ir::{Block, Value};

/// After this many rounds nothing is tried for speed alone.
const TUNING_ROUNDS: u32 = 6;
/// After this many rounds no object is virtual at the header of a cycle.
const MOST_ROUNDS: u32 = 12;
/// A lazy object that costs this much of the allocations that it could save is better real at once.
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
    /// What each lazy object has cost in this round, as a share of what it could save.
    costs: FxHashMap<Route, f32>,
    /// The objects at headers that a back edge replaces with others.
    reborn: FxHashSet<Route>,
    has_new_births: bool,
    /// The objects at headers that a back edge may make the same.
    twins: FxHashMap<Route, Vec<Route>>,
    has_new_twins: bool,
    rounds: u32,
    is_wrong: bool,
}

impl Hints {
    pub fn get(&self, route: &Route) -> Option<&Hint> {
        self.settled.get(route)
    }

    pub fn is_reborn(&self, route: &Route) -> bool {
        self.reborn.contains(route)
    }

    pub fn note_rebirth(&mut self, route: &Route) {
        self.has_new_births |= self.reborn.insert(route.clone());
    }

    pub fn is_tuning(&self) -> bool {
        self.rounds < TUNING_ROUNDS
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
        if self.is_tuning() && !self.settled.contains_key(&route) {
            self.note_rebirth(&route);
            self.fresh.entry(route).or_insert(Hint::Lazy(layout));
        }
    }

    pub fn twins_of(&self, route: &Route) -> &[Route] {
        self.twins.get(route).map_or(&[], |twins| twins)
    }

    /// The round's graph is right, but an object that is materialized for having two names at a header need not be.
    pub fn suggest_twins(&mut self, routes: [&Route; 2], layout: &Rc<Layout>) {
        if self.is_tuning() && !self.twins_of(routes[0]).contains(routes[1]) {
            self.twins.entry(routes[0].clone()).or_default().push(routes[1].clone());
            self.has_new_twins = true;
            routes.into_iter().for_each(|route| self.suggest_lazy(route.clone(), layout.clone()));
        }
    }

    pub fn charge(&mut self, route: &Route, share: f32) {
        *self.costs.entry(route.clone()).or_default() += share;
    }

    /// Tells whether the round's graph is the one to keep.
    pub fn finish_round(&mut self) -> bool {
        let is_wrong = std::mem::take(&mut self.is_wrong);
        let is_tuning = self.is_tuning();
        let wasteful: Vec<_> = self.costs.drain().filter(|&(_, share)| is_tuning && share >= MOSTLY).collect();
        let is_planning = std::mem::take(&mut self.has_new_twins) || !self.fresh.is_empty();
        let is_final = !is_wrong && !is_planning && wasteful.is_empty();
        // Costs say nothing while headers are still being planned, or births are still being found.
        if !std::mem::take(&mut self.has_new_births) && !is_planning {
            self.fresh.extend(wasteful.into_iter().map(|(route, _)| (route, Hint::Real)));
        }
        self.settled.extend(self.fresh.drain());
        self.rounds += 1;
        is_final
    }
}
