//! Matches up objects where control merges.
//!
//! A plan says, for each live variable and each cell below it, whether it is a plain value or one of the
//! plan's objects. Each path into the merge is fitted to the plan, which may materialize some of its
//! objects, and then passes the plan's plain values as arguments. Identity is kept because each object
//! of a path stands for at most one object of the plan.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Round;
use super::hints::{Hint, Route};
use super::objects::{Content, Layout, Object, ObjectId, Status};
use super::path::Path;
use crate::host::Constant;
use crate::ir::{Block, Kind, Op, Pos, Relation, Terminator, Ty, Value};

/// An object is kept lazy if it is virtual on at least this share of the runs of a merge.
const LEAST_VIRTUAL_SHARE: f32 = 0.3;
/// How many objects deep a plan goes.
const MOST_DEPTH: usize = 32;
/// How many objects deep a real object at a header is made lazy.
const MOST_SUGGESTED_DEPTH: usize = 2;
/// How many allocation sites and lazy merges an object remembers.
const MOST_ORIGINS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Value,
    Object(usize),
}

#[derive(Clone)]
struct Planned {
    route: Route,
    layout: Rc<Layout>,
    is_lazy: bool,
    locks: u32,
    cells: Vec<Slot>,
    /// Where the forward edges' objects were allocated.
    sites: SmallVec<[Pos; 2]>,
    /// Its cells are still being planned.
    is_open: bool,
}

#[derive(Clone, Default)]
pub struct Plan {
    /// The block's parameters, then the other live variables.
    variables: Vec<(Value, Slot)>,
    objects: Vec<Planned>,
}

/// What a path has in a slot. `None` is a constant cell of a real object, which must be loaded.
type Input = Option<Content>;

/// What one path has for each object of a plan, and for each of its plain values.
struct Fit {
    objects: Vec<Input>,
    /// It does not fit yet, but has materialized something; or it never will.
    is_incomplete: bool,
    has_changed: bool,
}

struct Planner<'a> {
    paths: &'a [Path],
    plan: Plan,
    known: FxHashMap<Vec<Input>, usize>,
    claimed: FxHashSet<(usize, ObjectId)>,
}

impl Path {
    /// What the path has in a cell of whatever it has for an object.
    fn cell_input(&self, owner: Input, layout: &Layout, index: usize) -> Input {
        let Content::Object(id) = owner? else { return None };
        let object = &self.objects[&id];
        let is_valid = self.unreal(Content::Object(id)).is_some() || layout.cells[index].is_constant;
        object.cells.get(index).copied().filter(|_| is_valid && object.layout.shape == layout.shape)
    }
}

