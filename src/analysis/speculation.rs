//! Whether an instruction is safe to run on a path that did not run it before.

use crate::contract::host::Constant;
use crate::ir::{Arith, Graph, Kind, Location, Op, Value};

/// Whether an access is safe at any place where its operands are defined. Their types must prove the object non-null
/// and of the right class, and an index must be a constant in range or the name that a bounds check gave it.
pub fn is_safe_access(graph: &Graph, location: Location, operands: &[Value]) -> bool {
    let object = || graph[graph.resolve(operands[0])].ty;
    match location {
        Location::Static(_) => true,
        Location::Field(field) => {
            object().is_non_null() && object().is_instance_of(graph[field].info.holder, graph.host) == Some(true)
        }
        Location::Element(storage) => {
            let (array, index) = (graph.def(operands[0]), graph.resolve(operands[1]));
            let length = match array.op {
                Op::NewArray(_) => graph.as_int(array.args[0]),
                Op::Const(Constant::Object(constant)) if object().element_storage(graph.host).is_some() => {
                    graph.host.array_length(constant)
                }
                _ => None,
            };
            let is_checked = graph[index].renames().is_some()
                || graph.as_int(index).zip(length).is_some_and(|(index, length)| (0..length).contains(&index));
            is_checked && object().is_non_null() && object().element_storage(graph.host) == Some(storage)
        }
    }
}

/// Whether an instruction is pure, and may run wherever its operands are defined.
pub fn is_safe_anywhere(graph: &Graph, inst: Value) -> bool {
    let args = &graph[inst].args;
    let is_object = |index: usize| graph[args[index]].ty.is_non_null();
    let elements = || graph[args[0]].ty.element_storage(graph.host);
    match graph[inst].op {
        Op::Length => is_object(0) && elements().is_some(),
        Op::CanStore => is_object(0) && elements().map(Kind::from) == Some(Kind::Ref),
        Op::HasClass(_) => is_object(0),
        Op::SameClass => is_object(0) && is_object(1),
        Op::Arith(Arith::Div | Arith::Rem) if !graph.kind(inst).is_float() => {
            // A divisor that is a name has passed its check for zero.
            graph.as_integer(args[1]).map_or(graph[args[1]].renames().is_some(), |divisor| divisor != 0)
        }
        Op::Removed
        | Op::Const(_)
        | Op::Virtual(_)
        | Op::Arith(_)
        | Op::Math(_)
        | Op::Foreign(_)
        | Op::Compare(_)
        | Op::Test(_)
        | Op::Select
        | Op::InstanceOf(_)
        | Op::CanCast(_)
        | Op::CurrentThread => true,
        Op::Phi
        | Op::Mirror
        | Op::Narrow
        | Op::Guard { .. }
        | Op::Checkpoint
        | Op::Poll
        | Op::StackCheck
        | Op::Load(_)
        | Op::Store(_)
        | Op::RawLoad { .. }
        | Op::RawStore { .. }
        | Op::CompareExchange(_)
        | Op::Exchange(_)
        | Op::FetchAdd(_)
        | Op::CopyElements(_)
        | Op::FillElements(_)
        | Op::Vectors(_)
        | Op::Reduced(..)
        | Op::FrameSlot(..)
        | Op::New(_)
        | Op::NewArray(_)
        | Op::NewArrayLike
        | Op::Publish
        | Op::Fence
        | Op::KeepAlive
        | Op::Lock
        | Op::Unlock
        | Op::Call(_)
        | Op::InitClass(_)
        | Op::Unresolved(_)
        | Op::Fail(_)
        | Op::Catch => false,
    }
}
