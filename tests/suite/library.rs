//! Real libraries from Debian, which must do the same work as on HotSpot.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::support::{JDKS, Outcome, Problem, dexlift, execute, newest_jdk, same_text, test_path, trial};

const JARS: [&str; 3] = ["gson", "commons-lang3", "guava"];

pub fn trials() -> Vec<Trial> {
    let each =
        JDKS.iter().map(|(version, home)| trial(format!("jdk{version}::real_libraries"), || real_libraries(home)));
    each.chain(JDKS.is_empty().then(|| trial("jdk::real_libraries", || newest_jdk().map(drop)))).collect()
}

fn real_libraries(jdk: &Path) -> Outcome {
    let jars = JARS.map(|name| format!("/usr/share/java/{name}.jar"));
    if let Some(missing) = jars.iter().find(|jar| !Path::new(jar).exists()) {
        return Err(Problem::Missing(missing.clone()));
    }
    let classes = tempfile::tempdir()?;
    let path = format!("{}:{}", classes.path().display(), jars.join(":"));
    let mut javac = Command::new(jdk.join("bin/javac"));
    javac.args(["-cp", &path, "-d"]).arg(classes.path()).arg(test_path("data/RealLibraries.java"));
    execute(&mut javac, "")?.success()?;
    let expected = execute(Command::new(jdk.join("bin/java")).args(["-cp", &path, "RealLibraries"]), "")?.success()?;
    ["interpret", "tiered"].into_iter().try_for_each(|mode| {
        let mut command = dexlift(["run", "--main", "RealLibraries", "--mode", mode, "--jdk"]);
        same_text(&execute(command.arg(jdk).arg(classes.path()).args(&jars), "")?.success()?, &expected)
    })
}
