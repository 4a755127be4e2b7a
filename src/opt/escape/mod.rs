//! Partial escape analysis: an object is allocated only on the paths that need it in the heap.
//!
//! A walk in reverse postorder keeps each new object *virtual*, as the values of its cells. Loads,
//! stores, locks and tests on it are done at compile time, and frame states describe it. Any other use
//! *materializes* it there, with all that it refers to.
//!
//! Where control merges, the objects that the live variables reach are matched up across the
//! predecessors, and their cells get phis. An object that is virtual on some paths only becomes *lazy*:
//! a flag says at run time whether its cells or a real reference, perhaps null, stand for it.
//!
//! ```text
//! previous = null
//! loop { token = new Token(..); if rare { errors.add(token) }; use(previous); previous = token }
//! ```
//!
//! Here both variables are lazy, and a token is allocated only when `rare` holds.
//!
//! A cycle's header is planned from its forward edges alone. If a back edge does not fit the plan, it
//! leaves a hint, and the walk starts again on a fresh copy of the graph. Hints only move from virtual
//! through lazy to real, and the last round assumes nothing, so the search ends.
//!
//! Where merges still cause allocations, the analysis is tried once more on [`variants`] of them.

mod claims;
mod fit;
mod hints;
mod merge;
mod objects;
mod operations;
mod path;
mod plan;
mod twins;
mod variants;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::hints::Hints;
use self::objects::Layouts;

use self::path::Path;
use self::plan::Plan;
use self::variants::Variants;
use super::Unit;
use crate::analysis::{Cfg, Liveness, Loops};
use crate::ir::{Block, Graph, Kind, Op, Shape, Transfer, Value};
use crate::trace::Event;

/// What all rounds know about the graph as it was.
struct Analysis<'a, 'h> {
    original: &'a Graph<'h>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    /// The values that could be virtual objects.
    candidates: EntitySet<Value>,
    /// The header of each candidate that is a phi of a cycle.
    carried: FxHashMap<Value, Block>,
    liveness: Liveness,
    layouts: Layouts,
}

/// One attempt, on its own copy of the graph.
struct Round<'a, 'h> {
    analysis: &'a Analysis<'a, 'h>,
    graph: Graph<'h>,
    hints: &'a mut Hints,
    /// The paths that have reached each block.
    arrivals: SecondaryMap<Block, Vec<Path>>,
    /// The plans of the headers that have been passed.
    plans: SecondaryMap<Block, Option<Plan>>,
    object_count: u32,
    events: Vec<Event>,
    allocations: Allocations,
}

/// The round that is kept.
struct Outcome<'h> {
    graph: Graph<'h>,
    events: Vec<Event>,
    allocations: Allocations,
}

/// Where objects are materialized, in blocks of the original graph.
#[derive(Default)]
struct Allocations {
    all: Vec<(Shape, Block)>,
    /// Those that a merge has caused, by not fitting an object or by making it lazy.
    misfits: Vec<(Shape, Block)>,
}

pub fn run<'h>(unit: &mut Unit<'h>) -> bool {
    let first_try = |analysis: &Analysis<'_, 'h>| {
        let outcome = analysis.run_rounds();
        (Variants::find(analysis, &outcome.allocations), outcome)
    };
    let Some((variants, mut outcome)) = analyze(unit, first_try) else { return false };
    if let Some(variants) = variants {
        variants.build(&mut unit.graph);
        unit.clean_up();
        let second_try = |analysis: &Analysis<'_, 'h>| {
            Some(analysis.run_rounds()).filter(|it| variants.pay(analysis, &it.allocations))
        };
        if let Some(better) = analyze(unit, second_try).flatten() {
            outcome = better;
            outcome.events.extend(std::iter::repeat_n(Event::EscapeVariant, variants.copy_count()));
        }
    }
    adopt(unit, outcome);
    true
}

pub fn run_again(unit: &mut Unit) -> bool {
    let outcome = unit.has_virtual_loads.then(|| analyze(unit, |analysis| analysis.run_rounds())).flatten();
    outcome.map(|outcome| adopt(unit, outcome)).is_some()
}

