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

mod claims;
mod fit;
mod hints;
mod merge;
mod objects;
mod operations;
mod path;
mod plan;
mod twins;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::hints::Hints;
use self::objects::Layouts;
pub use self::objects::{Obstacle, obstacle};
use self::path::Path;
use self::plan::Plan;
use super::Unit;
use crate::ir::{Block, Cfg, Graph, Kind, Liveness, Op, Transfer, Value};

/// What all rounds know about the graph as it was.
struct Analysis<'a, 'h> {
    original: &'a Graph<'h>,
    cfg: &'a Cfg,
    frequency: &'a SecondaryMap<Block, f32>,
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
    events: Vec<&'static str>,
}

pub fn run(unit: &mut Unit) -> bool {
    // A debugger wants to see the objects themselves.
    if unit.options.debuggable {
        return false;
    }
    let cfg = unit.cfg();
    let layouts = Layouts::new(&mut unit.graph, &cfg);
    if layouts.is_empty() {
        return false;
    }
    let (original, loops) = (&unit.graph, unit.loops());
    let candidates = find_candidates(original, &cfg, &layouts);
    let liveness =
        Liveness::new(original, &cfg, |used| Some(original.root(used)).filter(|&root| candidates.contains(root)));
    let phis = cfg.headers().flat_map(|header| original[header].params.iter().map(move |&phi| (phi, header)));
    let carried = phis.filter(|&(phi, _)| candidates.contains(phi)).collect();
    let analysis =
        Analysis { original, frequency: &loops.frequency, cfg: &cfg, candidates, carried, liveness, layouts };
    let mut hints = Hints::default();
    let (graph, events) = loop {
        let (arrivals, plans, events) = Default::default();
        let mut round = Round {
            analysis: &analysis,
            graph: original.clone(),
            hints: &mut hints,
            arrivals,
            plans,
            object_count: 0,
            events,
        };
        analysis.cfg.order.iter().for_each(|&block| round.visit_block(block));
        let outcome = (round.graph, round.events);
        if hints.finish_round() {
            break outcome;
        }
    };
    unit.graph = graph;
    unit.has_opened_objects = events.contains(&"escape.load");
    events.into_iter().for_each(|event| unit.recorder.fired(event));
    true
}

pub fn run_again(unit: &mut Unit) -> bool {
    unit.has_opened_objects && run(unit)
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
