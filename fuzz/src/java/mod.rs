//! Compares with HotSpot. Our interpreter and compiler share the readers and the library, so comparing those two cannot
//! find a bug there.

mod source;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use dexlift_compiler::bytecode::Jdk;
use tempfile::TempDir;

use crate::Dice;

/// Older JDKs print some doubles with other digits.
const OLDEST_JDK: u32 = 19;
const SEPARATOR: &str = "-- next program --\n";

/// The JDK whose HotSpot judges Java programs: that of `JDK25_HOME`, else the machine's own if it is new enough.
pub fn judging_jdk() -> Option<Jdk> {
    let named = std::env::var_os("JDK25_HOME").and_then(|home| Jdk::open(home).ok());
    named.or_else(Jdk::find).filter(|jdk| jdk.version() >= OLDEST_JDK)
}

/// Java programs, compiled and run on HotSpot together, since each start of javac takes a second.
pub struct Batch(TempDir);

impl Batch {
    pub fn new(seeds: Range<u64>) -> io::Result<Self> {
        let missing = || io::Error::other(format!("JDK25_HOME or JAVA_HOME must name a JDK {OLDEST_JDK} or later"));
        let jdk = judging_jdk().ok_or_else(missing)?;
        let batch = Self(tempfile::tempdir()?);
        let folder = batch.0.path();
        let mut sources = vec!["Support.java".to_owned(), "All.java".to_owned()];
        let mut calls = String::new();
        for seed in seeds.clone() {
            fs::write(batch.source(seed), source::program(&format!("P{seed}"), &Dice::seeded(seed)))?;
            sources.push(format!("P{seed}.java"));
            calls += &format!("P{seed}.main(args); System.out.print({SEPARATOR:?});\n");
        }
        fs::write(folder.join("Support.java"), include_str!("Support.java"))?;
        fs::write(
            folder.join("All.java"),
            format!("class All {{ public static void main(String[] args) {{\n{calls}}} }}"),
        )?;
        let tool = |name: &str| Command::new(jdk.home().join("bin").join(name));
        // javac can translate string concatenation with or without `invokedynamic`; batches use both.
        let concatenation =
            if seeds.start / (seeds.end - seeds.start) % 4 == 3 { "inline" } else { "indyWithConstants" };
        let mut javac = tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-g"]);
        output(javac.arg(format!("-XDstringConcat={concatenation}")).args(sources), folder)?;
        let printed =
            output(tool("java").args(["-Xint", "-XX:-ShowCodeDetailsInExceptionMessages", "-cp", ".", "All"]), folder)?;
        seeds.zip(printed.split(SEPARATOR)).try_for_each(|(seed, text)| fs::write(batch.expected(seed), text))?;
        Ok(batch)
    }

    pub fn source(&self, seed: u64) -> PathBuf {
        self.0.path().join(format!("P{seed}.java"))
    }

    /// HotSpot's output, in a file that is named after the class and lies beside it.
    pub fn expected(&self, seed: u64) -> PathBuf {
        self.source(seed).with_extension("out")
    }
}

fn output(command: &mut Command, folder: &Path) -> io::Result<String> {
    let output = command.current_dir(folder).output()?;
    if !output.status.success() {
        let program = command.get_program().display();
        return Err(io::Error::other(format!("{program} failed: {:.2000}", String::from_utf8_lossy(&output.stderr))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
