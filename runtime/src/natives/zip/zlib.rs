//! An owned stream of stock zlib. Programs hash and sign what they compress, and other deflaters, `zlib-rs`
//! among them, give other bytes.

use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr::null_mut;

use libz_sys as z;

/// The window's size as a power of two, and the memory level, as the JDK chooses them.
const WINDOW_BITS: c_int = 15;
const MEMORY_LEVEL: c_int = 8;

/// One of zlib's `Z_OK`, `Z_STREAM_END`, `Z_DATA_ERROR` and so on.
pub(super) type Status = c_int;

/// What one call of zlib is to do.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Inflate,
    Deflate {
        flush: c_int,
    },
    /// Ends the current block, and compresses what follows with other settings.
    Configure {
        level: c_int,
        strategy: c_int,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub status: Status,
    pub read: usize,
    pub written: usize,
}

pub(super) struct Stream {
    /// Boxed, since zlib's state points back at it.
    raw: Box<z::z_stream>,
    /// `None` for an inflater.
    level: Option<c_int>,
}

// SAFETY: the stream owns all that it points to between calls, and zlib keeps nothing for each thread.
unsafe impl Send for Stream {}

impl Stream {
    pub fn inflater(is_raw: bool) -> Result<Self, Status> {
        let mut stream = Self::blank(None);
        // SAFETY: the stream is blank, and has its allocator.
        let status = unsafe { z::inflateInit2_(&mut *stream.raw, window(is_raw), z::zlibVersion(), STREAM_SIZE) };
        if status == z::Z_OK { Ok(stream) } else { Err(status) }
    }

    pub fn deflater(level: c_int, strategy: c_int, is_raw: bool) -> Result<Self, Status> {
        let mut stream = Self::blank(Some(level));
        let (raw, bits) = (&mut *stream.raw, window(is_raw));
        // SAFETY: as in `inflater`.
        let status = unsafe {
            z::deflateInit2_(raw, level, z::Z_DEFLATED, bits, MEMORY_LEVEL, strategy, z::zlibVersion(), STREAM_SIZE)
        };
        if status == z::Z_OK { Ok(stream) } else { Err(status) }
    }

    fn blank(level: Option<c_int>) -> Self {
        let raw = z::z_stream {
            next_in: null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: null_mut(),
            state: null_mut(),
            zalloc: allocate,
            zfree: release,
            opaque: null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        };
        Self { raw: Box::new(raw), level }
    }

    /// Whether this is a deflater that only stores. It sizes its blocks by how much input each call brings.
    pub fn only_stores(&self) -> bool {
        self.level == Some(z::Z_NO_COMPRESSION)
    }

    /// The checksum of the plain bytes so far, or of the dictionary that an inflater asks for.
    pub fn adler(&self) -> u32 {
        self.raw.adler as u32
    }

    /// Why the latest call failed, if zlib says.
    pub fn message(&self) -> Option<String> {
        // SAFETY: zlib's messages are static C strings.
        (!self.raw.msg.is_null()).then(|| unsafe { CStr::from_ptr(self.raw.msg) }.to_string_lossy().into_owned())
    }

    pub fn reset(&mut self) {
        let reset = if self.level.is_some() { z::deflateReset } else { z::inflateReset };
        // SAFETY: the stream is initialized, for that direction.
        unsafe { reset(&mut *self.raw) };
    }

    pub fn set_dictionary(&mut self, bytes: &[u8]) -> Status {
        let set = if self.level.is_some() { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: as in `reset`; zlib copies the bytes.
        unsafe { set(&mut *self.raw, bytes.as_ptr(), bytes.len() as c_uint) }
    }

    /// # Safety
    /// During the call `input` must be readable and `output` writable. They may overlap.
    pub unsafe fn run(&mut self, action: Action, input: *mut [u8], output: *mut [u8]) -> Progress {
        let raw = &mut *self.raw;
        (raw.next_in, raw.avail_in) = (input.cast(), input.len() as c_uint);
        (raw.next_out, raw.avail_out) = (output.cast(), output.len() as c_uint);
        // SAFETY: the caller vouches for the buffers, and each action meets only a stream of its direction.
        let status = unsafe {
            match (action, &mut self.level) {
                (Action::Inflate, None) => z::inflate(raw, z::Z_SYNC_FLUSH),
                (Action::Deflate { flush }, Some(_)) => z::deflate(raw, flush),
                (Action::Configure { level, strategy }, Some(current)) => {
                    let status = z::deflateParams(raw, level, strategy);
                    if status == z::Z_OK {
                        *current = level;
                    }
                    status
                }
                _ => z::Z_STREAM_ERROR,
            }
        };
        Progress { status, read: input.len() - raw.avail_in as usize, written: output.len() - raw.avail_out as usize }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let end = if self.level.is_some() { z::deflateEnd } else { z::inflateEnd };
        // SAFETY: as in `reset`. After a failed initialization there is no state, which zlib checks.
        unsafe { end(&mut *self.raw) };
    }
}

const STREAM_SIZE: c_int = size_of::<z::z_stream>() as c_int;

/// A negative size asks for a raw stream, with no header and no checksum.
fn window(is_raw: bool) -> c_int {
    if is_raw { -WINDOW_BITS } else { WINDOW_BITS }
}

unsafe extern "C" fn allocate(_opaque: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(count as usize * size as usize) }
}

unsafe extern "C" fn release(_opaque: *mut c_void, memory: *mut c_void) {
    // SAFETY: zlib frees each block from `allocate` once.
    unsafe { libc::free(memory) }
}
