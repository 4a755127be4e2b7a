//! Partial escape analysis: an object is allocated only on the paths that need it in the heap.
//!
//! # Virtual objects
//!
//! The pass walks the blocks in reverse postorder. An allocation emits nothing. It starts a *virtual* object, which is
//! only a list of the values in its *cells*, its fields or elements. Loads, stores, locks and tests on the object are
//! done on that list, at compile time. Any other use lets it escape, so it is *materialized* just before that use:
//! allocated and filled, together with all that it refers to.
//!
//! ```text
//! b0: p = new Point                    b0: if rare then b1 else b2
//!     store p.x, a                     b1: p = new Point
//!     if rare then b1 else b2    =>        store p.x, a
//! b1: call log(p)                          call log(p)
//!     return 0                             return 0
//! b2: x = load p.x                     b2: return a
//!     return x
//! ```
//!
//! This is safe because no other code can have a reference to a virtual object, so nothing can tell when it is made.
//! But after a deoptimization the interpreter needs real objects. So frame states describe their virtual objects, and
//! the runtime allocates those when an exit is taken.
//!
//! # Merges
//!
//! Each predecessor of a merge brings its own objects. Those that one variable refers to become one object after the
//! merge, if they have the same class, and each cell in which they differ gets a phi.
//!
//! ```text
//! b1: p = new Point; store p.x, 1; jump b3(p)          b1: jump b3(1)
//! b2: q = new Point; store q.x, 2; jump b3(q)    =>    b2: jump b3(2)
//! b3(r): x = load r.x; return x                        b3(x): return x
//! ```
//!
//! Identity must survive: one object on an edge may not become two after the merge, or a store to one would not show
//! in the other. Where that would happen, or the classes or lock counts differ, the object is materialized on its edge.
//!
//! # Lazy objects
//!
//! A variable may hold a virtual object on one edge, and null or an object in the heap on another. The usual answer
//! is to materialize, which makes the common path pay for a rare escape. Here the object becomes *lazy* instead. It
//! gets two more phis: a flag that says at run time whether it is virtual, and the reference that stands for it if not.
//! An exit reads the flag too. Arrays and locked objects are never lazy, nor is an object that is seldom virtual.
//!
//! ```text
//! b0: p = new Point; store p.x, a          b0: if rare then b1 else b2
//!     if rare then b1 else b2              b1: p = new Point; store p.x, a
//! b1: call log(p); jump b3           =>        call log(p); jump b3(0, p, 0)
//! b2: jump b3                              b2: jump b3(1, null, a)
//! b3: x = load p.x                         b3(is_virtual, reference, cell):
//!                                              x = is_virtual ? cell : load reference.x
//! ```
//!
//! # Loops
//!
//! The walk reaches a loop's header before its back edges, so it plans the header from the forward edges alone, and
//! hopes that the back edges will fit. If one does not, it leaves a *hint*, such as "make this object lazy", and the
//! walk starts again. Each such *round* edits its own copy of the graph, so a failed one leaves no trace. A hint only
//! moves an object from virtual to lazy to materialized, and after a fixed number of rounds nothing is virtual at a
//! header. So the search ends.
//!
//! A hint names its object by a *route*, which is the same in every round. An early round whose graph is right may also
//! be done again, to make an object lazy, or to drop a lazy one that costs too much.
//!
//! # Reading order
//!
//! | File | Subject |
//! | --- | --- |
//! | `objects`, `path` | The state of the walk: objects, and the variables that refer to them |
//! | `operations` | What each instruction does to that state |
//! | `materialize`, `frame_states` | How an object gets into the heap, and into a frame state |
//! | `merge`, with `plan` and `fit` | Merges |
//! | `lazy` | The tests of a lazy object's flag |
//! | `hints` | What one round tells the next |
//! | `layouts`, `candidates` | What is worked out once, before the first round |
//! | `witness` | What the validator is told |

mod candidates;
mod fit;
mod frame_states;
mod hints;
mod layouts;
mod lazy;
mod materialize;
mod merge;
mod objects;
mod operations;
mod path;
mod plan;
mod witness;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::hints::Hints;
use self::layouts::Layouts;
use self::path::Path;
use self::plan::Plan;
use super::Unit;
use crate::analysis::{Cfg, Liveness, Loops};
use crate::contract::{Budget, CompileError, MOST_STEPS, Work};
use crate::ir::{Block, Graph, Value};
use crate::trace::Event;
use crate::validate::Witness;

/// Past this many steps the pass leaves all objects allocated, and the rest of the budget to the other passes.
const MOST_ANALYSIS_STEPS: u64 = MOST_STEPS / 8;

