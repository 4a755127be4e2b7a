//! JVM instructions by meaning, with their constants resolved and their targets checked.

use std::sync::Arc;

use noak::reader::attributes::{self, ArrayType, RawInstruction};
use noak::reader::cpool::{Index, Item};

use super::fault::{Fault, Result};
use super::pool::Pool;
use crate::limits::SITE_ARGUMENTS;
use crate::model::Numeric::{Double, Float, Int, Long};
use crate::model::Width::{Reference, Single, Wide};
use crate::model::{
    BinaryOp, CallSite, CompareKind, Condition, EncodedValue, FieldRef, InvokeKind, MethodRef, Numeric, Storage, Type,
    UnaryOp, Width,
};

/// One instruction of the stack machine. Targets are indexes of instructions.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Nop,
    /// A number, as its bits, or null.
    Const(Width, i64),
    /// A string, a class, a method type or a method handle.
    ConstObject(EncodedValue),
    Load(Width, u16),
    Store(Width, u16),
    Increment(u16, i16),
    ArrayLoad(Storage),
    ArrayStore(Storage),
    /// Drops this many slots.
    Pop(u16),
    /// Copies the top `slots` slots, and inserts the copy beneath `under` more.
    Dup {
        slots: u16,
        under: u16,
    },
    Swap,
    Binary(BinaryOp, Numeric),
    Unary(UnaryOp),
    Compare(CompareKind),
    IfZero(Condition, Width, usize),
    IfPair(Condition, Width, usize),
    Goto(usize),
    /// Calls a subroutine. Neither this nor `Ret` is left once they are inlined.
    Jsr(usize),
    /// Returns from a subroutine, to the address in a local.
    Ret(u16),
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Return(Option<Width>),
    GetField {
        field: Arc<FieldRef>,
        is_static: bool,
    },
    PutField {
        field: Arc<FieldRef>,
        is_static: bool,
    },
    Invoke(InvokeKind, Arc<MethodRef>),
    InvokeDynamic(Arc<CallSite>),
    New(Type),
    /// The type of the array, and how many of its dimensions have a length.
    NewArray(Type, u8),
    ArrayLength,
    Throw,
    CheckCast(Type),
    InstanceOf(Type),
    MonitorEnter,
    MonitorExit,
}

/// The pattern of the instructions that name no target.
macro_rules! without_target {
    () => {
        Op::Nop
            | Op::Const(..)
            | Op::ConstObject(_)
            | Op::Load(..)
            | Op::Store(..)
            | Op::Increment(..)
            | Op::ArrayLoad(_)
            | Op::ArrayStore(_)
            | Op::Pop(_)
            | Op::Dup { .. }
            | Op::Swap
            | Op::Binary(..)
            | Op::Unary(_)
            | Op::Compare(_)
            | Op::Ret(_)
            | Op::Return(_)
            | Op::GetField { .. }
            | Op::PutField { .. }
            | Op::Invoke(..)
            | Op::InvokeDynamic(_)
            | Op::New(_)
            | Op::NewArray(..)
            | Op::ArrayLength
            | Op::Throw
            | Op::CheckCast(_)
            | Op::InstanceOf(_)
            | Op::MonitorEnter
            | Op::MonitorExit
    };
}

impl Op {
    pub(super) fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Goto(_) | Self::Jsr(_) | Self::Ret(_) | Self::Switch { .. } | Self::Return(_) | Self::Throw
        )
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = usize> + '_ {
        let (single, cases) = match self {
            Self::IfZero(.., to) | Self::IfPair(.., to) | Self::Goto(to) | Self::Jsr(to) => (Some(*to), &[][..]),
            Self::Switch { cases, default } => (Some(*default), &cases[..]),
            without_target!() => (None, &[][..]),
        };
        single.into_iter().chain(cases.iter().map(|case| case.1))
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let (single, cases) = match self {
            Self::IfZero(.., to) | Self::IfPair(.., to) | Self::Goto(to) | Self::Jsr(to) => (Some(to), &mut [][..]),
            Self::Switch { cases, default } => (Some(default), &mut cases[..]),
            without_target!() => (None, &mut [][..]),
        };
        single.into_iter().chain(cases.iter_mut().map(|case| &mut case.1))
    }
}

/// A method's instructions.
pub(super) struct Ops {
    pub(super) list: Vec<Op>,
    /// The offset of each, and then the length of the code.
    pub(super) offsets: Vec<u32>,
}