impl Round<'_, '_> {
    /// The path with which a block starts.
    pub fn enter(&mut self, block: Block) -> Path {
        let (analysis, mut paths) = (self.analysis, std::mem::take(&mut self.arrivals[block]));
        let pos = analysis.original[block]
            .insts
            .first()
            .map_or(analysis.original[block].end.pos, |&first| analysis.original[first].pos);
        let mut merged = Path {
            block,
            tail: block,
            pos,
            checkpoint: None,
            stale_arm: None,
            variables: FxHashMap::default(),
            objects: FxHashMap::default(),
        };
        match paths.first() {
            None => return merged,
            Some(only) if !analysis.original[only.block].end.is_jump() => {
                let mut only = paths.swap_remove(0);
                only.drop_dead(analysis.liveness.live_in(block));
                return Path { block, tail: block, pos, ..only };
            }
            Some(_) => paths.iter_mut().for_each(|path| path.pos = pos),
        }
        let (mut plan, fits) = loop {
            let plan = self.plan(block, &paths);
            let fits: Vec<_> = paths.iter_mut().map(|path| self.fit(&plan, path, block, false)).collect();
            if fits.iter().all(|fit| !fit.has_changed) {
                break (plan, fits);
            }
        };
        let columns: Vec<_> =
            paths.iter_mut().zip(&fits).map(|(path, fit)| self.arguments(&plan, path, block, fit)).collect();
        let is_header = analysis.cfg.closes_cycle(block);
        self.graph[block].params.clear();
        let (mut rows, mut passed) = (0.., Vec::new());
        let mut next_value = |round: &mut Self, ty: Ty, param: Option<Value>| {
            let row = rows.next().expect("the range has no end");
            if param.is_none() && !is_header && columns.iter().all(|column| column[row] == columns[0][row]) {
                return columns[0][row];
            }
            passed.push(row);
            round.graph[block].params.extend(param);
            param.unwrap_or_else(|| round.graph.add_param(block, ty, pos))
        };
        let first_id = self.object_count + 1;
        let id_of = |index: usize| Content::Object(ObjectId(first_id + index as u32));
        for (index, &(variable, slot)) in plan.variables.iter().enumerate() {
            let param = (index < analysis.original[block].params.len()).then_some(variable);
            let content = match slot {
                Slot::Value => Content::Value(next_value(self, analysis.original[variable].ty, param)),
                Slot::Object(index) => id_of(index),
            };
            merged.variables.extend((content != Content::Value(variable)).then_some((variable, content)));
        }
        for (index, planned) in plan.objects.iter_mut().enumerate() {
            let mut status = Status::Virtual;
            if planned.is_lazy {
                let real = Ty::instance_of(planned.layout.shape.class, self.graph.host);
                status = Status::Lazy {
                    is_virtual: next_value(self, Kind::Int.into(), None),
                    real: next_value(self, real, None),
                };
            }
            let cells = planned.cells.iter().zip(&planned.layout.cells).map(|(&slot, cell)| match slot {
                Slot::Value => Content::Value(next_value(self, cell.ty, None)),
                Slot::Object(index) => id_of(index),
            });
            let mut object = Object {
                layout: planned.layout.clone(),
                status,
                cells: cells.collect(),
                locks: planned.locks,
                is_frozen: is_header,
                sites: SmallVec::new(),
                // An object that a back edge brings is born in the loop.
                births: if self.hints.is_reborn(&planned.route) { analysis.frequency[block] } else { 0.0 },
                lazy_at: SmallVec::new(),
            };
            inherit_origins(
                &mut object,
                planned,
                paths
                    .iter()
                    .zip(&fits)
                    .filter_map(|(path, fit)| Some(&*path.objects[&path.unreal(fit.objects[index]?)?])),
            );
            self.events.push(if planned.is_lazy {
                "escape.lazy"
            } else if is_header {
                "escape.around-loop"
            } else {
                "escape.merged"
            });
            planned.sites.clone_from(&object.sites);
            self.add_object(&mut merged, object);
        }
        for (path, column) in paths.iter().zip(&columns) {
            let args: Vec<_> = passed.iter().map(|&row| column[row]).collect();
            self.graph[path.tail].end = Terminator::jump(block, &args, analysis.original[path.block].end.pos);
        }
        self.plans[block] = is_header.then_some(plan);
        merged
    }

    /// Ends a path with a jump back to a header.
    pub fn close_cycle(&mut self, plan: &Plan, mut path: Path, header: Block) {
        loop {
            let fit = self.fit(plan, &mut path, header, true);
            if fit.is_incomplete && !fit.has_changed {
                return;
            }
            if !fit.has_changed {
                let args = self.arguments(plan, &mut path, header, &fit);
                self.graph[path.tail].end = Terminator::jump(header, &args, self.analysis.original[path.block].end.pos);
                return;
            }
        }
    }

    /// What a path has for the variable with this index in a plan.
    fn variable_input(&self, path: &Path, block: Block, index: usize, variable: Value) -> Content {
        let original = self.analysis.original;
        self.content(
            path,
            if index < original[block].params.len() { original[path.block].end.args[index] } else { variable },
        )
    }

