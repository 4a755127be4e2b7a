//! The JVM's frame during translation: where each value is, and the little that must be known of it.
//!
//! Each slot of the operand stack has a register, its *home*, numbered by its depth. Pushing a local, a constant or a
//! duplicate emits no move: the stack entry only records where the value is, and the instruction that pops it reads it
//! there. A duplicate refers to a deeper entry, which is popped later and so stays valid. An entry is moved to its home
//! only when the local that it refers to is written, or at a jump.

use super::fault::{Fault, Result};
use crate::model::{Insn, Reg, Storage, Type, Width};

/// What is known of a value beyond its width: enough to tell arrays of booleans from arrays of bytes, and to
/// leave out the narrowing that the JVM does, where that would change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Unknown,
    Null,
    /// An int in the range of each of these types, as a set of [`Fact::bit`]s.
    Fits(u8),
    /// An array of booleans with this many dimensions.
    Booleans(u8),
}

impl Fact {
    fn bit(storage: Storage) -> u8 {
        match storage {
            Storage::Boolean => 1,
            Storage::Byte => 2,
            Storage::Char => 4,
            Storage::Short => 8,
            _ => 0,
        }
    }

    fn of_range(low: i64, high: i64) -> Self {
        let ranges = [
            (Storage::Boolean, 0, 1),
            (Storage::Byte, -0x80, 0x7f),
            (Storage::Char, 0, 0xffff),
            (Storage::Short, -0x8000, 0x7fff),
        ];
        let holding = ranges.into_iter().filter(|&(_, min, max)| min <= low && high <= max);
        Self::of_bits(holding.map(|(storage, ..)| Self::bit(storage)).sum())
    }

    fn of_bits(bits: u8) -> Self {
        if bits == 0 { Self::Unknown } else { Self::Fits(bits) }
    }

    pub(super) fn of_constant(width: Width, bits: i64) -> Self {
        match width {
            Width::Single => Self::of_range(bits, bits),
            Width::Wide => Self::Unknown,
            Width::Reference => Self::Null,
        }
    }

    pub(super) fn of_storage(storage: Storage) -> Self {
        match storage {
            Storage::Boolean => Self::of_range(0, 1),
            Storage::Byte => Self::of_range(-0x80, 0x7f),
            _ => Self::of_bits(Self::bit(storage)),
        }
    }

    pub(super) fn of_type(ty: &Type) -> Self {
        match ty.descriptor().as_bytes() {
            [b'[', .., b'Z'] => Self::Booleans((ty.descriptor().len() - 1) as u8),
            _ => ty.storage().map_or(Self::Unknown, Self::of_storage),
        }
    }

    /// What holds for an element of this array of references.
    pub(super) fn element(self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Booleans(dimensions @ 2..) => Self::Booleans(dimensions - 1),
            _ => Self::Unknown,
        }
    }

    /// Whether narrowing to `storage` would leave the value as it is.
    pub(super) fn fits(self, storage: Storage) -> bool {
        let bit = Self::bit(storage);
        bit == 0 || matches!(self, Self::Fits(bits) if bits & bit != 0)
    }

    /// What holds for a value that is one or the other.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fits(first), Self::Fits(second)) => Self::of_bits(first & second),
            (Self::Null, array @ Self::Booleans(_)) | (array @ Self::Booleans(_), Self::Null) => array,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

/// Where a value on the stack can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Register(Reg),
    Constant(i64),
}

/// A value on the operand stack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) width: Width,
    pub(super) fact: Fact,
    pub(super) location: Location,
    pub(super) home: Reg,
}

/// How many slots, and so registers, a value takes.
pub(super) fn slots(width: Width) -> u16 {
    if width == Width::Wide { 2 } else { 1 }
}

impl Entry {
    /// The instruction that copies the value to `dst`, unless it is there.
    pub(super) fn copy_to(&self, dst: Reg) -> Option<Insn> {
        Some(match self.location {
            Location::Register(src) if src == dst => return None,
            Location::Register(src) => Insn::Move { width: self.width, dst, src },
            Location::Constant(bits) if self.width == Width::Wide => Insn::ConstWide { dst, bits },
            Location::Constant(bits) => Insn::Const { dst, bits: bits as i32 },
        })
    }

    /// Moves the value to its home, and gives the instruction that this takes.
    pub(super) fn settle(&mut self) -> Option<Insn> {
        let copy = self.copy_to(self.home);
        self.location = Location::Register(self.home);
        copy
    }

    /// Whether writing a value of `width` to `dst` would destroy this one.
    pub(super) fn overlaps(&self, dst: Reg, width: Width) -> bool {
        matches!(self.location, Location::Register(src) if src < dst + slots(width) && dst < src + slots(self.width))
    }
}

/// The locals and the operand stack.
#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub(super) locals: Vec<Fact>,
    pub(super) stack: Vec<Entry>,
}

impl Frame {
    /// The number of slots in use, which is the home of the next value.
    pub(super) fn depth(&self) -> Reg {
        self.stack.last().map_or(0, |top| top.home + slots(top.width))
    }

    pub(super) fn pop(&mut self, width: Width) -> Result<Entry> {
        match self.stack.pop() {
            Some(entry) if entry.width == width => Ok(entry),
            Some(_) => Err(Fault::new("the value on the stack is of the wrong kind")),
            None => Err(Fault::new("the stack is empty")),
        }
    }

    /// The position of the first of the entries that fill the top `count` slots.
    pub(super) fn top_slots(&self, count: u16) -> Result<usize> {
        let home = self.depth().checked_sub(count).ok_or_else(|| Fault::new("the stack is too shallow"))?;
        let position = self.stack.iter().rposition(|entry| entry.home == home);
        position.ok_or_else(|| Fault::new("an instruction splits a long or a double"))
    }

    /// Widens this frame so that it also describes another path. Tells whether it changed.
    pub(super) fn absorb(&mut self, locals: &[Fact], stack: &[Entry]) -> Result<bool> {
        if !self.stack.iter().map(|entry| entry.width).eq(stack.iter().map(|entry| entry.width)) {
            return Err(Fault::new("paths meet with different stacks"));
        }
        let known = self.locals.iter_mut().chain(self.stack.iter_mut().map(|entry| &mut entry.fact));
        let mut changed = false;
        for (known, fact) in known.zip(locals.iter().chain(stack.iter().map(|entry| &entry.fact))) {
            let merged = known.or(*fact);
            changed |= std::mem::replace(known, merged) != merged;
        }
        Ok(changed)
    }
}
