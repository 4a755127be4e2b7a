//! The native methods of the core library.

mod arrays;
mod backtraces;
mod crypto;
mod dex_files;
mod files;
mod float_text;
mod math;
mod null_messages;
mod object;
mod off_heap;
mod raw;
mod reflect;
mod resources;
mod surroundings;
mod system;
mod threads;
mod zip;

use std::sync::Arc;

use dexlift_compiler::bytecode::MethodRef;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
pub(crate) use surroundings::Environment;

use crate::exec::{HostBody, Native, Natives, Thread};
use crate::memory::Group;

/// All natives, in one table for each subject.
const TABLES: &[&[Native]] = &[
    arrays::NATIVES,
    backtraces::NATIVES,
    crypto::NATIVES,
    dex_files::NATIVES,
    files::NATIVES,
    float_text::NATIVES,
    math::NATIVES,
    null_messages::NATIVES,
    object::NATIVES,
    off_heap::NATIVES,
    raw::NATIVES,
    reflect::annotations::NATIVES,
    reflect::classes::NATIVES,
    reflect::defining::NATIVES,
    reflect::members::NATIVES,
    reflect::namespaces::NATIVES,
    resources::NATIVES,
    surroundings::NATIVES,
    system::NATIVES,
    threads::NATIVES,
    zip::NATIVES,
];

/// What the natives keep for one VM.
#[derive(Default)]
pub(crate) struct State {
    environment: Environment,
    zip_streams: Mutex<zip::ZipStreams>,
    definitions: reflect::defining::Definitions,
    dex_files: dex_files::DexFiles,
}

impl State {
    pub fn new(environment: Environment) -> Arc<Self> {
        Arc::new(Self { environment, ..Self::default() })
    }

    /// Drops what is kept for loaders that have died.
    pub fn forget(&self, dead: &FxHashSet<Group>) {
        self.dex_files.lock().retain(|loader, _| !dead.contains(&loader.group()));
    }

    /// The library's natives, together with the embedder's.
    pub fn natives(self: Arc<Self>, host: Vec<(MethodRef, HostBody)>) -> Natives {
        Natives { library: TABLES.iter().copied().flatten().collect(), host, hooks: Mutex::default(), state: self }
    }
}

fn state<'vm>(t: &Thread<'vm>) -> &'vm State {
    t.vm.natives.state.downcast_ref().expect("`State::natives` made it")
}
