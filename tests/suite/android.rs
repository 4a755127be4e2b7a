//! Programs that must get Android's answers, whichever JDK is installed. They are in `tests/data/android`.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::support::{Finished, JDKS, Outcome, dexlift, execute, newest_jdk, same_text, test_path, trial};

const PROGRAMS: [&str; 5] = ["AndroidClasses", "Crypto", "Libcore", "Regex", "Rules"];

/// Folders of smali, and what `T.f` gives in each.
const SMALI: [(&str, &str); 9] = [
    ("app-sun-class", "7"),
    ("charsequence-value", "abc"),
    ("dead-after-unlinked", "5"),
    ("erroneous-elements", "3"),
    ("failed-resolution", "Failed resolution of: La/Gone;"),
    ("field-order", "z"),
    ("monitor-exit-edge", "1"),
    ("private-hides-default", "2"),
    ("static-order", "0"),
];

pub fn trials() -> Vec<Trial> {
    let programs = JDKS.iter().flat_map(|(version, jdk)| {
        PROGRAMS.map(|name| trial(format!("android::jdk{version}::{name}"), move || prints_expected(name, jdk)))
    });
    let smali = SMALI.map(|(name, result)| trial(format!("android::{name}"), move || returns(name, result)));
    programs.chain(smali).chain([trial("android::lacking_algorithms_are_gaps", lacking_algorithms_are_gaps)]).collect()
}

fn run(name: &str, jdk: &Path) -> Outcome<Finished> {
    let (folder, classes) = (test_path("data/android"), tempfile::tempdir()?);
    let mut javac = Command::new(jdk.join("bin/javac"));
    javac.args(["-encoding", "UTF-8", "-sourcepath"]).arg(&folder).arg("-d").arg(classes.path());
    execute(javac.arg(folder.join(format!("{name}.java"))), "")?.success()?;
    let input = fs::read_to_string(folder.join(format!("{name}.in"))).unwrap_or_default();
    execute(dexlift(["run", "--platform", "android", "--main", name, "--jdk"]).arg(jdk).arg(classes.path()), &input)
}

fn prints_expected(name: &str, jdk: &Path) -> Outcome {
    same_text(&run(name, jdk)?.success()?, &fs::read_to_string(test_path(&format!("data/android/{name}.out")))?)
}

fn returns(name: &str, result: &str) -> Outcome {
    let folder = test_path(&format!("data/android/smali/{name}"));
    same_text(execute(dexlift(["call", "--method", "T.f"]).arg(folder), "")?.success()?.trim_end(), result)
}

fn lacking_algorithms_are_gaps() -> Outcome {
    let gaps = run("Lacking", newest_jdk()?.1)?.stderr;
    assert!(gaps.contains("AndroidKeyStore") && gaps.contains("AES/GCM-SIV") && !gaps.contains("Enigma"), "{gaps}");
    Ok(())
}
