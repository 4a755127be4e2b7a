//! Combines the paths that reach a block.
//!
//! 1. `plan` decides from the forward edges which objects stay out of the heap.
//! 2. `fit` materializes on each edge what the plan has no room for. That changes the edge's objects, so both steps
//!    are repeated until nothing more is materialized.
//! 3. Each plain value of the plan becomes a phi, unless all edges agree on it, and the jumps are written.
//!
//! A back edge is fitted later, to the plan that its header has by then.

use smallvec::SmallVec;

use super::Round;
use super::fit::Fit;
use super::objects::{Content, Object, ObjectId, Status};
use super::path::Path;
use super::plan::{Input, Plan, PlannedObject, Slot};
use crate::ir::{Block, Graph, Kind, Pos, Terminator, Ty, Value};
use crate::trace::Event;

/// How many allocation sites and lazy merges an object remembers.
const MAX_ORIGINS: usize = 4;

/// Makes the phis of a merge, for one of the plan's values after the other.
struct Phis {
    block: Block,
    pos: Pos,
    /// The back edges are not known yet, so every value needs a phi.
    is_header: bool,
    /// For each path, all its values for the plan.
    values: Vec<Vec<Value>>,
    /// For each path, the values that have got a phi so far.
    jump_args: Vec<Vec<Value>>,
    next: usize,
}

impl Phis {
    /// What stands for the next value after the merge. `existing` is the phi that the original block has for it.
    fn next(&mut self, graph: &mut Graph, ty: Ty, existing: Option<Value>) -> Value {
        let index = self.next;
        self.next += 1;
        let first = self.values[0][index];
        if existing.is_none() && !self.is_header && self.values.iter().all(|values| values[index] == first) {
            return first;
        }
        self.jump_args.iter_mut().zip(&self.values).for_each(|(args, values)| args.push(values[index]));
        graph[self.block].params.extend(existing);
        existing.unwrap_or_else(|| graph.add_param(self.block, ty, self.pos))
    }

    /// What a slot holds after the merge. The plan's objects get consecutive ids from `first_id` on.
    fn content(&mut self, graph: &mut Graph, slot: Slot, ty: Ty, existing: Option<Value>, first_id: u32) -> Content {
        match slot {
            Slot::Value => Content::Value(self.next(graph, ty, existing)),
            Slot::Object(index) => Content::Object(ObjectId(first_id + index as u32)),
        }
    }
}

impl Round<'_, '_> {
    /// The path with which a block starts.
    pub fn enter(&mut self, block: Block) -> Path {
        let (original, mut paths) = (self.analysis.original, std::mem::take(&mut self.incoming[block]));
        let pos = original[block].insts.first().map_or(original[block].end.pos, |&first| original[first].pos);
        match paths.first() {
            None => Path::new(block, pos),
            Some(first) if original[first.block].end.is_jump() => self.merge(block, pos, paths),
            // The target of a branch has no other predecessor.
            Some(_) => {
                let mut only = paths.swap_remove(0);
                only.drop_dead(self.analysis.liveness.live_in(block));
                Path { block, output: block, pos, ..only }
            }
        }
    }

    fn merge(&mut self, block: Block, pos: Pos, mut paths: Vec<Path>) -> Path {
        let (original, is_header) = (self.analysis.original, self.analysis.cfg.closes_cycle(block));
        paths.iter_mut().for_each(|path| path.pos = pos);
        let (mut plan, inputs) = self.agree_on_plan(block, &mut paths);
        let values = paths.iter_mut().zip(&inputs).map(|(path, inputs)| self.arguments(&plan, path, block, inputs));
        let mut phis =
            Phis { block, pos, is_header, values: values.collect(), jump_args: vec![Vec::new(); paths.len()], next: 0 };
        let (mut merged, first_id) = (Path::new(block, pos), self.object_count + 1);
        self.graph[block].params.clear();
        for (index, &(variable, slot)) in plan.variables.iter().enumerate() {
            let existing = (index < original[block].params.len()).then_some(variable);
            let content = phis.content(&mut self.graph, slot, original[variable].ty, existing, first_id);
            merged.variables.extend((content != Content::Value(variable)).then_some((variable, content)));
        }
        for (index, planned) in plan.objects.iter_mut().enumerate() {
            let mut object = self.merged_object(planned, &mut phis, first_id);
            for (path, inputs) in paths.iter().zip(&inputs) {
                if let Some(id) = inputs[index].and_then(|content| path.virtual_or_lazy(content)) {
                    inherit(&mut object, &path.objects[&id]);
                }
            }
            planned.sites.clone_from(&object.sites);
            self.add_object(&mut merged, object);
        }
        paths.iter().zip(&phis.jump_args).for_each(|(path, args)| self.write_jump(path, block, args));
        self.header_plans[block] = is_header.then_some(plan);
        merged
    }

