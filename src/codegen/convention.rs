//! Signatures, and where the arguments of a call go.

use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{AbiParam, Signature, Type};
use cranelift_codegen::isa::{CallConv, TargetIsa};

use crate::contract::abi::{ArgumentPlace, argument_places};
use crate::ir::Kind;

/// A reference is held zero-extended, ready to be used as an address.
pub fn machine_type(kind: Kind) -> Type {
    match kind {
        Kind::Void | Kind::Int => I32,
        Kind::Long | Kind::Ref => I64,
        Kind::Float => F32,
        Kind::Double => F64,
    }
}

pub fn signature(convention: CallConv, params: &[Type], results: &[Type]) -> Signature {
    let list = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: list(params), returns: list(results), call_conv: convention }
}

/// The stub behind a [`RuntimeCall`](crate::abi::RuntimeCall) preserves every register, and takes its request and
/// operands from memory. So a call on a cold path takes no register from the hot path.
pub fn runtime_signature() -> Signature {
    signature(CallConv::PreserveAll, &[], &[])
}

/// For each argument, its index among the overflow arguments; `None` if it goes in a register.
pub fn overflow_slots(kinds: &[Kind]) -> Vec<Option<usize>> {
    let slot = |place| if let ArgumentPlace::Overflow(index) = place { Some(index) } else { None };
    argument_places(kinds.iter().map(|kind| kind.is_float())).map(slot).collect()
}

pub fn method_signature(isa: &dyn TargetIsa, kinds: &[Kind], result: Kind) -> Signature {
    let in_registers = kinds.iter().zip(overflow_slots(kinds)).filter(|(_, slot)| slot.is_none());
    let params: Vec<_> = [I64].into_iter().chain(in_registers.map(|(&kind, _)| machine_type(kind))).collect();
    let result = (result != Kind::Void).then(|| machine_type(result));
    signature(isa.default_call_conv(), &params, result.as_slice())
}
