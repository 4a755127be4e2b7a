use std::fs;
use std::io::Write;

use super::Program;
use crate::Type;

const BRANCHES: &[u8] = include_bytes!("../../../tests/programs/optimizer/Branches.d8.dex");
const HEAP: &[u8] = include_bytes!("../../../tests/programs/optimizer/Heap.d8.dex");

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &(name, contents) in entries {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn open(name: &str, bytes: Vec<u8>) -> Result<Program, String> {
    let mut program = Program::default();
    program.add_bytes(name, bytes).map_err(|error| error.to_string())?;
    Ok(program)
}

fn defines(program: &Program, name: &str) -> bool {
    program.class(&Type::new(name)).is_some_and(|class| class.is_ok())
}

#[test]
fn an_app_has_all_its_numbered_dex_files_and_no_others() {
    let app = zip(&[("classes2.dex", HEAP), ("classes.dex", BRANCHES), ("assets/a.dex", b"encrypted")]);
    let program = open("no-extension", app).unwrap();
    assert!(defines(&program, "LBranches;") && defines(&program, "LHeap;"));
    assert!(program.class_names().next().unwrap().descriptor().starts_with("LBranches"));
    assert_eq!(program.resource("assets/a.dex"), Some(Ok(b"encrypted".to_vec())));
    assert_eq!(program.resource("absent"), None);
}

#[test]
fn the_earlier_input_wins() {
    let mut program = open("stand-in.smali", b".class LHeap;\n.super Ljava/lang/Object;".to_vec()).unwrap();
    program.add_bytes("app.dex", HEAP.to_vec()).unwrap();
    assert_eq!(program.class(&Type::new("LHeap;")).unwrap().unwrap().methods.len(), 0);
    assert_eq!(program.class_names().filter(|name| name.descriptor() == "LHeap;").count(), 1);
}

#[test]
fn the_manifest_names_the_main_class() {
    let jar = zip(&[("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\r\nMain-Class: a.b.Lo\r\n ng\r\n\r\n")]);
    assert_eq!(open("a.jar", jar).unwrap().main_class(), Some(Type::new("La/b/Long;")));
}

#[test]
fn bad_archives_are_refused() {
    let good = zip(&[("classes.dex", HEAP)]);
    let directory = good.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let patched = |at: usize, patch: &[u8]| [&good[..at], patch, &good[at + patch.len()..]].concat();
    let cases = [
        (good[..good.len() - 30].to_vec(), "a.apk: the archive is damaged"),
        (patched(500, b"!!"), "a.apk!classes.dex: the entry is damaged"),
        (patched(directory + 24, &(200u32 << 20).to_le_bytes()), "limit on the unpacked size of an entry"),
        (patched(directory + 24, &(1u32 << 30).to_le_bytes()), "limit on the unpacked size of an archive"),
        (zip(&[("classes.dex", HEAP), ("classes.dex", BRANCHES)]), "two different entries"),
    ];
    for (bytes, message) in cases {
        let error = open("a.apk", bytes).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_folder_is_searched_by_content() {
    let folder = tempfile::tempdir().unwrap();
    let mut program = Program::default();
    fs::write(folder.path().join("notes.txt"), "not code").unwrap();
    assert!(program.add_path(folder.path()).unwrap_err().message.contains("holds no"));

    fs::create_dir(folder.path().join("deep")).unwrap();
    fs::write(folder.path().join("deep/dump.bin"), HEAP).unwrap();
    std::os::unix::fs::symlink(folder.path(), folder.path().join("deep/circle")).unwrap();
    program.add_path(folder.path()).unwrap();
    assert!(defines(&program, "LHeap;"));
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(HEAP).unwrap();
    file.as_file().set_len(1 << 31).unwrap();
    assert!(Program::default().add_path(file.path()).unwrap_err().message.contains("limit on file size"));
}

#[test]
fn an_archive_that_lists_too_many_entries_is_not_read() {
    // Only a ZIP64 directory can state such a count.
    let plain = zip(&[("classes.dex", HEAP)]);
    let (entries, end) = plain.split_at(plain.len() - 22);
    let word = |at: usize| u64::from(u32::from_le_bytes(end[at..at + 4].try_into().unwrap()));
    let counts = [500_001, 500_001, word(12), word(16)].map(u64::to_le_bytes);
    let record = [&b"PK\x06\x06"[..], &44u64.to_le_bytes(), &[45, 0, 45, 0], &[0; 8], counts.as_flattened()].concat();
    let locator = [&b"PK\x06\x07"[..], &[0; 4], &(entries.len() as u64).to_le_bytes(), &[1, 0, 0, 0]].concat();
    let archive = [entries, &record, &locator, &end[..8], &[0xff; 4], &end[12..]].concat();
    assert!(open("a.apk", archive).err().unwrap().contains("limit on the entries of an archive"));
}
