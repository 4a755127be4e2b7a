//! All that a guest can see of the host and the VM: the standard streams, the clocks and the heap's size.

use std::time::{Duration, SystemTime};

use crate::exec::{Native, Result, Thread, natives, stop};
use crate::gaps::Influence;
use crate::memory::{Local, Ref};
use crate::streams::Stream;

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/StandardOutput.write(I[BII)Z" => write,
    "jdk/internal/core/StandardOutput.sync(I)Z" => sync,
    "jdk/internal/core/StandardInput.readBytes([BII)I" => read,
    "jdk/internal/core/StandardInput.unreadBytes()I" => available,
    "java/lang/System.currentTimeMillis()J" => |t: &mut Thread| since_epoch(t).as_millis() as i64,
    "java/lang/System.nanoTime()J" => uptime,
    "jdk/internal/misc/VM.epochNanos()J" => |t: &mut Thread| since_epoch(t).as_nanos() as i64,
    "jdk/internal/misc/VM.jdkVersion()I" => |t: &mut Thread| t.classes.sources.jdk().map_or(0, |jdk| jdk.version() as i32),
    "java/lang/Runtime.availableProcessors()I" => available_processors,
    "java/lang/Runtime.freeMemory()J" => free_memory,
    "java/lang/Runtime.totalMemory()J" => |t: &mut Thread, _: Ref| t.vm.heap.committed_bytes() as i64,
    "java/lang/Runtime.maxMemory()J" => |t: &mut Thread, _: Ref| t.vm.heap.max_bytes() as i64,
    "java/lang/Runtime.gc()V" => |t: &mut Thread, _: Ref| t.mutator.collect(&mut t.stack),
    "java/lang/Runtime.halt(I)V" => halt,
    "java/util/concurrent/atomic/AtomicLong.VMSupportsCS8()Z" => |_: &mut Thread| true,
};

/// A long array is copied out of the heap in parts of this size.
const WRITE_PART: usize = 64 << 10;

fn output(descriptor: i32) -> Stream {
    if descriptor == 1 { Stream::Out } else { Stream::Err }
}

fn write(t: &mut Thread, descriptor: i32, bytes: Local, offset: i32, length: i32) -> Result<bool> {
    for start in (offset..offset + length).step_by(WRITE_PART) {
        let mut part = vec![0u8; WRITE_PART.min((offset + length - start) as usize)];
        t.space().read_elements(t.get(bytes), start as u32, &mut part);
        if t.with_streams(|streams, is_stopped| streams.write(output(descriptor), &part, is_stopped))?.is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn sync(t: &mut Thread, descriptor: i32) -> Result<bool> {
    t.with_streams(|streams, is_stopped| streams.sync(output(descriptor), is_stopped).is_ok())
}

fn read(t: &mut Thread, bytes: Local, offset: i32, length: i32) -> Result<i32> {
    let outcome = t.with_streams(|streams, is_stopped| streams.input.read(length as usize, is_stopped))?;
    // A thread that waited for input was not running away.
    t.mutator.unleash();
    let Ok(taken) = outcome else { return Ok(-1) };
    t.space().write_elements(t.get(bytes), offset as u32, &taken);
    Ok(taken.len() as i32)
}

fn available(t: &mut Thread) -> Result<i32> {
    t.with_streams(|streams, _| streams.input.available().try_into().unwrap_or(i32::MAX))
}

fn uptime(t: &mut Thread) -> i64 {
    t.note(&Influence::Clock);
    t.vm.started.elapsed().as_nanos() as i64
}

fn since_epoch(t: &mut Thread) -> Duration {
    t.note(&Influence::Clock);
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn available_processors(_: &mut Thread, _: Ref) -> i32 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i32)
}

fn free_memory(t: &mut Thread, _: Ref) -> i64 {
    t.vm.heap.committed_bytes().saturating_sub(t.vm.heap.used_bytes()) as i64
}

fn halt(t: &mut Thread, _: Ref, status: i32) -> Result<()> {
    Err(stop::exit(t, status))
}
