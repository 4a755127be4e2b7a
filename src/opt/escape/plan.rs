//! Decides which objects a merge keeps out of the heap.
//!
//! A plan says, for each live variable and each cell below it, whether it is a plain value or one of the
//! plan's objects. Identity is kept because each object of a path stands for at most one object of the plan.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Round;
use super::hints::{Hint, Route};
use super::objects::{Content, Layout, ObjectId, Status};
use super::path::Path;
use crate::ir::{Block, Kind, Pos, Ty, Value};

/// An object is kept lazy if it is virtual on at least this share of the runs of a merge.
const LEAST_VIRTUAL_SHARE: f32 = 0.3;
/// How many objects deep a plan goes.
const MOST_DEPTH: usize = 32;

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
}

/// What a path has in a slot. `None` is a constant cell of a real object, which must be loaded.
pub type Input = Option<Content>;

struct Planner<'a> {
    paths: &'a [Path],
    plan: Plan,
    known: FxHashMap<Vec<Input>, usize>,
    claimed: FxHashSet<(usize, ObjectId)>,
}

impl Path {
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
        let live =
            self.analysis.liveness.live_in(block).iter().filter(|variable| paths[0].variables.contains_key(variable));
        let mut planner =
            Planner { paths, plan: Plan::default(), known: FxHashMap::default(), claimed: FxHashSet::default() };
        for (index, &variable) in self.analysis.original[block].params.iter().chain(live).enumerate() {
            let mut slot = Slot::Value;
            if self.analysis.candidates.contains(variable) {
                let inputs = paths.iter().map(|path| Some(self.variable_input(path, block, index, variable))).collect();
                let route = Route { block, variable, cells: SmallVec::new() };
                slot = self.plan_slot(&mut planner, route, inputs, self.analysis.original[variable].ty, false);
            }
            planner.plan.variables.push((variable, slot));
        }
        planner.plan
    }

    /// Whether the reference of a lazy object may be what a path has, given the type of its slot.
    pub fn can_stand_for(&self, path: &Path, input: Input, declared: Ty, layout: &Layout) -> bool {
        let ty = input
            .and_then(|content| path.real(content))
            .map_or(declared, |value| self.graph[value].ty.meet(declared, self.graph.host));
        layout.shape.length.is_none()
            && (ty.is_null() || ty.is_instance_of(layout.shape.class, self.graph.host) == Some(true))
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
            let is_forbidden =
                self.hints.get(&route).is_some() || (is_below_lazy && (shared.is_open || !shared.is_lazy));
            return if is_forbidden { Slot::Value } else { Slot::Object(index) };
        }
        let Some(planned) = self.plan_object(planner, route, &inputs, declared, is_below_lazy) else {
            return Slot::Value;
        };
        let (index, paths) = (planner.plan.objects.len(), planner.paths);
        planner.claimed.extend(
            paths
                .iter()
                .zip(&inputs)
                .enumerate()
                .filter_map(|(number, (path, &input))| Some((number, path.unreal(input?)?))),
        );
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
        let (hint, frequency) = (self.hints.get(&route), &self.analysis.frequency);
        let gives_up = self.hints.is_last_resort() && self.analysis.cfg.closes_cycle(route.block);
        if gives_up || route.cells.len() > MOST_DEPTH || matches!(hint, Some(Hint::Real)) {
            return None;
        }
        let unreal = |(path, input): (&'_ Path, &Input)| path.unreal((*input)?);
        let first =
            planner.paths.iter().zip(inputs).find_map(|(path, input)| Some(&path.objects[&unreal((path, input))?]));
        let (layout, locks) = match (first, hint) {
            (Some(first), _) => (first.layout.clone(), first.locks),
            (None, Some(Hint::Lazy(layout))) => (layout.clone(), 0),
            _ => return None,
        };
        let (mut is_lazy, mut virtual_runs, mut runs) = (is_below_lazy || hint.is_some(), 0.0, 0.0);
        for (number, (path, input)) in planner.paths.iter().zip(inputs).enumerate() {
            runs += frequency[path.block];
            if let Some(id) = unreal((path, input)) {
                let object = &path.objects[&id];
                if object.layout.shape != layout.shape
                    || object.locks != locks
                    || planner.claimed.contains(&(number, id))
                {
                    return None;
                }
                is_lazy |= object.status != Status::Virtual;
                virtual_runs += frequency[path.block];
            } else {
                self.can_stand_for(path, *input, declared, &layout).then_some(())?;
                is_lazy = true;
            }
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
