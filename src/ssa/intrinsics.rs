//! The IR for library methods whose meaning the compiler knows.

use super::builder::Builder;
use crate::bytecode::Storage;
use crate::contract::host::{ClassId, Failures, Intrinsic};
use crate::contract::{Checks, Reason};
use crate::ir::{Arith, KnownClass, Math, Op, Relation, Ty, Value};

/// Whether a call always becomes arithmetic, so that its class need not be initialized.
pub fn is_arithmetic(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        Abs(_)
            | Min(_)
            | Max(_)
            | Sqrt
            | Floor
            | Ceil
            | Rint
            | MultiplyHigh
            | PureMath(_)
            | Reinterpret(_)
            | LeadingZeros(_)
            | TrailingZeros(_)
            | BitCount(_)
            | ReverseBytes(_)
    )
}

impl Builder<'_, '_> {
    /// `None`, with nothing built, if the method is better called.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
        let op = match intrinsic {
            Intrinsic::Abs(_) => Op::Math(Math::Abs),
            Intrinsic::Min(_) => Op::Arith(Arith::Min),
            Intrinsic::Max(_) => Op::Arith(Arith::Max),
            Intrinsic::Sqrt => Op::Math(Math::Sqrt),
            Intrinsic::Floor => Op::Math(Math::Floor),
            Intrinsic::Ceil => Op::Math(Math::Ceil),
            Intrinsic::Rint => Op::Math(Math::Rint),
            Intrinsic::MultiplyHigh => Op::Arith(Arith::MulHigh),
            Intrinsic::PureMath(function) => Op::Foreign(function),
            Intrinsic::Reinterpret(to) => Op::Math(Math::Reinterpret(to.into())),
            Intrinsic::LeadingZeros(_) => Op::Math(Math::LeadingZeros),
            Intrinsic::TrailingZeros(_) => Op::Math(Math::TrailingZeros),
            Intrinsic::BitCount(_) => Op::Math(Math::BitCount),
            Intrinsic::ReverseBytes(_) => Op::Math(Math::ReverseBytes),
            Intrinsic::CurrentThread => Op::CurrentThread,
            Intrinsic::KeepAlive => Op::KeepAlive,
            Intrinsic::Fence => Op::Fence,
            Intrinsic::RawLoad { storage, is_volatile } => Op::RawLoad { storage, is_volatile },
            Intrinsic::RawStore { storage, is_volatile } => Op::RawStore { storage, is_volatile },
            Intrinsic::RawCompareExchange(storage) => Op::CompareExchange(storage),
            Intrinsic::RawExchange(storage) => Op::Exchange(storage),
            Intrinsic::RawFetchAdd(storage) => Op::FetchAdd(storage),
            Intrinsic::NewArrayLike => return Some(self.emit(Op::NewArrayLike, &[args[1], args[0]])),
            Intrinsic::GetClass => return Some(self.class_of(args[0])),
            Intrinsic::ArrayFill(storage) => return self.array_fill(storage, args),
            Intrinsic::ArrayCopy => return self.array_copy(args.try_into().ok()?),
        };
        Some(self.emit(op, args))
    }

    /// `getClass`. If the `Class` object does not exist yet, the code deoptimizes, and the interpreter makes it.
    fn class_of(&mut self, object: Value) -> Value {
        let mirror = self.emit(Op::Mirror, &[object]);
        let is_missing = self.is_null(mirror);
        self.require(is_missing, false, Reason::Safepoint, mirror)
    }

    /// Guards a test, and names the value that it is about.
    fn require(&mut self, test: Value, expect: bool, reason: Reason, subject: Value) -> Value {
        let guarded = self.emit(Op::Guard { expect, reason }, &[test, subject]);
        if let Some((_, proven)) = self.graph.implied_type(test, expect) {
            self.graph.sharpen(guarded, proven);
        }
        guarded
    }

    /// Whether bad arguments may be left to guards. If not, the method must be called, since only the real call throws
    /// with the right stack trace.
    fn may_guard_arguments(&self) -> bool {
        self.options.checks == Checks::Deopt && !self.failures().intersects(Failures::CHECK | Failures::THREW)
    }

    fn array_fill(&mut self, storage: Storage, args: &[Value]) -> Option<Value> {
        self.may_guard_arguments().then_some(())?;
        let (is_null, zero) = (self.is_null(args[0]), self.graph.int(0));
        let array = self.require(is_null, false, Reason::NullCheck, args[0]);
        let length = self.emit(Op::Length, &[array]);
        let (from, to) = if let [_, from, to, _] = *args { (from, to) } else { (zero, length) };
        [(from, zero), (to, from), (length, to)].into_iter().for_each(|(a, b)| self.forbid_less(a, b));
        let count = self.emit(Op::Arith(Arith::Sub), &[to, from]);
        Some(self.emit(Op::FillElements(storage), &[*args.last()?, from, array, count]))
    }

    /// `clone` of an array that is not null, if its type tells what its elements are.
    pub fn array_clone(&mut self, array: Value) -> Option<Value> {
        let ty = self.graph[array].ty;
        let (storage, zero) = (ty.element_storage(self.graph.host)?, self.graph.int(0));
        let length = self.emit(Op::Length, &[array]);
        let length = self.speculate_on_length(length);
        let copy = match ty.exact_class() {
            Some(class) => self.emit(Op::NewArray(class), &[length]),
            None => self.emit(Op::NewArrayLike, &[length, array]),
        };
        self.emit(Op::CopyElements(storage), &[array, zero, copy, zero, length]);
        Some(copy)
    }

    /// `System.arraycopy`, with guards that it neither throws nor has to check each element. If one fails, the next
    /// compilation calls the method.
    fn array_copy(&mut self, [source, from, destination, to, count]: [Value; 5]) -> Option<Value> {
        let host = self.graph.host;
        if !self.may_guard_arguments() {
            return None;
        }
        let (storage, class): (Storage, ClassId) = [source, destination].into_iter().find_map(|array| {
            let ty = self.graph[array].ty;
            Some((ty.element_storage(host)?, ty.class?))
        })?;
        let objects = host.find_class(&KnownClass::ObjectArray.name())?;
        let class = if storage == Storage::Reference { objects } else { class };
        let [source, destination] = [source, destination].map(|array| {
            let is_array = self.emit(Op::InstanceOf(class), &[array]);
            self.require(is_array, true, Reason::CastCheck, array)
        });
        if storage == Storage::Reference && self.graph[destination].ty != Ty::exactly(objects) {
            let fits =
                [self.emit(Op::SameClass, &[source, destination]), self.emit(Op::HasClass(objects), &[destination])];
            let fits = self.emit(Op::Arith(Arith::Or), &fits);
            self.emit(Op::Guard { expect: true, reason: Reason::CastCheck }, &[fits]);
        }
        let (starts, zero) = (self.emit(Op::Arith(Arith::Or), &[from, to]), self.graph.int(0));
        let signs = self.emit(Op::Arith(Arith::Or), &[starts, count]);
        self.forbid_less(signs, zero);
        for (array, start) in [(source, from), (destination, to)] {
            let length = self.emit(Op::Length, &[array]);
            let room = self.emit(Op::Arith(Arith::Sub), &[length, start]);
            self.forbid_less(room, count);
        }
        Some(self.emit(Op::CopyElements(storage), &[source, from, destination, to, count]))
    }

    fn forbid_less(&mut self, a: Value, b: Value) {
        let is_less = self.emit(Op::Test(Relation::Less), &[a, b]);
        self.emit(Op::Guard { expect: false, reason: Reason::BoundsCheck }, &[is_less]);
    }
}
