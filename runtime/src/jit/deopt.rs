//! Deoptimization: from the state that an exit of compiled code describes to frames of the interpreter.

use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::Entry;
use dexlift_compiler::bytecode::{Pc, Reg, Storage, Width};
use dexlift_compiler::codegen::{Exit, Position, Reason, Resume, Source};
use dexlift_compiler::host::MethodId;
use dexlift_compiler::report::Place;

use super::code_map::Installed;
use super::locals::{Seen, Snapshot};
use super::{CompilationHost, Event};
use crate::heap::Ref;
use crate::interpreter::{self, Body};
use crate::threads::OutOfMemory;
use crate::vm::{Result, Runtime, Thread, Thrown};

/// Frames that are ready to be pushed. The references in them are no roots.
pub(crate) struct Rebuilt {
    /// Outermost first, each with the number of its entries in `registers`.
    frames: Vec<(MethodId, Pc, usize)>,
    registers: Vec<(Reg, Width, u64)>,
    /// The result of the innermost frame's call, if that has returned.
    returned: Option<u64>,
}

impl Runtime {
    /// The interpreter's form of a method that has been compiled or inlined.
    pub(super) fn body_of(&self, method: MethodId) -> &Body {
        let method = self.method(method);
        self.prepare(method).ok().and_then(|_| method.body()).expect("only verified code is compiled")
    }
}

