use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Stream, Streams};

const NEVER: super::IsStopped<'static> = &|| false;

#[test]
fn both_outputs_reach_one_place_in_order() {
    let (mut reader, writer) = io::pipe().unwrap();
    let streams = Streams::new(Some(Box::new(writer.try_clone().unwrap())), Some(Box::new(writer)), None);
    let lines: Vec<_> = (0..3000).map(|number| format!("{number}\n")).collect();
    for (line, number) in lines.iter().zip(0..) {
        streams.write(if number % 3 == 0 { Stream::Err } else { Stream::Out }, line.as_bytes(), NEVER).unwrap();
    }
    assert!(streams.drain());
    drop(streams);
    assert_eq!(io::read_to_string(&mut reader).unwrap(), lines.concat());
}

#[test]
fn a_slow_reader_loses_nothing() {
    let (mut reader, writer) = io::pipe().unwrap();
    let bytes: Vec<_> = (0..1_000_000u32).map(|number| (number % 251) as u8).collect();
    let reading = std::thread::spawn(move || {
        let mut all = Vec::new();
        reader.read_to_end(&mut all).map(|_| all)
    });
    let streams = Streams::new(Some(Box::new(writer)), None, None);
    bytes.chunks(70_001).for_each(|part| streams.write(Stream::Out, part, NEVER).unwrap());
    drop(streams);
    assert!(reading.join().unwrap().unwrap() == bytes);
}

#[test]
fn in_a_hurry_a_full_stream_holds_up_neither_the_end_nor_the_other_stream() {
    let ((_unread, out), (mut errors, err)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let streams = Streams::new(Some(Box::new(out)), Some(Box::new(err)), None);
    streams.set_hurried(true);
    assert_eq!(streams.write(Stream::Out, &vec![0; 4 << 20], NEVER).unwrap_err().kind(), io::ErrorKind::TimedOut);
    streams.set_hurried(false);
    streams.write(Stream::Err, b"hook", NEVER).unwrap();
    let mut text = [0; 4];
    errors.read_exact(&mut text).unwrap();
    assert_eq!(&text, b"hook");
}

#[test]
fn a_stream_that_takes_nothing_fails_the_first_write() {
    let full = io::Cursor::new([0u8; 0]);
    let streams = Streams::new(Some(Box::new(full)), None, None);
    assert_eq!(streams.write(Stream::Out, b"x", NEVER).unwrap_err().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn an_abandoned_read_keeps_its_bytes_for_the_next() {
    let (reader, mut writer) = io::pipe().unwrap();
    let streams = Streams::new(None, None, Some(Box::new(reader)));
    assert_eq!(streams.input.available(), 0);
    let is_stopped = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let read = scope.spawn(|| streams.input.read(9, &|| is_stopped.load(Ordering::SeqCst)));
        is_stopped.store(true, Ordering::SeqCst);
        streams.wake_all();
        assert!(read.join().unwrap().is_err());
    });
    writer.write_all(b"late").unwrap();
    drop(writer);
    assert_eq!(streams.input.read(3, NEVER).unwrap(), b"lat");
    assert_eq!(streams.input.available(), 1);
    assert_eq!([9, 9].map(|limit| streams.input.read(limit, NEVER).unwrap()), [&b"e"[..], b""]);
}
