//! Threads, waiting, and the work that the collector leaves for them.

use std::time::Duration;

use crate::classes::KnownMethod;
use crate::exec::{Native, Result, Thread, Value, natives, spawn, traces};
use crate::memory::{Pending, Ref, ThreadHandle};

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/Thread.currentThread()Ljava/lang/Thread;" => |t: &mut Thread| t.mutator.current_thread(),
    "java/lang/Object.notify()V" => |t: &mut Thread, this: Ref| notify(t, this, false),
    "java/lang/Object.notifyAll()V" => |t: &mut Thread, this: Ref| notify(t, this, true),
    "jdk/internal/core/Threads.adopt(Ljava/lang/Thread;J)V" => adopt,
    "jdk/internal/core/Threads.spawn(Ljava/lang/Thread;JJ)V" =>
        |t: &mut Thread, thread: Ref, id: i64, stack_bytes: i64| spawn::spawn(t, thread, id as u64, stack_bytes as u64),
    "jdk/internal/core/Threads.carry(Ljava/lang/Thread;JJ)V" =>
        |t: &mut Thread, thread: Ref, id: i64, own_id: i64| spawn::carry(t, thread, id as u64, own_id as u64),
    "jdk/internal/core/Threads.yieldProcessor()V" => |t: &mut Thread| t.blocking(std::thread::yield_now),
    "jdk/internal/core/Threads.setInterrupted(JZ)V" =>
        |t: &mut Thread, id: i64, on: bool| find(t, id).iter().for_each(|thread| thread.set_interrupted(on)),
    "jdk/internal/core/Threads.sleep(J)V" => sleep,
    "jdk/internal/core/Threads.park(J)V" => park,
    "jdk/internal/core/Threads.unpark(J)V" =>
        |t: &mut Thread, id: i64| find(t, id).iter().for_each(ThreadHandle::unpark),
    "jdk/internal/core/Threads.holdsLock(Ljava/lang/Object;)Z" =>
        |t: &mut Thread, lock: Ref| t.mutator.holds_lock(lock),
    "jdk/internal/core/Threads.await(Ljava/lang/Object;J)Z" => wait,
    "jdk/internal/core/Threads.activity(J)I" =>
        |t: &mut Thread, id: i64| find(t, id).map_or(0, |thread| thread.activity() as i32),
    "jdk/internal/core/Threads.backtrace(J)Ljava/lang/Object;" => |t: &mut Thread, id: i64| traces::capture_other(t, id as u64),

    "java/lang/ref/Reference.reachabilityFence(Ljava/lang/Object;)V" => |_: &mut Thread, _: Ref| {},
    "java/lang/ref/Reference.takeCleared()Ljava/lang/ref/Reference;" =>
        |t: &mut Thread| t.vm.heap.take_pending(Pending::Reference).unwrap_or_default(),
    "java/lang/ref/Reference.awaitCleared()V" => |t: &mut Thread| await_pending(t, Pending::Reference),
    "java/lang/ref/Finalizer.awaitDue()V" => |t: &mut Thread| await_pending(t, Pending::Finalization),
    "java/lang/ref/Finalizer.finalizeNext()Z" => finalize_next,
};

fn find(t: &Thread, id: i64) -> Option<ThreadHandle> {
    t.vm.heap.thread(id as u64)
}

/// A negative time is no limit.
fn timeout(nanos: i64) -> Option<Duration> {
    u64::try_from(nanos).ok().map(Duration::from_nanos)
}

fn adopt(t: &mut Thread, thread: Ref, id: i64) {
    t.mutator.set_current_thread(thread);
    t.mutator.set_name(id as u64);
}

fn sleep(t: &mut Thread, nanos: i64) -> Result<()> {
    t.mutator.sleep(Duration::from_nanos(nanos as u64), &mut t.stack).map_err(|_| t.terminated())
}

fn park(t: &mut Thread, nanos: i64) -> Result<()> {
    t.mutator.park(timeout(nanos), &mut t.stack).map_err(|_| t.terminated())
}

fn wait(t: &mut Thread, lock: Ref, nanos: i64) -> Result<bool> {
    t.mutator.wait(lock, timeout(nanos), &mut t.stack).map_err(|_| t.terminated())
}

fn notify(t: &mut Thread, lock: Ref, all: bool) -> Result<()> {
    t.mutator.notify(lock, all).map_err(|_| t.not_owner())
}

fn await_pending(t: &mut Thread, kind: Pending) -> Result<()> {
    let heap = &t.vm.heap;
    t.mutator.wait_until(&mut t.stack, || heap.has_pending(kind)).map_err(|_| t.terminated())?;
    t.mutator.unleash();
    Ok(())
}

fn finalize_next(t: &mut Thread) -> Result<bool> {
    let Some(object) = t.vm.heap.take_pending(Pending::Finalization) else { return Ok(false) };
    t.call(KnownMethod::Finalize, &[Value::Ref(object)]).map(|_| true)
}
