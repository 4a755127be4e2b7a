//! DEX instructions by meaning. Opcodes that differ only in encoding share one variant.

use std::sync::Arc;

use super::{CallSite, FieldRef, JavaString, MethodHandle, MethodRef, Numeric, Proto, Storage, Type, Width};

/// A register. A long or a double takes the named register and the next.
pub type Reg = u16;

/// An index into [`Code::insns`](super::Code::insns), not an offset in code units.
pub type Pc = u32;

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `neg-*`
    Neg(Numeric),
    /// `not-int`, `not-long`
    Not(Numeric),
    /// `int-to-long` and the like: from the first type to the second.
    Convert(Numeric, Numeric),
    /// `int-to-byte`, `int-to-char`, `int-to-short`
    Truncate(Storage),
}

impl UnaryOp {
    /// The types of the operand and of the result.
    pub fn types(self) -> (Numeric, Numeric) {
        match self {
            Self::Neg(ty) | Self::Not(ty) => (ty, ty),
            Self::Convert(from, to) => (from, to),
            Self::Truncate(_) => (Numeric::Int, Numeric::Int),
        }
    }
}

/// An operation on two numbers. The distance of a shift is always an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as the opcodes are")]
pub enum BinaryOp {
    Add,
    Sub,
    /// The right operand minus the left; only with a literal.
    ReverseSub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
}

impl BinaryOp {
    /// The type of the right operand of arithmetic in `ty`.
    pub fn right_type(self, ty: Numeric) -> Numeric {
        if matches!(self, Self::Shl | Self::Shr | Self::Ushr) { Numeric::Int } else { ty }
    }
}

/// A comparison that gives -1, 0 or 1. The `Less` kinds give -1 for NaN, the `Greater` kinds 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as the opcodes are")]
pub enum CompareKind {
    Long,
    FloatLess,
    FloatGreater,
    DoubleLess,
    DoubleGreater,
}

impl CompareKind {
    /// The type of both operands.
    pub fn operand_type(self) -> Numeric {
        match self {
            Self::Long => Numeric::Long,
            Self::FloatLess | Self::FloatGreater => Numeric::Float,
            Self::DoubleLess | Self::DoubleGreater => Numeric::Double,
        }
    }
}

/// The test of an `if`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as the opcodes are")]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

/// How a call finds its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as the opcodes are")]
pub enum InvokeKind {
    Virtual,
    Super,
    Direct,
    Static,
    Interface,
}

/// The right operand of arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register.
    Reg(Reg),
    /// A literal; only in int arithmetic.
    Literal(i16),
}

/// The cases of a packed or a sparse switch. With no match, the next instruction runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwitchTable {
    /// Keys with their targets, in strictly ascending order of key.
    pub cases: Vec<(i32, Pc)>,
}

/// The payload of `fill-array-data`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayData {
    /// Bytes in one element: 1, 2, 4 or 8 in verified code.
    pub element_size: u8,
    /// The elements, little-endian.
    pub bytes: Vec<u8>,
}

/// One instruction.
///
/// `args` list registers as DEX does: the receiver first, and both halves of a wide value. Where
/// an opcode serves two types (`aget`, `iget-wide`), readers give [`Storage::Int`] or [`Storage::Long`]
/// or the true type; in verified code `storage` is always the true type.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "named as the opcodes are")]
pub enum Insn {
    Nop,
    Move {
        width: Width,
        dst: Reg,
        src: Reg,
    },
    MoveResult {
        width: Width,
        dst: Reg,
    },
    MoveException {
        dst: Reg,
    },
    ReturnVoid,
    Return {
        width: Width,
        src: Reg,
    },
    Const {
        dst: Reg,
        bits: i32,
    },
    ConstWide {
        dst: Reg,
        bits: i64,
    },
    ConstString {
        dst: Reg,
        text: JavaString,
    },
    ConstClass {
        dst: Reg,
        class: Type,
    },
    ConstMethodHandle {
        dst: Reg,
        handle: Arc<MethodHandle>,
    },
    ConstMethodType {
        dst: Reg,
        proto: Arc<Proto>,
    },
    MonitorEnter {
        object: Reg,
    },
    MonitorExit {
        object: Reg,
    },
    CheckCast {
        object: Reg,
        class: Type,
    },
    InstanceOf {
        dst: Reg,
        object: Reg,
        class: Type,
    },
    ArrayLength {
        dst: Reg,
        array: Reg,
    },
    NewInstance {
        dst: Reg,
        class: Type,
    },
    NewArray {
        dst: Reg,
        length: Reg,
        class: Type,
    },
    FilledNewArray {
        class: Type,
        args: Arc<[Reg]>,
    },
    FillArrayData {
        array: Reg,
        data: Arc<ArrayData>,
    },
    Throw {
        exception: Reg,
    },
    Goto {
        target: Pc,
    },
    Switch {
        key: Reg,
        table: Arc<SwitchTable>,
    },
    Compare {
        kind: CompareKind,
        dst: Reg,
        left: Reg,
        right: Reg,
    },
    /// Without `right`, the comparison is with zero or null.
    If {
        condition: Condition,
        left: Reg,
        right: Option<Reg>,
        target: Pc,
    },
    ArrayGet {
        storage: Storage,
        dst: Reg,
        array: Reg,
        index: Reg,
    },
    ArrayPut {
        storage: Storage,
        src: Reg,
        array: Reg,
        index: Reg,
    },
    /// Without `object`, the field is static.
    FieldGet {
        storage: Storage,
        dst: Reg,
        object: Option<Reg>,
        field: Arc<FieldRef>,
    },
    /// Without `object`, the field is static.
    FieldPut {
        storage: Storage,
        src: Reg,
        object: Option<Reg>,
        field: Arc<FieldRef>,
    },
    Invoke {
        kind: InvokeKind,
        method: Arc<MethodRef>,
        args: Arc<[Reg]>,
    },
    /// `proto` is the type of this call, without the receiver.
    InvokePolymorphic {
        method: Arc<MethodRef>,
        proto: Arc<Proto>,
        args: Arc<[Reg]>,
    },
    InvokeCustom {
        site: Arc<CallSite>,
        args: Arc<[Reg]>,
    },
    Unary {
        op: UnaryOp,
        dst: Reg,
        src: Reg,
    },
    Binary {
        op: BinaryOp,
        ty: Numeric,
        dst: Reg,
        left: Reg,
        right: Operand,
    },
}

