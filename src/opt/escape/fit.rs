//! Fits a path into a merge to the merge's plan, and finds the values that it passes.

use smallvec::SmallVec;

use super::Round;
use super::claims::Claims;
use super::hints::{Hint, Route};
use super::objects::{CellLayout, Content, Layout, Status};
use super::path::Path;
use super::plan::{Input, Plan, Planned, Slot};
use crate::contract::host::Constant;
use crate::ir::{Block, Kind, Op, Ty, Value};

/// How many objects deep a real object at a header is made lazy.
const MOST_SUGGESTED_DEPTH: usize = 2;

/// What one path has for each object of a plan, and for each of its plain values.
pub struct Fit {
    pub objects: Vec<Input>,
    /// It does not fit yet, but has materialized something; or it never will.
    pub is_incomplete: bool,
    pub has_changed: bool,
}

impl Round<'_, '_> {
    /// Materializes what the plan has no object for. A back edge that cannot fit leaves hints.
    pub fn fit(&mut self, plan: &Plan, path: &mut Path, block: Block, is_back_edge: bool) -> Fit {
        let mut fit = Fit { objects: vec![None; plan.objects.len()], is_incomplete: false, has_changed: false };
        let (mut is_bound, mut claims) = (vec![false; plan.objects.len()], Claims::default());
        let variables = plan
            .variables
            .iter()
            .enumerate()
            .filter(|(_, (variable, _))| self.analysis.original.kind(*variable) == Kind::Ref);
        let start = |(index, &(variable, slot)): (usize, &(Value, Slot))| {
            let route = Route { block, variable, cells: SmallVec::new() };
            (slot, Some(self.variable_input(path, block, index, variable)), self.analysis.original[variable].ty, route)
        };
        let mut work: Vec<_> = variables.rev().map(start).collect();
        let (mut surplus, mut demands) = (Vec::new(), Vec::new());
        while let Some((slot, input, declared, route)) = work.pop() {
            let unreal = input.and_then(|content| path.unreal(content));
            let Slot::Object(index) = slot else {
                surplus.extend(unreal.map(|id| (id, Some(route))));
                continue;
            };
            let planned = &plan.objects[index];
            if std::mem::replace(&mut is_bound[index], true) {
                demands.extend(
                    (input.is_none() || fit.objects[index] != input)
                        .then(|| (route, Hint::Lazy(planned.layout.clone()))),
                );
                continue;
            }
            fit.objects[index] = input;
            if let (Some(Content::Object(id)), true) = (input, is_back_edge)
                && path.objects[&id].sites.iter().any(|site| !planned.sites.contains(site))
            {
                self.hints.note_rebirth(&planned.route);
            }
            if let Some((id, object)) = unreal.map(|id| (id, &path.objects[&id])) {
                if object.layout.shape != planned.layout.shape || object.locks != planned.locks {
                    surplus.push((id, None));
                    continue;
                }
                claims.add(id, index);
                demands.extend(
                    (object.status != Status::Virtual && !planned.is_lazy)
                        .then(|| (planned.route.clone(), Hint::Lazy(planned.layout.clone()))),
                );
            } else if !self.can_stand_for(path, input, declared, &planned.layout) {
                demands.push((planned.route.clone(), Hint::Real));
            } else if !planned.is_lazy {
                demands.push((planned.route.clone(), Hint::Lazy(planned.layout.clone())));
            }
            let cells = planned
                .cells
                .iter()
                .zip(&planned.layout.cells)
                .enumerate()
                .filter(|(_, (_, cell))| cell.ty.kind == Kind::Ref);
            work.extend(cells.rev().map(|(cell, (&slot, layout))| {
                (slot, path.cell_input(input, &planned.layout, cell), layout.ty, planned.route.through(cell))
            }));
        }
        for (pair, id) in claims.twins(path).into_iter().filter(|(pair, _)| !plan.twins.contains(pair)) {
            let [first, second] = pair.map(|index| &plan.objects[index]);
            if is_back_edge && first.layout.is_immutable() {
                self.hints.suggest_twins([&first.route, &second.route], &first.layout);
            }
            surplus.push((id, None));
        }
        fit.has_changed = !surplus.is_empty();
        fit.is_incomplete = !demands.is_empty();
        for (id, route) in surplus {
            let layout = &path.objects[&id].layout;
            if let Some(route) = route.filter(|route| {
                is_back_edge && layout.shape.length.is_none() && is_worth_suggesting(plan, route, layout)
            }) {
                self.hints.suggest_lazy(route, layout.clone());
            }
            if path.objects[&id].status == Status::Virtual {
                self.allocations.misfits.push((layout.shape, path.block));
            }
            self.materialize(path, Content::Object(id));
        }
        if !fit.has_changed {
            debug_assert!(is_back_edge || demands.is_empty(), "a plan fits the paths that it was made from");
            demands.into_iter().for_each(|(route, hint)| self.hints.demand(&route, hint));
        }
        fit
    }

