//! Printed IR that remembers what its words stand for, so that nobody has to parse it again.

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use crate::bytecode::{FieldRef, MethodRef, Type};
use crate::ir::{Block, Value};

/// A word with a meaning beyond its letters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// What an instruction does, such as `load`.
    Operation,
    Value(Value),
    Block(Block),
    Class(Type),
    Field(Arc<FieldRef>),
    Method(Arc<MethodRef>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Phrase {
    text: String,
    /// In order, each with its bytes in `text`.
    words: Vec<(Range<usize>, Word)>,
}

/// Joins texts, values, blocks, names and other phrases.
macro_rules! phrase {
    ($($part:expr),*) => { $crate::report::phrase::Phrase::default()$(.and($part))* };
}
pub(super) use phrase;

impl Phrase {
    pub fn operation(name: &str) -> Self {
        Self { text: name.into(), words: vec![(0..name.len(), Word::Operation)] }
    }

    pub fn and(mut self, part: impl Part) -> Self {
        part.append_to(&mut self);
        self
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        parts.into_iter().reduce(|joined, part| joined.and(separator).and(part)).unwrap_or_default()
    }

    /// The whole text in order: each word, and the plain text between them.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, Option<&Word>)> {
        let mut end = 0;
        let words = self.words.iter().flat_map(move |(range, word)| {
            let before = std::mem::replace(&mut end, range.end)..range.start;
            [(&self.text[before], None), (&self.text[range.clone()], Some(word))]
        });
        let rest = &self.text[self.words.last().map_or(0, |(range, _)| range.end)..];
        words.chain([(rest, None)]).filter(|(text, _)| !text.is_empty())
    }

    fn push(&mut self, spelling: impl fmt::Display, word: Word) {
        let start = self.text.len();
        let _ = write!(self.text, "{spelling}");
        self.words.push((start..self.text.len(), word));
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What a phrase can go on with.
pub trait Part {
    fn append_to(self, phrase: &mut Phrase);
}

impl Part for &str {
    fn append_to(self, phrase: &mut Phrase) {
        phrase.text += self;
    }
}

impl Part for String {
    fn append_to(self, phrase: &mut Phrase) {
        phrase.text += &self;
    }
}

impl Part for Phrase {
    fn append_to(self, phrase: &mut Phrase) {
        let start = phrase.text.len();
        phrase.words.extend(self.words.into_iter().map(|(range, word)| (start + range.start..start + range.end, word)));
        phrase.text += &self.text;
    }
}

macro_rules! parts_that_are_words {
    ($($part:ty => $word:ident),*) => {$(
        impl Part for &$part {
            fn append_to(self, phrase: &mut Phrase) {
                phrase.push(self, Word::$word(self.to_owned()));
            }
        }
    )*};
}
parts_that_are_words!(Value => Value, Block => Block, Type => Class, Arc<FieldRef> => Field, Arc<MethodRef> => Method);
