//! The opcode table, which drives decoding, assembling and printing.
//!
//! An opcode is a [`Meaning`] and a [`Format`]. A reader gathers the [`Operands`] that the format asks for, and the
//! meaning makes an [`Insn`] of them. The printer takes an `Insn` apart again, and looks for an opcode that holds it.

mod format;
mod operands;
mod table;

use std::sync::LazyLock;

pub(super) use format::{Format, Registers, Tail};
pub(super) use operands::{Argument, Operands};
use rustc_hash::FxHashMap;
use table::OPCODES;

use crate::model::{BinaryOp, CompareKind, Condition, InvokeKind, Numeric, Storage, UnaryOp, Width};

/// One row of the table.
#[derive(Debug)]
pub(crate) struct Opcode {
    /// `None` if DEX cannot encode it.
    pub byte: Option<u8>,
    pub name: &'static str,
    pub format: Format,
    pub meaning: Meaning,
}

/// An [`Insn`](crate::model::Insn) without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Nop,
    Move(Width),
    MoveResult(Width),
    MoveException,
    ReturnVoid,
    Return(Width),
    Const,
    ConstWide,
    ConstString,
    ConstClass,
    ConstMethodHandle,
    ConstMethodType,
    MonitorEnter,
    MonitorExit,
    CheckCast,
    InstanceOf,
    ArrayLength,
    NewInstance,
    NewArray,
    FilledNewArray,
    FillArrayData,
    Throw,
    Goto,
    PackedSwitch,
    SparseSwitch,
    Compare(CompareKind),
    If(Condition),
    ArrayGet(Storage),
    ArrayPut(Storage),
    FieldGet(Storage),
    FieldPut(Storage),
    Invoke(InvokeKind),
    InvokePolymorphic,
    InvokeCustom,
    Unary(UnaryOp),
    Binary(BinaryOp, Numeric),
}

/// What the index in an instruction refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pool {
    String,
    Type,
    Field,
    Method,
    MethodAndProto,
    Proto,
    MethodHandle,
    CallSite,
}

static BY_BYTE: [Option<&Opcode>; 256] = {
    let mut by_byte = [None; 256];
    let mut row = 0;
    while row < OPCODES.len() {
        if let Some(byte) = OPCODES[row].byte {
            by_byte[byte as usize] = Some(&OPCODES[row]);
        }
        row += 1;
    }
    by_byte
};

static BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> =
    LazyLock::new(|| OPCODES.iter().map(|opcode| (opcode.name, opcode)).collect());

impl Opcode {
    pub fn from_byte(byte: u8) -> Option<&'static Self> {
        BY_BYTE[usize::from(byte)]
    }

    pub fn from_name(name: &str) -> Option<&'static Self> {
        BY_NAME.get(name).copied()
    }

    /// The shortest opcode that holds the operands, else one that would if its fields were wider.
    pub fn choose(meaning: Meaning, operands: &Operands) -> &'static Self {
        let has_literal = matches!(operands.argument, Argument::Literal(_));
        let same_shape = |opcode: &&Self| {
            let same_count = match opcode.format.registers() {
                Registers::Fixed(fields) => fields.len() == operands.registers.len(),
                Registers::List | Registers::Range => true,
            };
            opcode.meaning == meaning && same_count && matches!(opcode.format.tail(), Tail::Literal(..)) == has_literal
        };
        let candidates = OPCODES.iter().filter(same_shape);
        let holding = candidates.clone().filter(|opcode| opcode.holds(operands));
        let shortest = holding.min_by_key(|opcode| opcode.format.units());
        // Only an operation that DEX lacks altogether, such as `not-float`, has no candidate.
        shortest.or_else(|| candidates.min_by_key(|opcode| 5 - opcode.format.units())).unwrap_or(&INVALID)
    }

    /// Whether DEX can encode this opcode with these operands.
    pub fn holds(&self, operands: &Operands) -> bool {
        let holds_literal = match operands.argument {
            Argument::Literal(value) => self.format.holds_literal(value),
            _ => true,
        };
        self.byte.is_some() && holds_literal && self.format.holds_registers(&operands.registers)
    }

    /// What the index refers to. The format must have one.
    pub fn pool(&self) -> Pool {
        match self.meaning {
            Meaning::ConstString => Pool::String,
            Meaning::FieldGet(_) | Meaning::FieldPut(_) => Pool::Field,
            Meaning::Invoke(_) => Pool::Method,
            Meaning::InvokePolymorphic => Pool::MethodAndProto,
            Meaning::InvokeCustom => Pool::CallSite,
            Meaning::ConstMethodHandle => Pool::MethodHandle,
            Meaning::ConstMethodType => Pool::Proto,
            Meaning::ConstClass
            | Meaning::CheckCast
            | Meaning::InstanceOf
            | Meaning::NewInstance
            | Meaning::NewArray
            | Meaning::FilledNewArray => Pool::Type,
            Meaning::Nop
            | Meaning::Move(_)
            | Meaning::MoveResult(_)
            | Meaning::MoveException
            | Meaning::ReturnVoid
            | Meaning::Return(_)
            | Meaning::Const
            | Meaning::ConstWide
            | Meaning::MonitorEnter
            | Meaning::MonitorExit
            | Meaning::ArrayLength
            | Meaning::FillArrayData
            | Meaning::Throw
            | Meaning::Goto
            | Meaning::PackedSwitch
            | Meaning::SparseSwitch
            | Meaning::Compare(_)
            | Meaning::If(_)
            | Meaning::ArrayGet(_)
            | Meaning::ArrayPut(_)
            | Meaning::Unary(_)
            | Meaning::Binary(..) => unreachable!("the format of {} has no index", self.name),
        }
    }
}

static INVALID: Opcode = Opcode { byte: None, name: "invalid", format: Format::F10x, meaning: Meaning::Nop };
