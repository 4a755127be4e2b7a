//! The inputs of a program: files, folders and archives of any kind, as one set of classes and resources.

mod archive;
mod class_path;
mod files;
mod layout;
mod load;
mod manifest;
mod root;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use self::archive::Archive;
use self::class_path::ClassPath;
use self::files::Kind;
pub use self::files::{files_below, has_extension};
use self::load::{Loader, Offer};
use self::root::{Found, Root};
use crate::dex;
use crate::error::ReadError;
use crate::model::{Class, Name, Type};

/// The release of Java whose classes a multi-release JAR gives by default.
const LATEST_RELEASE: u32 = 25;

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
///
/// A class gets in only through a reader, which checks its names. So none can pass for a class that the VM generated,
/// whose name has a `.` and which has the rights of another class.
///
/// ```compile_fail
/// fn forge(program: &mut dexlift_bytecode::Program, class: dexlift_bytecode::Class) {
///     program.add_class(class);
/// }
/// ```
#[derive(Clone, Default)]
pub struct Program {
    names: Vec<Type>,
    classes: HashMap<Type, SmallVec<[Candidate; 1]>>,
    /// Where resources are searched, in order.
    sources: Vec<Source>,
    class_paths: Vec<Arc<ClassPath>>,
    /// The canonical paths below which resources may be read: the input folders, and those of JARs with a `Class-Path`.
    open_folders: Vec<PathBuf>,
    main_class: Option<Type>,
    release: Option<u32>,
    /// How many definitions have been offered, those that lost to an earlier one included.
    offered: usize,
    first_without_code: Option<String>,
    /// The files and folders that were added by their paths.
    paths: Vec<PathBuf>,
    has_dex: bool,
}

#[derive(Clone)]
enum Source {
    Root(Root),
    ClassPath(Arc<ClassPath>),
}

/// A definition that wins unless an earlier one applies. A class has several only in multi-release JARs.
#[derive(Clone)]
struct Candidate {
    /// The first release of Java to which it applies.
    since: u32,
    /// How many of the program's class paths belong to earlier inputs, and so are searched first.
    earlier_class_paths: usize,
    definition: Arc<Definition>,
}

type Outcome = Result<Arc<Class>, ReadError>;

enum Definition {
    Read(Outcome),
    /// With the name of its file.
    Smali(Arc<Class>, Name),
    Dex(dex::ClassDef, OnceLock<Outcome>),
    /// The class file at a path in an archive. It may turn out to hold another class.
    Entry(Arc<Archive>, String, OnceLock<Option<Outcome>>),
}

/// A file of a [`Program`]'s inputs.
pub struct Resource<'a> {
    /// The number of the archive or folder that has it. Earlier inputs have lower numbers.
    pub source: usize,
    /// The canonical path of that archive or folder, if it is a whole one on disk.
    pub root: Option<&'a Path>,
    found: Found<'a>,
    open_folders: &'a [PathBuf],
}

impl Resource<'_> {
    /// Its contents. It fails for a file outside the inputs, to which only a link or a `Class-Path` leads: a hostile
    /// JAR could otherwise read the user's files with `Class-Path: /home/`.
    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        if let Found::File(path) = &self.found
            && !is_inside(self.open_folders, path)
        {
            let message = "a link or a `Class-Path` leads out of the inputs; to allow it, name this folder too";
            return Err(ReadError::in_file(&path.parent().unwrap_or(path).to_string_lossy(), message));
        }
        self.found.read()
    }

    /// Its name in its archive, which for a multi-release JAR may be that of a later version.
    pub fn entry(&self) -> Option<&str> {
        if let Found::Entry(_, name) = &self.found { Some(name) } else { None }
    }
}

/// Whether a canonical path lies in one of these folders, and is not hidden there.
fn is_inside(folders: &[PathBuf], path: &Path) -> bool {
    folders.iter().filter_map(|folder| path.strip_prefix(folder).ok()).any(|below| !below.iter().any(files::is_hidden))
}

