//! The state of one compilation, which each pass receives.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_entity::EntitySet;

use super::tools::cleanup;
use crate::analysis::{Cfg, Loops};
use crate::contract::host::Failures;
use crate::contract::{Budget, CompileError, Options, Work};
use crate::ir::{Block, Graph, Value};
use crate::ssa::Bodies;
use crate::trace::Trace;
use crate::validate::{Doubt, Witness};

/// An instruction or a block costs a pass as much as this many operands of a jump or a frame state.
const INSTRUCTION_SIZE: usize = 8;

pub struct Unit<'a> {
    pub graph: Graph<'a>,
    pub options: &'a Options,
    pub budget: &'a Budget,
    /// The bytecode and the profiles of the method and its callees.
    pub bodies: Bodies,
    pub trace: Trace,
    /// Escape analysis has replaced a load with a value, which may decide a branch. Only then is it worth a second run.
    pub has_virtual_loads: bool,
    /// It is worth looking again for stores of what a cell holds already.
    pub may_have_same_value_stores: bool,
    /// The headers of the loops that only finish what a vector loop has left.
    pub vector_tails: EntitySet<Block>,
    /// What the running step tells the validator, if that will check it.
    pub witness: Option<Witness>,
    /// The step that the validator has refuted, or else the first that it could not prove.
    pub doubt: Option<(&'static str, Doubt)>,
    /// Under `self_check`, the graph's fingerprint, which serves until a step reports a change.
    pub fingerprint: Option<u64>,
    /// What a pass has to walk, in [`Work::Node`]s.
    size: usize,
    /// As the last clean-up left it. Most passes change no edge, so this and the loops serve many.
    cfg: Rc<Cfg>,
    loops: OnceCell<Rc<Loops>>,
}

impl<'a> Unit<'a> {
    pub fn new(graph: Graph<'a>, options: &'a Options, budget: &'a Budget, trace: Trace) -> Self {
        Self {
            cfg: Rc::new(Cfg::new(&graph)),
            loops: OnceCell::new(),
            graph,
            options,
            budget,
            size: 0,
            bodies: Bodies::default(),
            trace,
            has_virtual_loads: false,
            may_have_same_value_stores: false,
            vector_tails: EntitySet::new(),
            witness: None,
            doubt: None,
            fingerprint: None,
        }
    }

    /// The blocks, edges and dominators as the running pass found them. It does not follow the pass's own edits.
    pub fn cfg(&self) -> Rc<Cfg> {
        Rc::clone(&self.cfg)
    }

    /// The loops and block frequencies. They are computed on demand, so a pass must ask before it changes any edge.
    pub fn loops(&self) -> Rc<Loops> {
        Rc::clone(self.loops.get_or_init(|| Rc::new(Loops::new(&self.graph, &self.cfg))))
    }

    /// Whether a guard may be tested ahead of its loop: not if that has made earlier code deoptimize.
    pub(super) fn may_hoist_guard(&mut self, guard: Value) -> bool {
        let position = self.graph.position(self.graph[guard].pos);
        let body = self.bodies.get(self.graph.host, position.method);
        body.is_ok_and(|body| {
            body.profile.site(position.pc).is_none_or(|site| !site.failures.contains(Failures::HOISTED))
        })
    }

    /// Pays for one more stage over the graph.
    pub(super) fn pay_for_stage(&mut self, has_changed: bool) -> Result<(), CompileError> {
        if has_changed {
            let graph = &self.graph;
            let inst_size =
                |&inst: &Value| INSTRUCTION_SIZE + graph[inst].state.as_ref().map_or(0, |state| state.size());
            let blocks = self.cfg.order.iter().map(|&block| &graph[block]);
            let sizes = blocks.map(|block| {
                INSTRUCTION_SIZE + block.end.args.len() + block.insts.iter().map(inst_size).sum::<usize>()
            });
            self.size = sizes.sum();
        }
        self.budget.spend(Work::Node, self.size)
    }

    /// Restores the graph's normal form, and drops the cached analyses if an edge has changed.
    pub(super) fn clean_up(&mut self) {
        let cfg = cleanup::run(&mut self.graph);
        if !cfg.is_same_as(&self.cfg) {
            self.cfg = Rc::new(cfg.with_dominators());
            self.loops.take();
        }
    }
}
