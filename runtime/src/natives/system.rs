//! All that a guest can see of the host and the VM: the standard streams, the clocks and the heap's size.

use std::time::{Duration, SystemTime};

use crate::heap::Ref;
use crate::threads::Local;
use crate::vm::{Native, Result, Stream, Thread, natives};

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/StandardOutput.write(I[BII)Z" => write,
    "jdk/internal/core/StandardOutput.flush(I)Z" => flush,
    "jdk/internal/core/StandardInput.readBytes([BII)I" => read,
    "java/lang/System.currentTimeMillis()J" => |_: &mut Thread| since_epoch().as_millis() as i64,
    "java/lang/System.nanoTime()J" => |t: &mut Thread| t.vm.started.elapsed().as_nanos() as i64,
    "jdk/internal/misc/VM.epochNanos()J" => |_: &mut Thread| since_epoch().as_nanos() as i64,
    "jdk/internal/misc/VM.jdkVersion()I" => |t: &mut Thread| t.vm.jdk().map_or(0, |jdk| jdk.version() as i32),
    "java/lang/Runtime.availableProcessors()I" => available_processors,
    "java/lang/Runtime.freeMemory()J" => free_memory,
    "java/lang/Runtime.totalMemory()J" => |t: &mut Thread, _: Ref| t.vm.heap.committed_bytes() as i64,
    "java/lang/Runtime.maxMemory()J" => |t: &mut Thread, _: Ref| t.vm.heap.max_bytes() as i64,
    "java/lang/Runtime.gc()V" => |t: &mut Thread, _: Ref| t.mutator.collect(&mut t.stack),
    "java/lang/Runtime.halt(I)V" => halt,
    "jdk/internal/misc/ScopedMemoryAccess.registerNatives()V" => |_: &mut Thread| (),
    "java/util/concurrent/atomic/AtomicLong.VMSupportsCS8()Z" => |_: &mut Thread| true,
};

fn write(t: &mut Thread, stream: i32, bytes: Ref, offset: i32, length: i32) -> bool {
    let mut copy = vec![0u8; length as usize];
    t.space().read_elements(bytes, offset as u32, &mut copy);
    let (vm, stream) = (t.vm, if stream == 1 { Stream::Out } else { Stream::Err });
    t.blocking(|| vm.streams.write(stream, &copy)).is_ok()
}

fn flush(t: &mut Thread, _stream: i32) -> bool {
    let vm = t.vm;
    t.blocking(|| vm.streams.flush()).is_ok()
}

fn read(t: &mut Thread, bytes: Local, offset: i32, length: i32) -> i32 {
    let (vm, mut copy) = (t.vm, vec![0u8; length as usize]);
    let Ok(count) = t.blocking(|| vm.streams.read(&mut copy)) else { return -1 };
    t.space().write_elements(t.get(bytes), offset as u32, &copy[..count]);
    count as i32
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn available_processors(_: &mut Thread, _: Ref) -> i32 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i32)
}

fn free_memory(t: &mut Thread, _: Ref) -> i64 {
    t.vm.heap.committed_bytes().saturating_sub(t.vm.heap.used_bytes()) as i64
}

fn halt(t: &mut Thread, _: Ref, status: i32) -> Result<()> {
    Err(t.exit(status))
}
