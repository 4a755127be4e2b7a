//! The optimizer: the table that orders the passes, and one file or folder for each pass.
//!
//! A pass is a function `fn(&mut Unit) -> bool` that tells whether it changed the graph. If it did,
//! [`tools::cleanup`] runs next, so a pass may leave dead code, empty blocks and trivial phis behind.
//! `docs/architecture.md` shows how to add one.

mod escape;
mod forward;
mod frame_states;
mod hoist;
mod inline;
mod locks;
mod polls;
mod predicate;
mod schedule;
mod select;
mod simplify;
mod split_branches;
mod step;
mod stores;
mod tools;
mod twin_phis;
mod unit;
mod unroll;
mod unswitch;
mod vectorize;

use self::step::{Step, finish_stage, run_steps, step};
pub use self::tools::cleanup::run as clean_up;
pub use self::unit::Unit;
use crate::contract::{CompileError, Entry, Pass};
use crate::ssa;
use crate::trace::{Observer, Stage};
use crate::validate::Proof;

// The steps that also follow up on others.
const LOAD_ELIMINATION: Step = step("load-elimination", Pass::LoadElimination, forward::early).proving(Proof::Loads);
const SIMPLIFY: Step = step("simplify", Pass::Simplify, simplify::run).proving(Proof::Branches);
const TWIN_PHIS: Step = step("twin-phis", Pass::TwinPhis, twin_phis::run);
const HOIST: Step = step("hoist", Pass::Hoist, hoist::run).proving(Proof::Loads).needs_loops().without_cleanup();
const LSE_LOADS: Step = step("lse-loads", Pass::Lse, forward::late).proving(Proof::Loads);
const SELECT_NESTED: Step = step("select-nested", Pass::Select, select::run);

/// These steps may add and move guards, since checkpoints still stand in for frame states.
#[rustfmt::skip]
const WITH_CHECKPOINTS: &[Step] = &[
    // Forwarded loads show the inliner exact receivers.
    LOAD_ELIMINATION,
    SIMPLIFY,
    step("inline", Pass::Inline, inline::run).then(&[LOAD_ELIMINATION, SIMPLIFY]).rounds(8),
    // Before escape analysis: an array stays virtual only if its indexes are constants.
    step("unroll-arrays", Pass::Unroll, unroll::flatten_over_new_arrays).proving(Proof::Copies).needs_loops().then(&[SIMPLIFY]).rounds(2),
    // Before escape analysis: a merge that is split away cannot force an object into the heap.
    step("split-branches", Pass::SplitBranches, split_branches::run).proving(Proof::Copies).then(&[SIMPLIFY]).rounds(3),
    step("escape", Pass::Escape, escape::run).proving(Proof::Objects).then(&[TWIN_PHIS, SIMPLIFY]),
    // Fields that became values decide more branches. Objects may have escaped only on the paths that those remove.
    step("split-branches-again", Pass::SplitBranches, split_branches::run).proving(Proof::Copies).if_changed_by(Pass::Escape).then(&[SIMPLIFY]).rounds(3),
    step("escape-again", Pass::Escape, escape::run_again).proving(Proof::Objects).if_changed_by(Pass::Escape).then(&[TWIN_PHIS, SIMPLIFY]),
    // Once objects are virtual or not, and before the passes that a lock is a barrier to.
    step("locks-nested", Pass::Locks, locks::remove_nested).proving(Proof::Locks),
    // Before `lse`: once its address is computed outside a loop, a cell is visibly the same in each iteration.
    HOIST,
    LSE_LOADS.then(&[SIMPLIFY]),
    // A forwarded load can make another address invariant.
    HOIST.named("hoist-again").if_changed_by(Pass::Lse),
    step("lse-loads-again", Pass::Lse, forward::late).proving(Proof::Loads).if_changed_by(Pass::Hoist).then(&[SIMPLIFY, HOIST]),
    // After hoisting, which has taken the tests out of the loop. Each copy has fewer paths, so more can leave it.
    step("unswitch", Pass::Unswitch, unswitch::run).proving(Proof::Copies).needs_loops().then(&[SIMPLIFY, HOIST]).rounds(2),
    step("predicate-long-counters", Pass::Predicate, predicate::narrow_counters).needs_loops().then(&[SIMPLIFY, HOIST]),
    // After hoisting: it needs an array's length outside the loop.
    step("predicate", Pass::Predicate, predicate::run).needs_loops().then(&[SIMPLIFY, HOIST]),
];

