//! The typing rules: what an operation takes, what it gives, and what a test proves.

use super::graph::Inst;
use super::{Arith, Graph, Kind, KnownClass, Location, Math, Op, Ty, Value};
use crate::bytecode::Storage;
use crate::contract::abi::FailedCheck;
use crate::contract::host::Constant;

impl Graph<'_> {
    /// The kinds that an instruction's operands must have.
    pub fn operand_kinds(&self, value: Value) -> Vec<Kind> {
        use Kind::{Double, Int, Long, Ref};
        let inst = &self[value];
        let actual = || inst.args.iter().map(|&arg| self.kind(arg));
        let address = |location| match location {
            Location::Static(_) => vec![],
            Location::Field(_) => vec![Ref],
            Location::Element(_) => vec![Ref, Int],
        };
        match inst.op {
            Op::Arith(Arith::Shl | Arith::Shr | Arith::Ushr | Arith::RotateLeft) => vec![inst.ty.kind, Int],
            Op::Arith(_) => vec![inst.ty.kind; 2],
            Op::Math(_) => vec![actual().next().unwrap_or(Int)],
            Op::Foreign(_) => vec![Double; inst.args.len().clamp(1, 2)],
            Op::Test(_) | Op::Compare(_) => vec![actual().next().unwrap_or(Int); 2],
            Op::Select => vec![Int, inst.ty.kind, inst.ty.kind],
            Op::Narrow => vec![inst.ty.kind],
            Op::Guard { .. } if inst.args.len() == 2 => vec![Int, inst.ty.kind],
            Op::Guard { .. } | Op::NewArray(_) | Op::Fail(FailedCheck::NegativeSize) => vec![Int],
            Op::NewArrayLike => vec![Int, Ref],
            Op::Load(location) => address(location),
            Op::Store(location) => [address(location), vec![self.storage(location).into()]].concat(),
            Op::RawLoad { .. } => vec![Ref, Long],
            Op::RawStore { storage, .. } | Op::Exchange(storage) | Op::FetchAdd(storage) => {
                vec![Ref, Long, storage.into()]
            }
            Op::CompareExchange(storage) => vec![Ref, Long, storage.into(), storage.into()],
            Op::CopyElements(_) => vec![Ref, Int, Ref, Int, Int],
            Op::FillElements(storage) => vec![storage.into(), Int, Ref, Int],
            Op::Vectors(_) => [Int].into_iter().chain(actual().skip(1)).collect(),
            Op::Reduced(..) => vec![Int],
            Op::FrameSlot(..) => vec![Long],
            Op::InstanceOf(_)
            | Op::CanCast(_)
            | Op::HasClass(_)
            | Op::Mirror
            | Op::Length
            | Op::Publish
            | Op::KeepAlive
            | Op::Lock
            | Op::Unlock => vec![Ref],
            Op::CanStore | Op::SameClass | Op::Fail(FailedCheck::ArrayStore) => vec![Ref, Ref],
            Op::Fail(FailedCheck::Bounds) => vec![Int, Int],
            Op::Fail(FailedCheck::Cast) => vec![Ref, Int],
            Op::Call(callee) => {
                let method = self.host.method(callee.method);
                let receiver = (!method.is_static).then_some(Ref);
                receiver.into_iter().chain(method.reference.proto.params.iter().map(Kind::of)).collect()
            }
            // Its operands only keep the registers of the bytecode alive.
            Op::Unresolved(_) => actual().collect(),
            Op::Removed
            | Op::Const(_)
            | Op::Virtual(_)
            | Op::Phi
            | Op::CurrentThread
            | Op::Checkpoint
            | Op::Poll
            | Op::StackCheck
            | Op::New(_)
            | Op::Fence
            | Op::InitClass(_)
            | Op::Fail(FailedCheck::NullPointer | FailedCheck::DivisionByZero)
            | Op::Catch => vec![],
        }
    }

    /// The type that follows from an operation and its operands' types alone.
    pub fn result_type(&self, op: Op, args: &[Value]) -> Ty {
        let host = self.host;
        let kind = match op {
            Op::Const(Constant::Null) => return Ty::NULL,
            Op::Const(Constant::Object(object)) => return Ty::exactly(host.class_of(object)),
            Op::New(class) | Op::NewArray(class) => return Ty::exactly(class),
            Op::NewArrayLike => return self[args[1]].ty.non_null(),
            Op::Narrow => return self[args[0]].ty,
            Op::Guard { .. } if args.len() == 2 => return self[args[1]].ty,
            Op::Select => return self[args[1]].ty.join(self[args[2]].ty, host),
            Op::Load(Location::Static(field) | Location::Field(field)) => return self[field].ty,
            Op::Load(Location::Element(Storage::Reference)) => return self[args[0]].ty.element(host),
            Op::Call(callee) => {
                let method = host.method(callee.method);
                return Ty::declared(method.holder, &method.reference.proto.result, host);
            }
            Op::Mirror => return Ty::known(KnownClass::Class, host),
            Op::CurrentThread => return Ty::known(KnownClass::Thread, host),
            Op::Catch => return Ty::known(KnownClass::Throwable, host).non_null(),
            Op::Const(Constant::Long(_)) => Kind::Long,
            Op::Const(Constant::Float(_)) => Kind::Float,
            Op::Const(Constant::Double(_)) | Op::Foreign(_) => Kind::Double,
            Op::Virtual(_) => Kind::Ref,
            Op::Math(Math::Convert(kind) | Math::Reinterpret(kind))
            | Op::FrameSlot(_, kind)
            | Op::Reduced(_, kind)
            | Op::Unresolved(kind) => kind,
            Op::Const(Constant::Int(_))
            | Op::Math(Math::LeadingZeros | Math::TrailingZeros | Math::BitCount)
            | Op::Compare(_)
            | Op::Vectors(_)
            | Op::Length => Kind::Int,
            Op::Arith(_) | Op::Math(_) => self.kind(args[0]),
            Op::Load(Location::Element(storage))
            | Op::RawLoad { storage, .. }
            | Op::CompareExchange(storage)
            | Op::Exchange(storage)
            | Op::FetchAdd(storage) => storage.into(),
            Op::Test(_) | Op::InstanceOf(_) | Op::CanCast(_) | Op::CanStore | Op::HasClass(_) | Op::SameClass => {
                Kind::Int
            }
            // Whoever makes a phi gives it its type.
            Op::Phi
            | Op::Removed
            | Op::Guard { .. }
            | Op::Checkpoint
            | Op::Poll
            | Op::StackCheck
            | Op::Store(_)
            | Op::RawStore { .. }
            | Op::CopyElements(_)
            | Op::FillElements(_)
            | Op::Publish
            | Op::Fence
            | Op::KeepAlive
            | Op::Lock
            | Op::Unlock
            | Op::InitClass(_)
            | Op::Fail(_) => Kind::Void,
        };
        kind.into()
    }

    /// What it proves about its reference operand when `test` gives `outcome`.
    pub fn implied_type(&self, test: Value, outcome: bool) -> Option<(Value, Ty)> {
        let Inst { op, args, .. } = self.def(test);
        let proven = match (*op, outcome) {
            (Op::InstanceOf(class), true) => Ty::instance_of(class, self.host).non_null(),
            (Op::CanCast(class), true) => Ty::instance_of(class, self.host),
            (Op::HasClass(class), true) => Ty::exactly(class),
            (Op::Test(_), _) if self.as_constant(args[1]) == Some(Constant::Null) => {
                if outcome {
                    Ty::NULL
                } else {
                    Ty::from(Kind::Ref).non_null()
                }
            }
            _ => return None,
        };
        Some((self.root(args[0]), proven))
    }
}
