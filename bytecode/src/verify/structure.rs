//! The checks that need no register types. Registers and targets must be in range even where no path leads.

use super::notes::{Cause, Fault};
use crate::limits::ARGUMENT_REGISTERS;
use crate::model::{AccessFlags, BinaryOp, Code, Insn, InvokeKind, Method, Numeric, Operand};
use crate::model::{Pc, Proto, Reg, Storage, Type, UnaryOp, Width};

macro_rules! require {
    ($condition:expr, $($cause:tt)*) => {
        if !$condition {
            return Err(format!($($cause)*));
        }
    };
}
pub(super) use require;

pub(super) fn check(method: &Method, code: &Code) -> Result<(), Fault> {
    check_frame(method, code).map_err(|cause| Fault { pc: 0, cause })?;
    let mut covered_until = 0;
    for range in &code.tries {
        let fault = |cause| Fault { pc: range.start, cause };
        if range.start < covered_until || range.end < range.start || range.end as usize > code.insns.len() {
            return Err(fault("a try range overlaps another, or lies outside the code".to_owned()));
        }
        covered_until = range.end;
        for handler in &range.handlers {
            check_target(code, handler.target).map_err(fault)?;
            handler.class.iter().try_for_each(check_reference).map_err(fault)?;
        }
    }
    for (pc, insn) in (0..).zip(&code.insns) {
        check_registers(code, insn)
            .and_then(|()| insn.targets().try_for_each(|target| check_target(code, target)))
            .map_err(|cause| Fault { pc, cause })?;
    }
    Ok(())
}

fn check_frame(method: &Method, code: &Code) -> Result<(), Cause> {
    let Code { registers, ins, .. } = *code;
    let needed = method.proto.register_count() + usize::from(!method.flags.contains(AccessFlags::STATIC));
    require!(!code.insns.is_empty(), "the method has no instructions");
    require!(
        needed <= ARGUMENT_REGISTERS.most,
        "the parameters take {needed} registers; the limit is {}",
        ARGUMENT_REGISTERS.most
    );
    require!(usize::from(ins) == needed, "the parameters take {needed} registers, but the code expects {ins}");
    require!(ins <= registers, "the parameters take {ins} registers, but the frame has only {registers}");
    check_proto(&method.proto)
}

fn check_proto(proto: &Proto) -> Result<(), Cause> {
    require!(proto.params.iter().all(|param| param.storage().is_some()), "{proto} has a void parameter");
    Ok(())
}

fn check_target(code: &Code, target: Pc) -> Result<(), Cause> {
    require!((target as usize) < code.insns.len(), "a branch or a handler leads outside the code");
    Ok(())
}

fn check_reference(ty: &Type) -> Result<(), Cause> {
    require!(ty.is_reference(), "{ty} is not a class or an array");
    Ok(())
}

/// The storage of the elements of `ty`, which must be an array.
pub(super) fn element_storage(ty: &Type) -> Result<Storage, Cause> {
    ty.component().and_then(|component| component.storage()).ok_or_else(|| format!("{ty} is not an array"))
}

fn check_arguments(proto: &Proto, has_receiver: bool, args: &[Reg]) -> Result<(), Cause> {
    let needed = proto.register_count() + usize::from(has_receiver);
    require!(args.len() == needed, "the call needs {needed} argument registers, but has {}", args.len());
    require!(
        needed <= ARGUMENT_REGISTERS.most,
        "the call has {needed} argument registers; the limit is {}",
        ARGUMENT_REGISTERS.most
    );
    check_proto(proto)
}

