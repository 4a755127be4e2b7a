//! Classes, members and instructions, whatever kind of file they came from.

mod annotation;
mod class;
mod code;
mod insn;
mod names;
mod primitives;
mod registers;
mod rename;
pub(crate) mod var_handle;
pub(crate) mod well_known;

pub use annotation::{
    Annotation, CallSite, EncodedValue, HandleKind, HandleTarget, MethodHandle, SystemAnnotation, Visibility,
};
pub use class::{AccessFlags, Class, Field, InnerClass, Method, Nesting};
pub use code::{Code, CodeSource, Handler, LineEntry, LocalVariable, TryRange};
pub use insn::{ArrayData, BinaryOp, CompareKind, Condition, Insn, InvokeKind, Operand, Pc, Reg, SwitchTable, UnaryOp};
pub use names::{FieldRef, JavaString, MethodRef, Name, Proto, Type};
pub use primitives::{Numeric, Storage, Width};
