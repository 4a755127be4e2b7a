//! The ZIP reader: what Android and the JDK accept, and the limits.

use super::*;

/// An APK, with the offsets of its first directory record and of the record that ends it.
fn apk() -> (Vec<u8>, usize, usize) {
    let bytes = zip(&[("classes.dex", HEAP), ("classes2.dex", BRANCHES)]);
    let directory = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let end = bytes.len() - 22;
    (bytes, directory, end)
}

fn patched(bytes: &[u8], at: usize, patch: &[u8]) -> Vec<u8> {
    [&bytes[..at], patch, &bytes[at + patch.len()..]].concat()
}

/// The archive with a ZIP64 directory that states this count.
fn zip64(plain: &[u8], count: u64) -> Vec<u8> {
    let (entries, end) = plain.split_at(plain.len() - 22);
    let word = |at: usize| u64::from(u32::from_le_bytes(end[at..at + 4].try_into().unwrap()));
    let counts = [count, count, word(12), word(16)].map(u64::to_le_bytes);
    let record = [&b"PK\x06\x06"[..], &44u64.to_le_bytes(), &[45, 0, 45, 0], &[0; 8], counts.as_flattened()].concat();
    let locator = [&b"PK\x06\x07"[..], &[0; 4], &(entries.len() as u64).to_le_bytes(), &[1, 0, 0, 0]].concat();
    [entries, &record, &locator, &end[..8], &[0xff; 4], &end[12..]].concat()
}

#[test]
fn odd_archives_open() {
    let (good, directory, end) = apk();
    let cases = [
        ("a wrong checksum", patched(&good, directory + 16, b"!!!!")),
        ("the flag for encryption", patched(&good, directory + 8, &[1])),
        ("a wrong packed size of a stored entry", patched(&good, directory + 20, &[1, 0, 0, 0])),
        ("a gap after the directory", [&good[..end], &[7; 100], &good[end..]].concat()),
        ("odd disk numbers", patched(&good, end + 4, &[9, 9, 9, 9])),
        ("bytes at the end", [&good[..], b"signature"].concat()),
        ("a script at the start", [b"#!/bin/sh\n", &good[..]].concat()),
        ("ZIP64", zip64(&good, 2)),
        ("an entry twice", zip(&[("classes.dex", HEAP), ("classes.dex", HEAP), ("classes2.dex", BRANCHES)])),
    ];
    for (oddity, bytes) in cases {
        let program = open("app", bytes).unwrap_or_else(|error| panic!("{oddity}: {error}"));
        assert!(defines(&program, "LHeap;") && defines(&program, "LBranches;"), "{oddity}");
    }
}

#[test]
fn records_past_the_stated_count_are_in_a_jar_but_not_in_an_apk() {
    let (good, _, end) = apk();
    assert!(!defines(&open("a.apk", patched(&good, end + 8, &[1, 0, 1, 0])).unwrap(), "LBranches;"));
    let jar = zip(&[("A.class", &class_file("A", "T")), ("B.class", &class_file("B", "T"))]);
    assert!(defines(&open("a.jar", patched(&jar, jar.len() - 14, &[1, 0, 1, 0])).unwrap(), "LB;"));
}

#[test]
fn bad_archives_are_refused() {
    let (good, directory, _) = apk();
    let nested = |levels| (0..levels).fold(good.clone(), |inner, _| zip(&[("a.apk", &inner)]));
    let outer = nested(1);
    let outer_directory = outer.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let cases = [
        (good[..good.len() - 30].to_vec(), "a.apk: the archive is damaged"),
        (patched(&good, directory + 10, &[8]), "a.apk!classes.dex: the entry is damaged"),
        (patched(&good, directory + 24, &(200u32 << 20).to_le_bytes()), "limit on the unpacked size of an entry"),
        (patched(&good, directory + 24, &(1u32 << 30).to_le_bytes()), "limit on the unpacked size of an archive"),
        (patched(&outer, outer_directory + 24, &(1u32 << 31).to_le_bytes()), "limit on the archives inside"),
        (zip(&[("classes.dex", HEAP), ("classes.dex", BRANCHES)]), "two different entries"),
        (zip64(&good, 500_001), "limit on the entries of an archive"),
        (nested(4), "limit on the nesting of archives"),
    ];
    for (bytes, message) in cases {
        let error = open("a.apk", bytes).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
    assert!(defines(&open("a.zip", nested(3)).unwrap(), "LHeap;"));
}
