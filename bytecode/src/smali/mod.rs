//! Reads and prints smali, the text form of DEX that baksmali and apktool write.
//!
//! Two things go beyond their syntax, so that any program in the model can be printed and read back. A file may hold
//! several classes. And in a method that says `.unbounded`, registers and literals need not fit DEX's encodings.

mod assemble;
mod class;
mod method;
mod number;
mod print;
mod scanner;
mod spelling;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

pub use print::{Named, print_class, print_insn, print_insn_before_name};
use scanner::{LINE_ENDS, Scanner, line_ends};

use crate::error::{Place, ReadError};
use crate::model::{Class, Type};
use crate::reading::fault::Fault;

/// Reads the classes in one file, which errors call `file`.
///
/// Bad syntax fails here. Code that an assembler accepts but no VM could run, such as a jump into a table, fails
/// when that method's code is loaded.
///
/// ```
/// use dexlift_bytecode::smali;
///
/// let classes = smali::read("A.smali", b".class public LA;\n.super Ljava/lang/Object;")?;
/// assert_eq!(classes[0].name.descriptor(), "LA;");
/// # Ok::<(), dexlift_bytecode::ReadError>(())
/// ```
pub fn read(file: &str, bytes: &[u8]) -> Result<Vec<Class>, ReadError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let source = Arc::new(Source { file: file.to_owned(), text: String::from_utf8_lossy(bytes).into_owned() });
    if let Err(error) = str::from_utf8(bytes) {
        return Err(source.error(&Fault::new(error.valid_up_to(), "the text is not UTF-8")));
    }
    let mut parser = Parser { source: &source, scan: Scanner::new(&source.text), class: None, types: HashMap::new() };
    parser.classes().map_err(|fault| source.error(&fault))
}

struct Source {
    file: String,
    text: String,
}

impl Source {
    fn error(&self, fault: &Fault) -> ReadError {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(fault.at));
        let head = before.rsplit(LINE_ENDS).next().unwrap_or_default();
        let tail: String = after.chars().take_while(|c| !LINE_ENDS.contains(c)).take(200).collect();
        let source = format!("{head}{tail}");
        // Text that was copied from a web page has these, and they cannot be seen.
        let hint = if source.contains('\u{a0}') { " (the line holds a no-break space, U+00A0)" } else { "" };
        let place = Place::Text { line: line_ends(before) + 1, column: head.chars().count() as u32 + 1, source };
        ReadError { file: self.file.clone(), place, message: format!("{}{hint}", fault.message) }
    }
}

/// The grammar is spread over this module's files, by subject.
struct Parser<'a> {
    source: &'a Arc<Source>,
    scan: Scanner<'a>,
    /// The class being read.
    class: Option<Type>,
    types: HashMap<Cow<'a, str>, Type>,
}
