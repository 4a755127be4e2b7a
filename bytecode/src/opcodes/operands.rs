//! Puts an instruction together from its operands, and takes it apart.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Meaning;
use crate::model::{
    ArrayData, CallSite, FieldRef, Insn, JavaString, MethodHandle, MethodRef, Operand, Pc, Proto, Reg, Storage,
    SwitchTable, Type,
};

/// The operands of one instruction, in the order in which smali writes them.
#[derive(Clone, Debug)]
pub(crate) struct Operands {
    pub registers: SmallVec<[Reg; 8]>,
    pub argument: Argument,
}

/// The operand that is not a register.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    None,
    Literal(i64),
    /// A target or a payload as a reader first finds it: a label's number, or an offset in code units.
    Address(i64),
    Target(Pc),
    Switch(Arc<SwitchTable>),
    Array(Arc<ArrayData>),
    String(JavaString),
    Type(Type),
    Field(Arc<FieldRef>),
    Method(Arc<MethodRef>),
    MethodAndProto(Arc<MethodRef>, Arc<Proto>),
    Proto(Arc<Proto>),
    MethodHandle(Arc<MethodHandle>),
    CallSite(Arc<CallSite>),
}

impl Operands {
    /// The instruction, or `None` if these are not the operands that `meaning` takes.
    pub fn into_insn(self, meaning: Meaning) -> Option<Insn> {
        use {Argument as A, Meaning as M};
        Some(match (meaning, &self.registers[..], self.argument) {
            (M::Nop, [], _) => Insn::Nop,
            (M::Move(width), &[dst, src], _) => Insn::Move { width, dst, src },
            (M::MoveResult(width), &[dst], _) => Insn::MoveResult { width, dst },
            (M::MoveException, &[dst], _) => Insn::MoveException { dst },
            (M::ReturnVoid, [], _) => Insn::ReturnVoid,
            (M::Return(width), &[src], _) => Insn::Return { width, src },
            (M::Const, &[dst], A::Literal(bits)) => Insn::Const { dst, bits: bits.try_into().ok()? },
            (M::ConstWide, &[dst], A::Literal(bits)) => Insn::ConstWide { dst, bits },
            (M::ConstString, &[dst], A::String(text)) => Insn::ConstString { dst, text },
            (M::ConstClass, &[dst], A::Type(class)) => Insn::ConstClass { dst, class },
            (M::ConstMethodHandle, &[dst], A::MethodHandle(handle)) => Insn::ConstMethodHandle { dst, handle },
            (M::ConstMethodType, &[dst], A::Proto(proto)) => Insn::ConstMethodType { dst, proto },
            (M::MonitorEnter, &[object], _) => Insn::MonitorEnter { object },
            (M::MonitorExit, &[object], _) => Insn::MonitorExit { object },
            (M::CheckCast, &[object], A::Type(class)) => Insn::CheckCast { object, class },
            (M::InstanceOf, &[dst, object], A::Type(class)) => Insn::InstanceOf { dst, object, class },
            (M::ArrayLength, &[dst, array], _) => Insn::ArrayLength { dst, array },
            (M::NewInstance, &[dst], A::Type(class)) => Insn::NewInstance { dst, class },
            (M::NewArray, &[dst, length], A::Type(class)) => Insn::NewArray { dst, length, class },
            (M::FilledNewArray, args, A::Type(class)) => Insn::FilledNewArray { class, args: args.into() },
            (M::FillArrayData, &[array], A::Array(data)) => Insn::FillArrayData { array, data },
            (M::Throw, &[exception], _) => Insn::Throw { exception },
            (M::Goto, [], A::Target(target)) => Insn::Goto { target },
            (M::PackedSwitch | M::SparseSwitch, &[key], A::Switch(table)) => Insn::Switch { key, table },
            (M::Compare(kind), &[dst, left, right], _) => Insn::Compare { kind, dst, left, right },
            (M::If(condition), &[left, ref right @ ..], A::Target(target)) => {
                Insn::If { condition, left, right: right.first().copied(), target }
            }
            (M::ArrayGet(storage), &[dst, array, index], _) => Insn::ArrayGet { storage, dst, array, index },
            (M::ArrayPut(storage), &[src, array, index], _) => Insn::ArrayPut { storage, src, array, index },
            (M::FieldGet(storage), &[dst, ref object @ ..], A::Field(field)) => {
                Insn::FieldGet { storage, dst, object: object.first().copied(), field }
            }
            (M::FieldPut(storage), &[src, ref object @ ..], A::Field(field)) => {
                Insn::FieldPut { storage, src, object: object.first().copied(), field }
            }
            (M::Invoke(kind), args, A::Method(method)) => Insn::Invoke { kind, method, args: args.into() },
            (M::InvokePolymorphic, args, A::MethodAndProto(method, proto)) => {
                Insn::InvokePolymorphic { method, proto, args: args.into() }
            }
            (M::InvokeCustom, args, A::CallSite(site)) => Insn::InvokeCustom { site, args: args.into() },
            (M::Unary(op), &[dst, src], _) => Insn::Unary { op, dst, src },
            (M::Binary(op, ty), &[dst, left], A::Literal(value)) => {
                Insn::Binary { op, ty, dst, left, right: Operand::Literal(value.try_into().ok()?) }
            }
            (M::Binary(op, ty), &[dst, left, right] | &[dst @ left, right], _) => {
                Insn::Binary { op, ty, dst, left, right: Operand::Reg(right) }
            }
            // The meanings are listed so that a new one does not compile until it has an arm above.
            (
                M::Nop
                | M::Move(_)
                | M::MoveResult(_)
                | M::MoveException
                | M::ReturnVoid
                | M::Return(_)
                | M::Const
                | M::ConstWide
                | M::ConstString
                | M::ConstClass
                | M::ConstMethodHandle
                | M::ConstMethodType
                | M::MonitorEnter
                | M::MonitorExit
                | M::CheckCast
                | M::InstanceOf
                | M::ArrayLength
                | M::NewInstance
                | M::NewArray
                | M::FilledNewArray
                | M::FillArrayData
                | M::Throw
                | M::Goto
                | M::PackedSwitch
                | M::SparseSwitch
                | M::Compare(_)
                | M::If(_)
                | M::ArrayGet(_)
                | M::ArrayPut(_)
                | M::FieldGet(_)
                | M::FieldPut(_)
                | M::Invoke(_)
                | M::InvokePolymorphic
                | M::InvokeCustom
                | M::Unary(_)
                | M::Binary(..),
                ..,
            ) => return None,
        })
    }

