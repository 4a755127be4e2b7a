//! Functions that compiled code calls directly. None of them is a safepoint.

use crate::contract::abi::{CARD_SHIFT, DIRTY_CARD};

pub extern "C" fn float_remainder(a: f32, b: f32) -> f32 {
    a % b
}

pub extern "C" fn double_remainder(a: f64, b: f64) -> f64 {
    // Scripting languages keep integers in doubles, and the general remainder is slow.
    let (dividend, divisor) = (a.abs() as u32, b.abs() as u32);
    if f64::from(dividend) == a.abs() && f64::from(divisor) == b.abs() && divisor != 0 {
        return f64::from(dividend % divisor).copysign(a);
    }
    a % b
}

/// # Safety
///
/// Both ranges lie inside arrays.
pub unsafe extern "C" fn copy_bytes(to: *mut u8, from: *const u8, count: usize) {
    // SAFETY: the caller has checked the bounds.
    unsafe { std::ptr::copy(from, to, count) }
}

/// Sets `count` elements of `N` bytes to the low bytes of `bits`.
///
/// # Safety
///
/// They lie inside an array.
unsafe extern "C" fn fill<const N: usize>(to: *mut u8, bits: u64, count: usize) {
    let element: [u8; N] = std::array::from_fn(|index| bits.to_le_bytes()[index]);
    // SAFETY: the caller has checked the bounds.
    (0..count).for_each(|index| unsafe { to.cast::<[u8; N]>().add(index).write(element) });
}

/// Indexed by the base-2 logarithm of an element's size.
pub static FILLS: [unsafe extern "C" fn(*mut u8, u64, usize); 4] = [fill::<1>, fill::<2>, fill::<4>, fill::<8>];

/// Copies references whole, so that a racing thread never sees half of one, and marks their cards.
///
/// # Safety
///
/// Both ranges lie inside arrays of references, and `address` is `to` as an offset into the space.
pub unsafe extern "C" fn copy_references(to: *mut u32, from: *const u32, count: usize, cards: *mut u8, address: usize) {
    /// Moves as one instruction, and needs no more alignment than a reference has.
    #[derive(Clone, Copy)]
    #[repr(C, packed(4))]
    struct Pair(u64);

    if count == 0 {
        return;
    }
    // SAFETY: the caller has checked the bounds, and the table has a card for every address.
    unsafe {
        let pair =
            |index: usize| to.cast::<Pair>().add(index).write_volatile(from.cast::<Pair>().add(index).read_volatile());
        let odd_one =
            || (count / 2 * 2..count).for_each(|index| to.add(index).write_volatile(from.add(index).read_volatile()));
        if to.cast_const() <= from {
            (0..count / 2).for_each(pair);
            odd_one();
        } else {
            odd_one();
            (0..count / 2).rev().for_each(pair);
        }
        for card in address >> CARD_SHIFT..=(address + 4 * count - 1) >> CARD_SHIFT {
            cards.add(card).write_volatile(DIRTY_CARD);
        }
    }
}
