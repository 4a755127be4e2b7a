//! The class library of a JDK on this machine.

mod image;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs};

use self::image::Image;
use crate::classfile;
use crate::error::ReadError;
use crate::model::{Class, Type};

/// The modules that are searched, in this order. The others need a host that guest code never gets.
const MODULES: [&str; 6] = ["java.base", "java.logging", "java.sql", "jdk.random", "jdk.charsets", "jdk.localedata"];

/// A JDK or a JRE. Its module image is opened when the first class is asked for.
pub struct Jdk {
    home: PathBuf,
    version: u32,
    image: OnceLock<Result<Image, ReadError>>,
}

impl Jdk {
    /// Opens the JDK that is installed in `home`.
    pub fn open(home: impl AsRef<Path>) -> Result<Self, ReadError> {
        let home = home.as_ref();
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
        match version.and_then(|text| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()) {
            Some(version) if image_path(home).is_file() => {
                Ok(Self { home: home.to_owned(), version, image: OnceLock::new() })
            }
            _ => Err(error(home, "not a JDK: it needs a lib/modules file, and a release file with its version")),
        }
    }

    /// The JDK in `JAVA_HOME`, else that of the `java` on `PATH`.
    pub fn find() -> Option<Self> {
        let on_path = || {
            let path = env::var_os("PATH")?;
            let java = env::split_paths(&path).find_map(|folder| folder.join("java").canonicalize().ok())?;
            Self::open(java.parent()?.parent()?).ok()
        };
        env::var_os("JAVA_HOME").and_then(|home| Self::open(home).ok()).or_else(on_path)
    }

    /// The folder that it is installed in.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Its feature release, such as 21.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads a class, if the JDK has it.
    pub fn class(&self, name: &Type) -> Option<Result<Class, ReadError>> {
        let path = name.class_file_path()?;
        let file = || format!("{}!{path}", image_path(&self.home).display());
        Some(self.resource(&path)?.and_then(|bytes| classfile::read(&file(), bytes.into())))
    }

    /// Reads a file of the library, such as `java/lang/uniName.dat`.
    pub fn resource(&self, path: &str) -> Option<Result<Vec<u8>, ReadError>> {
        let find = |image: &Image| MODULES.iter().find_map(|module| image.read(module, path).transpose());
        match self.image() {
            Ok(image) => Some(find(image)?.map_err(|cause| error(&image_path(&self.home), cause))),
            Err(error) => Some(Err(error)),
        }
    }

    /// The classes of the module `java.base`, in order of name.
    pub fn base_class_names(&self) -> Result<Vec<Type>, ReadError> {
        let files: Result<Vec<_>, _> = self.image()?.locations().collect();
        let files = files.map_err(|cause| error(&image_path(&self.home), cause))?;
        let classes = files.iter().filter(|name| name.module == "java.base" && name.extension == "class");
        let mut names: Vec<_> =
            classes.filter_map(|name| Type::of_class(&format!("{}/{}", name.parent, name.base))).collect();
        names.sort();
        Ok(names)
    }

    fn image(&self) -> Result<&Image, ReadError> {
        let open = || {
            let path = image_path(&self.home);
            Image::open(&path).map_err(|cause| error(&path, cause))
        };
        self.image.get_or_init(open).as_ref().map_err(ReadError::clone)
    }
}

impl fmt::Debug for Jdk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jdk").field("home", &self.home).field("version", &self.version).finish_non_exhaustive()
    }
}

fn image_path(home: &Path) -> PathBuf {
    home.join("lib").join("modules")
}

fn error(path: &Path, message: impl ToString) -> ReadError {
    ReadError::in_file(&path.to_string_lossy(), message)
}
