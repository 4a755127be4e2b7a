//! Takes command lines as `java` and `dalvikvm` spell them, by rewriting them as ours.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::arguments::Cli;
use super::output::complain;
use super::{Failure, Result};
use crate::compiler::bytecode::has_extension;

const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// The arguments, without the program's name, as [`Cli`] takes them.
pub fn rewrite(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let is_java = |word: &OsString| CLASS_PATH.iter().chain(&["-jar"]).any(|option| word == option);
    if arguments.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-"))
        && arguments.iter().any(is_java)
    {
        return as_run(arguments);
    }
    let own = arguments.iter().take_while(|word| *word != "--").count();
    Ok(arguments.into_iter().zip(0..).map(|(word, index)| if index < own { respelled(word) } else { word }).collect())
}

fn respelled(option: OsString) -> OsString {
    match option.to_str() {
        Some("-ea" | "-enableassertions") => "--enable-assertions".into(),
        Some(text) if let Some(size) = text.strip_prefix("-Xmx") => format!("--max-heap={size}").into(),
        _ => option,
    }
}

/// Options come first. The first other word is the class, and the rest are its arguments.
fn as_run(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let (mut words, mut run) = (arguments.into_iter(), vec![OsString::from("run"), "--as-class-path".into()]);
    let mut inputs = Vec::new();
    loop {
        let word =
            words.next().ok_or_else(|| Failure::new("name the class to run, as in `dexlift -cp app.jar a.b.Main`"))?;
        let mut value = || words.next().ok_or_else(|| Failure::new(format_args!("{} needs a value", word.display())));
        match &*word.to_string_lossy() {
            option if CLASS_PATH.contains(&option) => inputs = expand(&value()?)?,
            "-jar" => {
                inputs = vec![value()?.into()];
                break;
            }
            option if takes_value(option) => run.extend([word.clone(), value()?]),
            option if option.starts_with('-') => run.push(respelled(word.clone())),
            _ => {
                run.extend(["--main".into(), word]);
                break;
            }
        }
    }
    // An input must not pass for an option.
    let is_plain = |path: &Path| !path.as_os_str().as_encoded_bytes().starts_with(b"-");
    run.extend(inputs.into_iter().map(|path| if is_plain(&path) { path } else { Path::new(".").join(path) }.into()));
    Ok(run.into_iter().chain(["--".into()]).chain(words).collect())
}

fn takes_value(option: &str) -> bool {
    let (command, name) = (Cli::command(), option.strip_prefix("--"));
    let mut known = command.find_subcommand("run").into_iter().flat_map(|run| run.get_arguments());
    option == "-o" || name.is_some() && known.any(|known| known.get_long() == name && known.get_action().takes_values())
}

/// The entries of a class path. `folder/*` is the JARs there, and what does not exist is passed over, as by `java`.
fn expand(class_path: &OsString) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for entry in std::env::split_paths(class_path) {
        let is_wildcard = entry.file_name().is_some_and(|name| name == "*");
        let path = if is_wildcard { entry.with_file_name("") } else { entry.clone() };
        let path = if path.as_os_str().is_empty() { ".".into() } else { path };
        if !path.exists() {
            complain(&format!("{} is on the class path, but does not exist", entry.display()));
        } else if is_wildcard {
            let listed = path.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
            let mut jars: Vec<_> =
                listed.map_err(|error| Failure::about(&path, error))?.iter().map(|it| it.path()).collect();
            jars.retain(|jar| has_extension(&jar.to_string_lossy(), &["jar"]) && jar.is_file());
            jars.sort();
            inputs.extend(jars);
        } else {
            inputs.push(path);
        }
    }
    if inputs.is_empty() { Err(Failure::new("nothing on the class path exists")) } else { Ok(inputs) }
}
