//! The native methods of the core library.

mod arrays;
mod backtraces;
mod float_text;
mod math;
mod null_messages;
mod object;
mod raw;
mod reflect;
mod resources;
mod seam;
mod system;
mod threads;
mod zip;

use dexlift_compiler::bytecode::MethodRef;
use parking_lot::Mutex;

use crate::exec::{HostBody, Native, Natives, Thread};

/// All natives, in one table for each subject.
const TABLES: &[&[Native]] = &[
    arrays::NATIVES,
    backtraces::NATIVES,
    float_text::NATIVES,
    math::NATIVES,
    null_messages::NATIVES,
    object::NATIVES,
    raw::NATIVES,
    reflect::annotations::NATIVES,
    reflect::classes::NATIVES,
    reflect::members::NATIVES,
    resources::NATIVES,
    seam::NATIVES,
    system::NATIVES,
    threads::NATIVES,
    zip::NATIVES,
];

/// What the natives keep for one VM.
#[derive(Default)]
struct State {
    zip_streams: Mutex<zip::ZipStreams>,
}

fn state<'vm>(t: &Thread<'vm>) -> &'vm State {
    t.vm.natives.state.downcast_ref().expect("`with_host_methods` made it")
}

/// The library's natives, together with the embedder's.
pub(crate) fn with_host_methods(host: Vec<(MethodRef, HostBody)>) -> Natives {
    Natives { library: TABLES.iter().copied().flatten().collect(), host, state: Box::<State>::default() }
}