    fn plan(&self, block: Block, paths: &[Path]) -> Plan {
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
    fn can_stand_for(&self, path: &Path, input: Input, declared: Ty, layout: &Layout) -> bool {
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

    /// Materializes what the plan has no object for. A back edge that cannot fit leaves hints.
    fn fit(&mut self, plan: &Plan, path: &mut Path, block: Block, is_back_edge: bool) -> Fit {
        let mut fit = Fit { objects: vec![None; plan.objects.len()], is_incomplete: false, has_changed: false };
        let (mut is_bound, mut claimed) = (vec![false; plan.objects.len()], FxHashSet::default());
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
                if object.layout.shape != planned.layout.shape || object.locks != planned.locks || !claimed.insert(id) {
                    surplus.push((id, None));
                    continue;
                }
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
        fit.has_changed = !surplus.is_empty();
        fit.is_incomplete = !demands.is_empty();
        for (id, route) in surplus {
            let layout = &path.objects[&id].layout;
            if let Some(route) = route.filter(|route| {
                is_back_edge && layout.shape.length.is_none() && is_worth_suggesting(plan, route, layout)
            }) {
                self.hints.suggest_lazy(route, layout.clone());
            }
            self.materialize(path, Content::Object(id));
        }
        if !fit.has_changed {
            debug_assert!(is_back_edge || demands.is_empty(), "a plan fits the paths that it was made from");
            demands.into_iter().for_each(|(route, hint)| self.hints.demand(&route, hint));
        }
        fit
    }

    /// The plan's plain values, for a path that fits it.
    fn arguments(&mut self, plan: &Plan, path: &mut Path, block: Block, fit: &Fit) -> Vec<Value> {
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
                    Content::Value(self.mirror_cell(
                        path,
                        real.expect("only a real object lacks cells"),
                        &planned.layout,
                        cell,
                    ))
                });
                match slot {
                    Slot::Value => args.push(value_of(path, content)),
                    Slot::Object(inner) => drop(inputs[inner].get_or_insert(content)),
                }
            }
        }
        args
    }

    /// What a lazy object's cell holds where a reference stands for it: a constant field's value, else zero.
    fn mirror_cell(&mut self, path: &mut Path, real: Value, layout: &Layout, index: usize) -> Value {
        let (cell, ty) = (&layout.cells[index], self.graph[real].ty);
        let zero = self.graph.constant(cell.ty.kind.zero());
        let load = |round: &mut Self, path: &Path| {
            let proven = Ty::instance_of(layout.shape.class, round.graph.host).non_null();
            let object = round.graph.append_narrow(path.tail, real, proven, path.pos);
            Some(round.emit(path, Op::Load(cell.location), &[object]))
        };
        let loaded = if !cell.is_constant || ty.is_null() {
            None
        } else if ty.is_non_null() {
            load(self, path)
        } else {
            let (null, no) = (self.graph.constant(Constant::Null), self.graph.int(0));
            let is_null = self.emit(path, Op::Test(Relation::Equal), &[real, null]);
            let is_object = self.emit(path, Op::Test(Relation::Equal), &[is_null, no]);
            self.when(path, is_object, Some(zero), load)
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

fn inherit_origins<'a>(object: &mut Object, planned: &Planned, inputs: impl Iterator<Item = &'a Object>) {
    object.lazy_at.extend(planned.is_lazy.then(|| planned.route.clone()));
    for input in inputs {
        object.is_frozen |= input.is_frozen;
        if input.sites.iter().any(|site| !object.sites.contains(site)) {
            object.births += input.births;
        }
        object.births = object.births.max(input.births);
        for site in &input.sites {
            object.sites.extend((!object.sites.contains(site) && object.sites.len() < MOST_ORIGINS).then_some(*site));
        }
        for route in &input.lazy_at {
            object.lazy_at.extend(
                (!object.lazy_at.contains(route) && object.lazy_at.len() < MOST_ORIGINS).then(|| route.clone()),
            );
        }
    }
}
