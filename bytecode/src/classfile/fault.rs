//! An error of this reader, before it is given the name of its file.

use noak::error::DecodeError;

use crate::error::{Place, ReadError};
use crate::limits::Limit;

/// What is wrong with a class file.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub message: String,
    pub offset: Option<usize>,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), offset: None }
    }

    /// Gives the fault a place, unless it already has a more exact one.
    pub fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }

    pub fn in_file(self, file: &str) -> ReadError {
        let place = self.offset.map_or(Place::File, |offset| Place::Offset(offset as u64));
        ReadError { file: file.to_owned(), place, message: self.message }
    }
}

impl From<DecodeError> for Fault {
    fn from(error: DecodeError) -> Self {
        Self { message: format!("bad class file: {}", error.kind()), offset: error.position() }
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::new(limit.to_string())
    }
}
