//! The guest's standard streams.
//!
//! Nothing can interrupt a thread that is inside `read` or `write`, so no guest thread calls those. Each stream has a
//! thread of its own, started at its first use, and the guest waits for that thread in a way that a timeout can end.

mod input;
mod output;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};

use input::Input;
use output::Output;

pub(crate) type Writer = Box<dyn Write + Send>;
pub(crate) type Reader = Box<dyn Read + Send>;

/// Tells a wait to end early. It is asked again after each [`Streams::wake_all`].
pub(crate) type IsStopped<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

pub(crate) struct Streams {
    pub input: Input,
    /// Indexed by [`Stream`].
    outputs: [Output; 2],
}

impl Streams {
    /// For each stream, `None` stands for the process's own.
    pub fn new(out: Option<Writer>, err: Option<Writer>, input: Option<Reader>) -> Self {
        let out = out.unwrap_or_else(|| Box::new(io::stdout()));
        let err = err.unwrap_or_else(|| Box::new(io::stderr()));
        Self { input: Input::new(input), outputs: [Output::new(out), Output::new(err)] }
    }

    /// Queues bytes, which are written within about a millisecond. It may fail because of an earlier write.
    pub fn write(&self, stream: Stream, bytes: &[u8], is_stopped: IsStopped<'_>) -> io::Result<()> {
        // Both streams often lead to one place, where they must appear in the order in which they were written.
        self.outputs[1 - stream as usize].drain(is_stopped);
        self.outputs[stream as usize].write(bytes, is_stopped)
    }

    /// Waits until all that was queued has been written, and fails if any write has.
    pub fn sync(&self, stream: Stream, is_stopped: IsStopped<'_>) -> io::Result<()> {
        self.outputs[stream as usize].sync(is_stopped)
    }

    /// Waits for both output streams. Returns false if it gave up on one, which it does only in a hurry.
    pub fn drain(&self) -> bool {
        self.outputs.each_ref().map(|output| output.drain(&|| false)) == [true; 2]
    }

    /// In a hurry, nobody waits long for an output stream that takes no more bytes.
    pub fn set_hurried(&self, is_hurried: bool) {
        self.outputs.iter().for_each(|output| output.set_hurried(is_hurried));
    }

    /// Makes every thread that waits for a stream ask whether it is stopped.
    pub fn wake_all(&self) {
        self.input.wake_all();
        self.outputs.iter().for_each(Output::wake_all);
    }
}

/// Calls the embedder's reader or writer. A panic there must not leave the guest waiting.
fn guarded<T>(action: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(action)).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
}
