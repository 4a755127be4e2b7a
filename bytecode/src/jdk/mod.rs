//! The class library of a JDK on this machine.

mod image;
mod modules;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs};

use self::image::Image;
pub use self::modules::Module;
use crate::classfile;
use crate::error::ReadError;
use crate::model::{Class, Type};

const BASE: &str = "java.base";
const MODULE_INFO: &str = "module-info.class";

/// A JDK or a JRE. Its module image is opened when the first class is asked for.
pub struct Jdk {
    home: PathBuf,
    version: u32,
    image: OnceLock<Result<Image, ReadError>>,
    modules: OnceLock<Vec<Module>>,
}

impl Jdk {
    /// Opens the JDK that is installed in `home`.
    pub fn open(home: impl AsRef<Path>) -> Result<Self, ReadError> {
        let home = home.as_ref();
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
        match version.and_then(|text| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()) {
            Some(version) if image_path(home).is_file() => {
                Ok(Self { home: home.to_owned(), version, image: OnceLock::new(), modules: OnceLock::new() })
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
        let in_others = || self.modules_with(path).into_iter().find_map(|module| self.resource_in(module, path));
        self.resource_in(BASE, path).or_else(in_others)
    }

    /// Reads a file of one module.
    pub fn resource_in(&self, module: &str, path: &str) -> Option<Result<Vec<u8>, ReadError>> {
        let read = |image: &Image| image.read(module, path).map_err(|cause| error(&image_path(&self.home), cause));
        self.image().and_then(read).transpose()
    }

    /// The name of the module that has the package of a path such as `java/sql/Date.class`.
    pub fn module_of(&self, path: &str) -> Option<&str> {
        self.modules_with(path).first().copied()
    }

    /// All its modules that can be read, by name.
    pub fn modules(&self) -> &[Module] {
        self.modules.get_or_init(|| {
            let read = |name| modules::read(name, &self.resource_in(name, MODULE_INFO)?.ok()?);
            let names = self.image().ok().and_then(|image| image.module_names().ok()).unwrap_or_default();
            let mut modules: Vec<_> = names.into_iter().filter_map(read).collect();
            modules.sort_by(|a, b| a.name.cmp(&b.name));
            modules
        })
    }

    /// The modules that have files in the folder of a path.
    fn modules_with(&self, path: &str) -> Vec<&str> {
        let package = path.rsplit_once('/').unwrap_or_default().0.replace('/', ".");
        self.image().ok().and_then(|image| image.modules_with(&package).ok()).unwrap_or_default()
    }

    /// The classes of the module `java.base`, in order of name.
    pub fn base_class_names(&self) -> Result<Vec<Type>, ReadError> {
        let files: Result<Vec<_>, _> = self.image()?.locations().collect();
        let files = files.map_err(|cause| error(&image_path(&self.home), cause))?;
        let classes = files.iter().filter(|name| name.module == BASE && name.extension == "class");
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
