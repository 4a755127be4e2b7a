//! The natives of `java.util.zip`. The JDK's classes check bounds, and lock a stream while they use it.

#[expect(unsafe_code, reason = "zlib is a C library")]
mod zlib;

use std::sync::Arc;
use std::time::Duration;

use dexlift_compiler::abi::{Address, elements_offset};
use dexlift_compiler::bytecode::Storage;
use libz_sys::{Z_BUF_ERROR, Z_DATA_ERROR, Z_MEM_ERROR, Z_NEED_DICT, Z_NO_FLUSH, Z_OK, Z_STREAM_END};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::zlib::{Action, Progress, Status, Stream};
use crate::classes::{Known, KnownField};
use crate::exec::{Native, Result, Thread, Thrown, natives};
use crate::memory::{Local, Ref};

pub(super) const NATIVES: &[Native] = natives! {
    "java/util/zip/CRC32.update(II)I" => |_: &mut Thread, sum: i32, byte: i32| crc32(sum as u32, &[byte as u8]) as i32,
    "java/util/zip/CRC32.updateBytes0(I[BII)I" => |t: &mut Thread, sum: i32, bytes: Local, offset: i32, length: i32| {
        checksum(t, crc32, sum, Span::new(t, bytes, offset, length))
    },
    "java/util/zip/CRC32C.append(I[BII)I" => |t: &mut Thread, sum: i32, bytes: Local, offset: i32, length: i32| {
        checksum(t, crc32c::crc32c_append, sum, Span::new(t, bytes, offset, length))
    },
    "java/util/zip/Adler32.update(II)I" =>
        |_: &mut Thread, sum: i32, byte: i32| adler32(sum as u32, &[byte as u8]) as i32,
    "java/util/zip/Adler32.updateBytes(I[BII)I" => |t: &mut Thread, sum: i32, bytes: Local, offset: i32, length: i32| {
        checksum(t, adler32, sum, Span::new(t, bytes, offset, length))
    },
    "java/util/zip/Inflater.init(Z)J" => |t: &mut Thread, is_raw: bool| open(t, Stream::inflater(is_raw)),
    "java/util/zip/Inflater.inflateBytesBytes(J[BII[BII)J" => inflate,
    "java/util/zip/Inflater.getAdler(J)I" => adler_so_far,
    "java/util/zip/Inflater.reset(J)V" => reset,
    "java/util/zip/Inflater.end(J)V" => end,
    "java/util/zip/Inflater.setDictionary(J[BII)V" => set_dictionary,
    "java/util/zip/Deflater.init(IIZ)J" =>
        |t: &mut Thread, level: i32, strategy: i32, is_raw: bool| open(t, Stream::deflater(level, strategy, is_raw)),
    "java/util/zip/Deflater.deflateBytesBytes(J[BII[BIIII)J" => deflate,
    "java/util/zip/Deflater.getAdler(J)I" => adler_so_far,
    "java/util/zip/Deflater.reset(J)V" => reset,
    "java/util/zip/Deflater.end(J)V" => end,
    "java/util/zip/Deflater.setDictionary(J[BII)V" => set_dictionary,
};

/// How much input is worked through between two safepoints.
const SLICE: usize = 1 << 18;

/// How many streams may be opened before a collection looks for abandoned ones. Each takes up to 300 KB.
const UNCHECKED_STREAMS: usize = 128;
const MOST_CLEANER_WAITS: u32 = 100;

/// The open streams of one VM, by the number that the JDK takes for an address.
///
/// A stream that is dropped without `end` is freed by a cleaner, once a collection has found it. Streams lie outside
/// the heap and would never cause that collection, so one is forced whenever their number has doubled.
#[derive(Default)]
pub(crate) struct ZipStreams {
    open: FxHashMap<i64, Arc<Mutex<Stream>>>,
    latest: i64,
    /// The fewest that were open at any time since the last forced collection.
    survivors: usize,
}

impl ZipStreams {
    /// Gives the stream's number, and whether a collection is due.
    fn add(&mut self, stream: Stream) -> (i64, bool) {
        self.survivors = self.survivors.min(self.open.len());
        self.latest += 1;
        self.open.insert(self.latest, Arc::new(Mutex::new(stream)));
        let is_due = self.open.len() > 2 * self.survivors + UNCHECKED_STREAMS;
        if is_due {
            self.survivors = self.open.len();
        }
        (self.latest, is_due)
    }
}

