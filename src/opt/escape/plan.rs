//! Decides which objects a merge keeps out of the heap. It edits nothing.
//!
//! A *slot* is a live variable, or a cell of a planned object. Each path brings an *input* for it. The plan says for
//! each slot whether it holds a plain value after the merge, or one of the plan's objects.
//!
//! | Inputs of a slot | Plan |
//! | --- | --- |
//! | Virtual objects of one shape, with equal lock counts | A virtual object, whose cells are planned in turn |
//! | Such objects on some paths, and null, lazy or heap objects on others | A lazy object, if it is virtual often enough |
//! | The same objects as for an earlier slot, on every path | The same planned object, so aliases stay aliases |
//! | The same object as for an earlier slot, on some paths only | A value: one object must not become two |
//! | Anything else | A value |

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Round;
use super::hints::{Hint, Route};
use super::layouts::Layout;
use super::objects::{Content, ObjectId, Status};
use super::path::Path;
use crate::ir::{Block, Kind, Pos, Ty, Value};

/// An object is kept lazy if it is virtual in at least this share of a merge's runs.
const MIN_VIRTUAL_SHARE: f32 = 0.3;
/// How many objects deep a plan goes.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// Virtual and lazy inputs are materialized on their edges.
    Value,
    /// An index into [`Plan::objects`].
    Object(usize),
}

#[derive(Clone)]
pub struct PlannedObject {
    /// The first slot that holds it.
    pub route: Route,
    pub layout: Rc<Layout>,
    pub is_lazy: bool,
    pub locks: u32,
    pub cells: Vec<Slot>,
    /// Where the objects of the forward edges were allocated.
    pub sites: SmallVec<[Pos; 2]>,
    /// Its cells are still being planned, so a slot that leads to it closes a cycle of objects.
    is_open: bool,
}

#[derive(Clone, Default)]
pub struct Plan {
    /// The block's parameters, then the other live variables.
    pub variables: Vec<(Value, Slot)>,
    /// Each comes before the objects that are first reached through it.
    pub objects: Vec<PlannedObject>,
}

/// What a path has in a slot. `None` is a cell of an object in the heap, which the walk does not know.
pub type Input = Option<Content>;

/// A slot that is to be planned.
struct Request {
    route: Route,
    /// One for each path.
    inputs: Vec<Input>,
    /// The type of the variable or the cell.
    declared: Ty,
    /// It is a cell of a lazy object, so an object in it must be lazy too.
    is_inside_lazy: bool,
}

struct Planner<'a, 'h> {
    round: &'a Round<'a, 'h>,
    paths: &'a [Path],
    plan: Plan,
    /// The index of the object that has been planned for each combination of inputs.
    by_inputs: FxHashMap<Vec<Input>, usize>,
    /// The objects that a planned one stands for already, each with the index of its path.
    claimed: FxHashSet<(usize, ObjectId)>,
}

impl Path {
    /// The object, if the input is a virtual or lazy one of this shape.
    fn object_of_shape(&self, input: Input, layout: &Layout) -> Option<ObjectId> {
        self.virtual_or_lazy(input?).filter(|id| self.objects[id].layout.shape == layout.shape)
    }

    /// The input for a cell, given the input for the object that has it.
    pub fn cell_input(&self, owner: Input, layout: &Layout, index: usize) -> Input {
        let Content::Object(id) = owner? else { return None };
        let object = &self.objects[&id];
        let is_known = self.virtual_or_lazy(Content::Object(id)).is_some() || layout.cells[index].is_constant;
        object.cells.get(index).copied().filter(|_| is_known && object.layout.shape == layout.shape)
    }
}

impl Round<'_, '_> {
    /// The input for the variable with this index in a plan: the jump's argument if it is a phi, or else itself.
    pub fn variable_input(&self, path: &Path, block: Block, index: usize, variable: Value) -> Content {
        let original = self.analysis.original;
        let is_phi = index < original[block].params.len();
        self.content(path, if is_phi { original[path.block].end.args[index] } else { variable })
    }

    pub fn plan(&self, block: Block, paths: &[Path]) -> Plan {
        let (plan, by_inputs, claimed) = Default::default();
        let mut planner = Planner { round: self, paths, plan, by_inputs, claimed };
        let (original, live) = (self.analysis.original, self.analysis.liveness.live_in(block));
        let live = live.iter().filter(|variable| paths[0].variables.contains_key(variable));
        for (index, &variable) in original[block].params.iter().chain(live).enumerate() {
            let mut slot = Slot::Value;
            if self.analysis.candidates.contains(variable) {
                let inputs = paths.iter().map(|path| Some(self.variable_input(path, block, index, variable))).collect();
                let (route, declared) = (Route::new(block, variable), original[variable].ty);
                slot = planner.plan_slot(Request { route, inputs, declared, is_inside_lazy: false });
            }
            planner.plan.variables.push((variable, slot));
        }
        planner.plan
    }

    /// Whether an input that is in the heap may be the reference of a lazy object. For an immutable object any will
    /// do, since loads read its own cells and never go to the reference.
    pub fn can_be_lazy_reference(&self, path: &Path, input: Input, declared: Ty, layout: &Layout) -> bool {
        let ty = self.input_type(path, input, declared);
        let has_class = ty.is_null() || ty.is_instance_of(layout.shape.class, self.graph.host) == Some(true);
        layout.is_immutable() || (layout.shape.length.is_none() && has_class)
    }

