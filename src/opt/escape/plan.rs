//! Decides which objects a merge keeps out of the heap.
//!
//! A plan says, for each live variable and each cell below it, whether it is a plain value or one of the
//! plan's objects. Identity is kept because each object of a path stands for at most one object of the plan, or
//! for several that are [twins](super::twins).

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Round;
use super::claims::{Claims, Pair};
use super::hints::{Hint, Route};
use super::objects::{Content, Layout, ObjectId, Status};
use super::path::Path;
use crate::ir::{Block, Kind, Pos, Ty, Value};

/// An object is kept lazy if it is virtual on at least this share of the runs of a merge.
const LEAST_VIRTUAL_SHARE: f32 = 0.3;
/// How many objects deep a plan goes.
const MOST_DEPTH: usize = 32;
/// How many objects of a plan one object may stand for, and how many pairs of twins a plan has.
const MOST_CLAIMS: usize = 4;
const MOST_TWINS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Value,
    Object(usize),
}

#[derive(Clone)]
pub struct Planned {
    pub route: Route,
    pub layout: Rc<Layout>,
    pub is_lazy: bool,
    pub locks: u32,
    pub cells: Vec<Slot>,
    /// Where the forward edges' objects were allocated.
    pub sites: SmallVec<[Pos; 2]>,
    /// Its cells are still being planned.
    is_open: bool,
}

#[derive(Clone, Default)]
pub struct Plan {
    /// The block's parameters, then the other live variables.
    pub variables: Vec<(Value, Slot)>,
    pub objects: Vec<Planned>,
    pub twins: Vec<Pair>,
}

/// What a path has in a slot. `None` is a constant cell of a real object, which must be loaded.
pub type Input = Option<Content>;

struct Planner<'a> {
    paths: &'a [Path],
    plan: Plan,
    known: FxHashMap<Vec<Input>, usize>,
    /// For each path.
    claims: Vec<Claims>,
    /// The objects that have turned out to stand for several, with the numbers of their paths. Those must be lazy.
    shared: FxHashSet<(usize, ObjectId)>,
}

impl Path {
    /// The object, if the input is one of this shape that is not in the heap for certain.
    fn unreal_like(&self, input: Input, layout: &Layout) -> Option<ObjectId> {
        self.unreal(input?).filter(|id| self.objects[id].layout.shape == layout.shape)
    }

    /// What the path has in a cell of whatever it has for an object.
    pub fn cell_input(&self, owner: Input, layout: &Layout, index: usize) -> Input {
        let Content::Object(id) = owner? else { return None };
        let object = &self.objects[&id];
        let is_valid = self.unreal(Content::Object(id)).is_some() || layout.cells[index].is_constant;
        object.cells.get(index).copied().filter(|_| is_valid && object.layout.shape == layout.shape)
    }
}

impl Round<'_, '_> {
    /// What a path has for the variable with this index in a plan.
    pub fn variable_input(&self, path: &Path, block: Block, index: usize, variable: Value) -> Content {
        let original = self.analysis.original;
        self.content(
            path,
            if index < original[block].params.len() { original[path.block].end.args[index] } else { variable },
        )
    }

    pub fn plan(&self, block: Block, paths: &[Path]) -> Plan {
        let mut shared = FxHashSet::default();
        loop {
            let (known_to_share, claims) = (shared.len(), vec![Claims::default(); paths.len()]);
            let mut planner = Planner { paths, plan: Plan::default(), known: FxHashMap::default(), claims, shared };
            self.plan_variables(&mut planner, block);
            if planner.shared.len() == known_to_share {
                self.plan_twins(&mut planner);
                return planner.plan;
            }
            shared = planner.shared;
        }
    }

    fn plan_variables(&self, planner: &mut Planner, block: Block) {
        let paths = planner.paths;
        let live =
            self.analysis.liveness.live_in(block).iter().filter(|variable| paths[0].variables.contains_key(variable));
        for (index, &variable) in self.analysis.original[block].params.iter().chain(live).enumerate() {
            let mut slot = Slot::Value;
            if self.analysis.candidates.contains(variable) {
                let inputs = paths.iter().map(|path| Some(self.variable_input(path, block, index, variable))).collect();
                let route = Route { block, variable, cells: SmallVec::new() };
                slot = self.plan_slot(planner, route, inputs, self.analysis.original[variable].ty, false);
            }
            planner.plan.variables.push((variable, slot));
        }
    }

    /// A path that needs a pair which is left out here materializes its object.
    fn plan_twins(&self, planner: &mut Planner) {
        let Plan { objects, twins, .. } = &mut planner.plan;
        for (claims, path) in planner.claims.iter().zip(planner.paths) {
            twins.extend(claims.twins(path).into_iter().map(|(pair, _)| pair));
        }
        for (first, planned) in objects.iter().enumerate() {
            let index_of = |route: &Route| objects.iter().position(|other| other.route == *route);
            let seconds = self.hints.twins_of(&planned.route).iter().filter_map(index_of);
            twins.extend(seconds.map(|second| [first.min(second), first.max(second)]));
        }
        twins.retain(|pair| {
            let [a, b] = pair.map(|index| &objects[index]);
            a.is_lazy && b.is_lazy && a.layout.shape == b.layout.shape && a.layout.is_immutable()
        });
        twins.sort_unstable();
        twins.dedup();
        twins.truncate(MOST_TWINS);
    }

    /// Whether the reference of a lazy object may be what a path has, given the type of its slot. For an
    /// immutable one any will do, since loads read its own cells and never go to the reference.
    pub fn can_stand_for(&self, path: &Path, input: Input, declared: Ty, layout: &Layout) -> bool {
        let ty = self.real_type(path, input, declared);
        let is_alike = ty.is_null() || ty.is_instance_of(layout.shape.class, self.graph.host) == Some(true);
        layout.is_immutable() || (layout.shape.length.is_none() && is_alike)
    }

