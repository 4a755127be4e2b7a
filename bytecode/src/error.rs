//! What a reader says about bad input.

use std::fmt;

/// Where in a file something is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A byte offset in a binary file.
    Offset(u64),
    /// A place in a text file.
    Text {
        /// The line, from 1.
        line: u32,
        /// The column in characters, from 1.
        column: u32,
        /// The text of that line.
        source: String,
    },
}

/// An input that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The file; `app.apk!classes2.dex` for an entry of an archive.
    pub file: String,
    /// Where in the file.
    pub place: Place,
    /// What is wrong there.
    pub message: String,
}

impl ReadError {
    /// A fault of the file as a whole.
    pub(crate) fn in_file(file: &str, message: impl ToString) -> Self {
        Self { file: file.to_owned(), place: Place::File, message: message.to_string() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, place, message } = self;
        match place {
            Place::File => write!(f, "{file}: {message}"),
            Place::Offset(offset) => write!(f, "{file}: at byte {offset:#x}: {message}"),
            Place::Text { line, column, source } => {
                let indent = " ".repeat(column.saturating_sub(1) as usize);
                let source = source.replace(crate::text::is_control, " ");
                write!(f, "{file}:{line}:{column}: {message}\n  {source}\n  {indent}^")
            }
        }
    }
}

impl std::error::Error for ReadError {}
