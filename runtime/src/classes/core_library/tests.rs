use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::*;

/// The checksum that POSIX defines for `cksum`.
fn cksum(bytes: &[u8]) -> u32 {
    let length = bytes.len().to_le_bytes();
    let length = &length[..length.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    !bytes.iter().chain(length).fold(0, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte) << 24, |crc, _| (crc << 1) ^ ((crc >> 31) * 0x04c1_1db7))
    })
}

/// Adds the line that `cksum` prints for each Java file at or under `path`.
fn add_checksums(root: &Path, path: &str, lines: &mut BTreeSet<String>) {
    if path.ends_with(".java") {
        let bytes = fs::read(root.join(path)).unwrap();
        lines.insert(format!("{} {} {path}", cksum(&bytes), bytes.len()));
    }
    for entry in fs::read_dir(root.join(path)).into_iter().flatten() {
        add_checksums(root, &format!("{path}/{}", entry.unwrap().file_name().display()), lines);
    }
}

#[test]
fn compiled_classes_are_as_new_as_their_sources() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("library");
    let mut current = BTreeSet::new();
    for folder in ["android", "core", "patches", "seam"] {
        add_checksums(&root, folder, &mut current);
    }
    let recorded = fs::read_to_string(root.join("sources.cksum")).unwrap().lines().map(str::to_owned).collect();
    let changed: Vec<_> = current.symmetric_difference(&recorded).collect();
    assert!(changed.is_empty(), "run runtime/library/regenerate; these sources changed: {changed:#?}");
}

#[test]
fn classes_are_found_by_name() {
    let class = |name: &str| class(&Type::new(format!("L{name};")));
    assert!(class("java/lang/Object").is_some());
    for (name, _) in FILES.iter().filter(|(name, _)| !name.ends_with(PATCH)) {
        assert_eq!(class(name).unwrap().unwrap().name.descriptor(), format!("L{name};"));
    }
    assert!(class("java/util/HashMap").is_none());
}
