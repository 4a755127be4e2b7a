//! The passes, and the one table that orders them.

pub mod alias;
mod cell_map;
mod cleanup;
mod counted_loop;
mod dead_code;
mod duplicate;
pub mod escape;
mod evaluate;
mod forward;
mod frame_states;
mod hoist;
mod inline;
mod polls;
mod predicate;
mod schedule;
mod select;
mod simplify;
mod split_branches;
mod stores;
mod trie;
mod twin_phis;
mod unroll;
mod variable;
mod writes;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::ir::{self, Cfg, Graph, Loops};
use crate::report::Recorder;
use crate::ssa::{self, Bodies};
use crate::{CompileError, Entry, Options};

/// One compilation.
pub struct Unit<'a> {
    pub graph: Graph<'a>,
    pub options: &'a Options,
    pub bodies: Bodies,
    pub recorder: Recorder,
    /// Escape analysis has found values that may decide something.
    pub has_opened_objects: bool,
    /// It is worth looking again for stores of what a cell holds already.
    pub may_have_same_value_stores: bool,
    /// As the last clean-up left it. Most passes change no edge, so this and the loops serve many.
    cfg: Rc<Cfg>,
    loops: OnceCell<Rc<Loops>>,
}

/// A pass tells whether it changed the graph. If so, the graph is cleaned up before the next one.
#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Unit) -> bool,
    needs_loops: bool,
    /// It leaves nothing to clean up.
    only_moves: bool,
}

const fn pass(name: &'static str, run: fn(&mut Unit) -> bool) -> Pass {
    Pass { name, run, needs_loops: false, only_moves: false }
}

const fn loop_pass(name: &'static str, run: fn(&mut Unit) -> bool) -> Pass {
    Pass { needs_loops: true, ..pass(name, run) }
}

enum Step {
    Run(Pass),
    /// Runs a pass and, if it changed anything, the steps that follow up on it; at most so many times.
    Repeat(usize, Pass, &'static [Step]),
}
use Step::{Repeat, Run};

const SIMPLIFY: Pass = pass("simplify", simplify::run);
const LOAD_ELIMINATION: Pass = pass("load-elimination", forward::early);
const INLINE: Pass = pass("inline", inline::run);
const SPLIT_BRANCHES: Pass = pass("split-branches", split_branches::run);
const ESCAPE: Pass = pass("escape", escape::run);
const ESCAPE_AGAIN: Pass = pass("escape", escape::run_again);
const TWIN_PHIS: Pass = pass("twin-phis", twin_phis::run);
const HOIST: Pass = Pass { only_moves: true, ..loop_pass("hoist", hoist::run) };
const FORWARD_LOADS: Pass = pass("lse", forward::late);
const PREDICATE: Pass = loop_pass("predicate", predicate::run);
const SELECT: Pass = pass("select", select::run);
const SINK_STORES: Pass = loop_pass("lse", stores::sink);
const DEAD_STORES: Pass = pass("lse", stores::remove_dead);
const SAME_VALUE_STORES: Pass = pass("lse", forward::last);
const FLATTEN_OVER_ARRAYS: Pass = loop_pass("unroll", unroll::flatten_over_new_arrays);
const FLATTEN: Pass = loop_pass("unroll", unroll::flatten_short);
const UNROLL: Pass = loop_pass("unroll", unroll::repeat_hot);
const SCHEDULE: Pass = pass("schedule", schedule::run);

const SPLIT: Step = Repeat(3, SPLIT_BRANCHES, &[Run(SIMPLIFY)]);

/// These passes may add and move guards, since checkpoints stand in for frame states.
const WITH_CHECKPOINTS: &[Step] = &[
    // Forwarded loads show the inliner exact receivers.
    Run(LOAD_ELIMINATION),
    Run(SIMPLIFY),
    Repeat(inline::MOST_ROUNDS, INLINE, &[Run(LOAD_ELIMINATION), Run(SIMPLIFY)]),
    // A constant index lets an array stay virtual.
    Repeat(2, FLATTEN_OVER_ARRAYS, &[Run(SIMPLIFY)]),
    // A merge that is split away cannot force an object into the heap.
    SPLIT,
    // Fields that became values decide branches, and the paths that go may have let objects escape.
    Repeat(
        1,
        ESCAPE,
        &[Run(TWIN_PHIS), Run(SIMPLIFY), SPLIT, Repeat(1, ESCAPE_AGAIN, &[Run(TWIN_PHIS), Run(SIMPLIFY)])],
    ),
    // With checks and addresses out of a loop, the cells that it updates are the same in each iteration.
    Run(HOIST),
    Repeat(
        1,
        FORWARD_LOADS,
        &[Run(SIMPLIFY), Repeat(1, HOIST, &[Repeat(1, FORWARD_LOADS, &[Run(SIMPLIFY), Run(HOIST)])])],
    ),
    Repeat(1, PREDICATE, &[Run(SIMPLIFY), Run(HOIST)]),
];

/// These need to know which instructions really keep a frame state.
const WITH_FRAME_STATES: &[Step] =
    &[Repeat(3, SINK_STORES, &[]), Run(DEAD_STORES), Repeat(1, SAME_VALUE_STORES, &[Run(SIMPLIFY)])];

/// These trade size for speed, after the counts of a report are taken.
const BEFORE_LOWERING: &[Step] = &[
    Repeat(1, SELECT, &[Run(SELECT), Run(SIMPLIFY)]),
    Repeat(1, FLATTEN, &[Run(SIMPLIFY)]),
    Repeat(1, UNROLL, &[Run(SIMPLIFY)]),
    Run(SCHEDULE),
];

/// The names that [`Options::disabled_passes`] takes, in the order in which the passes first run.
pub fn pass_names() -> Vec<&'static str> {
    fn collect(steps: &[Step], names: &mut Vec<&'static str>) {
        for step in steps {
            let (Run(pass) | Repeat(_, pass, _)) = step;
            names.extend((!names.contains(&pass.name)).then_some(pass.name));
            if let Repeat(_, _, follow_up) = step {
                collect(follow_up, names);
            }
        }
    }
    let mut names = Vec::new();
    [WITH_CHECKPOINTS, WITH_FRAME_STATES, BEFORE_LOWERING].iter().for_each(|steps| collect(steps, &mut names));
    names
}

