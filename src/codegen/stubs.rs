//! The three pieces of code between a runtime and compiled methods.

use cranelift_codegen::Context;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    Function, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::assemble;
use super::convention::{runtime_signature, signature};
use super::emitter::{TRUSTED, context};
use crate::contract::CompileError;
use crate::contract::abi::{FLOAT_REGISTER_ARGS, INT_REGISTER_ARGS, RegisterArgs, Upcalls};

/// Position-independent code that a runtime installs once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stubs {
    /// An [`EnterStub`](crate::abi::EnterStub).
    pub enter: Vec<u8>,
    /// The [entry](crate::abi::MethodRecord::entry) of a method that has no compiled code.
    pub call_method: Vec<u8>,
    /// What [`ThreadContext::runtime_stub`](crate::abi::ThreadContext::runtime_stub) points to.
    pub runtime_call: Vec<u8>,
}

impl Stubs {
    pub(crate) fn new(isa: &dyn TargetIsa, upcalls: Upcalls) -> Result<Self, CompileError> {
        Ok(Self {
            enter: enter(isa)?,
            call_method: call_method(isa, upcalls.call_method as usize)?,
            runtime_call: runtime_call(isa, upcalls.runtime_call as usize)?,
        })
    }
}

/// From Rust into a compiled method: pins the thread's context, and loads [`RegisterArgs`] into the registers.
fn enter(isa: &dyn TargetIsa) -> Result<Vec<u8>, CompileError> {
    build(isa, signature(isa.default_call_conv(), &[I64, I64, I32, I64, I8], &[I64]), |builder, params| {
        let &[context, entry, method, args, returns_float] = params else { unreachable!("as in the signature") };
        let saved = builder.ins().get_pinned_reg(I64);
        builder.ins().set_pinned_reg(context);
        let mut values = vec![builder.ins().uextend(I64, method)];
        for (ty, index) in register_types().into_iter().zip(0..) {
            values.push(builder.ins().load(ty, TRUSTED, args, 8 * index));
        }
        let results = call(builder, any_method_signature(isa), entry, &values);
        builder.ins().set_pinned_reg(saved);
        let float = builder.ins().bitcast(I64, MemFlagsData::new(), results[1]);
        vec![builder.ins().select(returns_float, float, results[0])]
    })
}

/// From compiled code into a method that has none: saves the argument registers as [`RegisterArgs`] for the upcall.
fn call_method(isa: &dyn TargetIsa, upcall: usize) -> Result<Vec<u8>, CompileError> {
    build(isa, any_method_signature(isa), |builder, params| {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size_of::<RegisterArgs>() as u32, 3);
        let slot = builder.create_sized_stack_slot(slot);
        let args = builder.ins().stack_addr(I64, slot, 0);
        for (&param, index) in params[1..].iter().zip(0..) {
            builder.ins().store(TRUSTED, param, args, 8 * index);
        }
        let (context, target) = (leave_compiled_code(builder), builder.ins().iconst(I64, upcall as i64));
        let native = signature(isa.default_call_conv(), &[I64; 3], &[I64]);
        let bits = call(builder, native, target, &[context, params[0], args])[0];
        vec![bits, builder.ins().bitcast(F64, MemFlagsData::new(), bits)]
    })
}

/// From a slow path into the runtime. It preserves every register, so operands and result go through the context.
fn runtime_call(isa: &dyn TargetIsa, upcall: usize) -> Result<Vec<u8>, CompileError> {
    build(isa, runtime_signature(), |builder, _| {
        let (context, target) = (leave_compiled_code(builder), builder.ins().iconst(I64, upcall as i64));
        let (types, mut args) = ([I64, I32, I64, I64, I64], vec![context]);
        for (&ty, slot) in types[1..].iter().zip(0..) {
            args.push(builder.ins().load(ty, TRUSTED, context, context!(overflow_args) as i32 + 8 * slot));
        }
        let result = call(builder, signature(isa.default_call_conv(), &types, &[I64]), target, &args)[0];
        builder.ins().store(TRUSTED, result, context, context!(result) as i32);
        Vec::new()
    })
}

/// The fields of [`RegisterArgs`].
fn register_types() -> Vec<Type> {
    [[I64; INT_REGISTER_ARGS].as_slice(), &[F64; FLOAT_REGISTER_ARGS]].concat()
}

/// Names every argument register and both result registers, and so fits any method.
fn any_method_signature(isa: &dyn TargetIsa) -> Signature {
    signature(isa.default_call_conv(), &[&[I64][..], &register_types()].concat(), &[I64, F64])
}

/// Assembles a function of one block. `body` gets its parameters and gives its results.
fn build(
    isa: &dyn TargetIsa,
    signature: Signature,
    body: impl FnOnce(&mut FunctionBuilder, &[Value]) -> Vec<Value>,
) -> Result<Vec<u8>, CompileError> {
    let mut function = Function::with_name_signature(Default::default(), signature);
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let params = builder.block_params(entry).to_vec();
    let results = body(&mut builder, &params);
    builder.ins().return_(&results);
    builder.finalize(isa.frontend_config());
    Ok(assemble(&mut Context::for_function(function), isa)?.code_buffer().to_vec())
}

fn call(builder: &mut FunctionBuilder, signature: Signature, target: Value, args: &[Value]) -> Vec<Value> {
    let signature = builder.import_signature(signature);
    let call = builder.ins().call_indirect(signature, target, args);
    builder.inst_results(call).to_vec()
}

/// Tells the runtime where the compiled frames start, and gives the thread's context.
fn leave_compiled_code(builder: &mut FunctionBuilder) -> Value {
    let (context, frame) = (builder.ins().get_pinned_reg(I64), builder.ins().get_frame_pointer(I64));
    builder.ins().store(TRUSTED, frame, context, context!(exit_frame) as i32);
    context
}
