//! An optimizing compiler for DEX bytecode.
//!
//! A method flows one way: [`bytecode`] is read and verified, built into typed SSA, optimized, and
//! lowered through Cranelift. The compiler knows a runtime only through [`host::Host`], and the code
//! that it emits relies only on the layouts in [`abi`].
//!
//! Compiling is safe whatever a host answers. Running the code is `unsafe`: it trusts the host's answers, and that
//! the bytecode was verified.
//!
//! The feature `disassembly` adds the disassemblers that [`report::Detail::asm`] needs.
//!
//! Start at [`Compiler`]. The example `tiny_host` is a whole host in one file: it compiles a method, runs
//! the code, and finishes a frame that deoptimizes. `jit_module` puts the code into a `JITModule` of Cranelift.
//!
//! ```
//! use dexlift_compiler::{Compiler, Inlining, Options, Target};
//!
//! let mut options = Options::default();
//! options.inlining = Inlining::Constructors;
//! options.disabled_passes.push("unroll".into());
//! assert!(Compiler::new(Target::Aarch64, options.clone()).is_ok());
//!
//! options.disabled_passes.push("no-such-pass".into());
//! assert!(Compiler::new(Target::Aarch64, options).is_err());
//! ```

#![deny(unsafe_code)]

mod analysis;
pub mod codegen;
mod compiler;
mod contract;
mod ir;
mod opt;
pub mod outline;
pub mod report;
mod ssa;
mod trace;
mod validate;

pub use analysis::live_registers::LiveRegisters;
pub use compiler::{Compiler, Target};
pub use contract::{Checks, CompileError, Entry, Inlining, MOST_STEPS, Options, Pass, abi, host, pass_names};
#[doc(inline)]
pub use dexlift_bytecode as bytecode;