/// The checks that apply only to an instruction that can be reached.
pub(super) fn check_operands(insn: &Insn) -> Result<(), Cause> {
    let is_integral = |ty| matches!(ty, Numeric::Int | Numeric::Long);
    match insn {
        Insn::CheckCast { class, .. } | Insn::InstanceOf { class, .. } => check_reference(class)?,
        Insn::NewInstance { class, .. } => {
            require!(class.is_class(), "new-instance cannot make a {class}");
        }
        Insn::NewArray { class, .. } => _ = element_storage(class)?,
        Insn::FilledNewArray { class, .. } => {
            require!(element_storage(class)?.width() != Width::Wide, "filled-new-array cannot make a {class}");
        }
        Insn::Switch { table, .. } => {
            require!(table.cases.is_sorted_by(|a, b| a.0 < b.0), "the keys of a switch must ascend");
        }
        Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } => check_reference(&field.class)?,
        Insn::Invoke { kind, method, args } => {
            let constructs = method.is_constructor() && method.proto.result.storage().is_none();
            require!(
                !method.name.starts_with('<') || constructs && *kind == InvokeKind::Direct,
                "{method} cannot be called this way"
            );
            check_reference(&method.class)?;
            check_arguments(&method.proto, *kind != InvokeKind::Static, args)?;
        }
        Insn::InvokePolymorphic { method, proto, args } => {
            check_reference(&method.class)?;
            check_arguments(proto, true, args)?;
        }
        Insn::InvokeCustom { site, args } => check_arguments(&site.proto, false, args)?,
        Insn::Unary { op, .. } => {
            let exists = match *op {
                UnaryOp::Neg(_) => true,
                UnaryOp::Not(ty) => is_integral(ty),
                UnaryOp::Convert(from, to) => from != to,
                UnaryOp::Truncate(to) => matches!(to, Storage::Byte | Storage::Char | Storage::Short),
            };
            require!(exists, "DEX has no operation {op:?}");
        }
        Insn::Binary { op, ty, right, .. } => {
            let exists = match (op, right) {
                (_, Operand::Literal(_)) => *ty == Numeric::Int,
                (BinaryOp::ReverseSub, _) => false,
                (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem, _) => true,
                _ => is_integral(*ty),
            };
            require!(exists, "DEX has no operation {op:?} on {ty:?} with such an operand");
        }
        Insn::Nop
        | Insn::Move { .. }
        | Insn::MoveResult { .. }
        | Insn::MoveException { .. }
        | Insn::ReturnVoid
        | Insn::Return { .. }
        | Insn::Const { .. }
        | Insn::ConstWide { .. }
        | Insn::ConstString { .. }
        | Insn::ConstClass { .. }
        | Insn::ConstMethodHandle { .. }
        | Insn::ConstMethodType { .. }
        | Insn::MonitorEnter { .. }
        | Insn::MonitorExit { .. }
        | Insn::ArrayLength { .. }
        | Insn::FillArrayData { .. }
        | Insn::Throw { .. }
        | Insn::Goto { .. }
        | Insn::Compare { .. }
        | Insn::If { .. }
        | Insn::ArrayGet { .. }
        | Insn::ArrayPut { .. } => {}
    }
    Ok(())
}

fn check_registers(code: &Code, insn: &Insn) -> Result<(), Cause> {
    let one = u32::from;
    let sized = |register: Reg, width| one(register) + u32::from(width == Width::Wide);
    let number = |register: Reg, ty: Numeric| sized(register, ty.width());
    let highest = match *insn {
        Insn::Nop | Insn::ReturnVoid | Insn::Goto { .. } => None,
        Insn::Move { width, dst, src } => Some(sized(dst.max(src), width)),
        Insn::MoveResult { width, dst: register } | Insn::Return { width, src: register } => {
            Some(sized(register, width))
        }
        Insn::ConstWide { dst, .. } => Some(sized(dst, Width::Wide)),
        Insn::MoveException { dst: register }
        | Insn::Const { dst: register, .. }
        | Insn::ConstString { dst: register, .. }
        | Insn::ConstClass { dst: register, .. }
        | Insn::ConstMethodHandle { dst: register, .. }
        | Insn::ConstMethodType { dst: register, .. }
        | Insn::MonitorEnter { object: register }
        | Insn::MonitorExit { object: register }
        | Insn::CheckCast { object: register, .. }
        | Insn::NewInstance { dst: register, .. }
        | Insn::FillArrayData { array: register, .. }
        | Insn::Throw { exception: register }
        | Insn::Switch { key: register, .. } => Some(one(register)),
        Insn::InstanceOf { dst, object: src, .. }
        | Insn::ArrayLength { dst, array: src }
        | Insn::NewArray { dst, length: src, .. } => Some(one(dst.max(src))),
        Insn::FilledNewArray { ref args, .. }
        | Insn::Invoke { ref args, .. }
        | Insn::InvokePolymorphic { ref args, .. }
        | Insn::InvokeCustom { ref args, .. } => args.iter().copied().max().map(one),
        Insn::Compare { kind, dst, left, right } => Some(number(left.max(right), kind.operand_type()).max(one(dst))),
        Insn::If { left, right, .. } => right.max(Some(left)).map(one),
        Insn::ArrayGet { storage, dst: value, array, index } | Insn::ArrayPut { storage, src: value, array, index } => {
            Some(sized(value, storage.width()).max(one(array.max(index))))
        }
        Insn::FieldGet { storage, dst: value, object, .. } | Insn::FieldPut { storage, src: value, object, .. } => {
            object.map(one).max(Some(sized(value, storage.width())))
        }
        Insn::Unary { op, dst, src } => {
            let (from, to) = op.types();
            Some(number(src, from).max(number(dst, to)))
        }
        Insn::Binary { op, ty, dst, left, right } => Some(number(dst.max(left), ty).max(match right {
            Operand::Reg(right) => number(right, op.right_type(ty)),
            Operand::Literal(_) => 0,
        })),
    };
    match highest {
        Some(register) if register >= one(code.registers) => {
            Err(format!("v{register} is out of range: the frame has {} registers", code.registers))
        }
        _ => Ok(()),
    }
}