impl Thread<'_> {
    /// Serves an exit of the code that called through the stub at `exit_frame`.
    pub(super) fn deoptimize(&mut self, exit_frame: usize, exit: u32, slots: &dyn Fn(u32) -> u64) -> Result<u64> {
        let code = self.vm.jit.code.caller(exit_frame);
        let (exit, position, state) = code.records.exit(exit);
        self.learn_from(&code, exit, position);
        let had_reserve = self.mutator.use_reserve(true);
        let rebuilt = self.rebuild(Snapshot { state, slots });
        self.mutator.use_reserve(had_reserve);
        if !state.objects.is_empty() && self.vm.heap.is_exhausted() {
            self.vm.retire_for_want_of_memory(&code);
        }
        // With objects missing, no handler of these frames can run.
        let rebuilt = rebuilt.map_err(|OutOfMemory| self.out_of_memory())?;
        if matches!(code.entry, Entry::Loop(_)) {
            // The interpreter that entered the code takes the frames, so that the machine's stack does not grow.
            self.handed_back = Some(rebuilt);
            return Ok(0);
        }
        let floor = self.stack.top();
        let result = self.push_rebuilt(rebuilt);
        interpreter::run(self, floor, result)
    }

    /// Records what failed, and has the method compiled again without that speculation.
    fn learn_from(&mut self, code: &Arc<Installed>, exit: Exit, position: Position) {
        let vm = self.vm;
        vm.jit.counters.deopts.fetch_add(1, Ordering::Relaxed);
        let is_forced = self.take_forced_exit(|| vm.jit.stress.lock().next_gap());
        let is_blameless = is_forced || exit.reason == Reason::CallReturn && self.pending().is_none();
        let site = vm.body_of(position.method);
        if let Some(failure) = exit.reason.failure().filter(|_| !is_blameless) {
            site.record_failure(position.pc, failure);
            vm.retire_after_failure(code);
        } else if is_forced && vm.jit.retires_under_stress {
            vm.retire(&mut vm.jit.state.lock(), code);
        }
        if let Some(observer) = &vm.jit.observer {
            let place = Place::new(&CompilationHost::offline(vm), position.method, position.pc);
            let (method, reason) = (vm.method(code.method).reference(), exit.reason);
            observer(Event::Deoptimized { method: &method, place: &place, reason, is_forced });
        }
    }

    fn rebuild(&mut self, snapshot: Snapshot<'_>) -> std::result::Result<Rebuilt, OutOfMemory> {
        let (vm, state) = (self.vm, snapshot.state);
        if state.objects.is_empty() {
            return Ok(read_frames(vm, snapshot, &[]));
        }
        // The slots are no roots, so the references in them are kept here while objects are allocated.
        let indexes = state.reference_slots();
        let mut references: Vec<_> = indexes.iter().map(|&index| Ref((snapshot.slots)(index) as u32)).collect();
        let mut objects = vec![Ref::NULL; state.objects.len()];
        for (object, index) in state.objects.iter().zip(0..) {
            if matches!(snapshot.read(vm, Source::Object(index)), Seen::Virtual(..)) {
                let mut roots = (&mut self.stack, (&mut references, &mut objects));
                objects[index as usize] = match object.length {
                    Some(length) => self.mutator.new_array(object.class, length, &mut roots)?,
                    None => self.mutator.new_instance(object.class, &mut roots)?,
                };
            }
        }
        let slots = |index| {
            indexes.binary_search(&index).map_or_else(|_| (snapshot.slots)(index), |at| references[at].0.into())
        };
        let snapshot = Snapshot { state, slots: &slots };
        for (description, &object) in state.objects.iter().zip(&objects).filter(|(_, object)| !object.is_null()) {
            for &(offset, storage, source) in &description.contents {
                vm.space().store_bits(object.0 + offset, storage, bits(vm, snapshot, &objects, source), false);
                if storage == Storage::Reference {
                    vm.space().mark_card(object.0 + description.length.map_or(0, |_| offset));
                }
            }
            for _ in 0..description.locks {
                assert!(self.mutator.try_lock(object), "no other thread has seen the object");
            }
        }
        fence(Ordering::Release);
        Ok(read_frames(vm, snapshot, &objects))
    }

    /// Returns how the top frame goes on, as [`interpreter::run`] takes it.
    pub(super) fn push_rebuilt(&mut self, rebuilt: Rebuilt) -> Result<u64> {
        let had_reserve = self.stack.use_reserve(true);
        let mut registers = rebuilt.registers.into_iter();
        let pushed = rebuilt.frames.into_iter().try_for_each(|(method, pc, count)| {
            let body = self.vm.body_of(method);
            let frame = self.stack.push_interpreted(body)?;
            frame.set_cursor(body.cursor(pc));
            for (register, width, bits) in registers.by_ref().take(count) {
                assert!(u32::from(register) + u32::from(width == Width::Wide) < body.registers.into());
                frame.set_bits(register, width, bits);
            }
            Some(())
        });
        self.stack.use_reserve(had_reserve);
        if pushed.is_none() {
            return Err(self.stack_overflow());
        }
        if self.mutator.exception() != 0 {
            return Err(Thrown);
        }
        if rebuilt.returned.is_some() {
            let top = self.stack.top();
            top.set_cursor(top.cursor().advance(1));
        }
        Ok(rebuilt.returned.unwrap_or(0))
    }
}

/// `objects` are those that have been allocated for the state's.
fn bits(vm: &Runtime, snapshot: Snapshot<'_>, objects: &[Ref], source: Source) -> u64 {
    match snapshot.read(vm, source) {
        Seen::Number(bits) => bits,
        Seen::Real(object) => object.0.into(),
        Seen::Virtual(_, _, index) => objects[index].0.into(),
    }
}

fn read_frames(vm: &Runtime, snapshot: Snapshot<'_>, objects: &[Ref]) -> Rebuilt {
    let frames = &snapshot.state.frames;
    let registers = frames
        .iter()
        .flat_map(|frame| &frame.registers)
        .map(|&(register, source)| (register, source.width(), bits(vm, snapshot, objects, source)));
    Rebuilt {
        frames: frames.iter().map(|frame| (frame.method, frame.pc, frame.registers.len())).collect(),
        registers: registers.collect(),
        returned: match snapshot.state.resume {
            Resume::At => None,
            Resume::AfterCall(result) => Some(result.map_or(0, |source| bits(vm, snapshot, objects, source))),
        },
    }
}
