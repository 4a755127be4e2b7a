//! Decides what is compiled when, and takes code out of use again.
//!
//! The interpreter counts calls and backward branches in each method, and comes here when a count reaches the limit
//! that was set for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dexlift_compiler::Entry;
use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::codegen::Reason;
use dexlift_compiler::host::Failures;
use dexlift_compiler::report::Place;
use rustc_hash::FxHashSet;

use super::queue::Waiter;
use super::{CompilationHost, Event, Installed, Jit, Mode, Settings, State};
use crate::decoded::{Body, Thresholds};
use crate::memory::{Group, Mutator, Roots};

const NEVER: u32 = u32::MAX;
/// How many backward branches pass between two looks for the code of a loop that is being compiled.
const WAITING_INTERVAL: u32 = 256;
/// A method whose loops got hot over this many calls ends soon enough for its next call to enter compiled code.
const MANY_CALLS: u32 = 16;
/// After this many failed speculations a method's code expects exceptions everywhere.
const FAILURES_BEFORE_THROWS: u32 = 8;
/// After this many it speculates on nothing.
const FAILURES_BEFORE_CAUTION: u32 = 24;
/// How many pieces of code are retired between two sweeps.
pub(crate) const SWEEP_INTERVAL: usize = 32;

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

/// What to do about a hot backward branch.
enum Step {
    Enter(Arc<Installed>),
    Compile(Entry),
    Wait,
}

impl Jit {
    /// A method's calls have reached their limit.
    #[cold]
    pub fn on_hot_call(self: &Arc<Self>, mutator: &mut Mutator, roots: &mut impl Roots, body: &Body) {
        if self.is_on() {
            body.calls.ring_after(NEVER);
            request(self, mutator, roots, body, Entry::Call);
        }
    }

    /// A frame has branched backward to `pc`. Returns the code that it should move into, if there is any. In that case
    /// there has been no safepoint, so the code is still valid.
    pub fn on_back_edge(
        self: &Arc<Self>,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        body: &Body,
        pc: Pc,
    ) -> Option<Arc<Installed>> {
        if body.loops.is_ringing() && self.is_on() {
            match step_at_loop(self, body, pc) {
                Step::Enter(code) => return Some(code),
                Step::Compile(entry) => request(self, mutator, roots, body, entry),
                Step::Wait => {}
            }
        }
        None
    }

    /// Code has taken an exit. Records what failed, and has the method compiled again without that speculation.
    pub fn learn_from_exit(&self, code: &Arc<Installed>, exit: u32, is_throwing: bool, stress_countdown: &mut i32) {
        let ((exit, position, _), classes) = (code.records.exit(exit), &self.vm.classes);
        self.counters.deopts.fetch_add(1, Ordering::Relaxed);
        let is_forced = self.options.stress_deopt && *stress_countdown <= 0;
        if is_forced {
            *stress_countdown = self.stress.lock().next_gap();
        }
        // A call that returns normally leaves only because the code was invalidated meanwhile.
        let is_blameless = is_forced || exit.reason == Reason::CallReturn && !is_throwing;
        if let Some(failure) = exit.reason.failure().filter(|_| !is_blameless) {
            classes.body(position.method).record_failure(position.pc, failure);
            let state = &mut self.state.lock();
            if state.tier(code.method).failures < self.settings.tiering.max_recompilations && retire(self, state, code)
            {
                state.tier(code.method).failures += 1;
            }
        } else if is_forced && self.settings.stress_recompile || exit.reason == Reason::Unlinked {
            retire(self, &mut self.state.lock(), code);
        }
        if let Some(observer) = &self.settings.observer {
            let place = Place::new(&CompilationHost::offline(self), position.method, position.pc);
            let (method, reason) = (classes.method(code.method).reference(), exit.reason);
            observer(Event::Deoptimized { method: &method, place: &place, reason, is_forced });
        }
    }

    /// Takes all code out of use, that being made included, since any of it may have inlined a method that is now hooked.
    pub fn retire_all(&self) {
        let mut state = self.state.lock();
        state.epoch += 1;
        for code in state.tiers.values().flat_map(|tier| &tier.code).cloned().collect::<Vec<_>>() {
            // A frame of code that assumes something leaves at its next safepoint.
            code.flag.iter().for_each(|flag| self.vm.heap.space().store_volatile(flag.address, 1u32));
            retire(self, &mut state, &code);
        }
    }

