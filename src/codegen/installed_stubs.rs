//! The stubs in executable memory. They last as long as a VM and are freed together, which suits a `JITModule`.

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Stubs;
use crate::contract::abi::EnterStub;

/// Each stub starts a cache line.
const ALIGNMENT: u64 = 64;

/// [`Stubs`] that can run. Dropping this frees them, so no thread may be in compiled code by then.
pub struct InstalledStubs {
    enter: Range<usize>,
    call_method: Range<usize>,
    runtime_call: Range<usize>,
    _module: OwnedModule,
}

/// A module that frees its code when it is dropped, where a plain `JITModule` leaks it. The mutex makes it `Sync`.
struct OwnedModule(Mutex<Option<JITModule>>);

impl Drop for OwnedModule {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.0.get_mut().map(Option::take) {
            // SAFETY: only unsafe code can call a stub, and it must keep the stubs until the call returns.
            unsafe { module.free_memory() };
        }
    }
}

impl InstalledStubs {
    pub(crate) fn new(isa: OwnedTargetIsa, stubs: &Stubs) -> io::Result<Self> {
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let ranges = define(&mut module, [&stubs.enter, &stubs.call_method, &stubs.runtime_call]);
        let _module = OwnedModule(Mutex::new(Some(module)));
        let [enter, call_method, runtime_call] = ranges?;
        Ok(Self { enter, call_method, runtime_call, _module })
    }

    /// The way into compiled code. It is valid only while `self` lives, and only if the compiler's target is this machine.
    #[inline]
    pub fn enter(&self) -> EnterStub {
        // SAFETY: the address is not null, which is all that a pointer to an unsafe function needs until it is called.
        unsafe { std::mem::transmute::<*const u8, EnterStub>(std::ptr::with_exposed_provenance(self.enter.start)) }
    }

    /// The [entry](crate::abi::MethodRecord::entry) of a method that has no compiled code.
    pub fn call_method(&self) -> usize {
        self.call_method.start
    }

    /// The value for [`ThreadContext::runtime_stub`](crate::abi::ThreadContext::runtime_stub).
    #[inline]
    pub fn runtime_call(&self) -> usize {
        self.runtime_call.start
    }

    /// The name and the machine addresses of each stub, for a profiler.
    pub fn ranges(&self) -> [(&'static str, Range<usize>); 3] {
        [("enter", &self.enter), ("runtime_call", &self.runtime_call), ("call_method", &self.call_method)]
            .map(|(name, range)| (name, range.clone()))
    }
}

/// Copies pieces of code into a module, makes them executable, and gives their addresses.
fn define(module: &mut JITModule, pieces: [&[u8]; 3]) -> io::Result<[Range<usize>; 3]> {
    let mut ids = Vec::new();
    for code in pieces {
        // Nothing is linked against a stub, so its declared signature does not matter.
        let id = module.declare_anonymous_function(&module.make_signature()).map_err(io::Error::other)?;
        module.define_function_bytes(id, ALIGNMENT, code, &[]).map_err(io::Error::other)?;
        ids.push(id);
    }
    module.finalize_definitions().map_err(io::Error::other)?;
    Ok(std::array::from_fn(|index| {
        let start = module.get_finalized_function(ids[index]).expose_provenance();
        start..start + pieces[index].len()
    }))
}
