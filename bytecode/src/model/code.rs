//! The body of a method.

use super::{Insn, Name, Pc, Reg, Type};
use crate::error::ReadError;

/// A method's instructions with their handlers and debug information.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// The size of the frame.
    pub registers: u16,
    /// How many registers the arguments take, receiver included. They are the last of the frame.
    pub ins: u16,
    /// The instructions, without payloads.
    pub insns: Vec<Insn>,
    /// Each instruction's offset in its input, for messages: code units in DEX and smali, bytes in a class file.
    pub offsets: Vec<u32>,
    /// Each instruction's line in its smali file; empty for other inputs.
    pub smali_lines: Vec<u32>,
    /// Ranges with handlers, in ascending order and disjoint.
    pub tries: Vec<TryRange>,
    /// Source lines, in ascending order of `pc`.
    pub lines: Vec<LineEntry>,
    /// Named local variables, parameters included.
    pub locals: Vec<LocalVariable>,
    /// For code from a class file, the register of each of the JVM's local variable slots.
    pub jvm_locals: Option<Vec<Reg>>,
}

impl Code {
    /// The handlers around `pc`, in the order in which they are tried.
    pub fn handlers_at(&self, pc: Pc) -> &[Handler] {
        match self.tries.get(self.tries.partition_point(|range| range.end <= pc)) {
            Some(range) if range.start <= pc => &range.handlers,
            _ => &[],
        }
    }

    /// The source line of the instruction at `pc`.
    pub fn line_at(&self, pc: Pc) -> Option<u32> {
        let after = self.lines.partition_point(|entry| entry.pc <= pc);
        after.checked_sub(1).map(|index| self.lines[index].line)
    }
}

/// The instructions `start..end` and their handlers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TryRange {
    /// The first instruction covered.
    pub start: Pc,
    /// One past the last instruction covered.
    pub end: Pc,
    /// The handlers, in the order in which they are tried.
    pub handlers: Vec<Handler>,
}

/// One `catch`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    /// What it catches; `None` for everything.
    pub class: Option<Type>,
    /// Its first instruction.
    pub target: Pc,
}

/// The source line of the instructions from `pc` to the next entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineEntry {
    /// The first instruction of the line.
    pub pc: Pc,
    /// The line number.
    pub line: u32,
}

/// A source variable that lives in `register` while the instructions `start..end` run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    /// Where it lives.
    pub register: Reg,
    /// The first instruction in scope.
    pub start: Pc,
    /// One past the last instruction in scope.
    pub end: Pc,
    /// Its name in the source.
    pub name: Name,
    /// Its declared type.
    pub ty: Type,
}

/// Gives a method's code on demand, so that a large app is decoded only as far as it runs.
pub trait CodeSource: Send + Sync {
    /// Decodes or translates the code. The result is not verified, and not cached.
    fn load(&self) -> Result<Code, ReadError>;
}

impl CodeSource for Code {
    fn load(&self) -> Result<Code, ReadError> {
        Ok(self.clone())
    }
}