/// Some bytes of an array or, if that is null, outside the heap.
#[derive(Clone, Copy)]
struct Span {
    array: Local,
    /// From the array's header, or else an address.
    start: Address,
    length: usize,
}

impl Span {
    /// The JDK's streams keep offsets that a race can spoil, so they are clamped to the array or the block. The
    /// patches for direct buffers pass an address as the offset.
    fn new(t: &Thread, array: Local, offset: i32, length: i32) -> Self {
        let (first, start, end) = match t.get(array) {
            Ref::NULL => match t.vm.heap.off_heap_block(offset as Address) {
                Some(block) => (0, offset as Address, block.end),
                None => (t.classes.core(Known::Object).id.0, 0, 0),
            },
            array => (elements_offset(Storage::Byte), offset.max(0) as u32, t.space().length(array)),
        };
        let start = start.min(end);
        Self { array, start: first + start, length: (length.max(0) as u32).min(end - start) as usize }
    }

    fn skip(self, count: usize) -> Self {
        Self { start: self.start + count as u32, length: self.length - count, ..self }
    }

    fn take(self, count: usize) -> Self {
        Self { length: self.length.min(count), ..self }
    }

    fn to_vec(self, t: &Thread) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        t.space().read_bytes(t.get(self.array).0 + self.start, &mut bytes);
        bytes
    }

    /// Valid until the thread's next safepoint.
    fn pointer(self, t: &Thread) -> *mut [u8] {
        t.space().bytes_pointer(t.get(self.array).0 + self.start, self.length)
    }
}

fn crc32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(bytes);
    hasher.finalize()
}

fn adler32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = simd_adler32::Adler32::from_checksum(sum);
    hasher.write(bytes);
    hasher.finish()
}

fn checksum(t: &mut Thread, update: fn(u32, &[u8]) -> u32, sum: i32, bytes: Span) -> Result<i32> {
    (0..bytes.length).step_by(SLICE).try_fold(sum, |sum, done| {
        t.poll()?;
        Ok(update(sum as u32, &bytes.skip(done).take(SLICE).to_vec(t)) as i32)
    })
}

fn open(t: &mut Thread, stream: std::result::Result<Stream, Status>) -> Result<i64> {
    let stream = stream.map_err(|status| fail(t, status, Known::IllegalArgumentException, None))?;
    let (number, must_collect) = super::state(t).zip_streams.lock().add(stream);
    if must_collect {
        t.mutator.collect(&mut t.stack);
        await_cleaner(t)?;
    }
    Ok(number)
}

/// Gives the cleaner's thread time to close what a collection has found. On a busy machine those streams would
/// otherwise count as survivors, and put the next collection off.
fn await_cleaner(t: &mut Thread) -> Result<()> {
    let open = |t: &Thread| super::state(t).zip_streams.lock().open.len();
    let before = open(t);
    for _ in 0..MOST_CLEANER_WAITS {
        if open(t) <= before / 2 {
            break;
        }
        t.mutator.sleep(Duration::from_millis(1), &mut t.stack).map_err(|_| t.terminated())?;
    }
    Ok(())
}

/// Throws `class`, unless zlib ran out of memory.
fn fail(t: &mut Thread, status: Status, class: Known, message: Option<String>) -> Thrown {
    match message {
        _ if status == Z_MEM_ERROR => t.throw(Known::OutOfMemoryError, "no memory for a zlib stream"),
        Some(message) => t.throw(class, message),
        None => t.throw_bare(class),
    }
}

fn find(t: &mut Thread, number: i64) -> Result<Arc<Mutex<Stream>>> {
    let stream = super::state(t).zip_streams.lock().open.get(&number).cloned();
    stream.ok_or_else(|| t.throw(Known::IllegalStateException, "the stream is closed"))
}

fn end(t: &mut Thread, number: i64) {
    super::state(t).zip_streams.lock().open.remove(&number);
}

fn adler_so_far(t: &mut Thread, number: i64) -> Result<i32> {
    Ok(find(t, number)?.lock().adler() as i32)
}

fn reset(t: &mut Thread, number: i64) -> Result<()> {
    find(t, number).map(|stream| stream.lock().reset())
}