fn adopt<'h>(unit: &mut Unit<'h>, Outcome { graph, events, .. }: Outcome<'h>) {
    unit.graph = graph;
    unit.has_virtual_loads = events.contains(&Event::EscapeLoad);
    events.into_iter().for_each(|event| unit.trace.count(event));
}

/// `None` if no object can be virtual. The unit's code stays as it is.
fn analyze<'h, T>(unit: &mut Unit<'h>, action: impl FnOnce(&Analysis<'_, 'h>) -> T) -> Option<T> {
    // A debugger wants to see the objects themselves.
    if unit.options.debuggable {
        return None;
    }
    let cfg = unit.cfg();
    let layouts = Some(Layouts::new(&mut unit.graph, &cfg)).filter(|layouts| !layouts.is_empty())?;
    let (original, loops) = (&unit.graph, unit.loops());
    let candidates = find_candidates(original, &cfg, &layouts);
    let liveness =
        Liveness::new(original, &cfg, |used| Some(original.root(used)).filter(|&root| candidates.contains(root)));
    let phis = cfg.headers().flat_map(|header| original[header].params.iter().map(move |&phi| (phi, header)));
    let carried = phis.filter(|&(phi, _)| candidates.contains(phi)).collect();
    Some(action(&Analysis { original, cfg: &cfg, loops: &loops, candidates, carried, liveness, layouts }))
}

impl<'h> Analysis<'_, 'h> {
    fn run_rounds(&self) -> Outcome<'h> {
        let mut hints = Hints::default();
        loop {
            let (arrivals, plans, events, allocations) = Default::default();
            let mut round = Round {
                analysis: self,
                graph: self.original.clone(),
                hints: &mut hints,
                arrivals,
                plans,
                object_count: 0,
                events,
                allocations,
            };
            self.cfg.order.iter().for_each(|&block| round.visit_block(block));
            let Round { graph, events, allocations, .. } = round;
            if hints.finish_round() {
                return Outcome { graph, events, allocations };
            }
        }
    }
}

/// The allocations that can be virtual, and the phis and loads that they can flow to.
fn find_candidates(graph: &Graph, cfg: &Cfg, layouts: &Layouts) -> EntitySet<Value> {
    let mut users = FxHashMap::<Value, Vec<Value>>::default();
    let mut work = Vec::new();
    for &block in &cfg.order {
        for &inst in graph[block].insts.iter().filter(|&&inst| graph.kind(inst) == Kind::Ref) {
            match (graph[inst].op, graph[inst].args.first()) {
                (Op::Load(_), Some(&object)) => users.entry(graph.root(object)).or_default().push(inst),
                _ => work.extend(layouts.of(inst).map(|_| inst)),
            }
        }
        if let (Transfer::Jump, end) = (&graph[block].end.transfer, &graph[block].end) {
            end.args
                .iter()
                .zip(&graph[end.targets[0]].params)
                .for_each(|(&arg, &param)| users.entry(graph.root(arg)).or_default().push(param));
        }
    }
    let mut candidates = EntitySet::new();
    while let Some(value) = work.pop() {
        if candidates.insert(value) {
            work.extend(users.remove(&value).unwrap_or_default());
        }
    }
    candidates
}

impl Round<'_, '_> {
    fn visit_block(&mut self, block: Block) {
        let original = &self.analysis.original[block];
        self.graph[block].insts.clear();
        let mut path = self.enter(block);
        for (index, &inst) in original.insts.iter().enumerate() {
            if self.skip_checkpoint(&mut path, inst, &original.insts[index + 1..]).is_none() {
                self.visit(&mut path, inst);
            }
        }
        let mut end = original.end.clone();
        if !end.is_jump() {
            end.args.iter_mut().for_each(|arg| *arg = self.real_operand(&mut path, *arg));
            self.graph[path.tail].end = end;
        }
        for &target in &original.end.targets {
            match self.plans[target].take() {
                Some(plan) => {
                    self.close_cycle(&plan, path.clone(), target);
                    self.plans[target] = Some(plan);
                }
                None => self.arrivals[target].push(path.clone()),
            }
        }
    }
}
