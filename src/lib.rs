//! An optimizing compiler for DEX bytecode.
//!
//! A method flows one way: [`bytecode`] is read and verified, built into typed SSA, optimized, and
//! lowered through Cranelift. The compiler knows a runtime only through [`host::Host`], and the code
//! that it emits relies only on the layouts in [`abi`].

pub mod abi;
pub mod bytecode;
pub mod codegen;
mod compiler;
pub mod host;
mod ir;
mod opt;
mod options;
pub mod report;
mod ssa;
mod text;

pub use compiler::{CompileError, Compiler, Entry, Target};
pub use opt::pass_names;
pub use options::{Checks, Inlining, Options};
