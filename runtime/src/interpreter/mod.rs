//! The interpreter: the reference for what bytecode means, and the source of profiles.
//!
//! A method is decoded once into one fixed-size operation for each instruction. An operation that names
//! something is resolved when it first runs, and then rewritten to a form that holds the answer. Calls between
//! interpreted methods push a frame and stay in the same loop.

mod body;
mod calls;
mod decode;
mod execute;
mod link;
mod ops;
mod profile;
mod slow;

pub(crate) use body::Body;
pub(crate) use ops::Cursor;

use crate::vm::{Frame, Result, Thread, Thrown};

/// Runs the frames above `floor` until all have returned. The top one goes on at its instruction, with
/// `result` for a `move-result` there; or, if that is an error, the pending exception is thrown in it.
pub(crate) fn run(t: &mut Thread<'_>, floor: Frame, mut result: Result<u64>) -> Result<u64> {
    loop {
        let last = match result {
            Ok(bits) => bits,
            Err(Thrown) => slow::unwind(t, floor)?,
        };
        result = execute::execute(t, floor, last);
        if result.is_ok() {
            return result;
        }
    }
}
