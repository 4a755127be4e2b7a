//! An entry of the pass table, and the loop that runs a list of them.

use super::unit::Unit;
use crate::analysis::{self, Cfg};
use crate::contract::{CompileError, Pass};
use crate::trace::{Observer, Stage};
use crate::validate::{Proof, Witness, validate};

/// One run of a pass, or of a part of one.
#[derive(Clone, Copy)]
pub struct Step {
    /// Its name in timings and dumps. It starts with the name of its pass.
    pub name: &'static str,
    /// What switches it off.
    pub pass: Pass,
    pub follow_ups: &'static [Step],
    run: fn(&mut Unit) -> bool,
    proof: Option<Proof>,
    rounds: usize,
    condition: Option<Pass>,
    needs_loops: bool,
    needs_cleanup: bool,
}

/// A step that runs once. `run` tells whether it changed the graph.
pub const fn step(name: &'static str, pass: Pass, run: fn(&mut Unit) -> bool) -> Step {
    Step {
        name,
        pass,
        run,
        proof: None,
        follow_ups: &[],
        rounds: 1,
        condition: None,
        needs_loops: false,
        needs_cleanup: true,
    }
}

impl Step {
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Each time that this step changes the graph, these run once.
    pub const fn then(self, follow_ups: &'static [Self]) -> Self {
        Self { follow_ups, ..self }
    }

    /// It is repeated, with its follow-ups, until it changes nothing or has run so many times.
    pub const fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// It runs only if the nearest entry of `pass` above it in the list has changed the graph.
    pub const fn if_changed_by(self, pass: Pass) -> Self {
        Self { condition: Some(pass), ..self }
    }

    /// Under [`Options::validate`](crate::Options), this is proved of each run that changes the graph.
    pub const fn proving(self, proof: Proof) -> Self {
        Self { proof: Some(proof), ..self }
    }

    /// It is skipped in a method without loops.
    pub const fn needs_loops(self) -> Self {
        Self { needs_loops: true, ..self }
    }

    /// It only moves instructions, and leaves nothing to clean up.
    pub const fn without_cleanup(self) -> Self {
        Self { needs_cleanup: false, ..self }
    }

    /// Tells whether the graph has changed.
    fn run_once(&self, unit: &mut Unit, observer: &mut dyn Observer) -> Result<bool, CompileError> {
        if unit.options.is_disabled(self.pass) || (self.needs_loops && !unit.cfg().has_cycles()) {
            return Ok(false);
        }
        debug_assert!(unit.cfg().is_same_as(&Cfg::without_dominators(&unit.graph)), "a pass has hidden a change");
        let proof = self.proof.filter(|_| unit.options.validate).map(|proof| (proof, unit.graph.clone()));
        unit.witness = proof.as_ref().map(|_| Witness::default());
        if unit.options.self_check {
            unit.fingerprint.get_or_insert_with(|| analysis::fingerprint(&unit.graph));
        }
        let changed = (self.run)(unit);
        if !changed && unit.fingerprint.is_some_and(|before| before != analysis::fingerprint(&unit.graph)) {
            return Err(CompileError::new(format_args!(
                "`{}` has changed the graph, and says that it has not",
                self.name
            )));
        }
        if let Some(((proof, before), witness)) = proof.zip(unit.witness.take()).filter(|_| changed)
            && let Err(doubt) = validate(proof, &before, &unit.graph, &witness, unit.options)
        {
            unit.doubt.take_if(|_| doubt.is_refutation);
            unit.doubt.get_or_insert((self.name, doubt));
            if doubt.is_refutation {
                return Err(CompileError::new(format_args!("`{}` is refuted: {}", self.name, doubt.reason)));
            }
        }
        if changed && self.needs_cleanup {
            unit.clean_up();
        }
        finish_stage(unit, Stage::Step { name: self.name, pass: self.pass }, changed, observer)?;
        Ok(changed)
    }
}

pub fn run_steps(unit: &mut Unit, steps: &[Step], observer: &mut dyn Observer) -> Result<(), CompileError> {
    // For each pass, whether its latest entry has changed the graph.
    let mut has_changed = [false; Pass::ALL.len()];
    for step in steps {
        let is_due = step.condition.is_none_or(|pass| has_changed[pass as usize]);
        let mut rounds = 0;
        while is_due && rounds < step.rounds && step.run_once(unit, observer)? {
            rounds += 1;
            for follow_up in step.follow_ups {
                follow_up.run_once(unit, observer)?;
            }
        }
        has_changed[step.pass as usize] = rounds > 0;
    }
    Ok(())
}

/// Shows the graph to the trace and to the observer, and checks it if the options ask for that.
pub fn finish_stage(
    unit: &mut Unit,
    stage: Stage,
    changed: bool,
    observer: &mut dyn Observer,
) -> Result<(), CompileError> {
    unit.trace.after_stage(stage, &unit.graph);
    observer.after_stage(stage, &unit.graph);
    unit.pay_for_stage(changed)?;
    if unit.options.self_check && changed {
        unit.fingerprint = None;
        analysis::check(&unit.graph)
            .map_err(|fault| CompileError::new(format!("after `{}`: {fault}", stage.name())))?;
    }
    Ok(())
}
