//! Decides what is compiled when, and takes code out of use again.
//!
//! The interpreter counts calls and backward branches in each method, and comes here when a count reaches the limit
//! that was set for it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use dexlift_compiler::Entry;
use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::host::Failures;
use smallvec::SmallVec;

use super::code_map::Installed;
use super::{Jit, State};
use crate::interpreter::Body;
use crate::vm::{Frame, Mode, Result, Runtime, Thread};

const NEVER: u32 = u32::MAX;
/// In [`Mode::Compile`], how often a frame that has been deoptimized branches backward before its loop is compiled.
const EAGER_LOOP_THRESHOLD: u32 = 200;
/// How many backward branches pass between two looks for the code of a loop that is being compiled.
const WAITING_INTERVAL: u32 = 256;
/// A method whose loops got hot over this many calls ends soon enough for its next call to enter compiled code.
const MANY_CALLS: u32 = 16;
/// After this many failed speculations a method's code expects exceptions everywhere.
const FAILURES_BEFORE_THROWS: u32 = 8;
/// After this many it speculates on nothing.
const FAILURES_BEFORE_CAUTION: u32 = 24;
/// How many pieces of code are retired between two sweeps.
pub(super) const SWEEP_INTERVAL: usize = 32;

/// Where a method stands.
#[derive(Default)]
pub(super) struct Tier {
    /// What is in use: at most one piece for each entry.
    code: Vec<Arc<Installed>>,
    /// What is being compiled, or waits for that.
    requested: Vec<Entry>,
    /// The compiler has given up on it, or may not have it.
    is_refused: bool,
    /// One call can run for long.
    has_long_loops: bool,
    /// The heap was full when an exit had to make the objects that its code had put off.
    pub allocates_in_place: bool,
    failures: u32,
    /// The count of calls when its loops were last found hot.
    calls_at_last_look: u32,
    /// Backward branches since one found code for its target.
    misses: u32,
}

impl Tier {
    pub fn code_for(&self, entry: Entry) -> Option<&Arc<Installed>> {
        self.code.iter().find(|code| code.entry == entry)
    }

    pub fn refuse(&mut self) {
        self.is_refused = true;
        self.requested.clear();
    }

    /// What the compiler is told has failed at every instruction.
    pub fn presumed_failures(&self) -> Failures {
        match self.failures {
            ..FAILURES_BEFORE_THROWS => Failures::empty(),
            FAILURES_BEFORE_THROWS..FAILURES_BEFORE_CAUTION => Failures::CHECK | Failures::THREW,
            _ => Failures::all(),
        }
    }
}

/// What happened at a backward branch.
pub(crate) enum LoopOutcome {
    /// Compiled code has run the method to its end. The frame is still on the stack.
    Returned(u64),
    /// The top frame goes on at its instruction, with this for a `move-result`.
    Interpret(u64),
}

/// What to do about a hot backward branch.
enum Step {
    Enter(Arc<Installed>),
    Compile(Entry),
    Wait,
}

impl Jit {
    /// The calls and the backward branches that make a method hot.
    fn thresholds(&self) -> (u32, u32) {
        match self.mode {
            Mode::Tiered => (self.tiering.call_threshold, self.tiering.loop_threshold),
            Mode::Interpret => (NEVER, NEVER),
            Mode::Compile => (0, self.tiering.loop_threshold.min(EAGER_LOOP_THRESHOLD)),
        }
    }

    /// Sets the limits of a method that has not run yet.
    pub fn arm(&self, body: &Body) {
        let (calls, loops) = self.thresholds();
        body.calls.ring_after(calls);
        body.loops.ring_after(loops);
    }

    fn step_at_loop(&self, body: &Body, pc: Pc) -> Step {
        let mut state = self.state.lock();
        let (tier, threshold) = (state.tier(body.method), self.thresholds().1);
        if let Some(code) = tier.code_for(Entry::Loop(pc)).cloned() {
            // The alarm keeps ringing, so that a frame that comes back to the interpreter leaves it again at once.
            tier.misses = 0;
            return Step::Enter(code);
        }
        if tier.code.iter().any(|code| code.entry != Entry::Call) && tier.misses < threshold / 4 {
            tier.misses += 1;
            return Step::Wait;
        }
        if tier.is_refused || tier.requested.iter().any(|&entry| entry != Entry::Call) {
            body.loops.ring_after(if tier.is_refused { NEVER } else { WAITING_INTERVAL });
            return Step::Wait;
        }
        let calls = body.calls.count.get();
        if calls.wrapping_sub(std::mem::replace(&mut tier.calls_at_last_look, calls)) >= MANY_CALLS {
            body.loops.ring_after(threshold / 2);
            return Step::Compile(Entry::Call);
        }
        (tier.has_long_loops, tier.misses) = (true, 0);
        body.calls.ring_after(1);
        Step::Compile(Entry::Loop(pc))
    }
}

impl Runtime {
    /// Puts code to use.
    pub(super) fn activate(&self, state: &mut State, code: &Arc<Installed>) {
        self.jit.code.insert(code);
        // The request ends at once: if the code is retired soon, the next must not be taken for this one.
        let tier = state.tier(code.method);
        tier.requested.retain(|&entry| entry != code.entry);
        tier.code.push(Arc::clone(code));
        match code.entry {
            Entry::Call => self.set_compiled_entry(self.method(code.method), Some(code.block.address())),
            Entry::Loop(_) => self.body_of(code.method).loops.ring_after(0),
        }
    }

