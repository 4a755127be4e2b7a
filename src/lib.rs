//! An optimizing compiler for DEX bytecode.
//!
//! A method flows one way: [`bytecode`] is read and verified, built into typed SSA, optimized, and
//! lowered through Cranelift. The compiler knows a runtime only through [`host::Host`], and the code
//! that it emits relies only on the layouts in [`abi`].
//!
//! Start at [`Compiler`]. The example `tiny_host` is a whole host in one file: it compiles a method, runs
//! the code, and finishes a frame that deoptimizes.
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

pub mod abi;
pub mod codegen;
mod compiler;
pub mod host;
mod ir;
mod opt;
mod options;
pub mod report;
mod ssa;

pub use compiler::{CompileError, Compiler, Entry, Target};
#[doc(inline)]
pub use dexlift_bytecode as bytecode;
use dexlift_bytecode::text;
pub use opt::pass_names;
pub use options::{Checks, Inlining, Options};
