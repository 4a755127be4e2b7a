//! Which code is an app's, in each form that users download or unpack.

use super::*;

const MANIFEST: (&str, &[u8]) = ("AndroidManifest.xml", b"");

/// An APK that defines `A` with this tag, and a class that is named like the tag.
fn apk(tag: &str) -> Vec<u8> {
    zip(&[MANIFEST, ("classes.dex", &dex("A", tag)), ("classes2.dex", &dex(tag, "T")), ("assets/a", tag.as_bytes())])
}

#[test]
fn dex_files_count_by_number_up_to_the_first_gap() {
    let numbers = (2..=10).rev().chain([0, 1, 12]);
    let mut files: Vec<_> = numbers.map(|n| (format!("classes{n}.dex"), dex(&format!("C{n}"), "T"))).collect();
    files.extend(["classes011.dex", "a.dex", "assets/classes.dex"].map(|path| (path.to_owned(), dex("C2", "Data"))));
    files.extend([("classes.dex".to_owned(), dex("First", "T")), (MANIFEST.0.to_owned(), Vec::new())]);
    let files: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect();
    packed_and_unpacked(&files, |program| {
        let names: Vec<_> = program.class_names().map(Type::java_name).collect();
        assert_eq!(names, ["First", "C2", "C3", "C4", "C5", "C6", "C7", "C8", "C9", "C10"]);
        assert_eq!(tag(program, "C2").unwrap(), "T");
        assert_eq!(program.resources("assets/classes.dex").count(), 1);
    });
}

#[test]
fn no_file_in_an_apk_makes_it_something_else() {
    let other = smali("A", "Data");
    let apk = zip(&[
        ("classes.dex", &dex("A", "T")),
        ("apktool.yml", b""),
        ("smali/A.smali", &other),
        ("BundleConfig.pb", b""),
    ]);
    assert_eq!(tag(&open("no-extension", apk).unwrap(), "A").unwrap(), "T");
}

#[test]
fn the_base_goes_before_its_splits() {
    let (base, feature, config) = (apk("Base"), apk("Feature"), zip(&[MANIFEST, ("assets/a", b"Config")]));
    let obb = zip(&[("classes.dex", &dex("Data", "T"))]);
    let package = ("manifest.json", &br#"{"name": "x", "package_name": "org.app"}"#[..]);
    let xapk: Files = &[
        package,
        ("a.apk", &feature),
        ("config.en.apk", &config),
        ("org.app.apk", &base),
        ("Android/obb/a.obb", &obb),
    ];
    let apkm: Files =
        &[("META-INF/MANIFEST.MF", b""), ("a.apk", &feature), ("base.apk", &base), ("split_config.en.apk", &config)];
    let apks: Files = &[
        ("toc.pb", b""),
        ("instant/instant-base-master.apk", &apk("Data")),
        ("splits/a-master.apk", &feature),
        ("splits/base-en.apk", &config),
        ("splits/base-master.apk", &base),
    ];
    for files in [xapk, apkm, apks] {
        packed_and_unpacked(files, |program| {
            assert_eq!(tag(program, "A").unwrap(), "Base");
            assert!(defines(program, "LFeature;") && !defines(program, "LData;"));
            assert_eq!(resources(program, "assets/a"), ["Base", "Feature", "Config"]);
        });
    }
}

#[test]
fn a_bundle_has_the_dex_files_of_its_modules() {
    let files: Files = &[
        ("BundleConfig.pb", b""),
        ("addon/dex/classes.dex", &dex("A", "Addon")),
        ("addon/dex/classes2.dex", &dex("B", "Addon")),
        ("base/assets/classes.dex", &dex("B", "Data")),
        ("base/assets/a", b"asset"),
        ("base/dex/classes.dex", &dex("A", "Base")),
        ("base/dex/classes3.dex", &dex("B", "PastTheGap")),
        ("base/root/META-INF/services/S", b"A"),
    ];
    packed_and_unpacked(files, |program| {
        assert_eq!([tag(program, "A").unwrap(), tag(program, "B").unwrap()], ["Base", "Addon"]);
        assert_eq!([resources(program, "META-INF/services/S"), resources(program, "assets/a")], [["A"], ["asset"]]);
    });
}

#[test]
fn apktool_has_its_code_in_numbered_smali_folders() {
    let data = dex("Data", "T");
    let files: Files = &[
        ("smali/A.smali", &smali("A", "One")),
        ("smali_classes10/B.smali", &smali("B", "Ten")),
        ("smali_classes10/C.smali", &smali("C", "Ten")),
        ("smali_classes2/B.smali", &smali("B", "Two")),
        ("smali_assets/plugin/Data.smali", &smali("Data", "T")),
        ("assets/a.dex", &data),
        ("build/apk/classes.dex", &data),
        ("dist/app.apk", &apk("Data")),
        ("unknown/a.dex", &data),
        ("unknown/notes", b"unknown"),
    ];
    let check = |program: &Program| {
        assert_eq!(["A", "B", "C"].map(|name| tag(program, name).unwrap()), ["One", "Two", "Ten"]);
        assert!(!defines(program, "LData;"));
    };
    packed_and_unpacked(files, check);
    let paths: Vec<_> = files.iter().map(|(path, _)| format!("work/app/{path}")).collect();
    let moved = paths.iter().zip(files).map(|(path, file)| (path.as_str(), file.1));
    packed_and_unpacked(&moved.chain([("work/app/apktool.yml", &b""[..])]).collect::<Vec<_>>(), |program| {
        check(program);
        assert_eq!(resources(program, "notes"), ["unknown"]);
    });
}

#[test]
fn apktool_may_leave_the_dex_files_as_they_are() {
    packed_and_unpacked(&[("apktool.yml", b""), ("classes.dex", &dex("A", "T")), ("assets/a.dex", HEAP)], |program| {
        assert_eq!(program.class_names().len(), 1);
    });
}

#[test]
fn a_library_for_android_has_its_classes_in_a_jar() {
    let (classes, asset) = (zip(&[("A.class", &class_file("A", "T"))]), zip(&[("A.class", &class_file("A", "Data"))]));
    packed_and_unpacked(&[MANIFEST, ("assets/a.jar", &asset), ("classes.jar", &classes)], |program| {
        assert_eq!(tag(program, "A").unwrap(), "T");
    });
}
