//! The compiler feeding a `JITModule`, for a VM that keeps its code in one already.
//!
//! Compiled code is position-independent and has no relocations, so the module takes it as plain bytes. The method
//! here computes with ints alone: it needs no classes, no heap and no call into the runtime. `tiny_host` shows those.

use std::error::Error;

use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module, default_libcall_names};
use dexlift_compiler::abi::{Address, EnterStub, RegisterArgs, RuntimeCall, ThreadContext, Upcalls};
use dexlift_compiler::host::MethodId;
use dexlift_compiler::{Compiler, Entry, Options, Target};

use self::one_method::OneMethod;

#[path = "support/one_method.rs"]
mod one_method;

const SMALI: &str = "
.class LSums;
.super Ljava/lang/Object;

.method static upTo(I)I
    .locals 1
    const/4 v0, 0
    :loop
    if-lez p0, :done
    add-int/2addr v0, p0
    add-int/lit8 p0, p0, -1
    goto :loop
    :done
    return v0
.end method
";

/// An id is the address of a record. This code never reads its own, so any number does.
const UP_TO: MethodId = MethodId(8);

unsafe extern "C" fn runtime_call(_: *mut ThreadContext, call: RuntimeCall, _: u64, _: u64, _: u64) -> u64 {
    unreachable!("nothing here leads to {call:?}")
}

unsafe extern "C" fn call_method(_: *mut ThreadContext, _: Address, _: *const RegisterArgs) -> u64 {
    unreachable!("the code calls no method")
}

fn define(module: &mut JITModule, name: &str, code: &[u8]) -> Result<FuncId, Box<dyn Error>> {
    // The code is reached through the `enter` stub, never by a linked call, so the declared signature is not used.
    let id = module.declare_function(name, Linkage::Local, &module.make_signature())?;
    module.define_function_bytes(id, 64, code, &[])?;
    Ok(id)
}

fn main() -> Result<(), Box<dyn Error>> {
    let compiler = Compiler::new(Target::Native, Options::default())?;
    let compiled = compiler.compile(&OneMethod::from_smali(SMALI)?, UP_TO, Entry::Call)?;
    let stubs = compiler.stubs(Upcalls { runtime_call, call_method });

    let mut module = JITModule::new(JITBuilder::new(default_libcall_names())?);
    let method = define(&mut module, "Sums.upTo", &compiled.bytes)?;
    let enter = define(&mut module, "enter", &stubs.enter)?;
    let runtime_stub = define(&mut module, "runtime_call", &stubs.runtime_call)?;
    module.finalize_definitions()?;
    let [method, enter, runtime_stub] = [method, enter, runtime_stub].map(|id| module.get_finalized_function(id));

    // SAFETY: the stub has this signature, and all zeros are a valid context.
    let (enter, mut context) =
        unsafe { (std::mem::transmute::<*const u8, EnterStub>(enter), std::mem::zeroed::<ThreadContext>()) };
    context.runtime_stub = runtime_stub.expose_provenance();
    let mut args = RegisterArgs::default();
    args.ints[0] = 100;
    // SAFETY: the argument fits the method, and the module still holds the code.
    let sum = unsafe { enter(&mut context, method.expose_provenance(), UP_TO.0, &args, false) } as i32;
    println!("upTo(100) = {sum}");
    assert_eq!(sum, 5050);

    // SAFETY: none of the module's code is running, and none is called again.
    unsafe { module.free_memory() };
    Ok(())
}
