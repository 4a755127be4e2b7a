//! The interpreter: the reference for what bytecode means, and the source of profiles.
//!
//! It runs the operations of [`crate::decoded`]. Calls between interpreted methods push a frame and stay in one loop.

mod calls;
mod execute;
mod link;
mod slow;

use super::{Result, Thread, Thrown};

/// Runs the frames above the stack's depth `floor` until all have returned. The top one goes on at its instruction,
/// with `result` for a `move-result` there; or, if that is an error, the pending exception is thrown in it.
pub(super) fn run(t: &mut Thread<'_>, floor: usize, mut result: Result<u64>) -> Result<u64> {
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