impl Ops {
    /// Decodes `code`, whose instructions are `bytes`, in the class `class`. `start` is their place in the file.
    pub(super) fn decode<'a>(
        pool: &Pool<'a>,
        class: &Type,
        code: &attributes::Code<'a>,
        (bytes, start): (&[u8], usize),
    ) -> Result<Self> {
        let (mut offsets, raw): (Vec<_>, Vec<_>) =
            code.raw_instructions().map(|read| Ok(read.map(|(at, raw)| (at.as_u32(), raw))?)).collect::<Result<_>>()?;
        offsets.push(bytes.len() as u32);
        let mut ops = Self { list: Vec::with_capacity(raw.len()), offsets };
        let mut site_arguments = 0;
        for (index, raw) in raw.into_iter().enumerate() {
            let (here, end) = (ops.offsets[index], ops.offsets[index + 1]);
            let target = |distance: i32| match here.checked_add_signed(distance).and_then(|to| ops.index_at(to)) {
                Some(target) if target + 1 < ops.offsets.len() => Ok(target),
                _ => Err(Fault::new("a jump does not land on an instruction")),
            };
            let op = decode(pool, class, raw, &bytes[..end as usize], target);
            let op = op.map_err(|fault| fault.at(start + here as usize))?;
            if let Op::InvokeDynamic(site) = &op {
                site_arguments += site.argument_size();
                SITE_ARGUMENTS.check(site_arguments)?;
            }
            ops.list.push(op);
        }
        Ok(ops)
    }

    /// The instruction that starts at `offset`. The end of the code counts as one.
    pub(super) fn index_at(&self, offset: u32) -> Option<usize> {
        self.offsets.binary_search(&offset).ok()
    }
}

