//! The thread that compiles in the background, hottest first.

use std::thread::JoinHandle;
use std::time::Instant;

use dexlift_compiler::Entry;
use dexlift_compiler::host::MethodId;

use super::Jit;
use super::compile::COMPILER_STACK;
use crate::interpreter::Body;
use crate::vm::Runtime;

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
}

impl Runtime {
    /// Returns whether a thread will serve the request.
    pub(super) fn enqueue(&self, queue: &mut Queue, body: &Body, entry: Entry) -> bool {
        if queue.worker.is_none() && !queue.is_closed {
            let builder = std::thread::Builder::new().name("compiler".to_owned()).stack_size(COMPILER_STACK);
            queue.worker = self.this.upgrade().and_then(|vm| builder.spawn(move || vm.serve_queue()).ok());
        }
        if queue.worker.is_some() {
            queue.waiting.push(Request { method: body.method, entry, since: (Instant::now(), body.heat()) });
            self.jit.has_work.notify_one();
        }
        queue.worker.is_some()
    }

    fn serve_queue(&self) {
        while let Some(request) = self.next_request() {
            self.compile_and_install(request.method, request.entry);
        }
    }

    /// The request on whose method the interpreter has spent the most for each moment that it has waited.
    fn next_request(&self) -> Option<Request> {
        let mut state = self.jit.state.lock();
        self.jit.has_work.wait_while(&mut state, |state| state.queue.waiting.is_empty() && !state.queue.is_closed);
        let (now, waiting) = (Instant::now(), &mut state.queue.waiting);
        let hottest = (0..waiting.len()).max_by_key(|&index| {
            let Request { method, since: (then, heat), .. } = waiting[index];
            u128::from(self.body_of(method).heat().saturating_sub(heat)) * 1_000_000 / ((now - then).as_micros() + 1)
        });
        hottest.map(|index| waiting.swap_remove(index))
    }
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
