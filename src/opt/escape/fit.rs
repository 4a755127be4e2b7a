//! Makes one path into a merge agree with the merge's plan, and finds the values that its jump passes.

use rustc_hash::FxHashSet;

use super::Round;
use super::hints::{Hint, Route};
use super::layouts::{CellLayout, Layout};
use super::objects::{Content, ObjectId, Status};
use super::path::Path;
use super::plan::{Input, Plan, PlannedObject, Slot};
use crate::contract::host::Constant;
use crate::ir::{Block, Kind, Op, Ty, Value};

/// A lazy object is suggested only so many cells below a variable.
const MAX_SUGGESTED_DEPTH: usize = 2;

pub enum Fit {
    /// The path fits, with these inputs for the plan's objects.
    Fits(Vec<Input>),
    /// Objects of the path have been materialized. That changes other inputs too, so it must be looked at again.
    Changed,
    /// The plan cannot take the path, which is a back edge. Hints have been left for the next round.
    Impossible,
}

/// How a path differs from a plan.
struct Comparison {
    /// The path's input for each of the plan's objects.
    inputs: Vec<Input>,
    /// The path's objects that the plan has no room for, each with its slot if that is planned as a value.
    to_materialize: Vec<(ObjectId, Option<Route>)>,
    /// Where the plan promises more than the path has, with what it should have planned.
    to_replan: Vec<(Route, Hint)>,
}

impl Round<'_, '_> {
    pub fn fit(&mut self, plan: &Plan, path: &mut Path, block: Block, is_back_edge: bool) -> Fit {
        let Comparison { inputs, to_materialize, to_replan } = self.compare_with_plan(plan, path, block);
        if is_back_edge {
            self.note_allocations_in_loop(plan, path, &inputs);
        }
        if !to_materialize.is_empty() {
            for (id, route) in to_materialize {
                let layout = &path.objects[&id].layout;
                if let Some(route) = route.filter(|route| is_back_edge && is_worth_suggesting(plan, route, layout)) {
                    self.hints.suggest_lazy(route, layout.clone());
                }
                self.materialize(path, Content::Object(id));
            }
            return Fit::Changed;
        }
        if to_replan.is_empty() {
            return Fit::Fits(inputs);
        }
        assert!(is_back_edge, "a plan fits the paths that it was made from");
        to_replan.into_iter().for_each(|(route, hint)| self.hints.demand(&route, hint));
        Fit::Impossible
    }

    /// Walks the plan's slots and the path's objects side by side, depth first, in the order of planning.
    fn compare_with_plan(&self, plan: &Plan, path: &Path, block: Block) -> Comparison {
        let original = self.analysis.original;
        let (mut inputs, mut is_visited) = (vec![None; plan.objects.len()], vec![false; plan.objects.len()]);
        let (mut to_materialize, mut to_replan, mut claimed) = (Vec::new(), Vec::new(), FxHashSet::default());
        let references =
            plan.variables.iter().enumerate().filter(|(_, (variable, _))| original.kind(*variable) == Kind::Ref);
        let start = |(index, &(variable, slot)): (usize, &(Value, Slot))| {
            let input = Some(self.variable_input(path, block, index, variable));
            (slot, input, original[variable].ty, Route::new(block, variable))
        };
        let mut work: Vec<_> = references.rev().map(start).collect();
        while let Some((slot, input, declared, route)) = work.pop() {
            let object = input.and_then(|content| path.virtual_or_lazy(content));
            let Slot::Object(index) = slot else {
                to_materialize.extend(object.map(|id| (id, Some(route))));
                continue;
            };
            let planned = &plan.objects[index];
            let lazy = || Hint::Lazy(planned.layout.clone());
            if std::mem::replace(&mut is_visited[index], true) {
                // The plan takes two slots for aliases, so they must be aliases on this path too.
                to_replan.extend((input.is_none() || inputs[index] != input).then(|| (route, lazy())));
                continue;
            }
            inputs[index] = input;
            let needs_lazy = if let Some(id) = object {
                let object = &path.objects[&id];
                if object.layout.shape != planned.layout.shape || object.locks != planned.locks {
                    to_materialize.push((id, None));
                    continue;
                }
                // One object must not become two.
                to_materialize.extend((!claimed.insert(id)).then_some((id, None)));
                object.status != Status::Virtual
            } else if self.can_be_lazy_reference(path, input, declared, &planned.layout) {
                true
            } else {
                to_replan.push((planned.route.clone(), Hint::Materialized));
                false
            };
            to_replan.extend((needs_lazy && !planned.is_lazy).then(|| (planned.route.clone(), lazy())));
            for (cell, layout) in
                planned.layout.cells.iter().enumerate().rev().filter(|(_, cell)| cell.ty.kind == Kind::Ref)
            {
                let input = path.cell_input(input, &planned.layout, cell);
                work.push((planned.cells[cell], input, layout.ty, planned.route.through(cell)));
            }
        }
        Comparison { inputs, to_materialize, to_replan }
    }