/// Where control goes after an instruction.
enum Flow<'a> {
    Next,
    NextOrHandler,
    Handler,
    Caller,
    Target(Pc),
    NextOrTarget(Pc),
    NextOrCase(&'a SwitchTable),
}

impl Insn {
    #[inline]
    fn flow(&self) -> Flow<'_> {
        match self {
            Self::Binary { op: BinaryOp::Div | BinaryOp::Rem, ty: Numeric::Int | Numeric::Long, .. } => {
                Flow::NextOrHandler
            }
            Self::Nop
            | Self::Move { .. }
            | Self::MoveResult { .. }
            | Self::MoveException { .. }
            | Self::Const { .. }
            | Self::ConstWide { .. }
            | Self::Compare { .. }
            | Self::Unary { .. }
            | Self::Binary { .. } => Flow::Next,
            Self::ConstString { .. }
            | Self::ConstClass { .. }
            | Self::ConstMethodHandle { .. }
            | Self::ConstMethodType { .. }
            | Self::MonitorEnter { .. }
            | Self::MonitorExit { .. }
            | Self::CheckCast { .. }
            | Self::InstanceOf { .. }
            | Self::ArrayLength { .. }
            | Self::NewInstance { .. }
            | Self::NewArray { .. }
            | Self::FilledNewArray { .. }
            | Self::FillArrayData { .. }
            | Self::ArrayGet { .. }
            | Self::ArrayPut { .. }
            | Self::FieldGet { .. }
            | Self::FieldPut { .. }
            | Self::Invoke { .. }
            | Self::InvokePolymorphic { .. }
            | Self::InvokeCustom { .. } => Flow::NextOrHandler,
            Self::Throw { .. } => Flow::Handler,
            Self::ReturnVoid | Self::Return { .. } => Flow::Caller,
            Self::Goto { target } => Flow::Target(*target),
            Self::If { target, .. } => Flow::NextOrTarget(*target),
            Self::Switch { table, .. } => Flow::NextOrCase(table),
        }
    }

    /// Whether the next instruction can run after this one.
    pub fn falls_through(&self) -> bool {
        !matches!(self.flow(), Flow::Handler | Flow::Caller | Flow::Target(_))
    }

    /// Whether the handlers around this instruction can be reached from it.
    pub fn can_throw(&self) -> bool {
        matches!(self.flow(), Flow::NextOrHandler | Flow::Handler)
    }

    /// The places that this instruction can jump to.
    pub fn targets(&self) -> impl Iterator<Item = Pc> + '_ {
        let (single, cases) = match self.flow() {
            Flow::Target(target) | Flow::NextOrTarget(target) => (Some(target), &[][..]),
            Flow::NextOrCase(table) => (None, &table.cases[..]),
            Flow::Next | Flow::NextOrHandler | Flow::Handler | Flow::Caller => (None, &[][..]),
        };
        single.into_iter().chain(cases.iter().map(|&(_, target)| target))
    }

    /// Replaces each of the [targets](Self::targets).
    pub(crate) fn retarget(&mut self, moved: impl Fn(Pc) -> Pc) {
        match self {
            Self::Goto { target } | Self::If { target, .. } => *target = moved(*target),
            Self::Switch { table, .. } => Arc::make_mut(table).cases.iter_mut().for_each(|case| case.1 = moved(case.1)),
            Self::Nop
            | Self::Move { .. }
            | Self::MoveResult { .. }
            | Self::MoveException { .. }
            | Self::ReturnVoid
            | Self::Return { .. }
            | Self::Const { .. }
            | Self::ConstWide { .. }
            | Self::ConstString { .. }
            | Self::ConstClass { .. }
            | Self::ConstMethodHandle { .. }
            | Self::ConstMethodType { .. }
            | Self::MonitorEnter { .. }
            | Self::MonitorExit { .. }
            | Self::CheckCast { .. }
            | Self::InstanceOf { .. }
            | Self::ArrayLength { .. }
            | Self::NewInstance { .. }
            | Self::NewArray { .. }
            | Self::FilledNewArray { .. }
            | Self::FillArrayData { .. }
            | Self::Throw { .. }
            | Self::Compare { .. }
            | Self::ArrayGet { .. }
            | Self::ArrayPut { .. }
            | Self::FieldGet { .. }
            | Self::FieldPut { .. }
            | Self::Invoke { .. }
            | Self::InvokePolymorphic { .. }
            | Self::InvokeCustom { .. }
            | Self::Unary { .. }
            | Self::Binary { .. } => {}
        }
    }
}
