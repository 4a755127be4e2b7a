//! The natives of `java.util.zip`. The JDK's classes check bounds, and lock a stream while they use it.

use std::sync::Arc;

use miniz_oxide::deflate::core::{CompressorOxide, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::stream::InflateState;
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus, StreamResult, deflate, inflate, mz_adler32_oxide};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::heap::Ref;
use crate::threads::Local;
use crate::vm::{Native, Result, Thread, Thrown, natives};

pub(super) const NATIVES: &[Native] = natives! {
    "java/util/zip/CRC32.update(II)I" => |_: &mut Thread, sum: i32, byte: i32| crc32(sum, &[byte as u8]),
    "java/util/zip/CRC32.updateBytes0(I[BII)I" =>
        |t: &mut Thread, sum: i32, bytes: Local, offset: i32, length: i32| checksum(t, crc32, sum, Span(bytes, offset, length)),
    "java/util/zip/Adler32.update(II)I" => |_: &mut Thread, sum: i32, byte: i32| adler32(sum, &[byte as u8]),
    "java/util/zip/Adler32.updateBytes(I[BII)I" =>
        |t: &mut Thread, sum: i32, bytes: Local, offset: i32, length: i32| checksum(t, adler32, sum, Span(bytes, offset, length)),
    "java/util/zip/Inflater.initIDs()V" => |_: &mut Thread| (),
    "java/util/zip/Inflater.init(Z)J" => |t: &mut Thread, is_raw: bool| open(t, Engine::inflater(is_raw), is_raw),
    "java/util/zip/Inflater.inflateBytesBytes(J[BII[BII)J" => inflate,
    "java/util/zip/Inflater.getAdler(J)I" => adler_so_far,
    "java/util/zip/Inflater.reset(J)V" => reset,
    "java/util/zip/Inflater.end(J)V" => end,
    "java/util/zip/Inflater.setDictionary(J[BII)V" => refuse_dictionary,
    "java/util/zip/Deflater.init(IIZ)J" =>
        |t: &mut Thread, level: i32, strategy: i32, is_raw: bool| open(t, Engine::deflater(level, strategy, is_raw), is_raw),
    "java/util/zip/Deflater.deflateBytesBytes(J[BII[BIIII)J" => deflate,
    "java/util/zip/Deflater.getAdler(J)I" => adler_so_far,
    "java/util/zip/Deflater.reset(J)V" => reset,
    "java/util/zip/Deflater.end(J)V" => end,
    "java/util/zip/Deflater.setDictionary(J[BII)V" => refuse_dictionary,
};

/// Streams lie outside the heap, and take up to 300 KB each.
const MAX_STREAMS: usize = 1024;

/// How much is copied out of the heap at once.
const CHUNK: i32 = 1 << 16;

/// zlib's window, as a power of two.
const WINDOW_BITS: i32 = 15;

/// The open streams of one VM, by the number that the JDK takes for an address.
#[derive(Default)]
pub(crate) struct ZipStreams {
    open: FxHashMap<i64, Arc<Mutex<Stream>>>,
    latest: i64,
}

struct Stream {
    engine: Engine,
    is_raw: bool,
    /// Of the plain bytes so far.
    adler: i32,
    is_fresh: bool,
}

enum Engine {
    Inflater(Box<InflateState>),
    Deflater(Box<CompressorOxide>),
}

fn format(is_raw: bool) -> DataFormat {
    if is_raw { DataFormat::Raw } else { DataFormat::Zlib }
}

impl Engine {
    fn inflater(is_raw: bool) -> Self {
        Self::Inflater(InflateState::new_boxed(format(is_raw)))
    }

    fn deflater(level: i32, strategy: i32, is_raw: bool) -> Self {
        let flags = create_comp_flags_from_zip_params(level, if is_raw { -WINDOW_BITS } else { WINDOW_BITS }, strategy);
        Self::Deflater(Box::new(CompressorOxide::new(flags)))
    }
}

fn crc32(sum: i32, bytes: &[u8]) -> i32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum as u32);
    hasher.update(bytes);
    hasher.finalize() as i32
}

fn adler32(sum: i32, bytes: &[u8]) -> i32 {
    mz_adler32_oxide(sum as u32, bytes) as i32
}

/// Part of a byte array.
#[derive(Clone, Copy)]
struct Span(Local, i32, i32);

impl Span {
    /// A copy of the next bytes after `done`. The JDK's streams keep offsets that a race can spoil, so they are clamped.
    fn chunk(self, t: &Thread, done: i32) -> Vec<u8> {
        let mut bytes = vec![0; self.room(t, done)];
        t.space().read_elements(t.get(self.0), (self.1 + done) as u32, &mut bytes);
        bytes
    }

    fn room(self, t: &Thread, done: i32) -> usize {
        (self.2 - done).min(t.space().length(t.get(self.0)) as i32 - self.1 - done).clamp(0, CHUNK) as usize
    }
}

fn checksum(t: &mut Thread, update: fn(i32, &[u8]) -> i32, sum: i32, bytes: Span) -> Result<i32> {
    (0..bytes.2)
        .step_by(CHUNK as usize)
        .try_fold(sum, |sum, done| t.poll().map(|()| update(sum, &bytes.chunk(t, done))))
}