    /// The plan's plain values, for a path that fits it: those of its variables, objects and twins, in the order in
    /// which [`Round::enter`] makes parameters.
    pub fn arguments(&mut self, plan: &Plan, path: &mut Path, block: Block, fit: &Fit) -> Vec<Value> {
        let plain = plan.variables.iter().enumerate().filter(|(_, (_, slot))| *slot == Slot::Value);
        let value_of = |path: &Path, content| path.real(content).expect("fitting has materialized it");
        let mut args: Vec<_> = plain
            .map(|(index, &(variable, _))| value_of(path, self.variable_input(path, block, index, variable)))
            .collect();
        // An object comes before those that it leads to, so a loaded reference is there in time.
        let mut inputs = fit.objects.clone();
        for (index, planned) in plan.objects.iter().enumerate() {
            let input = inputs[index].expect("its owner has loaded it");
            let real = path.real(input);
            if planned.is_lazy {
                args.extend(match (real, path.unreal(input).map(|id| path.objects[&id].status)) {
                    (Some(real), _) => [self.graph.int(0), real],
                    (_, Some(Status::Lazy { is_virtual, real })) => [is_virtual, real],
                    _ => [self.graph.int(1), self.graph.constant(Constant::Null)],
                });
            }
            for (cell, &slot) in planned.cells.iter().enumerate() {
                let known = path.cell_input(Some(input), &planned.layout, cell);
                let content = known.unwrap_or_else(|| {
                    let real = real.expect("only a real object lacks cells");
                    Content::Value(self.mirror_cell(path, real, &planned.layout.cells[cell]))
                });
                match slot {
                    Slot::Value => args.push(value_of(path, content)),
                    Slot::Object(inner) => drop(inputs[inner].get_or_insert(content)),
                }
            }
        }
        for pair in &plan.twins {
            let are_same = match pair.map(|index| path.unreal(inputs[index]?)) {
                [Some(a), Some(b)] if a != b => path.sameness(a, b),
                [Some(id), Some(_)] if let Status::Lazy { is_virtual, .. } = path.objects[&id].status => {
                    Some(is_virtual)
                }
                [Some(_), Some(_)] => Some(self.graph.int(1)),
                _ => None,
            };
            args.push(are_same.unwrap_or_else(|| self.graph.int(0)));
        }
        args
    }

    /// What a lazy object's cell holds where a reference stands for it: a constant field's value, if the reference
    /// has that field; else zero.
    fn mirror_cell(&mut self, path: &mut Path, real: Value, cell: &CellLayout) -> Value {
        let (ty, zero) = (self.graph[real].ty, self.graph.constant(cell.ty.kind.zero()));
        let field = self.graph.field_at(cell.location).filter(|_| cell.is_constant && !ty.is_null());
        let Some(holder) = field.map(|field| field.holder) else { return zero };
        let load = |round: &mut Self, path: &Path| {
            let proven = Ty::instance_of(holder, round.graph.host).non_null();
            let object = round.graph.append_narrow(path.tail, real, proven, path.pos);
            Some(round.emit(path, Op::Load(cell.location), &[object]))
        };
        let loaded = match ty.is_instance_of(holder, self.graph.host) {
            Some(false) => None,
            Some(true) if ty.is_non_null() => load(self, path),
            _ => {
                let has_field = self.emit(path, Op::InstanceOf(holder), &[real]);
                self.when(path, has_field, Some(zero), load)
            }
        };
        loaded.unwrap_or(zero)
    }
}

/// A chain of objects of one class, as in a list, would be allocated all the same.
fn is_worth_suggesting(plan: &Plan, route: &Route, layout: &Layout) -> bool {
    let is_owner =
        |owner: &&Planned| owner.route.variable == route.variable && route.cells.starts_with(&owner.route.cells);
    route.cells.len() <= MOST_SUGGESTED_DEPTH
        && plan.objects.iter().filter(is_owner).all(|owner| owner.layout.shape != layout.shape)
}
