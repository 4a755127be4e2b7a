//! Collects a guest's output.

use std::io::{self, Write};
use std::sync::Arc;

use parking_lot::Mutex;

/// A buffer for a guest's output. Clones share it. It has no bound, so give a hostile guest a writer that has.
///
/// ```
/// use dexlift::{Capture, Vm};
///
/// let errors = Capture::default();
/// let mut vm = Vm::builder().stderr(errors.clone()).build()?;
/// let exception = vm.call("java.lang.Error.<init>(Ljava/lang/String;)V", &["oh".into()])?;
/// vm.call("java.lang.Throwable.printStackTrace()V", &[exception])?;
/// assert!(errors.take().starts_with("java.lang.Error: oh"));
/// # Ok::<(), dexlift::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// Empties the buffer, and gives its text.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.0.lock())).into_owned()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
