//! The compiled code that exists, and the walk over its frames.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dexlift_compiler::Entry;
use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::codegen::{CodeBlock, CompiledCode, Safepoint};
use dexlift_compiler::host::MethodId;
use parking_lot::{Mutex, RwLock};

use super::locals::{Locals, Snapshot};
use crate::heap::{Heap, Root, Visitor};

/// Executable code, with all that must live as long as it does.
pub(super) struct Installed {
    pub method: MethodId,
    pub entry: Entry,
    pub block: CodeBlock,
    /// Without its bytes.
    pub records: CompiledCode,
    pub _constants: Vec<Root>,
    pub flag: Option<Flag>,
    /// A walk of the stacks has met it.
    pub is_seen: AtomicBool,
}

/// A word that is zero until the code that tests it is invalid. Metadata is never freed, so the words are reused.
pub(super) struct Flag {
    pub address: Address,
    spares: Arc<Mutex<Vec<Address>>>,
}

impl Drop for Flag {
    fn drop(&mut self) {
        self.spares.lock().push(self.address);
    }
}

#[derive(Default)]
pub(crate) struct CodeMap {
    pub(super) by_address: RwLock<BTreeMap<usize, Arc<Installed>>>,
    spare_flags: Arc<Mutex<Vec<Address>>>,
}

/// A frame of compiled code, which stands in a call.
struct CompiledFrame<'a> {
    code: &'a Arc<Installed>,
    return_address: usize,
    frame_pointer: usize,
}

impl<'a> CompiledFrame<'a> {
    fn safepoint(&self) -> &'a Safepoint {
        let offset = (self.return_address - self.code.block.address()) as u32;
        self.code.records.safepoint_at(offset).expect("compiled code records each call that is a safepoint")
    }

    fn slot<T>(&self, offset: i32) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.frame_pointer.wrapping_add_signed(offset as isize))
    }
}

/// The frames above the stub whose frame pointer is given, up to the stub through which they were entered.
fn frames(map: &BTreeMap<usize, Arc<Installed>>, exit_frame: usize) -> impl Iterator<Item = CompiledFrame<'_>> {
    let (mut callee, mut last): (usize, Option<&Arc<Installed>>) = (exit_frame, None);
    std::iter::from_fn(move || {
        // SAFETY: the thread is still in the call that left these frames, and each starts with this pair.
        let [frame_pointer, return_address] = unsafe { std::ptr::with_exposed_provenance::<[usize; 2]>(callee).read() };
        let holds = |code: &&Arc<Installed>| return_address.wrapping_sub(code.block.address() + 1) < code.block.size();
        last =
            last.filter(holds).or_else(|| map.range(..return_address).next_back().map(|(_, code)| code).filter(holds));
        callee = frame_pointer;
        Some(CompiledFrame { code: last?, return_address, frame_pointer })
    })
}

impl CodeMap {
    pub(super) fn insert(&self, code: &Arc<Installed>) {
        self.by_address.write().insert(code.block.address(), Arc::clone(code));
    }

    pub(super) fn remove(&self, code: &Installed) {
        self.by_address.write().remove(&code.block.address());
    }

    pub(super) fn new_flag(&self, heap: &Heap) -> Option<Flag> {
        let address = self.spare_flags.lock().pop().or_else(|| heap.new_metadata(4))?;
        heap.space().store(address, 0u32);
        Some(Flag { address, spares: Arc::clone(&self.spare_flags) })
    }

    /// The code that made the call whose stub has this frame pointer.
    pub(super) fn caller(&self, exit_frame: usize) -> Arc<Installed> {
        Arc::clone(frames(&self.by_address.read(), exit_frame).next().expect("compiled code made the call").code)
    }

    /// Shows the references in a run of compiled frames to the collector.
    pub fn visit_frames(&self, exit_frame: usize, visitor: &mut Visitor<'_>) {
        for frame in frames(&self.by_address.read(), exit_frame) {
            frame.code.is_seen.store(true, Ordering::Relaxed);
            for &offset in &frame.safepoint().references {
                // SAFETY: the record names a slot of this frame, whose thread is stopped.
                visitor(unsafe { &mut *frame.slot(offset) });
            }
        }
    }

    /// Shows the bytecode frames that a run of compiled frames stands for, innermost first.
    pub fn trace(
        &self,
        exit_frame: usize,
        visit: &mut dyn FnMut(MethodId, Pc, Locals<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for frame in frames(&self.by_address.read(), exit_frame) {
            let (records, safepoint) = (&frame.code.records, frame.safepoint());
            let start = safepoint.locals.map_or(0, |(_, start)| start);
            // SAFETY: only the state that the record names asks for slots, and the frame holds those.
            let slots = |index: u32| unsafe { frame.slot::<u64>(start).add(index as usize).read() };
            let snapshot =
                safepoint.locals.map(|(state, _)| Snapshot { state: &records.states[state as usize], slots: &slots });
            let states = snapshot.into_iter().flat_map(|snapshot| {
                snapshot.state.frames.iter().rev().map(move |state| Locals::Compiled(snapshot, state))
            });
            let positions = safepoint.position.into_iter().flat_map(|position| records.frames_at(position));
            for (position, locals) in positions.zip(states.chain(std::iter::repeat(Locals::None))) {
                visit(position.method, position.pc, locals)?;
            }
        }
        ControlFlow::Continue(())
    }
}
