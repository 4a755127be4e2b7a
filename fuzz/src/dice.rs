//! The source of every random choice.

use std::cell::Cell;

/// A stream of choices that a seed or a fuzzer's bytes decide, the same on every machine.
pub struct Dice {
    /// Bytes that decide the first choices, so that a coverage-guided fuzzer can change one choice at a time.
    script: Vec<u8>,
    position: Cell<usize>,
    state: Cell<u64>,
}

impl Dice {
    /// The choices of a seed.
    pub fn seeded(seed: u64) -> Self {
        let dice = Self { state: Cell::new(seed), ..Self::scripted(&[]) };
        dice.state.set(dice.bits());
        dice
    }

    /// Takes its choices from the bytes of `script`, and from a fixed seed once those run out.
    pub fn scripted(script: &[u8]) -> Self {
        Self { script: script.to_vec(), position: Cell::new(0), state: Cell::new(0) }
    }

    /// 64 bits, by SplitMix64.
    pub(crate) fn bits(&self) -> u64 {
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mut bits = self.state.get();
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    pub(crate) fn below(&self, bound: usize) -> usize {
        match self.script[self.position.get()..].first_chunk() {
            Some(&pair) => {
                self.position.set(self.position.get() + pair.len());
                usize::from(u16::from_le_bytes(pair)) % bound
            }
            None => (self.bits() % bound as u64) as usize,
        }
    }

    /// A number from `low` to `high`, both included.
    pub(crate) fn between(&self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub(crate) fn one_in(&self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// An index, with the odds of its weight.
    pub(crate) fn weighted(&self, weights: &[usize]) -> usize {
        let mut rest = self.below(weights.iter().sum());
        let spend = |&weight: &usize| rest.checked_sub(weight).map(|left| rest = left).is_none();
        weights.iter().position(spend).expect("the choice is below the sum")
    }

    /// An int, often an edge case such as 0, -1 or the largest.
    pub(crate) fn int(&self) -> i32 {
        match self.below(8) {
            0 | 1 => 0,
            2 | 3 => self.between(-2, 9),
            4 => (1_i32 << self.below(32)).wrapping_add(self.between(-1, 1)),
            5 => self.pick(&[i32::MIN, i32::MAX, -1, 127, 128, -128, -129, 255, 256, 0x7fff, 0x8000, 0xffff, 0x1_0080]),
            6 => self.between(-300, 300),
            _ => self.bits() as i32,
        }
    }

    pub(crate) fn long(&self) -> i64 {
        match self.below(4) {
            0 | 1 => self.int().into(),
            2 => (1_i64 << self.pick(&[31, 32, 33, 52, 53, 62, 63, 63])).wrapping_add(self.between(-1, 1).into()),
            _ => self.bits() as i64,
        }
    }

    pub(crate) fn double(&self) -> f64 {
        match self.below(4) {
            0 => {
                self.pick(&[0.0, -0.0, 1.0, -1.0, 0.5, 2.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e-320, 1e-42])
            }
            1 => self.long() as f64,
            _ => f64::from(self.between(-400, 400)) / 8.0,
        }
    }
}