    /// The inverse of [`Operands::into_insn`].
    pub fn of(insn: &Insn) -> (Meaning, Self) {
        use {Argument as A, Meaning as M};
        let parts = |meaning, registers: &[Reg], argument| (meaning, Self { registers: registers.into(), argument });
        let one_or_two = |meaning, first, second: Option<Reg>, argument| {
            (meaning, Self { registers: [first].into_iter().chain(second).collect(), argument })
        };
        match insn.clone() {
            Insn::Nop => parts(M::Nop, &[], A::None),
            Insn::Move { width, dst, src } => parts(M::Move(width), &[dst, src], A::None),
            Insn::MoveResult { width, dst } => parts(M::MoveResult(width), &[dst], A::None),
            Insn::MoveException { dst } => parts(M::MoveException, &[dst], A::None),
            Insn::ReturnVoid => parts(M::ReturnVoid, &[], A::None),
            Insn::Return { width, src } => parts(M::Return(width), &[src], A::None),
            Insn::Const { dst, bits } => parts(M::Const, &[dst], A::Literal(bits.into())),
            Insn::ConstWide { dst, bits } => parts(M::ConstWide, &[dst], A::Literal(bits)),
            Insn::ConstString { dst, text } => parts(M::ConstString, &[dst], A::String(text)),
            Insn::ConstClass { dst, class } => parts(M::ConstClass, &[dst], A::Type(class)),
            Insn::ConstMethodHandle { dst, handle } => parts(M::ConstMethodHandle, &[dst], A::MethodHandle(handle)),
            Insn::ConstMethodType { dst, proto } => parts(M::ConstMethodType, &[dst], A::Proto(proto)),
            Insn::MonitorEnter { object } => parts(M::MonitorEnter, &[object], A::None),
            Insn::MonitorExit { object } => parts(M::MonitorExit, &[object], A::None),
            Insn::CheckCast { object, class } => parts(M::CheckCast, &[object], A::Type(class)),
            Insn::InstanceOf { dst, object, class } => parts(M::InstanceOf, &[dst, object], A::Type(class)),
            Insn::ArrayLength { dst, array } => parts(M::ArrayLength, &[dst, array], A::None),
            Insn::NewInstance { dst, class } => parts(M::NewInstance, &[dst], A::Type(class)),
            Insn::NewArray { dst, length, class } => parts(M::NewArray, &[dst, length], A::Type(class)),
            Insn::FilledNewArray { class, args } => parts(M::FilledNewArray, &args, A::Type(class)),
            Insn::FillArrayData { array, data } => parts(M::FillArrayData, &[array], A::Array(data)),
            Insn::Throw { exception } => parts(M::Throw, &[exception], A::None),
            Insn::Goto { target } => parts(M::Goto, &[], A::Target(target)),
            Insn::Switch { key, table } => {
                let is_packed = table.cases.windows(2).all(|pair| pair[0].0.checked_add(1) == Some(pair[1].0));
                parts(if is_packed { M::PackedSwitch } else { M::SparseSwitch }, &[key], A::Switch(table))
            }
            Insn::Compare { kind, dst, left, right } => parts(M::Compare(kind), &[dst, left, right], A::None),
            Insn::If { condition, left, right, target } => one_or_two(M::If(condition), left, right, A::Target(target)),
            Insn::ArrayGet { storage, dst, array, index } => {
                parts(M::ArrayGet(untyped(storage)), &[dst, array, index], A::None)
            }
            Insn::ArrayPut { storage, src, array, index } => {
                parts(M::ArrayPut(untyped(storage)), &[src, array, index], A::None)
            }
            Insn::FieldGet { storage, dst, object, field } => {
                one_or_two(M::FieldGet(untyped(storage)), dst, object, A::Field(field))
            }
            Insn::FieldPut { storage, src, object, field } => {
                one_or_two(M::FieldPut(untyped(storage)), src, object, A::Field(field))
            }
            Insn::Invoke { kind, method, args } => parts(M::Invoke(kind), &args, A::Method(method)),
            Insn::InvokePolymorphic { method, proto, args } => {
                parts(M::InvokePolymorphic, &args, A::MethodAndProto(method, proto))
            }
            Insn::InvokeCustom { site, args } => parts(M::InvokeCustom, &args, A::CallSite(site)),
            Insn::Unary { op, dst, src } => parts(M::Unary(op), &[dst, src], A::None),
            Insn::Binary { op, ty, dst, left, right } => match right {
                Operand::Reg(right) => parts(M::Binary(op, ty), &[dst, left, right], A::None),
                Operand::Literal(value) => parts(M::Binary(op, ty), &[dst, left], A::Literal(value.into())),
            },
        }
    }
}

/// The storage that the opcode for an access names.
fn untyped(storage: Storage) -> Storage {
    match storage {
        Storage::Float => Storage::Int,
        Storage::Double => Storage::Long,
        other => other,
    }
}
