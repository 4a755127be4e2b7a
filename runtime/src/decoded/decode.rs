//! From verified instructions to operations.

use std::sync::Arc;

use dexlift_compiler::bytecode::{BinaryOp, CompareKind, Condition, Insn, Numeric, Operand, Storage, UnaryOp, Width};

use super::ops::Opcode::*;
use super::ops::{Op, Opcode, Site};
use super::profile::Counter;

pub(super) fn decode(insn: &Insn) -> Op {
    let plain = |opcode| Op::new(opcode, [0; 3]);
    let one = |opcode, a| Op::new(opcode, [a, 0, 0]);
    let two = |opcode, a, b| Op::new(opcode, [a, b, 0]);
    match *insn {
        Insn::Nop => plain(Nop),
        Insn::Move { width, dst, src } => two(if width == Width::Wide { MoveWide } else { Move }, dst, src),
        Insn::MoveResult { width: Width::Single, dst } => one(MoveResult, dst),
        Insn::MoveResult { width: Width::Wide, dst } => one(MoveResultWide, dst),
        // A handler receives its exception as a result.
        Insn::MoveResult { width: Width::Reference, dst } | Insn::MoveException { dst } => one(MoveResultRef, dst),
        Insn::ReturnVoid => plain(ReturnVoid),
        Insn::Return { width, src } => one(if width == Width::Wide { ReturnWide } else { Return }, src),
        Insn::Const { dst, bits } => one(Const, dst).with_operands(bits as u32, 0),
        Insn::ConstWide { dst, bits } => one(ConstWide, dst).with_operands(bits as u32, (bits >> 32) as u32),
        Insn::ConstString { dst, .. } | Insn::ConstClass { dst, .. } | Insn::NewInstance { dst, .. } => one(Link, dst),
        Insn::MonitorEnter { object } => one(MonitorEnter, object),
        Insn::MonitorExit { object } => one(MonitorExit, object),
        Insn::CheckCast { object, .. } => two(CheckCast, 0, object).with_site(Site::default()),
        Insn::InstanceOf { dst, object, .. } => two(InstanceOf, dst, object).with_site(Site::default()),
        Insn::ArrayLength { dst, array } => two(ArrayLength, dst, array),
        Insn::NewArray { dst, length, .. } => two(Link, dst, length),
        Insn::FillArrayData { array, .. } => one(FillArrayData, array),
        Insn::Throw { exception } => one(Throw, exception),
        Insn::Goto { target } => plain(Goto).with_operands(target, 0),
        Insn::Switch { key, ref table } => {
            let counts = (0..=table.cases.len()).map(|_| Counter::default()).collect();
            let site = Site { switch: Some((Arc::clone(table), counts)), ..Site::default() };
            one(Switch, key).with_site(site)
        }
        Insn::Compare { kind, dst, left, right } => Op::new(compare(kind), [dst, left, right]),
        Insn::If { condition, left, right, target } => {
            let op = two(branch(condition, right.is_some()), left, right.unwrap_or(0));
            op.with_operands(target, 0)
        }
        Insn::ArrayGet { storage, dst, array, index } => {
            let opcodes = [AgetBoolean, AgetByte, AgetChar, AgetShort, Aget32, Aget64, AgetRef];
            Op::new(by_storage(storage, opcodes), [dst, array, index])
        }
        Insn::ArrayPut { storage, src, array, index } => {
            let op = Op::new(
                by_storage(storage, [Aput8, Aput8, Aput16, Aput16, Aput32, Aput64, AputRef]),
                [src, array, index],
            );
            if storage == Storage::Reference { op.with_site(Site::default()) } else { op }
        }
        Insn::FieldGet { dst: value, object, .. } | Insn::FieldPut { src: value, object, .. } => {
            two(Link, value, object.unwrap_or(0))
        }
        Insn::Invoke { ref args, .. } | Insn::FilledNewArray { ref args, .. } => {
            one(Link, args.first().copied().unwrap_or(0)).with_site(Site { args: Arc::clone(args), ..Site::default() })
        }
        Insn::ConstMethodHandle { .. }
        | Insn::ConstMethodType { .. }
        | Insn::InvokePolymorphic { .. }
        | Insn::InvokeCustom { .. } => plain(Link),
        Insn::Unary { op, dst, src } => two(unary(op), dst, src),
        Insn::Binary { op: BinaryOp::ReverseSub, ty, dst, left, right: Operand::Reg(right) } => {
            Op::new(binary(BinaryOp::Sub, ty), [dst, right, left])
        }
        Insn::Binary { op, ty, dst, left, right: Operand::Reg(right) } => Op::new(binary(op, ty), [dst, left, right]),
        Insn::Binary { op, dst, left, right: Operand::Literal(literal), .. } => {
            Op::new(with_literal(op), [dst, left, literal as u16])
        }
    }
}

