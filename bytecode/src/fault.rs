//! A reader's complaint, before it is tied to a file.

/// Something wrong at a position, whose unit the reader knows.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub at: usize,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(at: usize, message: impl ToString) -> Self {
        Self { at, message: message.to_string() }
    }
}

/// Fails with a formatted message at a position.
macro_rules! bail {
    ($at:expr, $($message:tt)*) => {
        return Err($crate::fault::Fault::new($at, format_args!($($message)*)))
    };
}
pub(crate) use bail;
