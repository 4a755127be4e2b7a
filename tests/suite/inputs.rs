//! What a running program sees of its inputs, and how it is started. The expected output is that of JDK 25.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::javac::data_classes;
use crate::programs::MODES;
use crate::support::{Finished, JDKS, Outcome, Problem, dexlift, execute, newest_jdk, same_text, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "inputs":
        main_starts_in_each_form,
        a_main_that_cannot_start_is_refused,
        a_compact_source_file_runs,
        resources_and_services_come_from_every_input,
        a_multi_release_jar_follows_the_jdk,
        inputs_without_code_are_refused,
        a_damaged_annotation_fails_only_when_it_is_read,
        subroutines_run_in_every_mode,
    ]
}

fn run(folder: &Path, arguments: &[&str]) -> Outcome<Finished> {
    execute(dexlift(arguments).current_dir(folder), "")
}

fn write_files(folder: &Path, files: &[(&str, &str)]) -> Outcome {
    for (path, text) in files {
        fs::create_dir_all(folder.join(path).parent().unwrap())?;
        fs::write(folder.join(path), text)?;
    }
    Ok(())
}

/// Packs `name/` into `name.jar`, with the manifest that it has.
fn pack(folder: &Path, name: &str) -> Outcome {
    let mut jar = Command::new(newest_jdk()?.1.join("bin/jar"));
    jar.args(["-J-XX:TieredStopAtLevel=1", "cfM", &format!("{name}.jar"), "-C", name, "."]).current_dir(folder);
    execute(&mut jar, "")?.success().map(drop)
}

fn start(class: &str) -> Outcome<Finished> {
    run(&data_classes("Mains")?, &["run", ".", "--jdk", "none", "--main", &format!("Mains${class}"), "--", "given"])
}

fn main_starts_in_each_form() -> Outcome {
    let cases = [
        ("Instance", "instance\n"),
        ("StaticBare", "static bare\n"),
        ("ArgumentsFirst", "arguments given\n"),
        ("PrivateIsPassedOver", "bare\n"),
        ("ResultIsPassedOver", "bare\n"),
        ("Inherits", "constructed\n"),
        ("FromInterface", "default\n"),
        ("InheritsStatic", "initialized, static bare\n"),
    ];
    cases.into_iter().try_for_each(|(class, expected)| same_text(&start(class)?.success()?, expected))
}

fn a_main_that_cannot_start_is_refused() -> Outcome {
    for (class, status, message) in [
        ("Base", 2, "Mains$Base is abstract"),
        ("PrivateConstructor", 2, "non-private constructor without parameters"),
        ("Inner", 2, "non-private constructor without parameters"),
        ("Throws", 1, "IllegalStateException: in the constructor"),
    ] {
        let finished = start(class)?;
        assert!(finished.status == Some(status) && finished.stderr.contains(message), "{finished:?}");
    }
    Ok(())
}

fn a_compact_source_file_runs() -> Outcome {
    let jdk = JDKS.get(&25).ok_or(Problem::Missing("JDK 25".to_owned()))?.to_string_lossy();
    let folder = tempfile::tempdir()?;
    let source = r#"void main() throws Exception { IO.println(getClass().getResourceAsStream("data").read()); }"#;
    write_files(folder.path(), &[("Hello.JAVA", source), ("data", "A")])?;
    same_text(&run(folder.path(), &["run", ".", "--jdk", &jdk])?.success()?, "65\n")
}

fn resources_and_services_come_from_every_input() -> Outcome {
    let folder = tempfile::tempdir()?;
    let files = [
        ("one/a b#é.txt", "one"),
        ("one/META-INF/services/Lookup$Service", "# A comment\r\nLookup$Second # and another\r\n\r\nAbsent"),
        ("two/META-INF/MANIFEST.MF", "Class-Path: three/ one/\n"),
        ("two/a b#é.txt", "two"),
        ("two/META-INF/services/Lookup$Service", "java.lang.String\nLookup$First\nLookup$Second\n"),
        ("three/a b#é.txt", "three"),
        ("secret", "outside"),
    ];
    write_files(folder.path(), &files)?;
    pack(folder.path(), "two")?;
    let source = test_path("data/Lookup.java");
    let arguments = ["run", &source.to_string_lossy(), "one", "two.jar", "--", "a b#é.txt", "../secret"];
    let expected = "a b#é.txt: one of one two three, 3 distinct\n../secret: null of, 0 distinct\nca\nLookup$Second\n\
        Lookup$Service: Provider Absent not found\nLookup$Service: java.lang.String not a subtype\nLookup$First\n";
    same_text(&run(folder.path(), &arguments)?.success()?, expected)
}

fn a_multi_release_jar_follows_the_jdk() -> Outcome {
    let folder = tempfile::tempdir()?;
    write_files(folder.path(), &[("lib/META-INF/MANIFEST.MF", "Multi-Release: true\n")])?;
    for release in 9..40 {
        write_files(folder.path(), &[(&format!("lib/META-INF/versions/{release}/r"), &release.to_string())])?;
    }
    pack(folder.path(), "lib")?;
    let classes = data_classes("Lookup")?;
    JDKS.iter().try_for_each(|(release, home)| {
        let arguments = ["run", &classes.to_string_lossy(), "lib.jar", "--jdk", &home.to_string_lossy(), "--", "r"];
        same_text(&run(folder.path(), &arguments)?.success()?, &format!("r: {release} of {release}, 1 distinct\nca\n"))
    })
}

fn inputs_without_code_are_refused() -> Outcome {
    let folder = tempfile::tempdir()?;
    write_files(folder.path(), &[("notes/a.txt", "")])?;
    let finished = run(folder.path(), &["verify", "notes"])?;
    assert!(finished.status == Some(2) && finished.stderr.contains("notes: it holds no code"), "{finished:?}");
    Ok(())
}

fn a_damaged_annotation_fails_only_when_it_is_read() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut class = fs::read(data_classes("Annotated")?.join("Annotated.class"))?;
    // The attribute has six bytes, and one annotation. It then claims to have two.
    let at = class.windows(6).rposition(|bytes| bytes == [0, 0, 0, 6, 0, 1]).unwrap();
    class[at + 5] = 2;
    fs::write(folder.path().join("Annotated.class"), class)?;
    same_text(&run(folder.path(), &["run", "."])?.success()?, "running\njava.lang.annotation.AnnotationFormatError\n")
}

fn subroutines_run_in_every_mode() -> Outcome {
    let (class, expected) =
        (test_path("data/Subroutines.class"), fs::read_to_string(test_path("data/Subroutines.out"))?);
    MODES.iter().try_for_each(|mode| same_text(&mode.run(&class, "Subroutines", None)?, &expected))
}
