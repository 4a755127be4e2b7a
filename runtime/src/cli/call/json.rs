//! JSON as Java values need it. A string may hold lone surrogates, as encrypted ones often do, and a number keeps
//! its spelling until its type is known. `serde_json` allows neither.

use std::fmt::{self, Write};

use crate::cli::output::is_control;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// A number, `true`, `false` or `null`.
    Word(String),
    String(Vec<u16>),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text };
        let value = parser.value(0).and_then(|value| parser.rest.trim().is_empty().then_some(value).ok_or("the end"));
        value.map_err(|wanted| {
            let column = text[..text.len() - parser.rest.len()].chars().count() + 1;
            format!("not JSON: expected {wanted} in column {column}")
        })
    }

    pub fn word(value: impl ToString) -> Self {
        Self::Word(value.to_string())
    }

    pub fn text(text: &str) -> Self {
        Self::String(text.encode_utf16().collect())
    }

    pub fn texts(texts: &[String]) -> Self {
        Self::Array(texts.iter().map(|text| Self::text(text)).collect())
    }

    pub fn object<const N: usize>(members: [(&str, Self); N]) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

struct Parser<'a> {
    rest: &'a str,
}

/// An error says what was expected.
type Parsed<T> = Result<T, &'static str>;

impl Parser<'_> {
    fn eat(&mut self, character: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Parsed<Json> {
        if depth > MAX_DEPTH {
            Err("less nesting")
        } else if self.eat('"') {
            self.string().map(Json::String)
        } else if self.eat('[') {
            self.list(']', |parser| parser.value(depth + 1)).map(Json::Array)
        } else if self.eat('{') {
            self.list('}', |parser| parser.member(depth + 1)).map(Json::Object)
        } else {
            let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-._".contains(c));
            let word = &std::mem::replace(&mut self.rest, rest);
            Some(&word[..word.len() - rest.len()]).filter(|word| !word.is_empty()).map(Json::word).ok_or("a value")
        }
    }

    fn member(&mut self, depth: usize) -> Parsed<(String, Json)> {
        let key = if self.eat('"') { self.string()? } else { return Err("a key") };
        if self.eat(':') { Ok((String::from_utf16_lossy(&key), self.value(depth)?)) } else { Err("`:`") }
    }

    fn list<T>(&mut self, closing: char, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            if !items.is_empty() && !self.eat(',') {
                return Err("`,` or a closing bracket");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn string(&mut self) -> Parsed<Vec<u16>> {
        let mut units = Vec::new();
        loop {
            let (plain, rest) = self.rest.split_at(self.rest.find(['"', '\\']).ok_or("a closing quote")?);
            units.extend(plain.encode_utf16());
            self.rest = &rest[1..];
            if rest.starts_with('"') {
                return Ok(units);
            }
            let (unit, length) = match self.rest.bytes().next() {
                Some(b'b') => (8, 1),
                Some(b't') => (9, 1),
                Some(b'n') => (10, 1),
                Some(b'f') => (12, 1),
                Some(b'r') => (13, 1),
                // smali escapes single quotes, and its strings get pasted here.
                Some(byte @ (b'"' | b'\\' | b'/' | b'\'')) => (byte.into(), 1),
                Some(b'u') => {
                    let unit = self.rest.get(1..5).and_then(|digits| u16::from_str_radix(digits, 16).ok());
                    (unit.ok_or("four hexadecimal digits")?, 5)
                }
                _ => return Err("an escape sequence"),
            };
            units.push(unit);
            self.rest = &self.rest[length..];
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Word(word) => f.write_str(word),
            Self::String(units) => {
                f.write_char('"')?;
                char::decode_utf16(units.iter().copied()).try_for_each(|decoded| match decoded {
                    Ok(character @ ('"' | '\\' | '\n' | '\r' | '\t')) => write!(f, "{}", character.escape_default()),
                    Ok(character) if is_control(character) => write!(f, "\\u{:04x}", u32::from(character)),
                    Ok(character) => f.write_char(character),
                    Err(error) => write!(f, "\\u{:04x}", error.unpaired_surrogate()),
                })?;
                f.write_char('"')
            }
            Self::Array(items) => {
                f.write_char('[')?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", separator(index)))?;
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}: {value}", separator(index), Self::text(key))?;
                }
                f.write_char('}')
            }
        }
    }
}