    /// Lets nothing enter the code any more, and has its method profiled for a while. Returns whether it was in use.
    pub(super) fn retire(&self, state: &mut State, code: &Arc<Installed>) -> bool {
        let tier = state.tiers.entry(code.method).or_default();
        let Some(index) = tier.code.iter().position(|other| Arc::ptr_eq(other, code)) else { return false };
        state.retired.push(tier.code.swap_remove(index));
        let (body, (calls, loops)) = (self.body_of(code.method), self.jit.thresholds());
        tier.calls_at_last_look = body.calls.count.get();
        body.calls.ring_after(if tier.has_long_loops { 1 } else { calls / 4 });
        body.loops.ring_after(loops / 4);
        if code.entry == Entry::Call {
            self.set_compiled_entry(self.method(code.method), None);
        }
        true
    }

    pub(super) fn retire_after_failure(&self, code: &Arc<Installed>) {
        let mut state = self.jit.state.lock();
        if state.tier(code.method).failures < self.jit.tiering.max_recompilations && self.retire(&mut state, code) {
            state.tier(code.method).failures += 1;
        }
    }

    /// An allocation that the compiler has moved cannot throw where it runs, so its exit draws on the heap's reserve.
    /// The method's next code moves none, or the program would use the reserve up and never hear that the heap is full.
    pub(super) fn retire_for_want_of_memory(&self, code: &Arc<Installed>) {
        let mut state = self.jit.state.lock();
        state.tier(code.method).allocates_in_place = true;
        self.retire(&mut state, code);
    }
}

impl<'vm> Thread<'vm> {
    /// A method's calls have reached their limit. This is a safepoint.
    #[cold]
    pub fn on_hot_call(&mut self, body: &'vm Body) {
        if self.vm.jit.is_on.load(Ordering::Relaxed) {
            body.calls.ring_after(NEVER);
            self.request(body, Entry::Call);
        }
    }

    /// The top frame has branched backward, and either its loops are hot or a poll is due.
    #[cold]
    pub fn on_back_edge(&mut self, frame: Frame) -> Result<LoopOutcome> {
        self.poll()?;
        let (jit, body) = (&self.vm.jit, frame.body(self.vm));
        if body.loops.is_ringing() && jit.is_on.load(Ordering::Relaxed) {
            match jit.step_at_loop(body, body.pc(frame.cursor())) {
                Step::Enter(code) => return self.replace_frame(frame, &code),
                Step::Compile(entry) => self.request(body, entry),
                Step::Wait => {}
            }
        }
        Ok(LoopOutcome::Interpret(0))
    }

    /// On-stack replacement: compiled code takes over from the top frame.
    fn replace_frame(&mut self, frame: Frame, code: &Installed) -> Result<LoopOutcome> {
        if self.native_stack_left().is_none() {
            return Ok(LoopOutcome::Interpret(0));
        }
        self.vm.jit.counters.osr_entries.fetch_add(1, Ordering::Relaxed);
        let registers = (0..frame.body(self.vm).registers).map(|register| frame.get(register));
        let registers: SmallVec<[u32; 32]> = registers.collect();
        frame.set_replaced();
        let outcome = self.call_loop(code.block.address(), code.method, &registers);
        match self.handed_back.take() {
            Some(rebuilt) => {
                self.stack.pop(frame);
                self.push_rebuilt(rebuilt).map(LoopOutcome::Interpret)
            }
            None => outcome.map(LoopOutcome::Returned),
        }
    }

    fn request(&mut self, body: &'vm Body, entry: Entry) {
        let (vm, method) = (self.vm, body.method);
        if vm.jit.mode == Mode::Interpret {
            return vm.jit.arm(body);
        }
        self.sweep();
        let mut state = vm.jit.state.lock();
        let tier = state.tier(method);
        if tier.is_refused || tier.code_for(entry).is_some() || tier.requested.contains(&entry) {
            return;
        }
        tier.requested.push(entry);
        if vm.jit.mode == Mode::Tiered && vm.jit.tiering.background && vm.enqueue(&mut state.queue, body, entry) {
            return;
        }
        drop(state);
        let stack_left = self.native_stack_left().unwrap_or(0);
        self.blocking(|| vm.compile_now(method, entry, stack_left));
    }

    /// Frees the retired code that no frame runs, once there is enough of it.
    fn sweep(&mut self) {
        let jit = &self.vm.jit;
        let is_due = |state: &State| state.retired.len() >= state.kept + SWEEP_INTERVAL;
        if !is_due(&jit.state.lock()) {
            return;
        }
        let dead = self.mutator.stop_the_world(&mut self.stack, |world| {
            let mut state = jit.state.lock();
            state.retired.iter().for_each(|code| code.is_seen.store(false, Ordering::Relaxed));
            world.visit_frames(|frames| frames.visit(&mut |_| {}));
            let dead: Vec<_> = state.retired.extract_if(.., |code| !code.is_seen.load(Ordering::Relaxed)).collect();
            state.kept = state.retired.len();
            dead.iter().for_each(|code| state.assumptions.forget(code));
            dead
        });
        dead.iter().for_each(|code| jit.code.remove(code));
    }
}
