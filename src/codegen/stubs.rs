//! The three pieces of code between a runtime and compiled methods.

use std::mem::offset_of;

use cranelift_codegen::Context;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    Function, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::TargetIsa;

use super::assemble;
use super::convention::{runtime_signature, signature};
use crate::CompileError;
use crate::abi::{FLOAT_REGISTER_ARGS, INT_REGISTER_ARGS, RegisterArgs, ThreadContext, Upcalls};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// Position-independent code that a runtime installs once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stubs {
    /// An [`EnterStub`](crate::abi::EnterStub).
    pub enter: Vec<u8>,
    /// The [entry](crate::abi::MethodRecord::entry) of a method that has no compiled code.
    pub call_method: Vec<u8>,
    /// What [`ThreadContext::runtime_stub`] points to.
    pub runtime_call: Vec<u8>,
}

impl Stubs {
    pub(crate) fn new(isa: &dyn TargetIsa, upcalls: Upcalls) -> Result<Self, CompileError> {
        let native = isa.default_call_conv();
        // It names every argument register and both result registers, and so fits any method.
        let any_method = signature(native, &[&[I64][..], &register_types()].concat(), &[I64, F64]);
        let enter = stub(isa, signature(native, &[I64, I64, I32, I64, I8], &[I64]), |at, params| {
            let &[context, entry, method, args, returns_float] = params else { unreachable!("as in the signature") };
            let saved = at.ins().get_pinned_reg(I64);
            at.ins().set_pinned_reg(context);
            let mut values = vec![at.ins().uextend(I64, method)];
            values.extend(
                register_types().into_iter().zip(0..).map(|(ty, index)| at.ins().load(ty, TRUSTED, args, 8 * index)),
            );
            let results = call(at, any_method.clone(), entry, &values);
            at.ins().set_pinned_reg(saved);
            let float = at.ins().bitcast(I64, MemFlagsData::new(), results[1]);
            vec![at.ins().select(returns_float, float, results[0])]
        })?;
        let call_method = stub(isa, any_method.clone(), |at, params| {
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size_of::<RegisterArgs>() as u32, 3);
            let slot = at.func.create_sized_stack_slot(slot);
            let args = at.ins().stack_addr(I64, slot, 0);
            for (&param, index) in params[1..].iter().zip(0..) {
                at.ins().store(TRUSTED, param, args, 8 * index);
            }
            let (context, target) =
                (leave_compiled_code(at), at.ins().iconst(I64, upcalls.call_method as usize as i64));
            let bits = call(at, signature(native, &[I64; 3], &[I64]), target, &[context, params[0], args])[0];
            vec![bits, at.ins().bitcast(F64, MemFlagsData::new(), bits)]
        })?;
        let runtime_call = stub(isa, runtime_signature(), |at, _| {
            let (context, target) =
                (leave_compiled_code(at), at.ins().iconst(I64, upcalls.runtime_call as usize as i64));
            let (types, first) = ([I64, I32, I64, I64, I64], offset_of!(ThreadContext, overflow_args) as i32);
            let mut args = vec![context];
            args.extend(
                types[1..].iter().zip(0..).map(|(&ty, slot)| at.ins().load(ty, TRUSTED, context, first + 8 * slot)),
            );
            let result = call(at, signature(native, &types, &[I64]), target, &args)[0];
            at.ins().store(TRUSTED, result, context, offset_of!(ThreadContext, result) as i32);
            Vec::new()
        })?;
        Ok(Self { enter, call_method, runtime_call })
    }
}

/// The fields of [`RegisterArgs`].
fn register_types() -> Vec<Type> {
    [[I64; INT_REGISTER_ARGS].as_slice(), &[F64; FLOAT_REGISTER_ARGS]].concat()
}

fn stub(
    isa: &dyn TargetIsa,
    signature: Signature,
    body: impl FnOnce(&mut FuncCursor, &[Value]) -> Vec<Value>,
) -> Result<Vec<u8>, CompileError> {
    let mut function = Function::with_name_signature(Default::default(), signature.clone());
    let entry = function.dfg.make_block();
    let params: Vec<_> =
        signature.params.iter().map(|param| function.dfg.append_block_param(entry, param.value_type)).collect();
    let mut cursor = FuncCursor::new(&mut function);
    cursor.insert_block(entry);
    let results = body(&mut cursor, &params);
    cursor.ins().return_(&results);
    Ok(assemble(&mut Context::for_function(function), isa)?.code_buffer().to_vec())
}

fn call(at: &mut FuncCursor, signature: Signature, target: Value, args: &[Value]) -> Vec<Value> {
    let signature = at.func.import_signature(signature);
    let call = at.ins().call_indirect(signature, target, args);
    at.func.dfg.inst_results(call).to_vec()
}

/// Tells the runtime where the compiled frames start, and gives the thread's context.
fn leave_compiled_code(at: &mut FuncCursor) -> Value {
    let (context, frame) = (at.ins().get_pinned_reg(I64), at.ins().get_frame_pointer(I64));
    at.ins().store(TRUSTED, frame, context, offset_of!(ThreadContext, exit_frame) as i32);
    context
}