/// `bytes` end where the instruction does.
fn decode<'a>(
    pool: &Pool<'a>,
    class: &Type,
    raw: RawInstruction<'a>,
    bytes: &[u8],
    target: impl Fn(i32) -> Result<usize>,
) -> Result<Op> {
    use RawInstruction::*;
    Ok(match raw {
        Nop => Op::Nop,
        AConstNull => Op::Const(Reference, 0),
        IConstM1 => Op::Const(Single, -1),
        IConst0 => Op::Const(Single, 0),
        IConst1 => Op::Const(Single, 1),
        IConst2 => Op::Const(Single, 2),
        IConst3 => Op::Const(Single, 3),
        IConst4 => Op::Const(Single, 4),
        IConst5 => Op::Const(Single, 5),
        LConst0 | DConst0 => Op::Const(Wide, 0),
        LConst1 => Op::Const(Wide, 1),
        FConst0 => float(0.0),
        FConst1 => float(1.0),
        FConst2 => float(2.0),
        DConst1 => double(1.0),
        BIPush { value } => Op::Const(Single, value.into()),
        SIPush { value } => Op::Const(Single, value.into()),
        LdC { index } | LdCW { index } | LdC2W { index } => constant(pool, index)?,
        ILoad { index } | FLoad { index } => Op::Load(Single, index.into()),
        ILoadW { index } | FLoadW { index } => Op::Load(Single, index),
        ILoad0 | FLoad0 => Op::Load(Single, 0),
        ILoad1 | FLoad1 => Op::Load(Single, 1),
        ILoad2 | FLoad2 => Op::Load(Single, 2),
        ILoad3 | FLoad3 => Op::Load(Single, 3),
        LLoad { index } | DLoad { index } => Op::Load(Wide, index.into()),
        LLoadW { index } | DLoadW { index } => Op::Load(Wide, index),
        LLoad0 | DLoad0 => Op::Load(Wide, 0),
        LLoad1 | DLoad1 => Op::Load(Wide, 1),
        LLoad2 | DLoad2 => Op::Load(Wide, 2),
        LLoad3 | DLoad3 => Op::Load(Wide, 3),
        ALoad { index } => Op::Load(Reference, index.into()),
        ALoadW { index } => Op::Load(Reference, index),
        ALoad0 => Op::Load(Reference, 0),
        ALoad1 => Op::Load(Reference, 1),
        ALoad2 => Op::Load(Reference, 2),
        ALoad3 => Op::Load(Reference, 3),
        IStore { index } | FStore { index } => Op::Store(Single, index.into()),
        IStoreW { index } | FStoreW { index } => Op::Store(Single, index),
        IStore0 | FStore0 => Op::Store(Single, 0),
        IStore1 | FStore1 => Op::Store(Single, 1),
        IStore2 | FStore2 => Op::Store(Single, 2),
        IStore3 | FStore3 => Op::Store(Single, 3),
        LStore { index } | DStore { index } => Op::Store(Wide, index.into()),
        LStoreW { index } | DStoreW { index } => Op::Store(Wide, index),
        LStore0 | DStore0 => Op::Store(Wide, 0),
        LStore1 | DStore1 => Op::Store(Wide, 1),
        LStore2 | DStore2 => Op::Store(Wide, 2),
        LStore3 | DStore3 => Op::Store(Wide, 3),
        AStore { index } => Op::Store(Reference, index.into()),
        AStoreW { index } => Op::Store(Reference, index),
        AStore0 => Op::Store(Reference, 0),
        AStore1 => Op::Store(Reference, 1),
        AStore2 => Op::Store(Reference, 2),
        AStore3 => Op::Store(Reference, 3),
        IInc { index, value } => Op::Increment(index.into(), value.into()),
        IIncW { index, value } => Op::Increment(index, value),
        Pop => Op::Pop(1),
        Pop2 => Op::Pop(2),
        Dup => Op::Dup { slots: 1, under: 0 },
        DupX1 => Op::Dup { slots: 1, under: 1 },
        DupX2 => Op::Dup { slots: 1, under: 2 },
        Dup2 => Op::Dup { slots: 2, under: 0 },
        Dup2X1 => Op::Dup { slots: 2, under: 1 },
        Dup2X2 => Op::Dup { slots: 2, under: 2 },
        Swap => Op::Swap,
        IAdd => Op::Binary(BinaryOp::Add, Int),
        LAdd => Op::Binary(BinaryOp::Add, Long),
        FAdd => Op::Binary(BinaryOp::Add, Float),
        DAdd => Op::Binary(BinaryOp::Add, Double),
        ISub => Op::Binary(BinaryOp::Sub, Int),
        LSub => Op::Binary(BinaryOp::Sub, Long),
        FSub => Op::Binary(BinaryOp::Sub, Float),
        DSub => Op::Binary(BinaryOp::Sub, Double),
        IMul => Op::Binary(BinaryOp::Mul, Int),
        LMul => Op::Binary(BinaryOp::Mul, Long),
        FMul => Op::Binary(BinaryOp::Mul, Float),
        DMul => Op::Binary(BinaryOp::Mul, Double),
        IDiv => Op::Binary(BinaryOp::Div, Int),
        LDiv => Op::Binary(BinaryOp::Div, Long),
        FDiv => Op::Binary(BinaryOp::Div, Float),
        DDiv => Op::Binary(BinaryOp::Div, Double),
        IRem => Op::Binary(BinaryOp::Rem, Int),
        LRem => Op::Binary(BinaryOp::Rem, Long),
        FRem => Op::Binary(BinaryOp::Rem, Float),
        DRem => Op::Binary(BinaryOp::Rem, Double),
        IAnd => Op::Binary(BinaryOp::And, Int),
        LAnd => Op::Binary(BinaryOp::And, Long),
        IOr => Op::Binary(BinaryOp::Or, Int),
        LOr => Op::Binary(BinaryOp::Or, Long),
        IXor => Op::Binary(BinaryOp::Xor, Int),
        LXor => Op::Binary(BinaryOp::Xor, Long),
        IShL => Op::Binary(BinaryOp::Shl, Int),
        LShL => Op::Binary(BinaryOp::Shl, Long),
        IShR => Op::Binary(BinaryOp::Shr, Int),
        LShR => Op::Binary(BinaryOp::Shr, Long),
        IUShR => Op::Binary(BinaryOp::Ushr, Int),
        LUShR => Op::Binary(BinaryOp::Ushr, Long),
        INeg => Op::Unary(UnaryOp::Neg(Int)),
        LNeg => Op::Unary(UnaryOp::Neg(Long)),
        FNeg => Op::Unary(UnaryOp::Neg(Float)),
        DNeg => Op::Unary(UnaryOp::Neg(Double)),
        I2L => Op::Unary(UnaryOp::Convert(Int, Long)),
        I2F => Op::Unary(UnaryOp::Convert(Int, Float)),
        I2D => Op::Unary(UnaryOp::Convert(Int, Double)),
        L2I => Op::Unary(UnaryOp::Convert(Long, Int)),
        L2F => Op::Unary(UnaryOp::Convert(Long, Float)),
        L2D => Op::Unary(UnaryOp::Convert(Long, Double)),
        F2I => Op::Unary(UnaryOp::Convert(Float, Int)),
        F2L => Op::Unary(UnaryOp::Convert(Float, Long)),
        F2D => Op::Unary(UnaryOp::Convert(Float, Double)),
        D2I => Op::Unary(UnaryOp::Convert(Double, Int)),
        D2L => Op::Unary(UnaryOp::Convert(Double, Long)),
        D2F => Op::Unary(UnaryOp::Convert(Double, Float)),
        I2B => Op::Unary(UnaryOp::Truncate(Storage::Byte)),
        I2C => Op::Unary(UnaryOp::Truncate(Storage::Char)),
        I2S => Op::Unary(UnaryOp::Truncate(Storage::Short)),
        BALoad => Op::ArrayLoad(Storage::Byte),
        CALoad => Op::ArrayLoad(Storage::Char),
        SALoad => Op::ArrayLoad(Storage::Short),
        IALoad => Op::ArrayLoad(Storage::Int),
        LALoad => Op::ArrayLoad(Storage::Long),
        FALoad => Op::ArrayLoad(Storage::Float),
        DALoad => Op::ArrayLoad(Storage::Double),
        AALoad => Op::ArrayLoad(Storage::Reference),
        BAStore => Op::ArrayStore(Storage::Byte),
        CAStore => Op::ArrayStore(Storage::Char),
        SAStore => Op::ArrayStore(Storage::Short),
        IAStore => Op::ArrayStore(Storage::Int),
        LAStore => Op::ArrayStore(Storage::Long),
        FAStore => Op::ArrayStore(Storage::Float),
        DAStore => Op::ArrayStore(Storage::Double),
        AAStore => Op::ArrayStore(Storage::Reference),
        LCmp => Op::Compare(CompareKind::Long),
        FCmpL => Op::Compare(CompareKind::FloatLess),
        FCmpG => Op::Compare(CompareKind::FloatGreater),
        DCmpL => Op::Compare(CompareKind::DoubleLess),
        DCmpG => Op::Compare(CompareKind::DoubleGreater),
        IfEq { offset } => Op::IfZero(Condition::Eq, Single, target(offset.into())?),
        IfNe { offset } => Op::IfZero(Condition::Ne, Single, target(offset.into())?),
        IfLt { offset } => Op::IfZero(Condition::Lt, Single, target(offset.into())?),
        IfGe { offset } => Op::IfZero(Condition::Ge, Single, target(offset.into())?),
        IfGt { offset } => Op::IfZero(Condition::Gt, Single, target(offset.into())?),
        IfLe { offset } => Op::IfZero(Condition::Le, Single, target(offset.into())?),
        IfICmpEq { offset } => Op::IfPair(Condition::Eq, Single, target(offset.into())?),
        IfICmpNe { offset } => Op::IfPair(Condition::Ne, Single, target(offset.into())?),
        IfICmpLt { offset } => Op::IfPair(Condition::Lt, Single, target(offset.into())?),
        IfICmpGe { offset } => Op::IfPair(Condition::Ge, Single, target(offset.into())?),
        IfICmpGt { offset } => Op::IfPair(Condition::Gt, Single, target(offset.into())?),
        IfICmpLe { offset } => Op::IfPair(Condition::Le, Single, target(offset.into())?),
        IfACmpEq { offset } => Op::IfPair(Condition::Eq, Reference, target(offset.into())?),
        IfACmpNe { offset } => Op::IfPair(Condition::Ne, Reference, target(offset.into())?),
        IfNull { offset } => Op::IfZero(Condition::Eq, Reference, target(offset.into())?),
        IfNonNull { offset } => Op::IfZero(Condition::Ne, Reference, target(offset.into())?),
        Goto { offset } => Op::Goto(target(offset.into())?),
        GotoW { offset } => Op::Goto(target(offset)?),
        LookupSwitch(table) => {
            switch(table.pairs().map(|pair| (pair.key(), pair.offset())), table.default_offset(), target)?
        }
        TableSwitch(table) => {
            // noak's iterator overflows on a table whose last key is the largest int.
            let keys = table.low()..=table.high();
            let (distances, _) = bytes[bytes.len() - 4 * keys.clone().count()..].as_chunks();
            switch(keys.zip(distances.iter().copied().map(i32::from_be_bytes)), table.default_offset(), target)?
        }
        JSr { offset } => Op::Jsr(target(offset.into())?),
        JSrW { offset } => Op::Jsr(target(offset)?),
        Ret { index } => Op::Ret(index.into()),
        RetW { index } => Op::Ret(index),
        Return => Op::Return(None),
        IReturn | FReturn => Op::Return(Some(Single)),
        LReturn | DReturn => Op::Return(Some(Wide)),
        AReturn => Op::Return(Some(Reference)),
        GetField { index } => Op::GetField { field: pool.field(index)?, is_static: false },
        GetStatic { index } => Op::GetField { field: pool.field(index)?, is_static: true },
        PutField { index } => Op::PutField { field: pool.field(index)?, is_static: false },
        PutStatic { index } => Op::PutField { field: pool.field(index)?, is_static: true },
        InvokeVirtual { index } => Op::Invoke(InvokeKind::Virtual, pool.method(index)?),
        InvokeInterface { index, .. } => Op::Invoke(InvokeKind::Interface, pool.method(index)?),
        InvokeStatic { index } => Op::Invoke(InvokeKind::Static, pool.method(index)?),
        InvokeSpecial { index } => {
            let method = pool.method(index)?;
            let is_direct = method.is_constructor() || method.class == *class;
            Op::Invoke(if is_direct { InvokeKind::Direct } else { InvokeKind::Super }, method)
        }
        InvokeDynamic { index } => Op::InvokeDynamic(Arc::new(pool.call_site(index)?)),
        New { index } => Op::New(pool.class(index)?),
        NewArray { atype } => Op::NewArray(primitive_array(atype), 1),
        ANewArray { index } => {
            let array = Type::parse(pool.class(index)?.array().descriptor());
            Op::NewArray(array.ok_or_else(|| Fault::new("an array has too many dimensions"))?, 1)
        }
        MultiANewArray { index, dimensions } => Op::NewArray(pool.class(index)?, dimensions),
        ArrayLength => Op::ArrayLength,
        AThrow => Op::Throw,
        CheckCast { index } => Op::CheckCast(pool.class(index)?),
        InstanceOf { index } => Op::InstanceOf(pool.class(index)?),
        MonitorEnter => Op::MonitorEnter,
        MonitorExit => Op::MonitorExit,
    })
}

