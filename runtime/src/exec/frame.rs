//! The frame of an interpreted method.
//!
//! A register is a 64-bit slot. Its low half holds 32 bits of a value, and its high half is 1 if those are a
//! reference. Zero is therefore both null and the number 0.
//!
//! A frame sees its stack through a window that is as long as any register number can reach. So every access is within
//! the stack's memory by its type, and none needs a check. The slots are atomic only because the collector visits them
//! from another thread; relaxed accesses are plain moves.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dexlift_compiler::bytecode::{Insn, Pc, Reg, Width};

use crate::decoded::Body;
use crate::memory::Ref;

/// The slots of a window: the pc, every register, and the upper half of a wide value in the last.
pub(super) const WINDOW: usize = 1 + (Reg::MAX as usize + 1) + 1;
/// This many registers are cleared whatever the frame's size, which is quicker than a loop.
const SMALL_FRAME: usize = 8;
const REFERENCE_TAG: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(super) struct Frame<'vm> {
    pub body: &'vm Body,
    window: &'vm [AtomicU64; WINDOW],
}

impl<'vm> Frame<'vm> {
    /// A frame at the method's first instruction, with zero in every register. The window must be free.
    #[inline(always)]
    pub fn new(body: &'vm Body, window: &'vm [AtomicU64; WINDOW]) -> Self {
        let clear = |slot: &AtomicU64| slot.store(0, Relaxed);
        window[..=SMALL_FRAME].iter().for_each(clear);
        if usize::from(body.registers) > SMALL_FRAME {
            window[SMALL_FRAME + 1..=usize::from(body.registers)].iter().for_each(clear);
        }
        Self { body, window }
    }

    /// The index of the instruction that the frame is running.
    #[inline(always)]
    pub fn pc(self) -> Pc {
        self.window[0].load(Relaxed) as Pc
    }

    #[inline(always)]
    pub fn set_pc(self, pc: Pc) {
        self.window[0].store(pc.into(), Relaxed);
    }

    /// The instruction that the frame is running.
    pub fn insn(self) -> &'vm Insn {
        &self.body.code.insns[self.pc() as usize]
    }

    /// A register as it is, to be copied to another.
    #[inline(always)]
    pub fn slot(self, register: Reg) -> u64 {
        self.window[1 + usize::from(register)].load(Relaxed)
    }

    #[inline(always)]
    pub fn set_slot(self, register: Reg, slot: u64) {
        self.window[1 + usize::from(register)].store(slot, Relaxed);
    }

    #[inline(always)]
    fn upper_half(self, register: Reg) -> &'vm AtomicU64 {
        &self.window[2 + usize::from(register)]
    }

    #[inline(always)]
    pub fn get<T: Register>(self, register: Reg) -> T {
        T::read(self, register)
    }

    #[inline(always)]
    pub fn set<T: Register>(self, register: Reg, value: T) {
        value.write(self, register);
    }

    #[inline(always)]
    pub fn bits(self, register: Reg, width: Width) -> u64 {
        if width == Width::Wide { self.get(register) } else { self.get::<u32>(register).into() }
    }

    #[inline(always)]
    pub fn set_bits(self, register: Reg, width: Width, bits: u64) {
        match width {
            Width::Single => self.set(register, bits as u32),
            Width::Wide => self.set(register, bits),
            Width::Reference => self.set(register, Ref(bits as u32)),
        }
    }

    pub fn holds_reference(self, register: Reg) -> bool {
        self.slot(register) >= REFERENCE_TAG
    }
}

/// A value that one or two registers can hold.
pub(super) trait Register: Sized {
    fn read(frame: Frame<'_>, register: Reg) -> Self;
    fn write(self, frame: Frame<'_>, register: Reg);
}

impl Register for u32 {
    #[inline(always)]
    fn read(frame: Frame<'_>, register: Reg) -> Self {
        frame.slot(register) as u32
    }

    #[inline(always)]
    fn write(self, frame: Frame<'_>, register: Reg) {
        frame.set_slot(register, self.into());
    }
}

impl Register for Ref {
    #[inline(always)]
    fn read(frame: Frame<'_>, register: Reg) -> Self {
        Ref(frame.get(register))
    }

    #[inline(always)]
    fn write(self, frame: Frame<'_>, register: Reg) {
        frame.set_slot(register, REFERENCE_TAG | u64::from(self.0));
    }
}

impl Register for u64 {
    #[inline(always)]
    fn read(frame: Frame<'_>, register: Reg) -> Self {
        frame.upper_half(register).load(Relaxed) << 32 | u64::from(frame.get::<u32>(register))
    }

    #[inline(always)]
    fn write(self, frame: Frame<'_>, register: Reg) {
        frame.set(register, self as u32);
        frame.upper_half(register).store(self >> 32, Relaxed);
    }
}

macro_rules! register_as_bits {
    ($($ty:ty: $bits:ty, $from:expr, $to:expr;)*) => {$(
        impl Register for $ty {
            #[inline(always)]
            fn read(frame: Frame<'_>, register: Reg) -> Self {
                $from(frame.get::<$bits>(register))
            }

            #[inline(always)]
            fn write(self, frame: Frame<'_>, register: Reg) {
                frame.set::<$bits>(register, $to(self));
            }
        }
    )*};
}
register_as_bits! {
    i32: u32, u32::cast_signed, i32::cast_unsigned;
    i64: u64, u64::cast_signed, i64::cast_unsigned;
    f32: u32, f32::from_bits, f32::to_bits;
    f64: u64, f64::from_bits, f64::to_bits;
}
