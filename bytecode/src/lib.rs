//! One model of classes and DEX instructions, its readers, and the verifier.

#![forbid(unsafe_code)]

mod annotation;
mod call_sites;
mod class;
pub mod classfile;
mod code;
mod declarations;
mod dex;
mod error;
mod fault;
mod input;
mod insn;
mod jdk;
mod layout;
pub mod limits;
mod mutf8;
mod names;
mod nesting;
mod opcodes;
mod registers;
pub mod smali;
pub mod text;
mod verify;

pub use annotation::{Annotation, CallSite, EncodedValue, HandleKind, HandleTarget, MethodHandle, Visibility};
pub use call_sites::{lower_call_sites, proxy_class};
pub use class::{AccessFlags, Class, Field, InnerClass, Method, Nesting};
pub use code::{Code, CodeSource, Handler, LineEntry, LocalVariable, TryRange};
pub use error::{Place, ReadError};
pub use input::{Program, Resource, files_below, has_extension};
pub use insn::{
    ArrayData, BinaryOp, CompareKind, Condition, Insn, InvokeKind, Numeric, Operand, Pc, Reg, Storage, SwitchTable,
    UnaryOp, Width,
};
pub use jdk::Jdk;
pub use names::{FieldRef, JavaString, MethodRef, Name, Proto, Type};
pub use verify::{Hierarchy, VerifyError, verify};
