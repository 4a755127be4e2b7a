//! What the steps of the verifier hand to each other.

use super::types::{RefId, References};
use crate::model::{Insn, Pc, Reg, Storage, Type};

/// The cause of a rejection.
pub(super) type Cause = String;

/// A cause with its place.
pub(super) struct Fault {
    pub pc: Pc,
    pub cause: Cause,
}

/// The result of type inference: the checks that need the class hierarchy, and the edits to make.
pub(super) struct Inference {
    pub references: References,
    pub notes: Vec<(Pc, Note)>,
}

/// How an instruction uses a reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Value,
    /// The object of a field access or a virtual call. It only has to be of the class that declares the member.
    Receiver,
}

/// Something to check or change at an instruction.
pub(super) enum Note {
    /// `register` holds a `value`, and is used as a `target`.
    Use {
        register: Reg,
        value: RefId,
        target: Type,
        role: Role,
    },
    /// A constructor of `owner` is called on an object that expects one of `from`, so those between are skipped.
    SkipsConstructors {
        from: Type,
        owner: Type,
    },
    /// The true type of the field or element.
    Storage(Storage),
    Replace(Insn),
}