    /// A plan that all paths fit, and each path's inputs for its objects. Each repetition has fewer virtual objects.
    fn agree_on_plan(&mut self, block: Block, paths: &mut [Path]) -> (Plan, Vec<Vec<Input>>) {
        loop {
            let (plan, mut fitting) = (self.plan(block, paths), Vec::new());
            for path in &mut *paths {
                if let Fit::Fits(inputs) = self.fit(&plan, path, block, false) {
                    fitting.push(inputs);
                }
            }
            if fitting.len() == paths.len() {
                return (plan, fitting);
            }
        }
    }

    /// The object that stands for its inputs after the merge.
    fn merged_object(&mut self, planned: &PlannedObject, phis: &mut Phis, first_id: u32) -> Object {
        let (layout, graph) = (&planned.layout, &mut self.graph);
        let mut status = Status::Virtual;
        if planned.is_lazy {
            let ty =
                if layout.is_immutable() { Kind::Ref.into() } else { Ty::instance_of(layout.shape.class, graph.host) };
            let is_virtual = phis.next(graph, Kind::Int.into(), None);
            status = Status::Lazy { is_virtual, reference: phis.next(graph, ty, None) };
        }
        self.events.push(match (planned.is_lazy, phis.is_header) {
            (true, _) => Event::EscapeLazy,
            (false, true) => Event::EscapeAroundLoop,
            (false, false) => Event::EscapeMerged,
        });
        let slots = planned.cells.iter().zip(&layout.cells);
        let is_allocated_in_loop = self.hints.is_allocated_in_loop(&planned.route);
        Object {
            layout: layout.clone(),
            status,
            cells: slots.map(|(&slot, cell)| phis.content(graph, slot, cell.ty, None, first_id)).collect(),
            locks: planned.locks,
            // A back edge, not yet seen, may bring an object that needs a `publish`.
            needs_publish: phis.is_header,
            sites: SmallVec::new(),
            allocation_frequency: if is_allocated_in_loop { self.analysis.loops.frequency[phis.block] } else { 0.0 },
            lazy_at: planned.is_lazy.then(|| planned.route.clone()).into_iter().collect(),
        }
    }

    /// Ends a path with a jump back to a header. If it cannot fit, the round is thrown away, and no jump is needed.
    pub fn close_loop(&mut self, plan: &Plan, mut path: Path, header: Block) {
        loop {
            match self.fit(plan, &mut path, header, true) {
                Fit::Changed => {}
                Fit::Impossible => return,
                Fit::Fits(inputs) => {
                    let args = self.arguments(plan, &mut path, header, &inputs);
                    return self.write_jump(&path, header, &args);
                }
            }
        }
    }

    fn write_jump(&mut self, path: &Path, target: Block, args: &[Value]) {
        self.graph[path.output].end = Terminator::jump(target, args, self.analysis.original[path.block].end.pos);
    }
}

/// Passes on to a merged object what is known about the origin of one of its inputs.
fn inherit(merged: &mut Object, input: &Object) {
    merged.needs_publish |= input.needs_publish;
    // An allocation that reaches the merge on several edges counts once.
    if input.sites.iter().any(|site| !merged.sites.contains(site)) {
        merged.allocation_frequency += input.allocation_frequency;
    }
    merged.allocation_frequency = merged.allocation_frequency.max(input.allocation_frequency);
    for site in &input.sites {
        merged.sites.extend((!merged.sites.contains(site) && merged.sites.len() < MAX_ORIGINS).then_some(*site));
    }
    for route in &input.lazy_at {
        if !merged.lazy_at.contains(route) && merged.lazy_at.len() < MAX_ORIGINS {
            merged.lazy_at.push(route.clone());
        }
    }
}
