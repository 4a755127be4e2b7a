//! Standard input, and the thread that reads it on request.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{IsStopped, Reader, guarded};

/// How much one read takes. Less would leave bytes in the buffer of Rust's `Stdin`, where `available` cannot count
/// them. More would take from a shared input what Java leaves for the next program.
const CHUNK: usize = 8 << 10;
/// How long `available` gives a new read of the embedder's reader to show that it does not block.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Default)]
struct State {
    /// Until the thread takes it.
    reader: Option<Reader>,
    /// What has been read and not taken. A read that a timeout abandons leaves its bytes here for the next.
    buffer: VecDeque<u8>,
    /// Why the last read gave no bytes: `Ok` at the end of the input. A terminal may give more after that.
    end: Option<io::Result<()>>,
    is_requested: bool,
    has_thread: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

pub(crate) struct Input {
    shared: Arc<Shared>,
    is_of_process: bool,
}

impl Input {
    pub(super) fn new(reader: Option<Reader>) -> Self {
        let is_of_process = reader.is_none();
        let state = State { reader: reader.or_else(|| Some(Box::new(io::stdin()))), ..State::default() };
        Self { shared: Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() }), is_of_process }
    }

    /// Waits for at least one byte, and takes at most `limit`. At the end of the input it gives none.
    pub fn read(&self, limit: usize, is_stopped: IsStopped<'_>) -> io::Result<Vec<u8>> {
        let mut state = self.shared.state.lock();
        while state.buffer.is_empty() {
            if let Some(end) = state.end.take() {
                return end.map(|()| Vec::new());
            }
            if is_stopped() {
                return Err(ErrorKind::TimedOut.into());
            }
            self.request(&mut state)?;
            self.shared.changed.wait(&mut state);
        }
        let count = limit.min(state.buffer.len());
        Ok(state.buffer.drain(..count).collect())
    }

    /// How many bytes can be read without waiting.
    pub fn available(&self) -> u64 {
        let mut state = self.shared.state.lock();
        if self.is_of_process {
            return state.buffer.len() as u64 + unread_by_process().unwrap_or(0);
        }
        // A `Read` cannot be asked, so it is tried.
        if state.buffer.is_empty() && state.end.is_none() && !state.is_requested && self.request(&mut state).is_ok() {
            self.shared.changed.wait_while_for(&mut state, |state| state.is_requested, PATIENCE);
        }
        state.buffer.len() as u64
    }

    fn request(&self, state: &mut State) -> io::Result<()> {
        if !state.has_thread {
            let shared = Arc::clone(&self.shared);
            std::thread::Builder::new().name("input".to_owned()).spawn(move || shared.serve())?;
            state.has_thread = true;
        }
        if !std::mem::replace(&mut state.is_requested, true) {
            self.shared.changed.notify_all();
        }
        Ok(())
    }

    pub(super) fn wake_all(&self) {
        let _state = self.shared.state.lock();
        self.shared.changed.notify_all();
    }
}

/// The bytes that the system holds for the process's standard input.
fn unread_by_process() -> io::Result<u64> {
    let mut file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    match file.metadata()? {
        metadata if metadata.is_file() => Ok(metadata.len().saturating_sub(file.stream_position()?)),
        _ => Ok(rustix::io::ioctl_fionread(file)?),
    }
}

impl Shared {
    fn serve(&self) {
        let mut state = self.state.lock();
        let mut reader = state.reader.take().expect("an input has one thread");
        let mut chunk = [0; CHUNK];
        loop {
            self.changed.wait_while(&mut state, |state| !state.is_requested && !state.is_closed);
            if state.is_closed {
                return;
            }
            match MutexGuard::unlocked(&mut state, || guarded(|| reader.read(&mut chunk))) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(count @ 1..=CHUNK) => state.buffer.extend(&chunk[..count]),
                other => state.end = Some(other.map(drop)),
            }
            state.is_requested = false;
            self.changed.notify_all();
        }
    }
}

impl Drop for Input {
    /// The thread ends by itself, once the read that it may be in returns.
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.changed.notify_all();
    }
}
