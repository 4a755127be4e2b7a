//! How an opcode's operands are laid out.

/// An instruction format, named as in the DEX specification. `F21hw` is 21h with a 64-bit literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Format {
    F10x, F12x, F11n, F11x, F10t,
    F20t, F22x, F21t, F21s, F21h, F21hw, F21c, F23x, F22b, F22t, F22s, F22c,
    F30t, F32x, F31i, F31t, F31c, F35c, F3rc,
    F45cc, F4rcc, F51l,
}

/// The position of an operand, in bits from the start of its instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    pub start: u32,
    pub width: u32,
}

impl Bits {
    pub fn unsigned(self, word: u128) -> u64 {
        (word >> self.start) as u64 & (u64::MAX >> (64 - self.width))
    }

    pub fn signed(self, word: u128) -> i64 {
        self.wrap(self.unsigned(word) as i64)
    }

    /// The signed value that is left of `value` in this many bits.
    pub fn wrap(self, value: i64) -> i64 {
        value << (64 - self.width) >> (64 - self.width)
    }
}

/// The register operands of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Registers {
    Fixed(&'static [Bits]),
    /// Up to five of the first sixteen.
    List,
    /// Up to 255 in a row.
    Range,
}

/// The operand that follows the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    /// A literal, to be shifted left by the second value.
    Literal(Bits, u32),
    /// A distance in code units.
    Target(Bits),
    /// An index into one of the file's tables.
    Index(Bits),
}

const fn bits(start: u32, width: u32) -> Bits {
    Bits { start, width }
}

impl Format {
    /// How many registers a [`Registers::List`] has, and where they are.
    pub const LIST: (Bits, [Bits; 5]) = (bits(12, 4), [bits(32, 4), bits(36, 4), bits(40, 4), bits(44, 4), bits(8, 4)]);
    /// How many registers a [`Registers::Range`] has, and the first.
    pub const RANGE: (Bits, Bits) = (bits(8, 8), bits(32, 16));
    /// The prototype index of `invoke-polymorphic`.
    pub const PROTO: Bits = bits(48, 16);

    /// The size in code units.
    pub fn units(self) -> u32 {
        use Format::*;
        match self {
            F10x | F12x | F11n | F11x | F10t => 1,
            F20t | F22x | F21t | F21s | F21h | F21hw | F21c | F23x | F22b | F22t | F22s | F22c => 2,
            F30t | F32x | F31i | F31t | F31c | F35c | F3rc => 3,
            F45cc | F4rcc => 4,
            F51l => 5,
        }
    }

    pub fn registers(self) -> Registers {
        use Format::*;
        Registers::Fixed(match self {
            F10x | F10t | F20t | F30t => &[],
            F11n => const { &[bits(8, 4)] },
            F12x | F22t | F22s | F22c => const { &[bits(8, 4), bits(12, 4)] },
            F11x | F21t | F21s | F21h | F21hw | F21c | F31i | F31t | F31c | F51l => const { &[bits(8, 8)] },
            F22x => const { &[bits(8, 8), bits(16, 16)] },
            F22b => const { &[bits(8, 8), bits(16, 8)] },
            F23x => const { &[bits(8, 8), bits(16, 8), bits(24, 8)] },
            F32x => const { &[bits(16, 16), bits(32, 16)] },
            F35c | F45cc => return Registers::List,
            F3rc | F4rcc => return Registers::Range,
        })
    }

    pub fn tail(self) -> Tail {
        use Format::*;
        match self {
            F10x | F12x | F11x | F22x | F23x | F32x => Tail::None,
            F11n => Tail::Literal(bits(12, 4), 0),
            F22b => Tail::Literal(bits(24, 8), 0),
            F21s | F22s => Tail::Literal(bits(16, 16), 0),
            F21h => Tail::Literal(bits(16, 16), 16),
            F21hw => Tail::Literal(bits(16, 16), 48),
            F31i => Tail::Literal(bits(16, 32), 0),
            F51l => Tail::Literal(bits(16, 64), 0),
            F10t => Tail::Target(bits(8, 8)),
            F20t | F21t | F22t => Tail::Target(bits(16, 16)),
            F30t | F31t => Tail::Target(bits(16, 32)),
            F21c | F22c | F35c | F3rc | F45cc | F4rcc => Tail::Index(bits(16, 16)),
            F31c => Tail::Index(bits(16, 32)),
        }
    }

    /// Whether the format has room for these registers.
    pub fn holds_registers(self, registers: &[u16]) -> bool {
        match self.registers() {
            Registers::Fixed(fields) => {
                fields.len() == registers.len()
                    && fields.iter().zip(registers).all(|(field, &register)| u32::from(register) >> field.width == 0)
            }
            Registers::List => registers.len() <= 5 && registers.iter().all(|&register| register < 16),
            Registers::Range => {
                registers.len() <= 255 && registers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
            }
        }
    }

    /// Whether the format has room for this literal.
    pub fn holds_literal(self, value: i64) -> bool {
        matches!(self.tail(), Tail::Literal(field, shift) if field.wrap(value >> shift) << shift == value)
    }
}
