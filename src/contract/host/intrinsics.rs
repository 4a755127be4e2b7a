//! The library methods that the compiler can replace.

use crate::bytecode::{Numeric, Storage};

/// A library method whose meaning the compiler knows. The method must still work when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Intrinsic {
    /// `Math.abs`
    Abs(Numeric),
    /// `Math.min`
    Min(Numeric),
    /// `Math.max`
    Max(Numeric),
    /// `Math.sqrt`
    Sqrt,
    /// `Math.floor`
    Floor,
    /// `Math.ceil`
    Ceil,
    /// `Math.rint`
    Rint,
    /// `Math.multiplyHigh`
    MultiplyHigh,
    /// A static `(D)D` or `(DD)D` method that is this pure `extern "C"` function.
    PureMath(usize),
    /// `floatToRawIntBits`, `intBitsToFloat` and their double forms: to the given type.
    Reinterpret(Numeric),
    /// `numberOfLeadingZeros`
    LeadingZeros(Numeric),
    /// `numberOfTrailingZeros`
    TrailingZeros(Numeric),
    /// `bitCount`
    BitCount(Numeric),
    /// `reverseBytes` of an int or a long.
    ReverseBytes(Numeric),
    /// `Object.getClass`
    GetClass,
    /// `Thread.currentThread`
    CurrentThread,
    /// `Reference.reachabilityFence`
    KeepAlive,
    /// `System.arraycopy`
    ArrayCopy,
    /// `Arrays.fill` for an array of this primitive, whole or between two indexes.
    ArrayFill(Storage),
    /// A static `(Object array, int length)Object`: a zeroed array of the class of `array`, which is a
    /// non-null array of references. The length is not negative.
    NewArrayLike,
    /// A full memory fence; the method has no parameters.
    Fence,
    /// A static `(Object, long offset)T`: reads, unchecked, at an offset in a non-null object.
    RawLoad {
        /// `T`
        storage: Storage,
        /// The access is volatile.
        is_volatile: bool,
    },
    /// A static `(Object, long offset, T)V`: writes, unchecked, at an offset in a non-null object.
    /// For a reference, the cards of both the object's start and the slot are marked.
    RawStore {
        /// `T`
        storage: Storage,
        /// The access is volatile.
        is_volatile: bool,
    },
    /// A static `(Object, long offset, T expected, T new)T` for int, long or reference: compares and
    /// exchanges as `RawStore` writes, and returns the value that it found.
    RawCompareExchange(Storage),
    /// A static `(Object, long offset, T new)T` for int, long or reference: exchanges atomically.
    RawExchange(Storage),
    /// A static `(Object, long offset, T delta)T` for int or long: adds atomically, and returns the old value.
    RawFetchAdd(Storage),
}
