//! Words, punctuation and quoted text. What a word means depends on where it stands, so there are no tokens.

use std::borrow::Cow;

use crate::reading::fault::{Fault, Result, bail};
use crate::text::one_line;

/// A position in smali text. Space and comments are skipped before each thing that is read.
pub(super) struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
    counted_to: usize,
    line: u32,
}

/// A line ends at either of these, or at the pair.
pub(super) const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// How many lines end in `text`.
pub(super) fn line_ends(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let ends_line = |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(|&at| ends_line(at)).count() as u32
}

/// Whether a byte can be part of a name. Every character outside ASCII can.
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'-' | b'_' | 0x80..)
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, counted_to: 0, line: 1 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The position of whatever comes next.
    pub fn start(&mut self) -> usize {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            if !self.rest().starts_with('#') {
                return self.at;
            }
            self.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        }
    }

    /// The line of the current position, which must not be before that of the last call.
    pub fn line(&mut self) -> u32 {
        self.line += line_ends(&self.text[self.counted_to..self.at]);
        self.counted_to = self.at;
        self.line
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.start();
        self.rest().bytes().next()
    }

    /// `belongs` must treat all bytes outside ASCII alike.
    pub fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| !belongs(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Takes `text` if it follows with no space before it.
    pub fn eat_adjacent(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let before = self.at;
        self.start();
        let found = self.eat_adjacent(text);
        if !found {
            self.at = before;
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// The error for a missing `what`. It points at the next word, or at the end of this line if no word is left on it.
    pub fn expected(&mut self, what: &str) -> Fault {
        let before = self.at;
        let at = self.start();
        let is_mid_line = before > 0 && !self.text.as_bytes()[before - 1].is_ascii_whitespace();
        match self.rest().split_ascii_whitespace().next() {
            None => Fault::new(self.text.trim_end().len(), format!("expected {what}, but the file ends")),
            Some(_) if is_mid_line && self.text[before..at].contains(LINE_ENDS) => {
                Fault::new(before, format!("expected {what}, but the line ends"))
            }
            Some(found) => Fault::new(at, format!("expected {what}, found `{}`", clip(found))),
        }
    }

    /// A directive, an opcode, a modifier or a number; empty if none follows.
    pub fn word(&mut self) -> &'a str {
        self.start();
        self.take_while(|byte| is_name_byte(byte) || matches!(byte, b'.' | b'/' | b'+'))
    }

    /// Takes these words if they come next.
    pub fn eat_words(&mut self, words: &[&str]) -> bool {
        let before = self.at;
        let found = words.iter().all(|word| self.word() == *word);
        if !found {
            self.at = before;
        }
        found
    }

    /// Reads a word and gives what `meaning` makes of it.
    pub fn word_as<T>(&mut self, what: &str, meaning: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let before = self.at;
        meaning(self.word()).ok_or_else(|| {
            self.at = before;
            self.expected(what)
        })
    }

    /// The bytes that `belongs` takes, and any others between backticks, which are dropped.
    pub fn take_quotable(&mut self, belongs: impl Fn(u8) -> bool) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(self.take_while(&belongs));
        while self.eat_adjacent("`") {
            text += self.take_while(|byte| !matches!(byte, b'`' | b'\n'));
            self.eat_adjacent("`");
            text += self.take_while(&belongs);
        }
        text
    }

    /// The text between two `quote`s, as UTF-16.
    pub fn quoted(&mut self, quote: u8) -> Result<Vec<u16>> {
        if self.peek() != Some(quote) {
            return Err(self.expected("a string"));
        }
        let opening = self.at;
        self.at += 1;
        let mut units = Vec::new();
        loop {
            units.extend(self.take_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\n')).encode_utf16());
            match self.rest().bytes().next() {
                Some(b'\\') => units.push(self.escape()?),
                Some(byte) if byte == quote => {
                    self.at += 1;
                    return Ok(units);
                }
                _ => bail!(opening, "this quote is not closed on its line"),
            }
        }
    }

    fn escape(&mut self) -> Result<u16> {
        let (unit, length) = match self.rest().as_bytes().get(1) {
            Some(b'b') => (8, 2),
            Some(b't') => (9, 2),
            Some(b'n') => (10, 2),
            Some(b'f') => (12, 2),
            Some(b'r') => (13, 2),
            Some(&byte @ (b'\'' | b'"' | b'\\')) => (byte.into(), 2),
            Some(b'u') => {
                let digits = self.rest().get(2..6).filter(|digits| !digits.starts_with('+'));
                match digits.map(|digits| u16::from_str_radix(digits, 16)) {
                    Some(Ok(unit)) => (unit, 6),
                    _ => bail!(self.at, "`\\u` needs four hexadecimal digits"),
                }
            }
            _ => bail!(self.at, "unknown escape sequence"),
        };
        self.at += length;
        Ok(unit)
    }
}

/// A piece of the input, made fit for a message.
pub(super) fn clip(text: &str) -> String {
    one_line(text.chars().take(60).collect::<String>())
}
