//! From the inputs on the command line, `.java` files among them, to a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::arguments::{Inputs, Platform};
use super::{Failure, Result};
use crate::compiler::bytecode::{self, Jdk, Program, ReadError, files_below};
use crate::{Builder, JdkChoice, Vm};

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::new(error)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    bytecode::has_extension(&path.to_string_lossy(), extensions)
}

impl Inputs {
    /// A builder with these inputs and this JDK.
    pub fn builder(&self) -> Result<Builder> {
        let jdk = self.jdk_choice()?;
        let mut program = Program::default();
        let compiled = self.compile_sources(&jdk)?;
        for path in &compiled.paths {
            match compiled.classes.as_ref().filter(|classes| classes.path() == path) {
                // The folder is deleted before the program runs, so each file is an input, and stays as a resource.
                Some(_) => class_files(path)?.iter().try_for_each(|file| program.add_path(file))?,
                None if self.as_class_path && path.is_dir() => program.add_class_folder(path)?,
                None => program.add_path(path)?,
            }
        }
        let builder = self.framework.iter().fold(Vm::builder().program(program).jdk(jdk), Builder::framework);
        Ok(match self.platform {
            Some(Platform::Android) => builder.platform(crate::Platform::Android),
            Some(Platform::Java) => builder.platform(crate::Platform::Java),
            None => builder,
        })
    }

    pub fn jdk_choice(&self) -> Result<JdkChoice> {
        Ok(match &self.jdk {
            None => JdkChoice::Find,
            Some(path) if path == Path::new("none") => JdkChoice::None,
            Some(home) => JdkChoice::Use(Arc::new(Jdk::open(home)?)),
        })
    }

    /// The inputs, with the classes of all Java sources in the place of the first.
    pub fn compile_sources(&self, jdk: &JdkChoice) -> Result<Compiled> {
        let (mut sources, mut paths, mut first_source) = (Vec::new(), Vec::new(), None);
        for path in &self.paths {
            match if self.as_class_path { Vec::new() } else { java_sources(path)? } {
                found if found.is_empty() => paths.push(path.clone()),
                found => {
                    first_source.get_or_insert(paths.len());
                    sources.extend(found);
                    // It may have resources too.
                    paths.extend(path.is_dir().then(|| path.clone()));
                }
            }
        }
        let Some(place) = first_source else { return Ok(Compiled { paths, classes: None }) };
        let classes = tempfile::tempdir()?;
        let renamed = tempfile::tempdir()?;
        for (index, source) in sources.iter_mut().enumerate() {
            // javac takes no `Main.JAVA`.
            if source.extension().is_some_and(|extension| extension != "java") {
                let folder = renamed.path().join(index.to_string());
                let copy = folder.join(source.file_name().unwrap_or_default()).with_extension("java");
                fs::create_dir(&folder)
                    .and_then(|()| fs::copy(&source, &copy))
                    .map_err(|error| Failure::about(source, error))?;
                *source = copy;
            }
        }
        let stubs = renamed.path().join("stubs");
        self.write_stubs(&paths, &stubs)?;
        javac(jdk, &sources, &[&paths[..], &[stubs], &self.framework].concat(), classes.path())?;
        if class_files(classes.path())?.is_empty() {
            return Err(Failure::about(&sources[0], "it holds no code: no class is declared"));
        }
        paths.insert(place, classes.path().to_owned());
        Ok(Compiled { paths, classes: Some(classes) })
    }

    /// Writes what javac must know of the classes that it cannot read: those in DEX and smali, and the built-in Android.
    fn write_stubs(&self, inputs: &[PathBuf], folder: &Path) -> Result<()> {
        let mut app = Program::default();
        inputs.iter().filter(|path| !has_extension(path, &["jar"])).try_for_each(|path| app.add_path(path))?;
        let own = app.class_names().filter(|_| app.has_dex()).filter_map(|name| app.class(name)?.ok());
        let stubs = own.filter_map(|class| Some((class.name.clone(), bytecode::classfile::stub(&class)?)));
        let built_in = crate::android_classes().filter(|_| self.framework.is_empty());
        fs::create_dir(folder)?;
        for (name, bytes) in built_in.map(|(name, bytes)| (name, for_any_javac(bytes))).chain(stubs) {
            let path = folder.join(format!("{}.class", name.descriptor()[1..].trim_end_matches(';')));
            // An obfuscator's name may be too long for a file. Java source could not spell it either.
            if let Some(parent) = path.parent() {
                fs::create_dir_all(parent).and_then(|()| fs::write(&path, bytes)).ok();
            }
        }
        Ok(())
    }
}

/// A class file of ours, marked as Java 17's. Its declarations use nothing newer, and javac refuses a later version.
fn for_any_javac(class_file: &[u8]) -> Vec<u8> {
    const JAVA_17: u16 = 61;
    [&class_file[..6], &JAVA_17.to_be_bytes(), &class_file[8..]].concat()
}

/// Inputs without Java sources. The paths last as long as this value.
pub struct Compiled {
    pub paths: Vec<PathBuf>,
    classes: Option<tempfile::TempDir>,
}

fn class_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files_below(folder)?.into_iter().filter(|file| !file.ends_with("module-info.class")).collect())
}

/// A folder stands for its sources only if nothing in it is compiled yet.
fn java_sources(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if path.is_dir() { files_below(path)? } else { vec![path.to_owned()] };
    if files
        .iter()
        .any(|file| has_extension(file, &["dex", "apk", "jar", "zip", "xapk", "apks", "apkm", "aab", "class", "smali"]))
    {
        files.clear();
    }
    files.retain(|file| has_extension(file, &["java"]));
    Ok(files)
}

fn javac(jdk: &JdkChoice, sources: &[PathBuf], others: &[PathBuf], classes: &Path) -> Result<()> {
    // The classes must fit the library that they will run on.
    let home = match jdk {
        JdkChoice::Use(jdk) => Some(jdk.home().to_owned()),
        _ => Jdk::find().map(|jdk| jdk.home().to_owned()),
    };
    let javac = home.map(|home| home.join("bin/javac")).filter(|javac| javac.exists());
    let libraries = others.iter().filter(|path| path.is_dir() || has_extension(path, &["jar", "zip"]));
    let class_path = std::env::join_paths(libraries.map(PathBuf::as_path).chain([classes])).map_err(Failure::new)?;
    let mut command = Command::new(javac.unwrap_or_else(|| "javac".into()));
    // An annotation processor in an input would run outside the VM.
    command.args(["-proc:none", "-implicit:none", "-g", "-nowarn", "-encoding", "UTF-8"]);
    command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]).arg("-cp").arg(class_path).arg("-d").arg(classes);
    // Unless it starts like a path, javac could take a name for an option or a file of options.
    command.args(
        sources
            .iter()
            .map(|source| if source.starts_with("..") { source.clone() } else { Path::new(".").join(source) }),
    );
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(Failure::new(format_args!("javac failed:\n{}", String::from_utf8_lossy(&output.stderr)))),
        Err(error) => Err(Failure::about(
            &sources[0],
            format_args!("cannot run javac ({error}); install a JDK, or name one with --jdk"),
        )),
    }
}