    fn input_type(&self, path: &Path, input: Input, declared: Ty) -> Ty {
        let value = input.and_then(|content| path.as_value(content));
        value.map_or(declared, |value| self.graph[value].ty.meet(declared, self.graph.host))
    }

    /// Whether an input that is not virtual still says nothing against a lazy object: it is null, or a loop's phi
    /// that a later round may make lazy.
    fn is_neutral(&self, path: &Path, input: Input, declared: Ty) -> bool {
        let may_become_lazy = |value: Value| {
            let phi = self.graph.root(value);
            self.analysis.loop_phis.get(&phi).is_some_and(|&header| self.hints.get(&Route::new(header, phi)).is_none())
        };
        self.input_type(path, input, declared).is_null()
            || (self.hints.is_tuning() && input.and_then(|content| path.as_value(content)).is_some_and(may_become_lazy))
    }
}

impl Planner<'_, '_> {
    fn plan_slot(&mut self, request: Request) -> Slot {
        if let Some(slot) = self.find_alias(&request) {
            return slot;
        }
        let Some(planned) = self.choose_object(&request) else { return Slot::Value };
        let (index, paths, inputs) = (self.plan.objects.len(), self.paths, request.inputs);
        for (number, (path, &input)) in paths.iter().zip(&inputs).enumerate() {
            self.claimed.extend(path.object_of_shape(input, &planned.layout).map(|id| (number, id)));
        }
        self.by_inputs.insert(inputs.clone(), index);
        self.plan.objects.push(planned.clone());
        for (cell, layout) in planned.layout.cells.iter().enumerate() {
            let mut slot = Slot::Value;
            if layout.ty.kind == Kind::Ref && (layout.is_constant || !planned.is_lazy) {
                let input = |(path, &owner): (&Path, &Input)| path.cell_input(owner, &planned.layout, cell);
                let (route, inputs) = (planned.route.through(cell), paths.iter().zip(&inputs).map(input).collect());
                slot = self.plan_slot(Request { route, inputs, declared: layout.ty, is_inside_lazy: planned.is_lazy });
            }
            self.plan.objects[index].cells.push(slot);
        }
        self.plan.objects[index].is_open = false;
        Slot::Object(index)
    }

    /// The plan for a slot whose inputs are those of an earlier slot.
    fn find_alias(&self, Request { route, inputs, is_inside_lazy, .. }: &Request) -> Option<Slot> {
        // References into the heap keep their identity by themselves. Two that are equal on entry to a loop may differ
        // on its back edge, so they must not share a plan.
        let is_object =
            |(path, input): (&Path, &Input)| input.is_some_and(|content| path.virtual_or_lazy(content).is_some());
        let needs_identity = inputs.iter().all(Option::is_some) && self.paths.iter().zip(inputs).any(is_object);
        let index = *self.by_inputs.get(inputs).filter(|_| needs_identity)?;
        let earlier = &self.plan.objects[index];
        if *is_inside_lazy && earlier.is_open {
            // Lazy objects are materialized one by one, so they must not form a cycle.
            return Some(Slot::Value);
        }
        (self.round.hints.get(route).is_none() && (earlier.is_lazy || !is_inside_lazy)).then_some(Slot::Object(index))
    }

    /// The object that can stand for all the inputs, if there is one and it is worth having.
    fn choose_object(&self, request: &Request) -> Option<PlannedObject> {
        let (round, &Request { ref route, ref inputs, declared, is_inside_lazy }) = (self.round, request);
        let (hint, frequency) = (round.hints.get(route), &round.analysis.loops.frequency);
        let gives_up = round.hints.gives_up_on_loops() && round.analysis.cfg.closes_cycle(route.block);
        if gives_up || route.cells.len() > MAX_DEPTH || matches!(hint, Some(Hint::Materialized)) {
            return None;
        }
        // The hottest path that has an object decides the shape.
        let objects =
            self.paths.iter().zip(inputs).filter_map(|(path, &input)| {
                Some((&path.objects[&path.virtual_or_lazy(input?)?], frequency[path.block]))
            });
        let hottest = objects.reduce(|hottest, next| if next.1 > hottest.1 { next } else { hottest });
        let (layout, locks) = match (hottest, hint) {
            (Some((object, _)), _) => (object.layout.clone(), object.locks),
            (None, Some(Hint::Lazy(layout))) => (layout.clone(), 0),
            (None, _) => return None,
        };
        let (mut is_lazy, mut virtual_runs, mut runs) = (is_inside_lazy || hint.is_some(), 0.0, 0.0);
        for (number, (path, &input)) in self.paths.iter().zip(inputs).enumerate() {
            if let Some(id) = path.object_of_shape(input, &layout) {
                let object = &path.objects[&id];
                if object.locks != locks || self.claimed.contains(&(number, id)) {
                    return None;
                }
                is_lazy |= object.status != Status::Virtual;
                virtual_runs += frequency[path.block];
            } else {
                // The input is in the heap, or is an object of another shape, which `fit` will put there.
                round.can_be_lazy_reference(path, input, declared, &layout).then_some(())?;
                is_lazy = true;
                if round.is_neutral(path, input, declared) {
                    continue;
                }
            }
            runs += frequency[path.block];
        }
        let is_worthwhile = hint.is_some() || virtual_runs >= MIN_VIRTUAL_SHARE * runs;
        let is_possible = !is_lazy || (locks == 0 && layout.shape.length.is_none());
        let (cells, sites) = Default::default();
        (is_worthwhile && is_possible).then(|| PlannedObject {
            route: route.clone(),
            layout,
            is_lazy,
            locks,
            cells,
            sites,
            is_open: true,
        })
    }
}
