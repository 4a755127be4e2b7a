//! JARs and their manifests.

use super::*;

/// A JAR whose classes and whose resource `r` have this tag.
fn jar(manifest: &str, classes: &[&str], tag: &str) -> Vec<u8> {
    let classes: Vec<_> = classes.iter().map(|name| (format!("{name}.class"), class_file(name, tag))).collect();
    let mut files = vec![("META-INF/MANIFEST.MF", manifest.as_bytes()), ("r", tag.as_bytes())];
    files.extend(classes.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())));
    zip(&files)
}

#[test]
fn the_manifest_names_the_main_class() {
    let manifests: [&[u8]; 5] = [
        b"Manifest-Version: 1.0\r\nMain-Class: a.b.\r\n \xc3\r\n \xa9\r\n\r\nName: x\r\nMain-Class: Other\r\n",
        b"Manifest-Version: 1.0\rMain-Class: a.b\r .\xc3\xa9\r",
        b"\xef\xbb\xbfmain-class: a/b/\xc3\xa9 ",
        b"Main-Class: Earlier\nMain-Class: a.b.\xc3\xa9\n",
        b"Main-Class: org.springframework.boot.loader.JarLauncher\nStart-Class: a.b.\xc3\xa9\n",
    ];
    for manifest in manifests {
        packed_and_unpacked(&[("META-INF/MANIFEST.MF", manifest), ("a.dex", HEAP)], |program| {
            assert_eq!(program.main_class(), Some(Type::new("La/b/é;")), "{}", manifest.escape_ascii());
        });
    }
}

#[test]
fn a_class_path_is_searched_depth_first_and_before_later_inputs() {
    let folder = folder(&[
        ("lib/one b.jar", &jar("Class-Path: ../app.jar ./deep.jar\n", &["Own", "A"], "One")),
        ("lib/deep.jar", &jar("Class-Path: one%20b.jar\n", &["A", "B"], "Deep")),
        ("classes/B.class", &class_file("B", "Folder")),
        ("classes/p/C.class", &class_file("p/C", "Folder")),
        ("classes/unlisted.jar", &jar("", &["Unlisted"], "Unlisted")),
        ("absolute.jar", &jar("", &["D"], "Absolute")),
        ("damaged.jar", b"PK\x03\x04"),
        ("later.jar", &jar("", &["D", "E"], "Later")),
    ]);
    let manifest = format!(
        "Class-Path: missing.jar damaged.jar lib/on\n e%20b.jar  classes/ file:{}/absolute.jar other:later.jar\n",
        folder.path().display()
    );
    fs::write(folder.path().join("app.jar"), jar(&manifest, &["Own"], "App")).unwrap();
    let program = open_paths(&folder, &["app.jar", "later.jar", "lib/deep.jar"]).unwrap();
    let tags = ["Own", "A", "B", "p/C", "D", "E"].map(|name| tag(&program, name).unwrap());
    assert_eq!(tags, ["App", "One", "Deep", "Folder", "Absolute", "Later"]);
    assert_eq!(tag(&program, "Unlisted"), None);
    assert_eq!(resources(&program, "r"), ["App", "One", "Deep", "Absolute", "Later"]);
    assert_eq!(open_paths(&folder, &["app.jar"]).unwrap().class_names().len(), 1);
}

#[test]
fn a_class_path_opens_no_files_outside_the_folder_of_its_jar() {
    let app = jar("Class-Path: ../other/\n", &[], "App");
    let folder = folder(&[("app/a.jar", &app), ("other/secret", b"x"), ("other/A.class", &class_file("A", "T"))]);
    let program = open_paths(&folder, &["app/a.jar"]).unwrap();
    assert!(defines(&program, "LA;") && program.resources("secret").next().unwrap().read().is_err());
    assert_eq!(resources(&open_paths(&folder, &["app/a.jar", "other"]).unwrap(), "secret"), ["x"]);
}

#[test]
fn a_jar_may_have_all_its_code_on_its_class_path() {
    let folder = folder(&[("app.jar", &jar("Class-Path: lib.jar\n", &[], "App"))]);
    assert!(open_paths(&folder, &["app.jar"]).err().unwrap().contains("app.jar: it holds no code"));
    fs::write(folder.path().join("lib.jar"), jar("", &["A"], "T")).unwrap();
    assert!(defines(&open_paths(&folder, &["app.jar"]).unwrap(), "LA;"));
}

#[test]
fn a_multi_release_jar_gives_the_latest_version_that_applies() {
    let jar = |manifest: &[u8]| {
        let files: Files = &[
            ("meta-inf/manifest.mf", manifest),
            ("A.class", &class_file("A", "Base")),
            ("META-INF/versions/9/A.class", &class_file("A", "Nine")),
            ("META-INF/versions/21/A.class", &class_file("A", "TwentyOne")),
            ("META-INF/versions/21/B.class", &class_file("B", "TwentyOne")),
            ("META-INF/versions/11/r", b"11"),
            ("META-INF/versions/11/META-INF/services/S", b"11"),
        ];
        let mut program = open("a.jar", zip(files)).unwrap();
        program.add_bytes("later.dex", dex("B", "Later")).unwrap();
        program
    };
    let mut program = jar(b"Multi-Release: TRUE\n");
    for (release, expected) in [(8, ["Base", "Later"]), (17, ["Nine", "Later"]), (21, ["TwentyOne", "TwentyOne"])] {
        program.set_release(release);
        assert_eq!(["A", "B"].map(|name| tag(&program, name).unwrap()), expected);
        assert_eq!(program.resources("r").count(), usize::from(release >= 11));
        assert_eq!(program.resources("META-INF/services/S").count(), 0);
    }
    assert_eq!(tag(&jar(b"Multi-Release: false\n"), "A").unwrap(), "Base");
}

#[test]
fn only_class_files_at_their_own_paths_are_a_jars_code() {
    let files: Files = &[
        ("META-INF/MANIFEST.MF", b""),
        ("A.class", &class_file("A", "First")),
        ("A.class", &class_file("A", "Last")),
        ("Lib/os$py.class", &class_file("os$py", "T")),
        ("B.dex", &dex("B", "Data")),
        ("inner.jar", &jar("", &["B"], "Data")),
    ];
    let program = open("a.jar", zip(files)).unwrap();
    assert_eq!(tag(&program, "A").unwrap(), "Last");
    assert_eq!(["Lib/os$py", "os$py", "B"].map(|name| tag(&program, name)), [None, None, None]);
    assert_eq!(program.resources("Lib/os$py.class").count(), 1);
}

#[test]
fn classes_may_lie_below_a_folder_of_the_archive() {
    let (class, library) = (class_file("p/A", "T"), jar("Main-Class: B\n", &["B"], "Library"));
    for top in ["WEB-INF", "BOOT-INF"] {
        let [class_path, resource, jar] =
            ["classes/p/A.class", "classes/r", "lib/b.jar"].map(|path| format!("{top}/{path}"));
        let files: Files =
            &[("META-INF/MANIFEST.MF", b""), (&class_path, &class), (&resource, b"Own"), (&jar, &library)];
        let program = open("a.war", zip(files)).unwrap();
        assert!(defines(&program, "Lp/A;") && defines(&program, "LB;") && program.main_class().is_none());
        assert_eq!(resources(&program, "r"), ["Own", "Library"]);
    }
    assert!(defines(&open("out.zip", zip(&[("build/out/p/A.class", &class)])).unwrap(), "Lp/A;"));
}