/// These remove stores, so they must know which instructions really have a frame state.
const WITH_FRAME_STATES: &[Step] = &[
    step("locks-merge", Pass::Locks, locks::merge_neighbours).proving(Proof::Locks).then(&[LSE_LOADS, SIMPLIFY]),
    step("lse-sink-stores", Pass::Lse, stores::sink).proving(Proof::Stores).needs_loops().rounds(3),
    step("lse-dead-stores", Pass::Lse, stores::remove_dead).proving(Proof::Stores),
    // With a dead store gone, the next one may only put back what the cell holds.
    step("lse-same-values", Pass::Lse, forward::last).proving(Proof::Loads).then(&[SIMPLIFY]),
    step("lse-recurrences", Pass::Lse, forward::recurrences).needs_loops().then(&[SIMPLIFY]),
    // Last: the passes above make a loop simple enough, and none of them understands a vector loop.
    step("vectorize", Pass::Vectorize, vectorize::run).needs_loops().then(&[SIMPLIFY]),
];

/// These trade size for speed, so they run after a report has counted what is left.
const BEFORE_LOWERING: &[Step] = &[
    step("select", Pass::Select, select::run).then(&[SELECT_NESTED, SIMPLIFY]),
    step("unroll-short", Pass::Unroll, unroll::flatten_short).proving(Proof::Copies).needs_loops().then(&[SIMPLIFY]),
    step("unroll-hot", Pass::Unroll, unroll::repeat_hot).proving(Proof::Copies).needs_loops().then(&[SIMPLIFY]),
    // The copies of a loop's body are neighbours.
    step("locks-unrolled", Pass::Locks, locks::merge_neighbours).proving(Proof::Locks).if_changed_by(Pass::Unroll),
    // Last: value numbering would undo its copies of comparisons.
    step("schedule", Pass::Schedule, schedule::run),
];

/// Fills the unit's graph from the method's bytecode.
pub fn build(unit: &mut Unit, entry: Entry, observer: &mut dyn Observer) -> Result<(), CompileError> {
    let body = unit.bodies.get(unit.graph.host, unit.graph.method)?;
    ssa::build(&mut unit.graph, unit.options, &body, entry)?;
    unit.clean_up();
    finish_stage(unit, Stage::Ssa, true, observer)
}

/// Runs the passes that remove calls, allocations, loads, stores and checks.
pub fn optimize(unit: &mut Unit, observer: &mut dyn Observer) -> Result<(), CompileError> {
    run_steps(unit, WITH_CHECKPOINTS, observer)?;
    polls::insert(unit);
    frame_states::attach(unit)?;
    unit.clean_up();
    finish_stage(unit, Stage::FrameStates, true, observer)?;
    run_steps(unit, WITH_FRAME_STATES, observer)
}

/// Runs the remaining passes, and leaves the graph in the form that `codegen` takes.
pub fn prepare_for_lowering(unit: &mut Unit, observer: &mut dyn Observer) -> Result<(), CompileError> {
    run_steps(unit, BEFORE_LOWERING, observer)?;
    tools::cleanup::erase_names(&mut unit.graph);
    finish_stage(unit, Stage::EraseNames, true, observer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entries_of_the_table_have_different_names() {
        let table = [WITH_CHECKPOINTS, WITH_FRAME_STATES, BEFORE_LOWERING].concat();
        for (index, step) in table.iter().enumerate() {
            assert!(table[..index].iter().all(|earlier| earlier.name != step.name), "{} is there twice", step.name);
            assert!(step.name.starts_with(step.pass.name()), "{} does not tell what switches it off", step.name);
        }
    }

    #[test]
    fn passes_are_declared_in_the_order_in_which_they_first_run() {
        let mut passes = Vec::new();
        for entry in [WITH_CHECKPOINTS, WITH_FRAME_STATES, BEFORE_LOWERING].concat() {
            for step in [entry].iter().chain(entry.follow_ups) {
                passes.extend((!passes.contains(&step.pass)).then_some(step.pass));
            }
        }
        assert_eq!(passes, Pass::ALL);
    }
}
