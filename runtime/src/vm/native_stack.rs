//! The machine's stack, on which compiled code and the runtime itself run.

use std::cell::OnceCell;

pub(crate) use crate::threads::stack_pointer as here;

/// The most that guest calls may use, so that runaway recursion ends soon.
pub(super) const GUEST_BYTES: usize = 8 << 20;
/// What is kept below the limit, for the runtime's work at the deepest frame.
pub(super) const HEADROOM: usize = 384 << 10;
/// The part of the headroom that guest code may use while a `StackOverflowError` is made.
pub(super) const RESERVE: usize = 64 << 10;

/// The lowest stack pointer with which the current thread may enter a method, if it may use so many bytes.
pub(super) fn limit(bytes: usize) -> usize {
    thread_local! {
        // Finding the first thread's stack reads a file.
        static LOWEST: OnceCell<Option<usize>> = const { OnceCell::new() };
    }
    let lowest = LOWEST.with(|lowest| *lowest.get_or_init(lowest_address)).filter(|&lowest| lowest < here());
    let lowest = lowest.unwrap_or_else(|| here().saturating_sub(2 * HEADROOM));
    (lowest + HEADROOM).max(here().saturating_sub(bytes))
}

#[cfg(not(target_vendor = "apple"))]
fn lowest_address() -> Option<usize> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (mut address, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read only once they are filled, and then destroyed.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &mut address, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (status == 0).then(|| address.addr())
    }
}

#[cfg(target_vendor = "apple")]
fn lowest_address() -> Option<usize> {
    // SAFETY: both only read the current thread's attributes.
    unsafe {
        let thread = libc::pthread_self();
        libc::pthread_get_stackaddr_np(thread).addr().checked_sub(libc::pthread_get_stacksize_np(thread))
    }
}
