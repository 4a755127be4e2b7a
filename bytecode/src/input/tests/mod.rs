mod apps;
mod archives;
mod folders;
mod jars;

use std::fs;
use std::io::Write;

use tempfile::TempDir;

use super::Program;
use crate::model::Type;

const BRANCHES: &[u8] = include_bytes!("../../../../tests/programs/optimizer/Branches.d8.dex");
const HEAP: &[u8] = include_bytes!("../../../../tests/programs/optimizer/Heap.d8.dex");

type Files<'a> = &'a [(&'a str, &'a [u8])];

/// An archive whose entries are stored.
fn zip(entries: Files) -> Vec<u8> {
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

fn folder(files: Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), contents).unwrap();
    }
    folder
}

fn open(name: &str, bytes: Vec<u8>) -> Result<Program, String> {
    let mut program = Program::default();
    program.add_bytes(name, bytes).and_then(|()| program.require_code()).map_err(|error| error.to_string())?;
    Ok(program)
}

fn open_paths(folder: &TempDir, paths: &[&str]) -> Result<Program, String> {
    let mut program = Program::default();
    let added = paths.iter().try_for_each(|path| program.add_path(&folder.path().join(path)));
    added.and_then(|()| program.require_code()).map_err(|error| error.to_string())?;
    Ok(program)
}

/// Checks the files both as an archive and as a folder.
fn packed_and_unpacked(files: Files, check: impl Fn(&Program)) {
    check(&open("packed.zip", zip(files)).unwrap());
    let folder = folder(files);
    check(&open_paths(&folder, &[""]).unwrap());
}

fn defines(program: &Program, name: &str) -> bool {
    program.class(&Type::new(name)).is_some_and(|class| class.is_ok())
}

/// Definitions of one class are told apart by the superclass that they name, their tag.
fn tag(program: &Program, name: &str) -> Option<String> {
    Some(program.class(&Type::of_class(name)?)?.unwrap().superclass.as_ref()?.java_name())
}

fn smali(name: &str, tag: &str) -> Vec<u8> {
    format!(".class L{name};\n.super L{tag};").into_bytes()
}

fn class_file(name: &str, tag: &str) -> Vec<u8> {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let rest = [7, 0, 1, 7, 0, 2, 0, 0x21, 0, 3, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0];
    [&[0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 49, 0, 5][..], &text(name), &text(tag), &rest].concat()
}

fn dex(name: &str, tag: &str) -> Vec<u8> {
    const NONE: u32 = u32::MAX;
    let [name, tag] = [name, tag].map(|name| format!("{}L{name};\0", char::from(name.len() as u8 + 2)));
    let (strings, size) = (0xa0, (0xa0 + name.len() + tag.len()) as u32);
    let header = [size, 0x70, 0x1234_5678, 0, 0, 0, 2, 0x70, 2, 0x78, 0, 0, 0, 0, 0, 0, 1, 0x80, 0, 0];
    let tables = [strings, strings + name.len() as u32, 0, 1, 0, 1, 1, 0, NONE, 0, 0, 0];
    let words: Vec<_> = header.iter().chain(&tables).flat_map(|word| word.to_le_bytes()).collect();
    [b"dex\n035\0", &[0; 24][..], &words, name.as_bytes(), tag.as_bytes()].concat()
}

fn resources(program: &Program, path: &str) -> Vec<String> {
    program.resources(path).map(|resource| String::from_utf8(resource.read().unwrap()).unwrap()).collect()
}

#[test]
fn the_earlier_input_wins() {
    let mut program = open("stand-in.smali", smali("Heap", "StandIn")).unwrap();
    program.add_bytes("app.dex", HEAP.to_vec()).unwrap();
    assert_eq!(tag(&program, "Heap").unwrap(), "StandIn");
    assert_eq!(program.class_names().filter(|name| name.descriptor() == "LHeap;").count(), 1);
}

#[test]
fn no_reader_defines_a_class_with_a_dot_in_its_name() {
    let name = "java/lang/Class$$Lambda.0";
    let files =
        [("a.dex", dex(name, "B")), ("a.class", class_file(name, "B")), ("a.smali", smali(&format!("`{name}`"), "B"))];
    for (file, bytes) in files {
        assert!(open(file, bytes).err().unwrap().contains("is not a"), "{file}");
    }
    let jar = zip(&[(&format!("{name}.class"), &class_file(name, "B")), ("A.class", &class_file("A", "B"))]);
    assert!(open("a.jar", jar).unwrap().class(&Type::new(format!("L{name};"))).is_none());
}

#[test]
fn an_input_with_no_code_is_named() {
    let split = zip(&[("AndroidManifest.xml", b""), ("assets/a.dex", HEAP), ("classes2.dex", HEAP)]);
    let files: Files =
        &[("a.dex", HEAP), ("notes.zip", &zip(&[("a.txt", b"")])), ("config.apk", &split), ("data/a", b"")];
    let folder = folder(files);
    fs::create_dir(folder.path().join("empty")).unwrap();
    for inputs in [&["config.apk"][..], &["data"], &["a.dex", "notes.zip"], &["a.dex", "empty"]] {
        let error = open_paths(&folder, inputs).err().unwrap();
        assert!(error.contains(&format!("{}: it holds no code", inputs.last().unwrap())), "{error}");
    }
    assert_eq!(resources(&open_paths(&folder, &["config.apk", "data", "a.dex"]).unwrap(), "a"), [""]);
}

#[test]
fn extensions_are_matched_in_any_case() {
    let jar = [b"#!/bin/sh\n".to_vec(), zip(&[("C.CLASS", &class_file("C", "T"))])].concat();
    packed_and_unpacked(&[("A.SMALI", &smali("A", "T")), ("B.Dex", &dex("B", "T")), ("c.JAR", &jar)], |program| {
        assert!(["LA;", "LB;", "LC;"].iter().all(|name| defines(program, name)));
    });
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(HEAP).unwrap();
    file.as_file().set_len(1 << 31).unwrap();
    assert!(Program::default().add_path(file.path()).unwrap_err().message.contains("limit on file size"));
}
