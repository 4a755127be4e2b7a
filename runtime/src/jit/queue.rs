//! The compiler's thread, which serves requests hottest first.
//!
//! Every compilation runs there, even one that its requester waits for: a wait can be ended by a timeout, and a
//! compilation cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Instant;

use dexlift_compiler::Entry;
use dexlift_compiler::host::MethodId;

use super::Jit;
use crate::decoded::Body;
use crate::memory::{Root, ThreadHandle};

const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Queue {
    waiting: Vec<Request>,
    worker: Option<JoinHandle<()>>,
    is_closed: bool,
}

struct Request {
    method: MethodId,
    entry: Entry,
    /// When it was made, and the method's heat then.
    since: (Instant, u64),
    waiter: Option<Waiter>,
    /// Keeps the method's loader.
    _loader: Root,
}

/// A thread that waits for a request. Dropping this lets it go on, whatever came of the request.
pub(super) struct Waiter {
    pub thread: ThreadHandle,
    pub is_served: Arc<AtomicBool>,
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.is_served.store(true, Ordering::Release);
        self.thread.wake();
    }
}

impl Queue {
    /// Returns whether a thread will serve the request. The calling thread must be running.
    pub fn push(&mut self, jit: &Arc<Jit>, body: &Body, entry: Entry, waiter: Option<Waiter>) -> bool {
        if self.worker.is_none() && !self.is_closed {
            let (builder, jit) = (std::thread::Builder::new().name("compiler".to_owned()), Arc::clone(jit));
            self.worker = builder.stack_size(STACK_BYTES).spawn(move || serve(&jit)).ok();
        }
        if self.worker.is_some() {
            let (classes, method, since) = (&jit.vm.classes, body.method, (Instant::now(), body.heat()));
            let loader = classes.loader_object(classes.class(classes.method(method).holder).loader);
            let Some(root) = jit.vm.heap.new_root(loader) else { return false };
            self.waiting.push(Request { method, entry, since, waiter, _loader: root });
            jit.has_work.notify_one();
        }
        self.worker.is_some()
    }
}

fn serve(jit: &Jit) {
    while let Some(request) = next_request(jit) {
        // A panic of the embedder's filter or observer has been reported, and must not end all compiling.
        let _ = catch_unwind(AssertUnwindSafe(|| super::compile::serve(jit, request.method, request.entry)));
    }
}

/// A request that a thread waits for; else the one on whose method the interpreter has been busiest since it was made.
fn next_request(jit: &Jit) -> Option<Request> {
    let mut state = jit.state.lock();
    jit.has_work.wait_while(&mut state, |state| state.queue.waiting.is_empty() && !state.queue.is_closed);
    let (now, waiting) = (Instant::now(), &mut state.queue.waiting);
    let best = (0..waiting.len()).max_by_key(|&index| {
        let Request { method, since: (then, heat), ref waiter, .. } = waiting[index];
        let work = u128::from(jit.vm.classes.body(method).heat().saturating_sub(heat));
        (waiter.is_some(), work * 1_000_000 / ((now - then).as_micros() + 1))
    });
    best.map(|index| waiting.swap_remove(index))
}

impl Jit {
    /// Drops the requests that wait, and lets the one that is being served end.
    pub fn shut_down(&self) {
        let worker = {
            let queue = &mut self.state.lock().queue;
            queue.waiting.clear();
            queue.is_closed = true;
            queue.worker.take()
        };
        self.has_work.notify_one();
        // A panic has been reported where it happened.
        let _ = worker.map(JoinHandle::join);
    }
}
