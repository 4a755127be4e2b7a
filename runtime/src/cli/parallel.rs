//! Work on all cores, with results in order.

use std::collections::VecDeque;
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Result;

/// How many results may wait for an earlier one. It bounds the memory that they take.
const WINDOW: usize = 256;
const STACK_BYTES: usize = 16 << 20;

/// Gives `consume` the result of `work` for each item. A terminal shows the progress.
pub fn for_each<T: Sync, R: Send>(
    verb: &'static str,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R, &ProgressBar) -> Result<()>,
) -> Result<()> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} methods, {eta} left");
    let progress =
        ProgressBar::new(items.len() as u64).with_prefix(verb).with_style(style.expect("the template is valid"));
    progress.enable_steady_tick(Duration::from_millis(200));
    let (jobs, queue) = channel::<(&T, SyncSender<R>)>();
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    let outcome = thread::scope(|scope| {
        // Workers end when this is dropped.
        let jobs = jobs;
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                while let Some((item, result)) = next_job() {
                    result.send(work(item)).ok();
                }
            })?;
        }
        let mut submitted = items.iter().map(|item| {
            let (sender, receiver) = sync_channel(1);
            jobs.send((item, sender)).ok();
            receiver
        });
        let mut pending: VecDeque<_> = submitted.by_ref().take(WINDOW).collect();
        // A result is missing only if its worker has panicked, which the scope reports.
        while let Some(Ok(result)) = pending.pop_front().map(|receiver| receiver.recv()) {
            pending.extend(submitted.next());
            consume(result, &progress)?;
            progress.inc(1);
        }
        Ok(())
    });
    progress.finish_and_clear();
    outcome
}
