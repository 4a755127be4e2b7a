//! Deoptimization: from the state that an exit of compiled code describes to frames of the interpreter.

use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::Entry;
use dexlift_compiler::bytecode::{Pc, Reg, Storage, Width};
use dexlift_compiler::codegen::{DeoptState, Resume, Source};
use dexlift_compiler::host::MethodId;

use super::{Result, Thread, Thrown, interpreter};
use crate::jit::{Installed, Seen, Snapshot};
use crate::memory::{OutOfMemory, Ref, Space};

/// Frames that are ready to be pushed. The references in them are no roots.
pub(super) struct Rebuilt {
    /// Outermost first, each with the number of its entries in `registers`.
    frames: Vec<(MethodId, Pc, usize)>,
    registers: Vec<(Reg, Width, u64)>,
    /// The result of the innermost frame's call, if that has returned.
    returned: Option<u64>,
}

/// Serves an exit of compiled code, given the values that it has saved. Returns what the compiled frame is to return.
pub(super) fn deoptimize(t: &mut Thread<'_>, code: &Arc<Installed>, exit: u32, mut slots: Vec<u64>) -> Result<u64> {
    let (jit, (_, _, state)) = (&t.vm.jit, code.records.exit(exit));
    let is_throwing = t.pending().is_some();
    jit.learn_from_exit(code, exit, is_throwing, t.mutator.context().stress_countdown);

    let (space, snapshot) = (t.space(), Snapshot { state, slots: &slots });
    let object = |&source: &Source| Ref(bits(space, snapshot, &[], source) as u32);
    state.to_lock.iter().for_each(|source| t.mutator.lock_again(object(source)));
    // If a callee has released the hold already, the interpreter throws where it misses that.
    state.to_unlock.iter().for_each(|source| _ = t.mutator.unlock(object(source)));

    let had_reserve = t.mutator.use_reserve(true);
    let objects = rebuild_objects(t, state, &mut slots);
    t.mutator.use_reserve(had_reserve);
    if !state.objects.is_empty() && t.vm.heap.is_exhausted() {
        jit.retire_for_want_of_memory(code);
    }
    // With objects missing, no handler of these frames can run.
    let objects = objects.map_err(|OutOfMemory| t.out_of_memory())?;
    let rebuilt = read_frames(t.space(), Snapshot { state, slots: &slots }, &objects);

    if matches!(code.entry, Entry::Loop(_)) {
        // The interpreter that entered the code takes the frames, so that the machine's stack does not grow.
        t.handed_back = Some(rebuilt);
        return Ok(0);
    }
    let floor = t.stack.depth();
    let result = push_rebuilt(t, rebuilt);
    interpreter::run(t, floor, result)
}

/// Allocates, fills in and locks the state's virtual objects. An object that needs no allocation is null in the result.
fn rebuild_objects(
    t: &mut Thread<'_>,
    state: &DeoptState,
    slots: &mut [u64],
) -> std::result::Result<Vec<Ref>, OutOfMemory> {
    if state.objects.is_empty() {
        return Ok(Vec::new());
    }
    let (space, mut objects) = (t.space(), vec![Ref::NULL; state.objects.len()]);
    // The slots are no roots, so the references in them are kept here while objects are allocated.
    let indexes = state.reference_slots();
    let mut references: Vec<_> = indexes.iter().map(|&index| Ref(slots[index as usize] as u32)).collect();
    for (index, object) in state.objects.iter().enumerate() {
        if let Seen::Virtual(..) = (Snapshot { state, slots }).read(space, Source::Object(index as u32)) {
            let mut roots = (&mut t.stack, (&mut references, &mut objects));
            objects[index] = match object.length {
                Some(length) => t.mutator.new_array(object.class, length, &mut roots)?,
                None => t.mutator.new_instance(object.class, &mut roots)?,
            };
        }
    }
    indexes.iter().zip(references).for_each(|(&index, moved)| slots[index as usize] = moved.0.into());

    let snapshot = Snapshot { state, slots };
    for (description, &object) in state.objects.iter().zip(&objects).filter(|(_, object)| !object.is_null()) {
        for &(offset, storage, source) in &description.contents {
            space.store_bits(object.0 + offset, storage, bits(space, snapshot, &objects, source), false);
            if storage == Storage::Reference {
                space.mark_card(object.0 + description.length.map_or(0, |_| offset));
            }
        }
        for _ in 0..description.locks {
            assert!(t.mutator.try_lock(object), "no other thread has seen the object");
        }
    }
    fence(Ordering::Release);
    Ok(objects)
}

/// `objects` are those that have been allocated for the state's.
fn bits(space: &Space, snapshot: Snapshot<'_>, objects: &[Ref], source: Source) -> u64 {
    match snapshot.read(space, source) {
        Seen::Number(bits) => bits,
        Seen::Real(object) => object.0.into(),
        Seen::Virtual(_, index) => objects[index].0.into(),
    }
}

fn read_frames(space: &Space, snapshot: Snapshot<'_>, objects: &[Ref]) -> Rebuilt {
    let (frames, bits) = (&snapshot.state.frames, |source| bits(space, snapshot, objects, source));
    let registers = frames.iter().flat_map(|frame| &frame.registers);
    Rebuilt {
        frames: frames.iter().map(|frame| (frame.method, frame.pc, frame.registers.len())).collect(),
        registers: registers.map(|&(register, source)| (register, source.width(), bits(source))).collect(),
        returned: match snapshot.state.resume {
            Resume::At => None,
            Resume::AfterCall(result) => Some(result.map_or(0, bits)),
        },
    }
}

/// Returns how the top frame goes on, as [`interpreter::run`] takes it.
pub(super) fn push_rebuilt(t: &mut Thread<'_>, rebuilt: Rebuilt) -> Result<u64> {
    let had_reserve = t.stack.use_reserve(true);
    let mut registers = rebuilt.registers.into_iter();
    let top = rebuilt.frames.into_iter().try_fold(None, |_, (method, pc, count)| {
        let frame = t.stack.push_frame(t.classes.body(method))?;
        frame.set_pc(pc);
        registers.by_ref().take(count).for_each(|(register, width, bits)| frame.set_bits(register, width, bits));
        Some(Some(frame))
    });
    t.stack.use_reserve(had_reserve);
    let Some(top) = top.flatten() else { return Err(t.stack_overflow()) };
    if t.mutator.exception() != 0 {
        return Err(Thrown);
    }
    if rebuilt.returned.is_some() {
        top.set_pc(top.pc() + 1);
    }
    Ok(rebuilt.returned.unwrap_or(0))
}