impl Program {
    /// Adds a DEX, class or smali file, an archive such as an APK, an app bundle or a JAR, or a folder.
    ///
    /// An input with no code is an error, unless it is an APK, a JAR or a folder, which can bring resources for the
    /// others. [`Program::require_code`] tells whether there are others.
    pub fn add_path(&mut self, path: &Path) -> Result<(), ReadError> {
        let name = &path.to_string_lossy();
        let offer = if path.is_dir() {
            Loader::new(self).folder(path)?
        } else {
            let (kind, bytes) = files::read(path, Kind::of_named)?.ok_or_else(|| unknown_kind(name))?;
            Loader::new(self).file(name, kind, bytes, Some(path))?
        };
        self.paths.push(path.to_owned());
        self.accept(name, offer)
    }

    /// Adds a folder as `java -cp` does: a class is the class file at its path, and nothing else there is code.
    pub fn add_class_folder(&mut self, path: &Path) -> Result<(), ReadError> {
        let folder = path.canonicalize().map_err(|error| ReadError::in_file(&path.to_string_lossy(), error))?;
        self.add_class_path(folder.join("absent.jar"), vec!["./".to_owned()]);
        self.paths.push(path.to_owned());
        Ok(())
    }

    /// Adds the contents of a file, which errors call `name`. A JAR's `Class-Path` is not followed.
    pub fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), ReadError> {
        let kind = Kind::of_named(name, &bytes).ok_or_else(|| unknown_kind(name))?;
        let offer = Loader::new(self).file(name, kind, bytes, None)?;
        self.accept(name, offer)
    }

    /// Fails, naming the first input, if there are inputs and none has code.
    pub fn require_code(&self) -> Result<(), ReadError> {
        let has_code = self.offered > 0 || self.class_paths.iter().any(|class_path| !class_path.roots().is_empty());
        self.first_without_code.as_deref().filter(|_| !has_code).map_or(Ok(()), |name| Err(no_code(name)))
    }

    /// Chooses the release of Java, such as 17, whose classes and resources multi-release JARs give. The default is 25.
    pub fn set_release(&mut self, release: u32) {
        self.release = Some(release);
    }

    /// Whether [`Program::set_release`] may make a difference.
    pub fn depends_on_release(&self) -> bool {
        self.sources.iter().any(|source| match source {
            Source::Root(root) => root.is_multi_release(),
            Source::ClassPath(_) => true,
        })
    }

    /// The class of this name, if an input defines it, or something on a JAR's `Class-Path`.
    pub fn class(&self, name: &Type) -> Option<Result<Arc<Class>, ReadError>> {
        let candidate = self.candidate(name);
        let earlier = candidate.map_or(self.class_paths.len(), |candidate| candidate.earlier_class_paths);
        let mut libraries = self.class_paths[..earlier].iter().flat_map(|class_path| class_path.roots());
        libraries
            .find_map(|root| root.find(&name.class_file_path()?, self.release())?.read_class(name))
            .or_else(|| candidate?.definition.read(name))
    }

    /// The file that defines a class, if that is a smali file.
    pub fn smali_file(&self, class: &Type) -> Option<&Name> {
        if let Definition::Smali(_, file) = &*self.candidate(class)?.definition { Some(file) } else { None }
    }

    /// The names of the inputs' classes, in order, without those that only a `Class-Path` brings.
    ///
    /// In an archive a name comes from a path. [`Program::class`] gives `None` if the file there holds another class.
    pub fn class_names(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.names.iter()
    }

    /// Whether an input holds DEX or smali.
    pub fn has_dex(&self) -> bool {
        self.has_dex
    }

    /// The inputs that were added by their paths.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The archives and folders whose files are resources, and can be read: the inputs, and what a `Class-Path` names.
    pub fn readable_roots(&self) -> impl Iterator<Item = &Path> {
        let identities = self.roots().filter_map(|root| root.identity.as_deref());
        identities.filter(|path| path.is_file() || is_inside(&self.open_folders, path))
    }

    /// The first `Main-Class` in the manifest of an input.
    pub fn main_class(&self) -> Option<Type> {
        self.main_class.clone()
    }

    /// The file at a path such as `META-INF/services/a.B` in each input that has one, in order. A folder gives no
    /// hidden file.
    pub fn resources<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Resource<'a>> {
        // A JAR can be an input, and on the `Class-Path` of others too.
        let mut seen = HashSet::new();
        self.roots().enumerate().filter_map(move |(source, root)| {
            let found = root.find(path, self.release())?;
            let is_new = root.identity.as_ref().is_none_or(|identity| seen.insert(identity));
            is_new.then_some(Resource {
                source,
                root: root.identity.as_deref(),
                found,
                open_folders: &self.open_folders,
            })
        })
    }

    fn roots(&self) -> impl Iterator<Item = &Root> {
        self.sources.iter().flat_map(|source| match source {
            Source::Root(root) => std::slice::from_ref(root),
            Source::ClassPath(class_path) => class_path.roots(),
        })
    }

    fn release(&self) -> u32 {
        self.release.unwrap_or(LATEST_RELEASE)
    }

    fn candidate(&self, name: &Type) -> Option<&Candidate> {
        self.classes.get(name)?.iter().find(|candidate| candidate.since <= self.release())
    }

    fn accept(&mut self, name: &str, offer: Offer) -> Result<(), ReadError> {
        match offer {
            Offer::Nothing => return Err(no_code(name)),
            Offer::Resources => drop(self.first_without_code.get_or_insert_with(|| name.to_owned())),
            Offer::Code => {}
        }
        Ok(())
    }

    fn define(&mut self, name: Type, definition: Definition) {
        self.define_since(0, name, definition);
    }

    fn define_since(&mut self, since: u32, name: Type, definition: Definition) {
        self.offered += 1;
        self.has_dex |= matches!(definition, Definition::Dex(..) | Definition::Smali(..));
        let candidates = self.classes.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            SmallVec::new()
        });
        if candidates.last().is_none_or(|earlier| since < earlier.since) {
            let earlier_class_paths = self.class_paths.len();
            candidates.push(Candidate { since, earlier_class_paths, definition: Arc::new(definition) });
        }
    }

    fn offer_main_class(&mut self, name: Option<Type>) {
        self.main_class = self.main_class.take().or(name);
    }

    fn add_roots(&mut self, roots: impl IntoIterator<Item = Root>) {
        self.sources.extend(roots.into_iter().map(Source::Root));
    }

    fn add_class_path(&mut self, jar: PathBuf, urls: Vec<String>) {
        self.open_folders.extend(jar.parent().map(Path::to_owned));
        let class_path = Arc::new(ClassPath::new(jar, urls));
        self.sources.push(Source::ClassPath(class_path.clone()));
        self.class_paths.push(class_path);
    }
}

impl Definition {
    fn dex(definition: dex::ClassDef) -> Self {
        Self::Dex(definition, OnceLock::new())
    }

    fn entry(archive: &Arc<Archive>, path: &str) -> Self {
        Self::Entry(archive.clone(), path.to_owned(), OnceLock::new())
    }

    fn read(&self, name: &Type) -> Option<Outcome> {
        match self {
            Self::Read(outcome) => Some(outcome.clone()),
            Self::Smali(class, _) => Some(Ok(class.clone())),
            Self::Dex(definition, class) => Some(class.get_or_init(|| definition.read().map(Arc::new)).clone()),
            Self::Entry(archive, path, class) => {
                class.get_or_init(|| Found::Entry(archive, path.clone()).read_class(name)).clone()
            }
        }
    }
}

fn no_code(file: &str) -> ReadError {
    ReadError::in_file(file, "it holds no code: no `classes.dex`, class file or smali")
}

fn unknown_kind(file: &str) -> ReadError {
    ReadError::in_file(file, "this is not a DEX, class, smali, APK, JAR or ZIP file")
}