fn open(t: &mut Thread, engine: Engine, is_raw: bool) -> Result<i64> {
    let mut streams = t.vm.zip_streams.lock();
    if streams.open.len() == MAX_STREAMS {
        drop(streams);
        return Err(t.throw("java/lang/OutOfMemoryError", format!("{MAX_STREAMS} inflaters and deflaters are open")));
    }
    streams.latest += 1;
    let (number, count) = (streams.latest, streams.open.len() + 1);
    streams.open.insert(number, Arc::new(Mutex::new(Stream { engine, is_raw, adler: 1, is_fresh: true })));
    drop(streams);
    // A stream that was dropped without `end` is freed by a cleaner, once a collection has found it.
    if count % (MAX_STREAMS / 4) == 0 {
        t.mutator.collect(&mut t.stack);
    }
    Ok(number)
}

fn find(t: &mut Thread, number: i64) -> Result<Arc<Mutex<Stream>>> {
    let stream = t.vm.zip_streams.lock().open.get(&number).cloned();
    stream.ok_or_else(|| t.throw("java/lang/IllegalStateException", "the stream is closed"))
}

fn end(t: &mut Thread, number: i64) {
    t.vm.zip_streams.lock().open.remove(&number);
}

fn adler_so_far(t: &mut Thread, number: i64) -> Result<i32> {
    Ok(find(t, number)?.lock().adler)
}

fn reset(t: &mut Thread, number: i64) -> Result<()> {
    let stream = find(t, number)?;
    let stream = &mut *stream.lock();
    match &mut stream.engine {
        Engine::Inflater(state) => state.reset(format(stream.is_raw)),
        Engine::Deflater(state) => state.reset(),
    }
    (stream.adler, stream.is_fresh) = (1, true);
    Ok(())
}

fn refuse_dictionary(t: &mut Thread, _number: i64, _bytes: Ref, _offset: i32, _length: i32) -> Result<()> {
    Err(refuse(t, "preset dictionaries in zlib streams"))
}

fn refuse(t: &mut Thread, what: &str) -> Thrown {
    t.throw("java/lang/UnsupportedOperationException", format!("dexlift does not support {what}"))
}

impl Stream {
    /// Runs until the input or the room for output is used up. Gives the counts and the end as the JDK packs them,
    /// or `None` for bad data.
    fn pump(&mut self, t: &mut Thread, input: Span, output: Span, flush: MZFlush) -> Result<Option<i64>> {
        let (mut read, mut written) = (0, 0);
        self.is_fresh = false;
        loop {
            let (from, mut to) = (input.chunk(t, read), vec![0; output.room(t, written)]);
            let flush = if read + from.len() as i32 >= input.2 { flush } else { MZFlush::None };
            let StreamResult { bytes_consumed, bytes_written, status } = match &mut self.engine {
                Engine::Inflater(state) => inflate::stream::inflate(state, &from, &mut to, flush),
                Engine::Deflater(state) => deflate::stream::deflate(state, &from, &mut to, flush),
            };
            let is_inflater = matches!(self.engine, Engine::Inflater(_));
            if !self.is_raw {
                self.adler =
                    adler32(self.adler, if is_inflater { &to[..bytes_written] } else { &from[..bytes_consumed] });
            }
            t.space().write_elements(t.get(output.0), (output.1 + written) as u32, &to[..bytes_written]);
            read += bytes_consumed as i32;
            written += bytes_written as i32;
            let is_starved = input.room(t, read) == 0 && bytes_written < to.len();
            match status {
                Ok(MZStatus::Ok) if !is_starved && output.room(t, written) > 0 => t.poll()?,
                Ok(_) | Err(MZError::Buf) => {
                    let is_finished = status == Ok(MZStatus::StreamEnd);
                    return Ok(Some(i64::from(read) | i64::from(written) << 31 | i64::from(is_finished) << 62));
                }
                Err(_) => return Ok(None),
            }
        }
    }
}

#[expect(clippy::too_many_arguments, reason = "the JDK declares it")]
fn inflate(
    t: &mut Thread,
    _this: Ref,
    number: i64,
    input: Local,
    input_offset: i32,
    input_length: i32,
    output: Local,
    output_offset: i32,
    output_length: i32,
) -> Result<i64> {
    let (input, output) = (Span(input, input_offset, input_length), Span(output, output_offset, output_length));
    let counts = find(t, number)?.lock().pump(t, input, output, MZFlush::None)?;
    counts.ok_or_else(|| t.throw("java/util/zip/DataFormatException", "invalid compressed data"))
}

/// If the low bit of `settings` is set, the two above it are a new strategy, and the rest a new level, and
/// the call does nothing but apply them.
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
    let (input, output) = (Span(input, input_offset, input_length), Span(output, output_offset, output_length));
    let stream = find(t, number)?;
    let mut stream = stream.lock();
    // Settings only trade time for size, so a stream that has begun keeps its own.
    if settings & 1 != 0 {
        if stream.is_fresh {
            stream.engine = Engine::deflater(settings >> 3, settings >> 1 & 3, stream.is_raw);
        }
        return Ok(0);
    }
    let counts = stream.pump(t, input, output, MZFlush::new(flush).unwrap_or(MZFlush::None))?;
    drop(stream);
    counts.ok_or_else(|| t.throw("java/lang/InternalError", "the deflater is in no state for that"))
}
