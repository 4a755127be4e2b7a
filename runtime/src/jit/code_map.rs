//! The compiled code that exists, by address.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dexlift_compiler::Entry;
use dexlift_compiler::abi::Address;
use dexlift_compiler::codegen::{CodeBlock, CompiledCode};
use dexlift_compiler::host::MethodId;
use parking_lot::{Mutex, RwLock};

use crate::memory::{Group, Heap, Root};

/// Executable code, with all that must live as long as it does.
pub(crate) struct Installed {
    pub method: MethodId,
    pub entry: Entry,
    /// Without its bytes.
    pub records: CompiledCode,
    pub(super) block: CodeBlock,
    pub(super) _constants: Vec<Root>,
    /// Those of the guests' loaders whose classes it may name. It dies with any of them, and its frames keep all.
    pub(super) groups: Vec<Group>,
    pub(super) flag: Option<Flag>,
    /// A walk of the stacks has met it.
    pub(super) is_seen: AtomicBool,
}

impl Installed {
    /// Where the code is entered.
    pub fn address(&self) -> usize {
        self.block.address()
    }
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

impl CodeMap {
    /// How many pieces of code have not been freed.
    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.by_address.read().len()
    }

    pub(super) fn insert(&self, code: &Arc<Installed>) {
        self.by_address.write().insert(code.address(), Arc::clone(code));
    }

    pub(super) fn remove(&self, code: &Installed) {
        self.by_address.write().remove(&code.address());
    }

    pub(super) fn new_flag(&self, heap: &Heap) -> Option<Flag> {
        let address = self.spare_flags.lock().pop().or_else(|| heap.new_metadata(Group::PERMANENT, 4))?;
        heap.space().store(address, 0u32);
        Some(Flag { address, spares: Arc::clone(&self.spare_flags) })
    }
}
