//! Keeps names and strings from an input from steering whatever shows them.

/// Whether a terminal acts on the character instead of showing it. Some reorder the text around them.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text as one line, with its control characters spelled as Java and JSON spell them.
pub fn one_line(text: impl ToString) -> String {
    let text = text.to_string();
    if !text.contains(is_control) {
        return text;
    }
    let spell = |character| match is_control(character) {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    text.chars().map(spell).collect()
}