/// What all rounds share: the graph as the pass found it, and facts about that.
struct Analysis<'a, 'h> {
    original: &'a Graph<'h>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    /// The values that could refer to a virtual object.
    candidates: EntitySet<Value>,
    /// The candidates that are phis of a loop's header, each with that header.
    loop_phis: FxHashMap<Value, Block>,
    /// Which candidates are live into each block.
    liveness: Liveness,
    layouts: Layouts,
}

/// One walk over the graph. It reads `analysis.original`, and rebuilds the blocks of its own copy.
struct Round<'a, 'h> {
    analysis: &'a Analysis<'a, 'h>,
    graph: Graph<'h>,
    hints: &'a mut Hints,
    /// For each block that the walk has not reached yet, the states at the ends of its predecessors.
    incoming: SecondaryMap<Block, Vec<Path>>,
    /// The plans of the headers that the walk has passed, which their back edges must fit.
    header_plans: SecondaryMap<Block, Option<Plan>>,
    object_count: u32,
    /// They count only if this round is the one that is kept.
    events: Vec<Event>,
    witness: Option<Witness>,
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
    let loops = unit.loops();
    let analyze =
        |budget: &Budget| Analysis::new(&unit.graph, &cfg, &loops, layouts).run_rounds(budget, unit.witness.is_some());
    let Ok((graph, events, witness)) = unit.budget.lend(MOST_ANALYSIS_STEPS, analyze) else { return false };
    (unit.graph, unit.witness) = (graph, witness);
    unit.has_virtual_loads = events.contains(&Event::EscapeLoad);
    events.into_iter().for_each(|event| unit.trace.count(event));
    true
}

pub fn run_again(unit: &mut Unit) -> bool {
    unit.has_virtual_loads && run(unit)
}

impl<'a, 'h> Analysis<'a, 'h> {
    fn new(original: &'a Graph<'h>, cfg: &'a Cfg, loops: &'a Loops, layouts: Layouts) -> Self {
        let candidates = candidates::find(original, cfg, &layouts);
        let liveness =
            Liveness::new(original, cfg, |used| Some(original.root(used)).filter(|&root| candidates.contains(root)));
        let phis = cfg.headers().flat_map(|header| original[header].params.iter().map(move |&phi| (phi, header)));
        let loop_phis = phis.filter(|&(phi, _)| candidates.contains(phi)).collect();
        Self { original, cfg, loops, candidates, loop_phis, liveness, layouts }
    }

    /// Gives the graph, the events and the witness of the first round that leaves no new hint.
    fn run_rounds(
        &self,
        budget: &Budget,
        wants_witness: bool,
    ) -> Result<(Graph<'h>, Vec<Event>, Option<Witness>), CompileError> {
        let mut hints = Hints::default();
        loop {
            let mut round = Round {
                analysis: self,
                graph: self.original.clone(),
                hints: &mut hints,
                incoming: SecondaryMap::new(),
                header_plans: SecondaryMap::new(),
                object_count: 0,
                events: Vec::new(),
                witness: wants_witness.then(Witness::default),
            };
            self.cfg.order.iter().try_for_each(|&block| round.visit_block(block, budget))?;
            let Round { graph, events, witness, .. } = round;
            if hints.finish_round() {
                return Ok((graph, events, witness));
            }
        }
    }
}

impl Round<'_, '_> {
    fn visit_block(&mut self, block: Block, budget: &Budget) -> Result<(), CompileError> {
        let original = &self.analysis.original[block];
        self.graph[block].insts.clear();
        let mut path = self.enter(block);
        if let Some(mut witness) = self.witness.take() {
            witness.starts.insert(block, self.describe_variables(&path));
            self.witness = Some(witness);
        }
        for (index, &inst) in original.insts.iter().enumerate() {
            let following = &original.insts[index + 1..];
            if !self.drop_checkpoint(&mut path, inst, following) {
                self.visit(&mut path, inst, following);
                let described = self.graph[inst].state.as_ref().map_or(0, |state| state.size());
                budget.spend(Work::VirtualState, 1 + described)?;
            }
        }
        budget.spend(Work::VirtualState, original.end.targets.len() * (path.variables.len() + path.objects.len()))?;
        // A jump is written when its target is entered, since the merge decides what it passes.
        if !original.end.is_jump() {
            let mut end = original.end.clone();
            end.args.iter_mut().for_each(|arg| *arg = self.materialize_operand(&mut path, *arg));
            self.graph[path.output].end = end;
        }
        for &target in &original.end.targets {
            match self.header_plans[target].take() {
                Some(plan) => {
                    self.close_loop(&plan, path.clone(), target);
                    self.header_plans[target] = Some(plan);
                }
                None => self.incoming[target].push(path.clone()),
            }
        }
        Ok(())
    }
}
