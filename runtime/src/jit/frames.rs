//! The walk over frames of compiled code, on the machine's stack.
//!
//! Each frame starts with its caller's frame pointer and its return address. The return address finds the caller's
//! code in the [`CodeMap`], and there the safepoint that says what the caller's frame holds.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::codegen::{DeoptFrame, DeoptState, Safepoint};
use dexlift_compiler::host::MethodId;

use super::{CodeMap, Installed, Snapshot};
use crate::memory::{Group, Visitor};

/// The frame of a stub through which compiled code has called the runtime. It proves that the frames above it exist.
pub(crate) struct ExitFrame(usize);

impl ExitFrame {
    /// # Safety
    /// This is the frame pointer of such a stub, and the value is dropped before the stub returns.
    pub unsafe fn new(frame_pointer: usize) -> Self {
        Self(frame_pointer)
    }
}

/// Copies the values that compiled code has saved for a state.
///
/// # Safety
/// `address` is that of the state's slots, in a frame that exists.
pub(crate) unsafe fn copy_slots(address: usize, state: &DeoptState) -> Vec<u64> {
    let slots = ptr::with_exposed_provenance::<u64>(address);
    // SAFETY: the caller's promise.
    (0..state.slot_count()).map(|index| unsafe { slots.add(index).read() }).collect()
}

/// The values of one bytecode frame within a compiled frame.
type FrameValues<'a> = (Snapshot<'a>, &'a DeoptFrame);

/// A frame of compiled code, which stands in a call.
struct CompiledFrame<'a> {
    code: &'a Arc<Installed>,
    return_address: usize,
    frame_pointer: usize,
}

impl<'a> CompiledFrame<'a> {
    fn safepoint(&self) -> &'a Safepoint {
        let offset = (self.return_address - self.code.address()) as u32;
        self.code.records.safepoint_at(offset).expect("compiled code records each call that is a safepoint")
    }

    fn address(&self, offset: i32) -> usize {
        self.frame_pointer.wrapping_add_signed(offset as isize)
    }
}

/// The frames above an exit frame, up to the stub through which they were entered.
fn frames<'a>(
    map: &'a BTreeMap<usize, Arc<Installed>>,
    start: &'a ExitFrame,
) -> impl Iterator<Item = CompiledFrame<'a>> {
    let (mut callee, mut last): (usize, Option<&Arc<Installed>>) = (start.0, None);
    let next = move || {
        // SAFETY: `callee` is the exit frame or a compiled frame above it, as the walk ends at the first other one.
        let [frame_pointer, return_address] = unsafe { ptr::with_exposed_provenance::<[usize; 2]>(callee).read() };
        let holds = |code: &&Arc<Installed>| return_address.wrapping_sub(code.address() + 1) < code.block.size();
        last =
            last.filter(holds).or_else(|| map.range(..return_address).next_back().map(|(_, code)| code).filter(holds));
        callee = frame_pointer;
        Some(CompiledFrame { code: last?, return_address, frame_pointer })
    };
    std::iter::from_fn(next).fuse()
}

impl CodeMap {
    /// The code that made the call.
    pub fn caller(&self, exit_frame: &ExitFrame) -> Arc<Installed> {
        Arc::clone(frames(&self.by_address.read(), exit_frame).next().expect("compiled code made the call").code)
    }

    /// Shows the references in a run of compiled frames to the collector.
    pub fn visit_frames(&self, exit_frame: &mut ExitFrame, visitor: &mut Visitor<'_>) {
        for frame in frames(&self.by_address.read(), exit_frame) {
            frame.code.is_seen.store(true, Ordering::Relaxed);
            for &offset in &frame.safepoint().references {
                // SAFETY: the record names a slot of this frame, and nothing else reads it while the exit frame is
                // borrowed mutably.
                visitor(unsafe { &mut *ptr::with_exposed_provenance_mut(frame.address(offset)) });
            }
        }
    }

    pub fn visit_groups(&self, exit_frame: &ExitFrame, visit: &mut dyn FnMut(Group)) {
        frames(&self.by_address.read(), exit_frame)
            .flat_map(|frame| &frame.code.groups)
            .for_each(|&group| visit(group));
    }

    /// Shows the bytecode frames that a run of compiled frames stands for, innermost first. Only debuggable code
    /// gives their values.
    pub fn trace(
        &self,
        exit_frame: &ExitFrame,
        mut visit: impl FnMut(MethodId, Pc, Option<FrameValues<'_>>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for frame in frames(&self.by_address.read(), exit_frame) {
            let (records, safepoint) = (&frame.code.records, frame.safepoint());
            let saved = safepoint.locals.map(|(state, start)| {
                let state = &records.states[state as usize];
                // SAFETY: the record says where this frame keeps the state's slots.
                (state, unsafe { copy_slots(frame.address(start), state) })
            });
            let mut values = saved.iter().flat_map(|(state, slots)| {
                state.frames.iter().rev().map(move |inlined| (Snapshot { state, slots }, inlined))
            });
            for position in safepoint.position.into_iter().flat_map(|position| records.frames_at(position)) {
                visit(position.method, position.pc, values.next())?;
            }
        }
        ControlFlow::Continue(())
    }
}