fn set_dictionary(t: &mut Thread, number: i64, bytes: Local, offset: i32, length: i32) -> Result<()> {
    let stream = find(t, number)?;
    let status = stream.lock().set_dictionary(&Span::new(t, bytes, offset, length).to_vec(t));
    let message = stream.lock().message();
    if status == Z_OK { Ok(()) } else { Err(fail(t, status, Known::IllegalArgumentException, message)) }
}

/// Does what one call of zlib on the whole input would, in slices where that changes no byte of the output.
#[expect(unsafe_code, reason = "zlib works on the arrays where they lie")]
fn run(t: &mut Thread, stream: &Mutex<Stream>, action: Action, input: Span, output: Span) -> Result<Progress> {
    let is_one_call = matches!(action, Action::Configure { .. }) || stream.lock().only_stores();
    let mut total = Progress::default();
    loop {
        let (rest, room) = (input.skip(total.read), output.skip(total.written));
        let slice = if is_one_call { rest } else { rest.take(SLICE) };
        let is_last = slice.length == rest.length;
        let action = match action {
            Action::Deflate { .. } if !is_last => Action::Deflate { flush: Z_NO_FLUSH },
            action => action,
        };
        // SAFETY: both spans lie within their arrays, which cannot move before the poll below.
        let Progress { status, read, written } =
            unsafe { stream.lock().run(action, slice.pointer(t), room.pointer(t)) };
        total = Progress { status, read: total.read + read, written: total.written + written };
        if is_last || status != Z_OK || written == room.length {
            return Ok(total);
        }
        t.poll()?;
    }
}

/// The result of a call as the JDK packs it. The top bit says that a dictionary is needed, or that the new
/// settings have yet to be applied.
fn packed(Progress { status, read, written }: Progress, top_bit: bool) -> i64 {
    read as i64 | (written as i64) << 31 | i64::from(status == Z_STREAM_END) << 62 | i64::from(top_bit) << 63
}

#[expect(clippy::too_many_arguments, reason = "the JDK declares it")]
fn inflate(
    t: &mut Thread,
    this: Local,
    number: i64,
    input: Local,
    input_offset: i32,
    input_length: i32,
    output: Local,
    output_offset: i32,
    output_length: i32,
) -> Result<i64> {
    let input = Span::new(t, input, input_offset, input_length);
    let output = Span::new(t, output, output_offset, output_length);
    let stream = find(t, number)?;
    let progress = run(t, &stream, Action::Inflate, input, output)?;
    if matches!(progress.status, Z_OK | Z_STREAM_END | Z_BUF_ERROR | Z_NEED_DICT) {
        return Ok(packed(progress, progress.status == Z_NEED_DICT));
    }
    // The JDK's handler reads from these fields how far the call got.
    for (field, count) in [(KnownField::InputConsumed, progress.read), (KnownField::OutputConsumed, progress.written)] {
        t.space().set_field(t.get(this), t.classes.offset(field), count as i32);
    }
    let class = if progress.status == Z_DATA_ERROR { Known::DataFormatException } else { Known::InternalError };
    let message = stream.lock().message();
    Err(fail(t, progress.status, class, message))
}

/// If the low bit of `settings` is set, the two above it are a new strategy, and the rest a new level.
#[expect(clippy::too_many_arguments, reason = "the JDK declares it")]
fn deflate(
    t: &mut Thread,
    _this: Ref,
    number: i64,
    input: Local,
    input_offset: i32,
    input_length: i32,
    output: Local,
    output_offset: i32,
    output_length: i32,
    flush: i32,
    settings: i32,
) -> Result<i64> {
    let input = Span::new(t, input, input_offset, input_length);
    let output = Span::new(t, output, output_offset, output_length);
    let configures = settings & 1 != 0;
    let action = match configures {
        true => Action::Configure { level: settings >> 3, strategy: settings >> 1 & 3 },
        false => Action::Deflate { flush },
    };
    let stream = find(t, number)?;
    let progress = run(t, &stream, action, input, output)?;
    if matches!(progress.status, Z_OK | Z_STREAM_END | Z_BUF_ERROR) {
        return Ok(packed(progress, configures && progress.status != Z_OK));
    }
    let message = stream.lock().message();
    Err(fail(t, progress.status, Known::InternalError, message))
}
