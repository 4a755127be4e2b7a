//! Methods in the form that the interpreter runs, with the profile that it keeps in them.
//!
//! A method is decoded once into one fixed-size operation for each instruction. An operation that names something is
//! resolved when it first runs, and then rewritten to a form that holds the answer. This module is data alone: the
//! interpreter writes it, and the JIT reads it.

mod body;
mod decode;
mod ops;
mod profile;

pub(crate) use body::{Body, Thresholds};
pub(crate) use decode::by_storage;
pub(crate) use ops::{Op, Opcode};