    /// Notes the objects of a header for which a back edge brings one from another allocation.
    fn note_allocations_in_loop(&mut self, plan: &Plan, back_edge: &Path, inputs: &[Input]) {
        for (planned, &input) in plan.objects.iter().zip(inputs) {
            if let Some(Content::Object(id)) = input
                && back_edge.objects[&id].sites.iter().any(|site| !planned.sites.contains(site))
            {
                self.hints.note_allocation_in_loop(&planned.route);
            }
        }
    }

    /// The values that a path which fits has for the plan: first those of the variables, then for each object its
    /// flag and its reference if it is lazy, and its cells. `merge.rs` makes phis in the same order.
    pub fn arguments(&mut self, plan: &Plan, path: &mut Path, block: Block, inputs: &[Input]) -> Vec<Value> {
        let plain = plan.variables.iter().enumerate().filter(|(_, (_, slot))| *slot == Slot::Value);
        let value_of = |path: &Path, content| path.as_value(content).expect("fitting has materialized it");
        let mut args: Vec<_> = plain
            .map(|(index, &(variable, _))| value_of(path, self.variable_input(path, block, index, variable)))
            .collect();
        // An object comes before those that it leads to, so an input that must be loaded is there in time.
        let mut inputs = inputs.to_vec();
        for (index, planned) in plan.objects.iter().enumerate() {
            let input = inputs[index].expect("its owner has loaded it");
            let in_heap = path.as_value(input);
            if planned.is_lazy {
                args.extend(match (in_heap, path.status(input)) {
                    (Some(reference), _) => [self.graph.int(0), reference],
                    (_, Some(Status::Lazy { is_virtual, reference })) => [is_virtual, reference],
                    _ => [self.graph.int(1), self.graph.constant(Constant::Null)],
                });
            }
            for (cell, &slot) in planned.cells.iter().enumerate() {
                let content = path.cell_input(Some(input), &planned.layout, cell).unwrap_or_else(|| {
                    let reference = in_heap.expect("only the cells of an object in the heap are unknown");
                    Content::Value(self.cell_of_reference(path, reference, &planned.layout.cells[cell]))
                });
                match slot {
                    Slot::Value => args.push(value_of(path, content)),
                    Slot::Object(inner) => drop(inputs[inner].get_or_insert(content)),
                }
            }
        }
        args
    }

    /// What a lazy object's cell holds where a reference stands for the object. A constant field is loaded now, if the
    /// reference has that field. Any other cell is never read in that case, so zero serves.
    fn cell_of_reference(&mut self, path: &mut Path, reference: Value, cell: &CellLayout) -> Value {
        let (ty, zero) = (self.graph[reference].ty, self.graph.constant(cell.ty.kind.zero()));
        let field = self.graph.field_at(cell.location).filter(|_| cell.is_constant && !ty.is_null());
        let Some(holder) = field.map(|field| field.holder) else { return zero };
        let load = |round: &mut Self, path: &Path| {
            let proven = Ty::instance_of(holder, round.graph.host).non_null();
            let object = round.graph.append_narrow(path.output, reference, proven, path.pos);
            Some(round.emit(path, Op::Load(cell.location), &[object]))
        };
        let loaded = match ty.is_instance_of(holder, self.graph.host) {
            Some(false) => None,
            Some(true) if ty.is_non_null() => load(self, path),
            _ => {
                let has_field = self.emit(path, Op::InstanceOf(holder), &[reference]);
                self.emit_if(path, has_field, Some(zero), load)
            }
        };
        loaded.unwrap_or(zero)
    }
}

/// An array cannot be lazy. An object below another of its class is probably a node of a growing list, which ends up
/// in the heap anyway.
fn is_worth_suggesting(plan: &Plan, route: &Route, layout: &Layout) -> bool {
    let is_owner =
        |owner: &&PlannedObject| owner.route.variable == route.variable && route.cells.starts_with(&owner.route.cells);
    layout.shape.length.is_none()
        && route.cells.len() <= MAX_SUGGESTED_DEPTH
        && plan.objects.iter().filter(is_owner).all(|owner| owner.layout.shape != layout.shape)
}
