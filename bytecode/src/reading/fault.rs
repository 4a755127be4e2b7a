//! An error of the DEX or smali reader, before it is given the name of its file.

/// What is wrong, and where: a byte offset in the file, or an offset in code units in a method's body.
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
        return Err($crate::reading::fault::Fault::new($at, format_args!($($message)*)))
    };
}
pub(crate) use bail;
