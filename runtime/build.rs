//! Embeds the compiled core library as a table of class files, sorted by name.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CLASSES: &str = "library/classes";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={CLASSES}");
    let mut names = Vec::new();
    collect(Path::new(CLASSES), "", &mut names)?;
    names.sort();

    let mut table = String::from("&[\n");
    for name in names {
        let path = format!("/{CLASSES}/{name}.class");
        writeln!(table, "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),")?;
    }
    table.push(']');
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("core_classes.rs"), table)?)
}

/// Adds the internal names of the classes under `folder`, which holds the package `prefix`.
fn collect(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        match name.strip_suffix(".class") {
            Some(class) => names.push(class.to_owned()),
            None if entry.file_type()?.is_dir() => collect(&entry.path(), &format!("{name}/"), names)?,
            None => {}
        }
    }
    Ok(())
}
