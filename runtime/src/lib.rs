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

#![deny(unsafe_code)]

mod api;
mod classes;
#[cfg(feature = "cli")]
pub mod cli;
mod decoded;
mod exec;
mod files;
mod gaps;
mod jit;
mod math;
mod memory;
mod natives;
mod objects;
mod random;
mod streams;
pub mod strings;

pub use api::{Builder, Call, Canceller, Capture, Error, Exception, Inspector, Method, Object, Value, Vm};
pub use classes::{JdkChoice, Platform};
#[doc(hidden)]
pub use classes::{android_classes, patched};
/// The readers and the compiler, whose types appear in this crate's API.
pub use dexlift_compiler as compiler;
pub use gaps::Influence;
pub use jit::{Event, Mode, Stats, Tiering};
pub use memory::Collection;
