//! Runs Android's DEX bytecode without a device, on an optimizing JIT.
//!
//! Build a [`Vm`] from DEX, APK, JAR, class or smali files, and call its methods with Rust [`Value`]s:
//!
//! ```
//! use dexlift::{Value, Vm};
//!
//! let smali = "
//!     .class LNumbers;
//!     .super Ljava/lang/Object;
//!     .method static square(I)I
//!         .locals 0
//!         mul-int p0, p0, p0
//!         return p0
//!     .end method";
//! let mut vm = Vm::builder().bytes("Numbers.smali", smali).max_heap(16 << 20).build()?;
//! assert_eq!(vm.call("Numbers.square", &[12.into()])?, Value::Int(144));
//! # Ok::<(), dexlift::Error>(())
//! ```

mod api;
mod classes;
#[cfg(feature = "cli")]
pub mod cli;
mod heap;
mod interpreter;
mod jit;
mod library;
mod natives;
mod random;
mod streams;
mod threads;
mod vm;

pub use api::{Builder, Capture, Error, Exception, Inspector, Method, Object, Value, Vm};
/// The readers and the compiler, whose types appear in this crate's API.
pub use dexlift_compiler as compiler;
pub use heap::Collection;
pub use jit::Event;
pub use vm::{Canceller, JdkChoice, Mode, Stats, Tiering};
