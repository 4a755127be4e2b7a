//! The natives of `sun.nio.fs.HostFiles`. Each throws a `UnixException` with the number of its error.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::time::{Duration, SystemTime};

use super::off_heap::bytes_in;
use crate::classes::KnownMethod;
use crate::exec::{Native, Result, Thread, Thrown, Value, natives};
use crate::files::{self, Failure, Files, Lock, OpenFlags, Target};
use crate::memory::{Local, Ref};

pub(super) const NATIVES: &[Native] = natives! {
    "sun/nio/fs/HostFiles.tryOpen([BII)I" => |t: &mut Thread, path: Ref, flags: i32, mode: i32| {
        at(t, path, |files, path| files.open(path, OpenFlags::from_bits_truncate(flags), mode as u32))
    },
    "sun/nio/fs/HostFiles.close(I)V" => |t: &mut Thread, file: i32| run(t, |files| files.close(file)),
    "sun/nio/fs/HostFiles.read(ILjava/lang/Object;JIJ)I" => read,
    "sun/nio/fs/HostFiles.write(ILjava/lang/Object;JIJ)V" => write,
    "sun/nio/fs/HostFiles.seek(IJZ)J" => seek,
    "sun/nio/fs/HostFiles.trySetLength(IJ)V" =>
        |t: &mut Thread, file: i32, length: i64| run(t, |files| files.set_length(file, length as u64)),
    "sun/nio/fs/HostFiles.sync(I)V" => |t: &mut Thread, file: i32| run(t, |files| Ok(files.file(file)?.sync_all()?)),
    "sun/nio/fs/HostFiles.lock(IJJI)Z" => lock,
    "sun/nio/fs/HostFiles.map(IJJZ)J" => map,
    "sun/nio/fs/HostFiles.syncMapping(J)V" => sync_mapping,
    "sun/nio/fs/HostFiles.status([BIZ)[J" => |t: &mut Thread, path: Ref, file: i32, follows: bool| {
        on(t, path, file, follows, Files::status).and_then(|status| t.new_array_of(&status))
    },
    "sun/nio/fs/HostFiles.checkAccess([BZZZ)V" => |t: &mut Thread, path: Ref, read: bool, write: bool, run: bool| {
        at(t, path, |files, path| files.check_access(path, [read, write, run]))
    },
    "sun/nio/fs/HostFiles.list([B)[B" =>
        |t: &mut Thread, path: Ref| at(t, path, Files::list).and_then(|names| t.new_array_of(&names)),
    "sun/nio/fs/HostFiles.readLink([B)[B" =>
        |t: &mut Thread, path: Ref| at(t, path, Files::read_link).and_then(|target| t.new_array_of(&target)),
    "sun/nio/fs/HostFiles.realPath([BZ)[B" => |t: &mut Thread, path: Ref, must_exist: bool| {
        at(t, path, |files, path| files.real_path(path, must_exist)).and_then(|real| t.new_array_of(&real))
    },
    "sun/nio/fs/HostFiles.space([B)[J" =>
        |t: &mut Thread, path: Ref| at(t, path, Files::space).and_then(|counts| t.new_array_of(&counts)),
    "sun/nio/fs/HostFiles.makeFolder([BI)V" =>
        |t: &mut Thread, path: Ref, mode: i32| at(t, path, |files, path| files.make_folder(path, mode as u32)),
    "sun/nio/fs/HostFiles.remove([BZ)V" =>
        |t: &mut Thread, path: Ref, is_folder: bool| at(t, path, |files, path| files.remove(path, is_folder)),
    "sun/nio/fs/HostFiles.rename([B[B)V" => |t: &mut Thread, from: Ref, to: Ref| between(t, from, to, Files::rename),
    "sun/nio/fs/HostFiles.hardLink([B[B)V" => |t: &mut Thread, from: Ref, to: Ref| between(t, from, to, Files::hard_link),
    "sun/nio/fs/HostFiles.symbolicLink([B[B)V" =>
        |t: &mut Thread, from: Ref, to: Ref| between(t, from, to, Files::symbolic_link),
    "sun/nio/fs/HostFiles.setMode([BIZI)V" => |t: &mut Thread, path: Ref, file: i32, follows: bool, mode: i32| {
        on(t, path, file, follows, |files, target| files.set_mode(target, mode as u32))
    },
    "sun/nio/fs/HostFiles.setTimes([BIZJJ)V" => set_times,
    "sun/nio/fs/HostFiles.describe(I)Ljava/lang/String;" => describe,
    "sun/nio/fs/HostFiles.workingFolder()[B" =>
        |t: &mut Thread| t.new_array_of(t.vm.files.working_folder().as_os_str().as_encoded_bytes()),
};

/// The errors that are ours, as `HostFiles` numbers them.
const NOT_READABLE: i32 = 1001;
const NOT_WRITABLE: i32 = 1002;
const MAPPED: i32 = 1003;
const SPECIAL: i32 = 1004;

/// Long runs of bytes pass in parts of this size, with a safepoint between them.
const PART: usize = 1 << 20;

/// Runs an operation while other threads may collect.
fn run<T>(t: &mut Thread, operation: impl FnOnce(&Files) -> files::Result<T>) -> Result<T> {
    let files = &t.vm.files;
    t.blocking(|| operation(files)).map_err(|failure| fail(t, failure))
}

fn at<T>(t: &mut Thread, path: Ref, operation: impl FnOnce(&Files, &[u8]) -> files::Result<T>) -> Result<T> {
    let path = t.non_null(path).map(|path| t.space().to_vec(path))?;
    run(t, |files| operation(files, &path))
}

