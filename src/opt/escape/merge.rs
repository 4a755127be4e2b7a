//! Matches up objects where control merges.
//!
//! The forward edges decide a plan. Each path is fitted to it, which may materialize some of its objects,
//! and then passes the plan's plain values as arguments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Round;
use super::objects::{Content, Object, ObjectId, Status};
use super::path::Path;
use super::plan::{Plan, Planned, Slot};
use super::twins::Twins;
use crate::ir::{Block, Kind, Terminator, Ty, Value};
use crate::trace::Event;

/// How many allocation sites and lazy merges an object remembers.
const MOST_ORIGINS: usize = 4;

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
            spare_checkpoints: 0,
            stale_arm: None,
            variables: FxHashMap::default(),
            objects: FxHashMap::default(),
            twins: Vec::new(),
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
        let id_of = |index: usize| ObjectId(first_id + index as u32);
        for (index, &(variable, slot)) in plan.variables.iter().enumerate() {
            let param = (index < analysis.original[block].params.len()).then_some(variable);
            let content = match slot {
                Slot::Value => Content::Value(next_value(self, analysis.original[variable].ty, param)),
                Slot::Object(index) => Content::Object(id_of(index)),
            };
            merged.variables.extend((content != Content::Value(variable)).then_some((variable, content)));
        }
        for (index, planned) in plan.objects.iter_mut().enumerate() {
            let mut status = Status::Virtual;
            if planned.is_lazy {
                let real = match planned.layout.is_immutable() {
                    true => Kind::Ref.into(),
                    false => Ty::instance_of(planned.layout.shape.class, self.graph.host),
                };
                status = Status::Lazy {
                    is_virtual: next_value(self, Kind::Int.into(), None),
                    real: next_value(self, real, None),
                };
            }
            let cells = planned.cells.iter().zip(&planned.layout.cells).map(|(&slot, cell)| match slot {
                Slot::Value => Content::Value(next_value(self, cell.ty, None)),
                Slot::Object(index) => Content::Object(id_of(index)),
            });
            let mut object = Object {
                layout: planned.layout.clone(),
                status,
                cells: cells.collect(),
                locks: planned.locks,
                is_frozen: is_header,
                sites: SmallVec::new(),
                // An object that a back edge brings is born in the loop.
                births: if self.hints.is_reborn(&planned.route) { analysis.loops.frequency[block] } else { 0.0 },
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
                Event::EscapeLazy
            } else if is_header {
                Event::EscapeAroundLoop
            } else {
                Event::EscapeMerged
            });
            planned.sites.clone_from(&object.sites);
            self.add_object(&mut merged, object);
        }
        for pair in &plan.twins {
            let are_same = next_value(self, Kind::Int.into(), None);
            merged.twins.push(Twins { pair: pair.map(id_of), are_same });
            self.events.push(Event::EscapeTwins);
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