/// Picks among the opcodes for boolean, byte, char, short, 32 bits, 64 bits and a reference.
pub fn by_storage(storage: Storage, opcodes: [Opcode; 7]) -> Opcode {
    opcodes[match storage {
        Storage::Boolean => 0,
        Storage::Byte => 1,
        Storage::Char => 2,
        Storage::Short => 3,
        Storage::Int | Storage::Float => 4,
        Storage::Long | Storage::Double => 5,
        Storage::Reference => 6,
    }]
}

fn by_type(ty: Numeric, [int, long, float, double]: [Opcode; 4]) -> Opcode {
    match ty {
        Numeric::Int => int,
        Numeric::Long => long,
        Numeric::Float => float,
        Numeric::Double => double,
    }
}

fn compare(kind: CompareKind) -> Opcode {
    match kind {
        CompareKind::Long => CmpLong,
        CompareKind::FloatLess => CmplFloat,
        CompareKind::FloatGreater => CmpgFloat,
        CompareKind::DoubleLess => CmplDouble,
        CompareKind::DoubleGreater => CmpgDouble,
    }
}

fn branch(condition: Condition, has_two_operands: bool) -> Opcode {
    let (with_register, with_zero) = match condition {
        Condition::Eq => (IfEq, IfEqz),
        Condition::Ne => (IfNe, IfNez),
        Condition::Lt => (IfLt, IfLtz),
        Condition::Ge => (IfGe, IfGez),
        Condition::Gt => (IfGt, IfGtz),
        Condition::Le => (IfLe, IfLez),
    };
    if has_two_operands { with_register } else { with_zero }
}

fn unary(op: UnaryOp) -> Opcode {
    match op {
        UnaryOp::Neg(ty) => by_type(ty, [NegInt, NegLong, NegFloat, NegDouble]),
        UnaryOp::Not(ty) => by_type(ty, [NotInt, NotLong, NotInt, NotLong]),
        UnaryOp::Convert(Numeric::Int, to) => by_type(to, [Move, IntToLong, IntToFloat, IntToDouble]),
        UnaryOp::Convert(Numeric::Long, to) => by_type(to, [LongToInt, MoveWide, LongToFloat, LongToDouble]),
        UnaryOp::Convert(Numeric::Float, to) => by_type(to, [FloatToInt, FloatToLong, Move, FloatToDouble]),
        UnaryOp::Convert(Numeric::Double, to) => by_type(to, [DoubleToInt, DoubleToLong, DoubleToFloat, MoveWide]),
        UnaryOp::Truncate(Storage::Byte) => IntToByte,
        UnaryOp::Truncate(Storage::Char) => IntToChar,
        UnaryOp::Truncate(_) => IntToShort,
    }
}

fn binary(op: BinaryOp, ty: Numeric) -> Opcode {
    let integral = |int, long| if ty == Numeric::Long { long } else { int };
    match op {
        BinaryOp::Add => by_type(ty, [AddInt, AddLong, AddFloat, AddDouble]),
        BinaryOp::Sub | BinaryOp::ReverseSub => by_type(ty, [SubInt, SubLong, SubFloat, SubDouble]),
        BinaryOp::Mul => by_type(ty, [MulInt, MulLong, MulFloat, MulDouble]),
        BinaryOp::Div => by_type(ty, [DivInt, DivLong, DivFloat, DivDouble]),
        BinaryOp::Rem => by_type(ty, [RemInt, RemLong, RemFloat, RemDouble]),
        BinaryOp::And => integral(AndInt, AndLong),
        BinaryOp::Or => integral(OrInt, OrLong),
        BinaryOp::Xor => integral(XorInt, XorLong),
        BinaryOp::Shl => integral(ShlInt, ShlLong),
        BinaryOp::Shr => integral(ShrInt, ShrLong),
        BinaryOp::Ushr => integral(UshrInt, UshrLong),
    }
}

fn with_literal(op: BinaryOp) -> Opcode {
    match op {
        BinaryOp::Add => AddLit,
        BinaryOp::Sub => SubLit,
        BinaryOp::ReverseSub => RsubLit,
        BinaryOp::Mul => MulLit,
        BinaryOp::Div => DivLit,
        BinaryOp::Rem => RemLit,
        BinaryOp::And => AndLit,
        BinaryOp::Or => OrLit,
        BinaryOp::Xor => XorLit,
        BinaryOp::Shl => ShlLit,
        BinaryOp::Shr => ShrLit,
        BinaryOp::Ushr => UshrLit,
    }
}
