//! The inputs of a program: files, folders and archives of any kind, as one set of classes.

mod archive;
mod files;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use archive::Archive;
use files::Kind;
pub use files::files_below;

use super::{Class, Name, Place, ReadError, Type, classfile, dex, limits, smali};

/// Describes a module, not a class.
const MODULE_INFO: &str = "module-info.class";

/// An ordered set of inputs. Where two define a class, the earlier wins.
///
/// Classes in DEX files and archives are read when they are first asked for, so a large app opens at once and one
/// bad class stops nothing else.
///
/// ```
/// use dexlift_bytecode::{Program, Type};
///
/// let mut program = Program::default();
/// program.add_bytes("A.smali", b".class public LA;\n.super Ljava/lang/Object;".to_vec())?;
/// let class = program.class(&Type::new("LA;")).expect("it is defined")?;
/// assert!(class.methods.is_empty());
/// # Ok::<(), dexlift_bytecode::ReadError>(())
/// ```
#[derive(Clone, Default)]
pub struct Program {
    names: Vec<Type>,
    classes: HashMap<Type, Arc<Definition>>,
    smali_files: HashMap<Type, Name>,
    archives: Vec<Arc<Archive>>,
    /// How many definitions have been offered, those that lost to an earlier one included.
    offered: usize,
}

enum Definition {
    Read(Arc<Class>),
    Unread(Origin, OnceLock<Result<Arc<Class>, ReadError>>),
}

enum Origin {
    Dex(dex::ClassDef),
    /// A class file, at the path that its name gives.
    Archive(Arc<Archive>),
}

impl Program {
    /// Adds a DEX, class, smali, APK, JAR or ZIP file, or all such files below a folder.
    pub fn add_path(&mut self, path: &Path) -> Result<(), ReadError> {
        let (name, offered) = (path.to_string_lossy(), self.offered);
        if path.is_dir() {
            for file in files_below(path)?.iter().filter(|file| !file.ends_with(MODULE_INFO)) {
                if let Some((kind, bytes)) = files::read(file, Kind::of)? {
                    self.add(&file.to_string_lossy(), kind, bytes)?;
                }
            }
            return match self.offered > offered {
                true => Ok(()),
                false => Err(file_error(&name, "the folder holds no DEX, class or smali file")),
            };
        }
        let (kind, bytes) = files::read(path, Kind::of_named)?.ok_or_else(|| unknown_kind(&name))?;
        self.add(&name, kind, bytes)
    }

    /// Adds the contents of a file, which errors call `name`.
    pub fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), ReadError> {
        self.add(name, Kind::of_named(name, &bytes).ok_or_else(|| unknown_kind(name))?, bytes)
    }

    /// The class of this name, if an input defines it.
    pub fn class(&self, name: &Type) -> Option<Result<Arc<Class>, ReadError>> {
        Some(match &**self.classes.get(name)? {
            Definition::Read(class) => Ok(class.clone()),
            Definition::Unread(origin, class) => class.get_or_init(|| origin.read(name).map(Arc::new)).clone(),
        })
    }

    /// The file that defines a class, if that is a smali file.
    pub fn smali_file(&self, class: &Type) -> Option<&Name> {
        self.smali_files.get(class)
    }

    /// The names of all classes, in the order of the inputs.
    pub fn class_names(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.names.iter()
    }

    /// The first `Main-Class` in the manifest of an archive.
    pub fn main_class(&self) -> Option<Type> {
        self.archives.iter().find_map(|archive| archive.main_class())
    }

    /// The entry at this path in the first archive that has one.
    pub fn resource(&self, path: &str) -> Option<Result<Vec<u8>, ReadError>> {
        self.archives.iter().find(|archive| archive.contains(path)).map(|archive| archive.read(path))
    }

    fn add(&mut self, name: &str, kind: Kind, bytes: Vec<u8>) -> Result<(), ReadError> {
        limits::FILE_SIZE.check(bytes.len()).map_err(|limit| file_error(name, limit))?;
        match kind {
            Kind::Dex => {
                for (name, definition) in dex::open(name, bytes)? {
                    self.define(name, Definition::Unread(Origin::Dex(definition), OnceLock::new()));
                }
            }
            Kind::ClassFile => self.add_class(classfile::read(name, bytes.into())?),
            Kind::Smali => {
                for class in smali::read(name, &bytes)? {
                    if !self.classes.contains_key(&class.name) {
                        self.smali_files.insert(class.name.clone(), name.into());
                    }
                    self.add_class(class);
                }
            }
            Kind::Archive => self.add_archive(Arc::new(Archive::open(name, bytes)?))?,
        }
        Ok(())
    }

    fn add_archive(&mut self, archive: Arc<Archive>) -> Result<(), ReadError> {
        for path in archive.code_paths()? {
            match path.strip_suffix(".class").map(|class| Type::parse(&format!("L{class};"))) {
                Some(Some(name)) => {
                    self.define(name, Definition::Unread(Origin::Archive(archive.clone()), OnceLock::new()))
                }
                Some(None) => {}
                None => {
                    let kind = if path.ends_with(".smali") { Kind::Smali } else { Kind::Dex };
                    self.add(&archive.entry_name(path), kind, archive.read(path)?)?;
                }
            }
        }
        self.archives.push(archive);
        Ok(())
    }

    /// Not public: only what a reader has checked may enter. A class that is made in memory could have a `.` in its
    /// name, which would give it the rights of a class that the VM generated.
    fn add_class(&mut self, class: Class) {
        self.define(class.name.clone(), Definition::Read(Arc::new(class)));
    }

    fn define(&mut self, name: Type, definition: Definition) {
        self.offered += 1;
        self.classes.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            Arc::new(definition)
        });
    }
}

impl Origin {
    fn read(&self, name: &Type) -> Result<Class, ReadError> {
        match self {
            Self::Dex(definition) => definition.read(),
            Self::Archive(archive) => {
                let path = format!("{}.class", &name.descriptor()[1..name.descriptor().len() - 1]);
                let file = archive.entry_name(&path);
                let class = classfile::read(&file, archive.read(&path)?.into())?;
                if class.name != *name {
                    return Err(file_error(
                        &file,
                        format_args!("it holds {}, not the class that its path names", class.name),
                    ));
                }
                Ok(class)
            }
        }
    }
}

fn file_error(file: &str, message: impl ToString) -> ReadError {
    ReadError { file: file.to_owned(), place: Place::File, message: message.to_string() }
}

fn unknown_kind(file: &str) -> ReadError {
    file_error(file, "this is not a DEX, class, smali, APK, JAR or ZIP file")
}
