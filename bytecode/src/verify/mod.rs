//! The verifier. The interpreter and compiled code trust its result with no further check.
//!
//! It works in three steps. `structure` checks each instruction alone. `flow` infers the type of every
//! register, and notes where a value of one class is used as another. `rewrite` checks those notes against the class
//! hierarchy, and edits the code. Where paths meet, a register keeps the set of its possible classes instead of their
//! common superclass, so inference rarely has to load a class.

mod flow;
mod frame;
mod hierarchy;
mod members;
mod notes;
mod rewrite;
mod structure;
#[cfg(test)]
mod tests;
mod transfer;
mod types;

use std::fmt;

pub use hierarchy::Hierarchy;

use crate::model::{Class, Code, Insn, Method, MethodRef};
use flow::Narrowing;
use hierarchy::Classes;
use notes::Fault;

/// Why a method may not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyError {
    /// The method.
    pub method: MethodRef,
    /// The offset of the instruction at fault, as in [`Code::offsets`]; 0 if the method as a whole is.
    pub offset: u32,
    /// That instruction's line, if the method comes from a smali file.
    pub smali_line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: at offset {:#x}", self.method, self.offset)?;
        if let Some(line) = self.smali_line {
            write!(f, " (line {line})")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for VerifyError {}

/// Checks `code`, the body of `method` in `class`, and returns the code to run. In that code:
///
/// - Every register is in range, and is read only as what it holds. Ints, floats, longs and doubles never
///   stand for each other; only constants and merges of constants are untyped, and zero also serves as null.
/// - A reference is an instance of the class that it is used as, unless that is an interface, a missing
///   class or an array of either. The proof may be the `instance-of` before a branch. Where a missing class
///   leaves the question open, or is the type of a field that is written, a `CheckCast` has been inserted.
/// - `storage` is the true type. An access to an array that is always null has become a `Throw` of that null.
/// - `MoveResult` is reached only from its call, and `MoveException` only as the start of a handler.
/// - Control never falls off the end, and whatever it cannot reach is a `Nop`. An instruction that
///   [can throw](Insn::can_throw) leads to its handlers up to the first that catches all, with its
///   destination unwritten.
///
/// Any int may stand for a boolean, byte, char or short, and locks need not be balanced. Whether members
/// exist and are accessible is left to resolution.
pub fn verify(hierarchy: &dyn Hierarchy, class: &Class, method: &Method, code: Code) -> Result<Code, VerifyError> {
    let classes = Classes::new(hierarchy);
    let plan = |narrowing| rewrite::plan(&classes, &flow::infer(&classes, class, method, &code, narrowing)?, &code);
    // Narrowing a type after `instance-of` loads the class that is tested for. Few methods need it, so it is a retry.
    let plan_with_narrowing = |fault| {
        let can_narrow = code.insns.iter().any(|insn| matches!(insn, Insn::InstanceOf { .. }));
        if can_narrow { plan(Narrowing::On) } else { Err(fault) }
    };
    let edits = structure::check(method, &code).and_then(|()| plan(Narrowing::Off).or_else(plan_with_narrowing));
    match edits {
        Ok(edits) => Ok(edits.apply(code)),
        Err(Fault { pc, cause }) => Err(VerifyError {
            method: MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() },
            offset: code.offsets.get(pc as usize).copied().unwrap_or(pc),
            smali_line: code.smali_lines.get(pc as usize).copied(),
            cause,
        }),
    }
}