    fn real_type(&self, path: &Path, input: Input, declared: Ty) -> Ty {
        let value = input.and_then(|content| path.real(content));
        value.map_or(declared, |value| self.graph[value].ty.meet(declared, self.graph.host))
    }

    /// Whether a real input says nothing against a lazy object: it is null, or a later round may find it lazy.
    fn is_neutral(&self, path: &Path, input: Input, declared: Ty) -> bool {
        let may_become_lazy = |value: Value| {
            let variable = self.graph.root(value);
            let route = |&block: &Block| Route { block, variable, cells: SmallVec::new() };
            self.analysis.carried.get(&variable).is_some_and(|header| self.hints.get(&route(header)).is_none())
        };
        self.real_type(path, input, declared).is_null()
            || (self.hints.is_tuning() && input.and_then(|content| path.real(content)).is_some_and(may_become_lazy))
    }

    fn plan_slot(
        &self,
        planner: &mut Planner,
        route: Route,
        inputs: Vec<Input>,
        declared: Ty,
        is_below_lazy: bool,
    ) -> Slot {
        // Real references may be equal here and differ in the next iteration, at no cost to identity.
        let is_unreal = |(path, input): (&Path, &Input)| input.is_some_and(|content| path.unreal(content).is_some());
        let has_identity = inputs.iter().all(Option::is_some) && planner.paths.iter().zip(&inputs).any(is_unreal);
        if let Some(&index) = planner.known.get(&inputs).filter(|_| has_identity) {
            let shared = &planner.plan.objects[index];
            if is_below_lazy && shared.is_open {
                return Slot::Value;
            }
            if self.hints.get(&route).is_none() && (shared.is_lazy || !is_below_lazy) {
                return Slot::Object(index);
            }
        }
        let Some(planned) = self.plan_object(planner, route, &inputs, declared, is_below_lazy) else {
            return Slot::Value;
        };
        let (index, paths) = (planner.plan.objects.len(), planner.paths);
        for (number, (path, &input)) in paths.iter().zip(&inputs).enumerate() {
            if let Some(id) = path.unreal_like(input, &planned.layout) {
                planner.claims[number].add(id, index);
                planner.shared.extend((planner.claims[number].of(id).len() > 1).then_some((number, id)));
            }
        }
        planner.known.insert(inputs.clone(), index);
        planner.plan.objects.push(planned.clone());
        for (cell, layout) in planned.layout.cells.iter().enumerate() {
            let mut slot = Slot::Value;
            if layout.ty.kind == Kind::Ref && (layout.is_constant || !planned.is_lazy) {
                let inputs = paths
                    .iter()
                    .zip(&inputs)
                    .map(|(path, &input)| path.cell_input(input, &planned.layout, cell))
                    .collect();
                slot = self.plan_slot(planner, planned.route.through(cell), inputs, layout.ty, planned.is_lazy);
            }
            planner.plan.objects[index].cells.push(slot);
        }
        planner.plan.objects[index].is_open = false;
        Slot::Object(index)
    }

    /// The object that can stand for all the inputs, if there is one and it is worth having.
    fn plan_object(
        &self,
        planner: &Planner,
        route: Route,
        inputs: &[Input],
        declared: Ty,
        is_below_lazy: bool,
    ) -> Option<Planned> {
        let (hint, frequency) = (self.hints.get(&route), &self.analysis.loops.frequency);
        let gives_up = self.hints.is_last_resort() && self.analysis.cfg.closes_cycle(route.block);
        if gives_up || route.cells.len() > MOST_DEPTH || matches!(hint, Some(Hint::Real)) {
            return None;
        }
        let unreal = planner
            .paths
            .iter()
            .zip(inputs)
            .filter_map(|(path, &input)| Some((&path.objects[&path.unreal(input?)?], frequency[path.block])));
        let hottest = unreal.reduce(|hottest, next| if next.1 > hottest.1 { next } else { hottest });
        let (layout, locks) = match (hottest, hint) {
            (Some((object, _)), _) => (object.layout.clone(), object.locks),
            (None, Some(Hint::Lazy(layout))) => (layout.clone(), 0),
            _ => return None,
        };
        let most_claims = if layout.is_immutable() { MOST_CLAIMS } else { 1 };
        let (mut is_lazy, mut virtual_runs, mut runs) = (is_below_lazy || hint.is_some(), 0.0, 0.0);
        for (number, (path, &input)) in planner.paths.iter().zip(inputs).enumerate() {
            if let Some(id) = path.unreal_like(input, &layout) {
                let object = &path.objects[&id];
                if object.locks != locks || planner.claims[number].of(id).len() >= most_claims {
                    return None;
                }
                is_lazy |= object.status != Status::Virtual || planner.shared.contains(&(number, id));
                virtual_runs += frequency[path.block];
            } else {
                // An object of another class is materialized.
                self.can_stand_for(path, input, declared, &layout).then_some(())?;
                is_lazy = true;
                if self.is_neutral(path, input, declared) {
                    continue;
                }
            }
            runs += frequency[path.block];
        }
        let is_worthwhile = hint.is_some() || virtual_runs >= LEAST_VIRTUAL_SHARE * runs;
        let is_possible = !is_lazy || (locks == 0 && layout.shape.length.is_none());
        (is_worthwhile && is_possible).then(|| Planned {
            route,
            layout,
            is_lazy,
            locks,
            cells: Vec::new(),
            sites: SmallVec::new(),
            is_open: true,
        })
    }
}