    /// Drops all code that names a class of these dead groups, and all that is known of those classes. No frame runs
    /// such code, and the threads are stopped.
    pub fn unload(&self, dead: &FxHashSet<Group>) {
        let (classes, mut state) = (&self.vm.classes, self.state.lock());
        let is_dead = |class| dead.contains(&classes.space().group_of(class));
        let is_stale = |code: &Arc<Installed>| code.groups.iter().any(|group| dead.contains(group));
        let in_use: Vec<_> =
            state.tiers.values().flat_map(|tier| &tier.code).filter(|it| is_stale(it)).cloned().collect();
        in_use.iter().for_each(|code| _ = retire(self, &mut state, code));
        state.assumptions.forget_classes(is_dead);
        for code in state.retired.extract_if(.., |code| is_stale(code)).collect::<Vec<_>>() {
            state.assumptions.forget(&code);
            self.code.remove(&code);
        }
        state.kept = state.kept.min(state.retired.len());
        state.tiers.retain(|&method, _| !is_dead(classes.method(method).holder));
        self.class_infos.write().retain(|&class, _| !is_dead(class));
        self.finals.forget(is_dead);
    }

    /// An allocation that the compiler has moved cannot throw where it runs, so its exit draws on the heap's reserve.
    /// The method's next code moves none, or the program would use the reserve up and never hear that the heap is full.
    pub fn retire_for_want_of_memory(&self, code: &Arc<Installed>) {
        let mut state = self.state.lock();
        state.tier(code.method).allocates_in_place = true;
        retire(self, &mut state, code);
    }
}

fn step_at_loop(jit: &Jit, body: &Body, pc: Pc) -> Step {
    let mut state = jit.state.lock();
    let (tier, threshold) = (state.tier(body.method), jit.settings.thresholds().loops);
    if let Some(code) = tier.code_for(Entry::Loop(pc)).cloned() {
        // The alarm keeps ringing, so that a frame that comes back to the interpreter leaves it again at once.
        tier.misses = 0;
        return Step::Enter(code);
    }
    // Another loop of the method has code, which this frame may be about to reach.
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

fn request(jit: &Arc<Jit>, mutator: &mut Mutator, roots: &mut impl Roots, body: &Body, entry: Entry) {
    let Settings { mode, tiering, .. } = jit.settings;
    if mode == Mode::Interpret {
        return body.ring_after(Thresholds::NEVER);
    }
    sweep(jit, mutator, roots);
    let mut state = jit.state.lock();
    let tier = state.tier(body.method);
    if tier.is_refused || tier.code_for(entry).is_some() || tier.requested.contains(&entry) {
        return;
    }
    tier.requested.push(entry);
    let is_served = (mode == Mode::Compile || !tiering.background).then(Arc::<AtomicBool>::default);
    let waiter = is_served.clone().map(|is_served| Waiter { thread: mutator.handle(), is_served });
    if !state.queue.push(jit, body, entry, waiter) {
        state.tier(body.method).refuse();
    }
    drop(state);
    if let Some(is_served) = is_served {
        // Termination lasts, so the thread meets it again at its next poll.
        let _ = mutator.wait_until(roots, || is_served.load(Ordering::Acquire));
    }
}

/// Puts code to use, unless one of its assumptions no longer holds. Returns whether it did.
pub(super) fn install(jit: &Jit, code: &Arc<Installed>, epoch: u64) -> bool {
    let (classes, mut state) = (&jit.vm.classes, jit.state.lock());
    if state.epoch != epoch || !state.assumptions.depend(classes, code) {
        return false;
    }
    jit.code.insert(code);
    // The request ends at once: if the code is retired soon, the next must not be taken for this one.
    let tier = state.tier(code.method);
    tier.requested.retain(|&entry| entry != code.entry);
    tier.code.push(Arc::clone(code));
    match code.entry {
        // SAFETY: the code map keeps the code until `retire` has cleared the entry and `sweep` has found no frame.
        #[expect(unsafe_code, reason = "it makes machine code reachable")]
        Entry::Call => unsafe { classes.set_compiled_entry(classes.method(code.method), &code.block) },
        Entry::Loop(_) => classes.body(code.method).loops.ring_after(0),
    }
    true
}

/// Lets nothing enter the code any more, and has its method profiled for a while. Returns whether it was in use.
pub(super) fn retire(jit: &Jit, state: &mut State, code: &Arc<Installed>) -> bool {
    let (classes, tier) = (&jit.vm.classes, state.tiers.entry(code.method).or_default());
    let Some(index) = tier.code.iter().position(|other| Arc::ptr_eq(other, code)) else { return false };
    state.retired.push(tier.code.swap_remove(index));
    let (body, Thresholds { calls, loops }) = (classes.body(code.method), jit.settings.thresholds());
    tier.calls_at_last_look = body.calls.count.get();
    body.ring_after(Thresholds { calls: if tier.has_long_loops { 1 } else { calls / 4 }, loops: loops / 4 });
    if code.entry == Entry::Call {
        classes.clear_compiled_entry(classes.method(code.method));
    }
    true
}

/// Frees the retired code that no frame runs, once there is enough of it.
fn sweep(jit: &Jit, mutator: &mut Mutator, roots: &mut impl Roots) {
    let is_due = |state: &State| state.retired.len() >= state.kept + SWEEP_INTERVAL;
    if !is_due(&jit.state.lock()) {
        return;
    }
    let dead = mutator.stop_the_world(roots, |world| {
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
