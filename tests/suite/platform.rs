//! What real programs need of the platform: files and their grants, the JDK's other modules, gaps, and the options of
//! `java`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::support::{JDKS, Outcome, dexlift, execute, newest_jdk, same_text, test_path, trial, trials};

pub fn trials() -> Vec<Trial> {
    let mut all = trials!("platform": nothing_outside_a_grant_is_reached, temporary_files_are_private_and_removed,
        caught_gaps_are_reported, takes_the_options_of_java, virtual_threads_outnumber_their_carriers);
    for (version, home) in JDKS.iter() {
        let each = |name| trial(format!("platform::jdk{version}::{name}"), move || agrees_with_hotspot(home, name));
        all.extend(["FileWork", "Serial", "OtherModules"].map(each));
    }
    all
}

fn compile(jdk: &Path, source: &Path, classes: &Path) -> Outcome {
    let mut javac = Command::new(jdk.join("bin/javac"));
    execute(javac.args(["-J-XX:TieredStopAtLevel=1", "-d"]).arg(classes).arg(source), "")?.success().map(drop)
}

fn source(name: &str) -> std::path::PathBuf {
    test_path(&format!("data/platform/{name}.java"))
}

fn agrees_with_hotspot(jdk: &Path, name: &str) -> Outcome {
    let (classes, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
    compile(jdk, &source(name), classes.path())?;
    let mut java = Command::new(jdk.join("bin/java"));
    java.arg(format!("-Djava.io.tmpdir={}", scratch.path().display())).arg("-cp").arg(classes.path()).arg(name);
    let expected = execute(&mut java, "")?.success()?;
    let finished = execute(dexlift(["run", "--main", name, "--jdk"]).arg(jdk).arg(classes.path()), "")?;
    assert!(!finished.stderr.contains("gap"), "{}", finished.stderr);
    same_text(&finished.success()?, &expected)
}

fn nothing_outside_a_grant_is_reached() -> Outcome {
    let (jdk, folder) = (newest_jdk()?.1, tempfile::tempdir()?);
    let top = folder.path().canonicalize()?;
    ["write", "read", "secret"].into_iter().try_for_each(|name| fs::create_dir(top.join(name)))?;
    ["read/note", "secret/key"].into_iter().try_for_each(|name| fs::write(top.join(name), "as it was"))?;
    symlink("../secret", top.join("write/way"))?;
    let mut command = dexlift(["run", "--dir", "write", "--read-dir", "read", "--jdk"]);
    let finished = execute(command.arg(jdk).arg(source("Escapes")).arg("--").arg(&top).current_dir(&top), "")?;
    let refusal =
        |route: &str| finished.stderr.lines().find(|line| line.starts_with(route)).unwrap_or_default().to_owned();
    let (write, read_only) = (refusal("write:"), refusal("write where"));
    assert!(write.contains("java.io.FileNotFoundException") && write.contains("--dir"), "{write}");
    assert!(read_only.contains("AccessDeniedException") && read_only.contains("--dir"), "{read_only}");
    assert!(refusal("dexlift: gap: reading").ends_with("secret/key; grant its folder with --read-dir"));
    assert_eq!(finished.success()?, "granted write\ngranted read\n");
    assert_eq!((fs::read_dir(&top)?.count(), fs::read_dir(top.join("secret"))?.count()), (3, 1));
    assert_eq!(fs::read_to_string(top.join("read/note"))?, "as it was");
    Ok(())
}

/// A folder with `Main.java`, which has this code in its `main` and these members.
fn program(main: &str, members: &str) -> Outcome<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    let text = format!(
        "public class Main {{ public static void main(String[] args) throws Exception {{ {main} }} {members} }}"
    );
    fs::write(folder.path().join("Main.java"), text)?;
    compile(newest_jdk()?.1, &folder.path().join("Main.java"), &folder.path().join("classes"))?;
    Ok(folder)
}

fn in_folder(folder: &Path, arguments: &str, input: &str) -> Outcome<crate::support::Finished> {
    let mut command = dexlift(arguments.split(' '));
    execute(command.current_dir(folder).env("JAVA_HOME", newest_jdk()?.1).env("TMPDIR", folder.join("tmp")), input)
}

fn temporary_files_are_private_and_removed() -> Outcome {
    let main = r#"java.io.File.createTempFile("abc", null);
        System.out.println(new java.io.File(System.getProperty("java.io.tmpdir")).list().length);
        System.exit(0);"#;
    let folder = program(main, "")?;
    fs::create_dir_all(folder.path().join("tmp/others"))?;
    assert_eq!(in_folder(folder.path(), "run classes", "")?.success()?, "1\n");
    assert_eq!(fs::read_dir(folder.path().join("tmp"))?.count(), 1);
    Ok(())
}

fn caught_gaps_are_reported() -> Outcome {
    let members = r#"static boolean probe() { return new java.io.File("/withheld").exists(); }
        static class Early { static boolean seen = probe(); }
        static boolean early() { return Early.seen; }
        static boolean absent() { try { return Class.forName("no.Such") != null; } catch (Exception e) { return false; } }"#;
    let folder = program("probe(); probe(); absent();", members)?;
    let gap = "reading /withheld; grant its folder with --read-dir";
    assert_eq!(in_folder(folder.path(), "run classes", "")?.stderr, format!("dexlift: gap: {gap}\n"));
    let lines = ["early", "absent", "early"].map(|name| format!("{{\"method\": \"Main.{name}\"}}\n"));
    let with_gap = format!("{{\"result\": false, \"gaps\": [\"{gap}\"]}}\n");
    for mode in ["interpret", "compile"] {
        let answers = in_folder(folder.path(), &format!("call classes --batch - --mode {mode}"), &lines.concat())?;
        assert_eq!(answers.success()?, format!("{with_gap}{{\"result\": false}}\n{with_gap}"));
    }
    Ok(())
}

fn takes_the_options_of_java() -> Outcome {
    let main = r#"boolean asserts = false;
        assert asserts = true;
        String found = Main.class.getResource("/in-jar") == null ? "" : " jar";
        System.out.println(asserts + " " + System.getProperty("k") + " " + System.getenv("E") + " " + String.join(",", args) + found);"#;
    let folder = program(main, "")?;
    fs::create_dir(folder.path().join("lib"))?;
    fs::write(folder.path().join("in-jar"), "")?;
    let mut jar = Command::new(newest_jdk()?.1.join("bin/jar"));
    execute(jar.args(["cf", "lib/a.jar", "in-jar"]).current_dir(folder.path()), "")?.success()?;
    let run = |arguments| in_folder(folder.path(), arguments, "")?.success();
    assert_eq!(run("-ea -Dk=a=b --env E=1 -cp lib/*:classes Main -cp --x")?, "true a=b 1 -cp,--x jar\n");
    assert_eq!(run("-cp classes:missing Main")?, "false null null \n");
    assert_eq!(run("run classes -ea -Dk=v -- -ea")?, "true v null -ea\n");
    Ok(())
}

fn virtual_threads_outnumber_their_carriers() -> Outcome {
    let finished = execute(dexlift(["run", "--jdk"]).arg(newest_jdk()?.1).arg(source("ManyThreads")), "")?;
    same_text(&finished.success()?, "4999950000\n")
}
