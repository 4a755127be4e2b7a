//! An output stream: a bounded queue of bytes, and the thread that writes them.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{IsStopped, Writer, guarded};

/// A write waits while this many bytes are queued.
const CAPACITY: usize = 16 << 10;
/// After a write, the thread lets bytes gather for this long, so that many short lines share one system call.
const LINGER: Duration = Duration::from_millis(1);
/// How long a wait lasts in a hurry.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct State {
    /// Until the thread takes it.
    writer: Option<Writer>,
    queue: Vec<u8>,
    /// How many bytes have ever been queued.
    accepted: u64,
    /// How many of those the thread has dealt with.
    written: u64,
    /// The value of `accepted` when a wait last gave up. Nobody waits for those bytes again.
    abandoned: u64,
    failure: Option<ErrorKind>,
    /// The thread sleeps with no time limit.
    is_idle: bool,
    is_hurried: bool,
    is_closed: bool,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
    has_progress: Condvar,
}

pub(super) struct Output(Arc<Shared>);

impl Output {
    pub fn new(writer: Writer) -> Self {
        Self(Arc::new(Shared {
            state: Mutex::new(State { writer: Some(writer), ..State::default() }),
            ..Shared::default()
        }))
    }

    pub fn write(&self, bytes: &[u8], is_stopped: IsStopped<'_>) -> io::Result<()> {
        let mut state = self.0.state.lock();
        let is_first = state.thread.is_none();
        if is_first {
            let shared = Arc::clone(&self.0);
            state.thread = Some(std::thread::Builder::new().name("output".to_owned()).spawn(move || shared.serve())?);
        }
        for part in bytes.chunks(CAPACITY) {
            if !self.wait(&mut state, is_stopped, |state| state.queue.len() < CAPACITY) {
                return Err(ErrorKind::TimedOut.into());
            }
            state.queue.extend(part);
            state.accepted += part.len() as u64;
            if std::mem::take(&mut state.is_idle) {
                self.0.has_work.notify_one();
            }
        }
        let failure = state.failure;
        drop(state);
        // A stream that takes nothing at all, such as a full disk, fails at the first write, as it does in Java.
        if is_first { self.sync(is_stopped) } else { failure.map_or(Ok(()), |kind| Err(kind.into())) }
    }

    pub fn sync(&self, is_stopped: IsStopped<'_>) -> io::Result<()> {
        let failure = if self.drain(is_stopped) { self.0.state.lock().failure } else { Some(ErrorKind::TimedOut) };
        failure.map_or(Ok(()), |kind| Err(kind.into()))
    }

    /// Waits for the bytes that are queued now. Returns false if it gave up.
    pub fn drain(&self, is_stopped: IsStopped<'_>) -> bool {
        let mut state = self.0.state.lock();
        let goal = state.accepted;
        goal == state.abandoned || self.wait(&mut state, is_stopped, |state| state.written >= goal)
    }

    /// Returns false if it gave up.
    fn wait(
        &self,
        state: &mut MutexGuard<'_, State>,
        is_stopped: IsStopped<'_>,
        is_done: impl Fn(&State) -> bool,
    ) -> bool {
        let mut deadline = None;
        while !is_done(state) {
            if is_stopped() {
                return false;
            }
            self.0.has_work.notify_one();
            if !state.is_hurried {
                self.0.has_progress.wait(state);
                continue;
            }
            let deadline = *deadline.get_or_insert_with(|| Instant::now() + GRACE);
            let is_known_stuck = state.written < state.abandoned;
            if is_known_stuck || self.0.has_progress.wait_until(state, deadline).timed_out() {
                state.abandoned = state.accepted;
                return false;
            }
        }
        true
    }

    pub fn set_hurried(&self, is_hurried: bool) {
        self.0.state.lock().is_hurried = is_hurried;
        self.0.has_progress.notify_all();
    }

    pub fn wake_all(&self) {
        let _state = self.0.state.lock();
        self.0.has_progress.notify_all();
    }
}

impl Shared {
    fn serve(&self) {
        let mut state = self.state.lock();
        let mut writer = state.writer.take().expect("an output has one thread");
        let mut batch = Vec::new();
        while !state.is_closed || !state.queue.is_empty() {
            if state.queue.is_empty() {
                state.is_idle = true;
                self.has_work.wait(&mut state);
                continue;
            }
            std::mem::swap(&mut batch, &mut state.queue);
            self.has_progress.notify_all();
            let outcome =
                MutexGuard::unlocked(&mut state, || guarded(|| writer.write_all(&batch).and_then(|()| writer.flush())));
            state.written += batch.len() as u64;
            state.failure = outcome.err().map(|error| error.kind()).or(state.failure);
            batch.clear();
            self.has_progress.notify_all();
            if state.queue.is_empty() && !state.is_closed {
                self.has_work.wait_for(&mut state, LINGER);
            }
        }
    }
}

impl Drop for Output {
    /// A thread that is stuck in a write is left to end by itself.
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.is_closed = true;
        let thread = state.thread.take().filter(|_| state.written == state.accepted);
        drop(state);
        self.0.has_work.notify_one();
        // A panic has been reported where it happened.
        let _ = thread.map(JoinHandle::join);
    }
}
