use std::fs;

use super::Jdk;
use crate::Type;

/// A JDK whose image has one slot, with the file `/java.base/a/b.dat`.
fn jdk(stored: &[u8], sizes: [u8; 2]) -> (tempfile::TempDir, Jdk) {
    let strings = b"\0java.base\0a\0b\0dat\0";
    let location = [1 << 3, 1, 2 << 3, 11, 3 << 3, 13, 4 << 3, 15, 6 << 3, sizes[0], 7 << 3, sizes[1], 0];
    let words = [0xcafe_dada, 1 << 16, 0, 1, 1, location.len() as u32, strings.len() as u32, u32::MAX, 0];
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("lib")).unwrap();
    let image = [words.map(u32::to_ne_bytes).as_flattened(), &location, strings, stored].concat();
    fs::write(home.path().join("lib/modules"), image).unwrap();
    fs::write(home.path().join("release"), "JAVA_VERSION=\"21.0.1\"\n").unwrap();
    let jdk = Jdk::open(home.path()).unwrap();
    (home, jdk)
}

#[test]
fn a_file_is_found_by_its_whole_path() {
    let (_home, jdk) = jdk(b"data", [0, 4]);
    assert_eq!(jdk.resource("a/b.dat"), Some(Ok(b"data".to_vec())));
    assert_eq!(["a/b", "b.dat", "a/b.data"].map(|path| jdk.resource(path)), [None, None, None]);
}

#[test]
fn a_file_that_jlink_compressed_is_unpacked() {
    let stored = [vec![0; 29], miniz_oxide::deflate::compress_to_vec_zlib(b"data", 6)].concat();
    let (_home, jdk) = jdk(&stored, [stored.len() as u8, 4]);
    assert_eq!(jdk.resource("a/b.dat"), Some(Ok(b"data".to_vec())));
}

#[test]
fn an_image_that_is_cut_short_is_an_error() {
    let (_home, jdk) = jdk(b"da", [0, 4]);
    assert!(jdk.resource("a/b.dat").unwrap().unwrap_err().file.ends_with("modules"));
}

#[test]
fn every_module_is_read() {
    let Some(jdk) = Jdk::find() else { return };
    assert_eq!(jdk.module_of("java/sql/Date.class"), Some("java.sql"));
    assert!(jdk.class(&Type::new("Ljava/sql/Date;")).is_some_and(|class| class.is_ok()));
    let sql = jdk.modules().iter().find(|module| module.name == "java.sql").unwrap();
    assert_eq!(sql.exports, ["java/sql", "javax/sql"]);
    let zip = jdk.modules().iter().find(|module| module.name == "jdk.zipfs").unwrap();
    assert_eq!(zip.provides[0].1, "jdk/nio/zipfs/ZipFileSystemProvider");
}
