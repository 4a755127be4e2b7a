//! The guest's standard streams.

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::thread::ThreadId;

use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

type Sink = Box<dyn Write + Send>;

pub(crate) struct Streams {
    /// Standard output and standard error, under one lock that keeps them in order.
    sinks: Mutex<(BufWriter<Sink>, Sink)>,
    /// Somebody is watching standard output.
    is_unbuffered: bool,
    input: Mutex<Box<dyn Read + Send>>,
    readers: Mutex<Vec<ThreadId>>,
}

impl Streams {
    pub(super) fn new(out: Option<Sink>, err: Option<Sink>, input: Option<Box<dyn Read + Send>>) -> Self {
        Self {
            is_unbuffered: out.is_none() && io::stdout().is_terminal(),
            sinks: Mutex::new((
                BufWriter::new(out.unwrap_or_else(|| Box::new(io::stdout()))),
                err.unwrap_or_else(|| Box::new(io::stderr())),
            )),
            input: Mutex::new(input.unwrap_or_else(|| Box::new(io::stdin()))),
            readers: Mutex::default(),
        }
    }

    pub fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let (out, err) = &mut *self.sinks.lock();
        match stream {
            Stream::Out if self.is_unbuffered => out.write_all(bytes).and_then(|()| out.flush()),
            Stream::Out => out.write_all(bytes),
            Stream::Err => {
                // A fault of one stream is not the other's.
                let _ = out.flush();
                err.write_all(bytes).and_then(|()| err.flush())
            }
        }
    }

    pub fn flush(&self) -> io::Result<()> {
        self.sinks.lock().0.flush()
    }

    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        // A prompt should show before its answer is awaited.
        let _ = self.flush();
        let reader = std::thread::current().id();
        self.readers.lock().push(reader);
        let outcome = self.input.lock().read(buffer);
        self.readers.lock().retain(|&other| other != reader);
        outcome
    }

    /// Whether a thread waits for input, which nothing can interrupt.
    pub(super) fn is_read_by(&self, thread: ThreadId) -> bool {
        self.readers.lock().contains(&thread)
    }
}
