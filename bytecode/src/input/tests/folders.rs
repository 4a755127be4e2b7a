//! Folders that are no app.

use std::os::unix::fs::symlink;

use super::*;

#[test]
fn a_folder_is_searched_by_content() {
    let folder = folder(&[("notes.txt", b"not code"), ("deep/dump.bin", HEAP)]);
    symlink(folder.path(), folder.path().join("deep/circle")).unwrap();
    assert!(defines(&open_paths(&folder, &[""]).unwrap(), "LHeap;"));
}

#[test]
fn dumped_dex_files_all_count_and_the_numbered_ones_in_order() {
    let files: Files = &[
        ("classes.dex", &dex("A", "One")),
        ("classes02.dex", &dex("C", "Other")),
        ("classes10.dex", &dex("B", "Ten")),
        ("classes2.dex", &dex("B", "Two")),
        ("assets/a.dex", &dex("Data", "T")),
    ];
    let program = open_paths(&folder(files), &[""]).unwrap();
    assert_eq!(["A", "B", "C"].map(|name| tag(&program, name).unwrap()), ["One", "Two", "Other"]);
    assert!(!defines(&program, "LData;"));
}

#[test]
fn a_damaged_numbered_dex_file_is_not_passed_over() {
    let error = open_paths(&folder(&[("classes.dex", HEAP), ("classes2.dex", &[0; 200])]), &[""]).err().unwrap();
    assert!(error.contains("classes2.dex: at byte 0x0: this is not a DEX header"), "{error}");
}

#[test]
fn the_class_file_at_its_own_path_wins() {
    let files: Files = &[
        ("META-INF/versions/11/z/A.class", &class_file("z/A", "Versioned")),
        ("backup/A.class", &class_file("z/A", "Copy")),
        ("out/B.class", &class_file("B", "T")),
        ("z/A.class", &class_file("z/A", "Own")),
        ("z/Cut.class", &class_file("z/Cut", "T")[..20]),
    ];
    let program = open_paths(&folder(files), &[""]).unwrap();
    assert_eq!([tag(&program, "z/A").unwrap(), tag(&program, "B").unwrap()], ["Own", "T"]);
    assert!(program.class(&Type::new("Lz/Cut;")).unwrap().err().unwrap().file.ends_with("Cut.class"));
}

#[test]
fn what_a_folder_carries_replaces_none_of_its_classes() {
    let (class, plugin) = (class_file("z/A", "Own"), dex("z/A", "Plugin"));
    let with_assets: Files = &[("assets/plugin.dex", &plugin), ("z/A.class", &class)];
    let unpacked_jar: Files = &[("META-INF/MANIFEST.MF", b""), ("plugin.dex", &plugin), ("z/A.class", &class)];
    for files in [with_assets, unpacked_jar] {
        packed_and_unpacked(files, |program| assert_eq!(tag(program, "z/A").unwrap(), "Own"));
    }
}

#[test]
fn resources_lie_where_the_packages_start() {
    packed_and_unpacked(&[("classes/p/A.class", &class_file("p/A", "T")), ("classes/p/r", b"beside")], |program| {
        assert_eq!(resources(program, "p/r"), ["beside"]);
    });
}

#[test]
fn resources_stay_inside_the_inputs() {
    let files: Files = &[("app/a.dex", HEAP), ("app/b/c", b"inside"), ("app/.env", b"hidden"), ("other/d", b"outside")];
    let folder = folder(files);
    symlink("../other/d", folder.path().join("app/link")).unwrap();
    let program = open_paths(&folder, &["app"]).unwrap();
    assert_eq!([resources(&program, "./x/../b/c"), resources(&program, "b")], [["inside"], ["c\n"]]);
    for path in ["../other/d", "b/../../other/d", ".env", &folder.path().join("other/d").to_string_lossy()] {
        assert_eq!(program.resources(path).count(), 0, "{path}");
    }
    assert!(program.resources("link").next().unwrap().read().unwrap_err().message.contains("leads out of the inputs"));
    assert_eq!(resources(&open_paths(&folder, &["app", "other"]).unwrap(), "link"), ["outside"]);
}
