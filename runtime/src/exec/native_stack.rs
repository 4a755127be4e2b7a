//! The machine's stack, on which compiled code and the runtime itself run. The VM makes each one, so it knows the size.

use crate::memory::Mutator;
pub(super) use crate::memory::stack_pointer as here;

/// The most that guest calls may use, so that runaway recursion ends soon.
pub const GUEST_BYTES: usize = 8 << 20;
/// What is kept below the limit, for the runtime's work and the embedder's methods at the deepest frame.
pub const HEADROOM: usize = 2 << 20;
/// The part of the headroom that guest code may use while a `StackOverflowError` is made.
pub(super) const RESERVE: usize = 64 << 10;

/// Whether the calling thread has gone past its limit.
#[inline(always)]
pub(super) fn is_full(mutator: &Mutator) -> bool {
    here() < mutator.stack_limit()
}
