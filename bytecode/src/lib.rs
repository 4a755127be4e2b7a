//! One model of classes and DEX instructions, the readers that fill it, and a verifier. It is safe Rust throughout, and
//! made for hostile input: bad input gives an error with its place, and all work is bounded by the [`limits`].
//!
//! A [`Program`] reads DEX files, smali, class files, APKs, app bundles, JARs and folders. All give the same [`Class`],
//! and a class file's stack code is translated to DEX's registers. This lists the strings that a program loads:
//!
//! ```
//! use dexlift_bytecode::{Insn, Program};
//!
//! let smali = r#"
//!     .class public LKeys;
//!     .super Ljava/lang/Object;
//!     .method static key()Ljava/lang/String;
//!         .locals 1
//!         const-string v0, "secret"
//!         return-object v0
//!     .end method"#;
//! let mut program = Program::default();
//! program.add_bytes("Keys.smali", smali.into())?; // Or `add_path("app.apk".as_ref())`.
//!
//! let mut strings = Vec::new();
//! for class in program.class_names().filter_map(|name| program.class(name)) {
//!     for code in class?.methods.iter().filter_map(|method| method.code.as_ref()) {
//!         for insn in code.load()?.insns {
//!             if let Insn::ConstString { text, .. } = insn {
//!                 strings.push(String::from_utf16_lossy(&text));
//!             }
//!         }
//!     }
//! }
//! assert_eq!(strings, ["secret"]);
//! # Ok::<(), dexlift_bytecode::ReadError>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read the classes of a JDK | [`Jdk`] |
//! | Check a method's types, as a VM must before it runs it | [`verify()`], with a [`Hierarchy`] |
//! | Turn lambdas and other `invoke-custom` sites into plain calls | [`lower_call_sites`] |
//! | Print a class | [`smali::print_class`] |

#![forbid(unsafe_code)]

// The modules are in layers. Each may use only those of the groups above its own.
pub mod limits;
pub mod text;

mod error;

mod model;

mod call_sites;
mod opcodes;
mod verify;

mod reading;

pub mod classfile;
mod dex;
pub mod smali;

mod input;
mod jdk;

pub use call_sites::{accessor_class, lambda_class, lower_call_sites, proxy_class};
pub use error::{Place, ReadError};
pub use input::{Program, Resource, files_below, has_extension};
pub use jdk::{Jdk, Module};
pub use model::*;
pub use verify::{Hierarchy, VerifyError, verify};