fn between(t: &mut Thread, from: Ref, to: Ref, operation: fn(&Files, &[u8], &[u8]) -> files::Result<()>) -> Result<()> {
    let to = t.non_null(to).map(|path| t.space().to_vec(path))?;
    at(t, from, |files, from| operation(files, from, &to))
}

/// An operation on a path or, if that is null, on an open file.
fn on<T>(
    t: &mut Thread,
    path: Ref,
    file: i32,
    follows: bool,
    operation: impl FnOnce(&Files, Target<'_>) -> files::Result<T>,
) -> Result<T> {
    match path {
        Ref::NULL => run(t, |files| operation(files, Target::Open(file))),
        _ => at(t, path, |files, path| operation(files, Target::Path(path, follows))),
    }
}

/// What `SystemProperties` gives for a folder that the program may not know, such as the user's home.
const NOWHERE: &str = "/nonexistent";

fn fail(t: &mut Thread, failure: Failure) -> Thrown {
    let number = match failure {
        // With no number, it is `cap-primitives` that has refused to leave a folder.
        Failure::Host(error) => error.raw_os_error().unwrap_or(libc::EACCES),
        Failure::Withheld { path, is_write: false } if path.starts_with(NOWHERE) => libc::ENOENT,
        Failure::Withheld { path, is_write } => {
            let (verb, flag) = if is_write { ("writing", "--dir") } else { ("reading", "--read-dir") };
            t.note_gap(format_args!("{verb} {}; grant its folder with {flag}", path.display()));
            if is_write { NOT_WRITABLE } else { NOT_READABLE }
        }
        Failure::Mapped => MAPPED,
        Failure::Special => {
            t.note_gap("opening a pipe, a socket or a device");
            SPECIAL
        }
    };
    t.call(KnownMethod::NewUnixException, &[Value::Int(number)]).map_or(Thrown, |it| t.throw_object(it.object()))
}

fn describe(t: &mut Thread, number: i32) -> Result<Ref> {
    let text = io::Error::from_raw_os_error(number).to_string();
    t.new_string(match number {
        NOT_READABLE => "Permission denied: dexlift lets a program read only what --read-dir or --dir grants",
        NOT_WRITABLE => "Permission denied: dexlift lets a program write only what --dir grants",
        MAPPED => "dexlift does not shorten a file that is mapped",
        SPECIAL => "dexlift does not open pipes, sockets or devices",
        _ => text.split(" (os error").next().unwrap_or_default(),
    })
}

/// Reads at `position`, or where the file stands if that is negative. Gives 0 at the end.
fn read(t: &mut Thread, file: i32, base: Local, offset: i64, length: i32, position: i64) -> Result<i32> {
    bytes_in(t, t.get(base), offset, length.into())?;
    let (mut part, mut done) = (vec![0; PART.min(length as usize)], 0);
    while done < length as usize {
        let room = &mut part[..PART.min(length as usize - done)];
        let count = run(t, |files| match u64::try_from(position) {
            Ok(position) => Ok(files.file(file)?.read_at(room, position + done as u64)?),
            Err(_) => Ok((&*files.file(file)?).read(room)?),
        })?;
        let to = bytes_in(t, t.get(base), offset + done as i64, count as i64)?;
        t.space().write_bytes(to, &room[..count]);
        done += count;
        if count < room.len() {
            break;
        }
    }
    Ok(done as i32)
}

fn write(t: &mut Thread, file: i32, base: Local, offset: i64, length: i32, position: i64) -> Result<()> {
    for done in (0..length.max(0) as usize).step_by(PART) {
        let mut part = vec![0; PART.min(length as usize - done)];
        let from = bytes_in(t, t.get(base), offset + done as i64, part.len() as i64)?;
        t.space().read_bytes(from, &mut part);
        run(t, |files| match u64::try_from(position) {
            Ok(position) => Ok(files.file(file)?.write_all_at(&part, position + done as u64)?),
            Err(_) => Ok((&*files.file(file)?).write_all(&part)?),
        })?;
    }
    Ok(())
}

fn seek(t: &mut Thread, file: i32, offset: i64, is_relative: bool) -> Result<i64> {
    let place = if is_relative { SeekFrom::Current(offset) } else { SeekFrom::Start(offset as u64) };
    run(t, |files| Ok((&*files.file(file)?).seek(place)? as i64))
}

fn lock(t: &mut Thread, file: i32, start: i64, length: i64, kind: i32) -> Result<bool> {
    run(t, |files| files.lock(file, start, length, [Lock::Shared, Lock::Exclusive, Lock::Release][kind as usize]))
}

fn map(t: &mut Thread, file: i32, offset: i64, length: i64, is_shared: bool) -> Result<i64> {
    let (heap, offset, length) = (&t.vm.heap, offset as u64, length as u64);
    let end = offset.saturating_add(length);
    run(t, |files| files.map(file, end, |file| heap.map_file(file, offset, length, is_shared))).map(i64::from)
}

fn sync_mapping(t: &mut Thread, address: i64) -> Result<()> {
    let heap = &t.vm.heap;
    run(t, |_| Ok(heap.sync_mapped_file(address as u32)?))
}

fn set_times(t: &mut Thread, path: Ref, file: i32, follows: bool, accessed: i64, modified: i64) -> Result<()> {
    let time = |nanos: i64| {
        let distance = Duration::from_nanos(nanos.unsigned_abs());
        if nanos < 0 { SystemTime::UNIX_EPOCH - distance } else { SystemTime::UNIX_EPOCH + distance }
    };
    on(t, path, file, follows, |files, target| files.set_times(target, time(accessed), time(modified)))
}
