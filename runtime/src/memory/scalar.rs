//! The types that fields and array elements can have.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering};

use super::Ref;

/// A number or a reference. Every pattern of bits is a value, and its alignment is at most its size.
pub trait Scalar: Copy + Default + sealed::Access {}

mod sealed {
    use std::sync::atomic::Ordering;

    pub trait Access {
        /// A store to an object needs a card mark.
        const IS_REFERENCE: bool = false;

        /// # Safety
        /// `at` is mapped and aligned.
        unsafe fn load(at: *mut u8, order: Ordering) -> Self;

        /// # Safety
        /// `at` is mapped and aligned.
        unsafe fn store(self, at: *mut u8, order: Ordering);
    }
}

// Guest threads may race, so all access is atomic. Relaxed accesses are plain moves.
macro_rules! scalars {
    ($($type:ty: $atomic:ty, $from_bits:expr, $to_bits:expr $(, $is_reference:expr)?;)*) => {$(
        impl Scalar for $type {}

        impl sealed::Access for $type {
            $(const IS_REFERENCE: bool = $is_reference;)?

            #[inline(always)]
            unsafe fn load(at: *mut u8, order: Ordering) -> Self {
                // SAFETY: the caller's promise.
                $from_bits(unsafe { <$atomic>::from_ptr(at.cast()) }.load(order))
            }

            #[inline(always)]
            unsafe fn store(self, at: *mut u8, order: Ordering) {
                // SAFETY: the caller's promise.
                unsafe { <$atomic>::from_ptr(at.cast()) }.store($to_bits(self), order);
            }
        }
    )*};
}

scalars! {
    u8: AtomicU8, u8::from, u8::from;
    i8: AtomicU8, u8::cast_signed, i8::cast_unsigned;
    u16: AtomicU16, u16::from, u16::from;
    i16: AtomicU16, u16::cast_signed, i16::cast_unsigned;
    u32: AtomicU32, u32::from, u32::from;
    i32: AtomicU32, u32::cast_signed, i32::cast_unsigned;
    u64: AtomicU64, u64::from, u64::from;
    i64: AtomicU64, u64::cast_signed, i64::cast_unsigned;
    f32: AtomicU32, f32::from_bits, f32::to_bits;
    f64: AtomicU64, f64::from_bits, f64::to_bits;
    Ref: AtomicU32, Ref, |object: Ref| object.0, true;
}