/// Leaves the unit's graph ready for lowering.
pub fn build_and_optimize(unit: &mut Unit, entry: Entry) -> Result<(), CompileError> {
    let body = unit.bodies.get(unit.graph.host, unit.graph.method)?;
    ssa::build(&mut unit.graph, unit.options, &body, entry)?;
    unit.clean_up();
    unit.finish_step("ssa", true)?;
    unit.recorder.built(&unit.graph);
    unit.run_steps(WITH_CHECKPOINTS)?;
    polls::insert(unit);
    frame_states::attach(unit)?;
    unit.clean_up();
    unit.finish_step("frame-states", true)?;
    unit.run_steps(WITH_FRAME_STATES)?;
    unit.recorder.optimized(&unit.graph, unit.options);
    unit.run_steps(BEFORE_LOWERING)?;
    cleanup::erase_names(&mut unit.graph);
    unit.finish_step("erase-names", true)
}

impl<'a> Unit<'a> {
    pub fn new(graph: Graph<'a>, options: &'a Options, recorder: Recorder) -> Self {
        Self {
            cfg: Rc::new(Cfg::new(&graph)),
            loops: OnceCell::new(),
            graph,
            options,
            bodies: Bodies::default(),
            recorder,
            has_opened_objects: false,
            may_have_same_value_stores: false,
        }
    }

    /// The graph's shape as the running pass found it.
    fn cfg(&self) -> Rc<Cfg> {
        Rc::clone(&self.cfg)
    }

    /// A pass must ask before it changes any edge.
    fn loops(&self) -> Rc<Loops> {
        Rc::clone(self.loops.get_or_init(|| Rc::new(Loops::new(&self.graph, &self.cfg))))
    }

    fn run_steps(&mut self, steps: &[Step]) -> Result<(), CompileError> {
        for step in steps {
            let (times, pass, follow_up) = match *step {
                Run(pass) => (1, pass, &[][..]),
                Repeat(times, pass, follow_up) => (times, pass, follow_up),
            };
            for _ in 0..times {
                if !self.run_pass(pass)? {
                    break;
                }
                self.run_steps(follow_up)?;
            }
        }
        Ok(())
    }

    fn run_pass(&mut self, pass: Pass) -> Result<bool, CompileError> {
        let is_disabled = self.options.disabled_passes.iter().any(|name| name == pass.name);
        if is_disabled || (pass.needs_loops && !self.cfg.has_cycles()) {
            return Ok(false);
        }
        debug_assert!(self.cfg.is_same_as(&Cfg::without_dominators(&self.graph)), "a pass has hidden a change");
        let changed = (pass.run)(self);
        if changed && !pass.only_moves {
            self.clean_up();
        }
        self.finish_step(pass.name, changed)?;
        Ok(changed)
    }

    fn clean_up(&mut self) {
        let cfg = cleanup::run(&mut self.graph);
        if !cfg.is_same_as(&self.cfg) {
            self.cfg = Rc::new(cfg.with_dominators());
            self.loops.take();
        }
    }

    fn finish_step(&mut self, name: &'static str, changed: bool) -> Result<(), CompileError> {
        self.recorder.step(name, Some(&self.graph));
        if self.options.self_check && changed {
            ir::check(&self.graph).map_err(|fault| CompileError::new(format!("after `{name}`: {fault}")))?;
        }
        Ok(())
    }
}
