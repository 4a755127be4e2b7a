//! Small damage to valid inputs, for the campaigns that have no coverage to guide them.

use crate::Dice;

/// Changes, copies, inserts or drops a few bytes.
pub fn bytes(dice: &Dice, seed: &[u8]) -> Vec<u8> {
    let mut data = seed.to_vec();
    for _ in 0..dice.pick(&[1, 1, 1, 2, 3, 8]) {
        let [at, other] = [(); 2].map(|()| dice.below(data.len()));
        let length = dice.pick(&[1, 2, 4, 8, 40]).min(data.len() - at.max(other));
        match dice.below(16) {
            0..=3 => data[at] ^= 1 << dice.below(8),
            4..=6 => data[at] = data[at].wrapping_add_signed(dice.pick(&[-2, -1, 1, 2])),
            7..=9 => data[at] = dice.bits() as u8,
            10 | 11 => data[at..].iter_mut().zip(dice.int().to_le_bytes()).for_each(|(byte, new)| *byte = new),
            12 | 13 => data.copy_within(other..other + length, at),
            14 => _ = data.splice(at..at, data[other..other + length].to_vec()),
            _ => _ = data.drain(at.max(1)..dice.pick(&[at + length, at + length, data.len()])),
        }
    }
    data
}

/// Changes a few instructions of a program, so that it mostly still parses and often no longer verifies.
pub fn instructions(dice: &Dice, program: &str) -> String {
    let mut lines: Vec<String> = program.lines().map(str::to_owned).collect();
    let is_instruction =
        |line: &str| line.strip_prefix("    ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let places: Vec<usize> = (0..lines.len()).filter(|&index| is_instruction(&lines[index])).collect();
    for _ in 0..dice.between(1, 3) {
        let at = dice.below(places.len());
        let near = places[(at + dice.below(40)).saturating_sub(20).min(places.len() - 1)];
        let (at, model) = (places[at], lines[near].clone());
        match dice.below(6) {
            0 => lines[at] = "    nop".to_owned(),
            1 => lines[at] = model,
            2 => lines.swap(at, near),
            _ => lines[at] = borrow_word(dice, &lines[at], &model),
        }
    }
    lines.join("\n")
}

/// Replaces a register, a label, a class or a member of `line` by one of `model`.
fn borrow_word(dice: &Dice, line: &str, model: &str) -> String {
    let words = |text| <str>::split(text, [' ', ',', '{', '}']).filter(|word| !word.is_empty()).skip(1);
    let alike = |a: &str, b: &str| a != b && a.bytes().next() == b.bytes().next();
    let pairs: Vec<_> = words(line).flat_map(|old| words(model).map(move |new| (old, new))).collect();
    let pairs: Vec<_> = pairs.into_iter().filter(|(old, new)| alike(old, new)).collect();
    if pairs.is_empty() {
        return line.to_owned();
    }
    let (old, new) = dice.pick(&pairs);
    let start = old.as_ptr().addr() - line.as_ptr().addr();
    format!("{}{new}{}", &line[..start], &line[start + old.len()..])
}