fn float(value: f32) -> Op {
    Op::Const(Single, value.to_bits().cast_signed().into())
}

fn double(value: f64) -> Op {
    Op::Const(Wide, value.to_bits().cast_signed())
}

fn constant<'a>(pool: &Pool<'a>, index: Index<Item<'a>>) -> Result<Op> {
    if let Item::Dynamic(entry) = pool.entry(index)? {
        return Ok(Op::InvokeDynamic(Arc::new(pool.constant_site(index, entry, &mut Default::default())?)));
    }
    Ok(match pool.constant(index)? {
        EncodedValue::Int(value) => Op::Const(Single, value.into()),
        EncodedValue::Long(value) => Op::Const(Wide, value),
        EncodedValue::Float(value) => float(value),
        EncodedValue::Double(value) => double(value),
        object => Op::ConstObject(object),
    })
}

fn switch(cases: impl Iterator<Item = (i32, i32)>, default: i32, target: impl Fn(i32) -> Result<usize>) -> Result<Op> {
    let mut cases: Vec<_> = cases.map(|(key, distance)| Ok((key, target(distance)?))).collect::<Result<_>>()?;
    if !cases.is_sorted_by(|first, second| first.0 < second.0) {
        return Err(Fault::new("the keys of a switch are not in ascending order"));
    }
    let default = target(default)?;
    cases.retain(|case| case.1 != default);
    Ok(Op::Switch { cases, default })
}

fn primitive_array(element: ArrayType) -> Type {
    Type::new(match element {
        ArrayType::Boolean => "[Z",
        ArrayType::Byte => "[B",
        ArrayType::Char => "[C",
        ArrayType::Short => "[S",
        ArrayType::Int => "[I",
        ArrayType::Long => "[J",
        ArrayType::Float => "[F",
        ArrayType::Double => "[D",
    })
}
