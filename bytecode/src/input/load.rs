//! Adds an input to a program: a file, or the code and the resources of a folder or an archive.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::archive::Archive;
use super::files::{self, Kind, has_extension};
use super::layout::{self, ANDROID_MANIFEST, Layout};
use super::manifest::{self, Manifest};
use super::root::{Root, split_version};
use super::{Definition, Program};
use crate::error::ReadError;
use crate::limits::{self, Limit};
use crate::model::Type;
use crate::{classfile, dex, smali};

/// Where a WAR and a Spring Boot JAR keep their own classes, and the JARs that these need.
const CONTAINER_FOLDERS: [(&str, &str); 2] =
    [("BOOT-INF/classes/", "BOOT-INF/lib/"), ("WEB-INF/classes/", "WEB-INF/lib/")];

/// The state of adding one input.
pub(super) struct Loader<'a> {
    program: &'a mut Program,
    /// How many archives are open around the file that is being added.
    depth: usize,
    /// What the outermost archive has stated so far, in bytes: its code, and the archives inside it.
    code_size: usize,
    archives_size: usize,
}

/// What an input has to offer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Offer {
    Nothing,
    /// No code, but it is a kind that comes beside code: a split APK, a JAR or a folder.
    Resources,
    Code,
}

impl<'a> Loader<'a> {
    pub fn new(program: &'a mut Program) -> Self {
        Self { program, depth: 0, code_size: 0, archives_size: 0 }
    }

    /// Adds the contents of a file, which errors call `name`. `path` is where it lies, if on disk.
    pub fn file(&mut self, name: &str, kind: Kind, bytes: Vec<u8>, path: Option<&Path>) -> Result<Offer, ReadError> {
        check(limits::FILE_SIZE, bytes.len(), name)?;
        let offered = self.program.offered;
        match kind {
            Kind::Archive => return self.archive(&Arc::new(Archive::open(name, bytes)?), path),
            Kind::Dex => {
                for (class, definition) in dex::open(name, bytes)? {
                    self.program.define(class, Definition::dex(definition));
                }
            }
            Kind::ClassFile => {
                let bytes = Arc::from(bytes);
                let class = classfile::read(name, Arc::clone(&bytes))?;
                Root::class_file(&class.name, bytes).into_iter().for_each(|root| self.program.add_root(root));
                self.program.define(class.name.clone(), Definition::Read(Ok(Arc::new(class))));
            }
            Kind::Smali => {
                let file: crate::model::Name = name.into();
                for class in smali::read(name, &bytes)? {
                    self.program.define(class.name.clone(), Definition::Smali(Arc::new(class), file.clone()));
                }
            }
        }
        Ok(if self.program.offered > offered { Offer::Code } else { Offer::Nothing })
    }

    pub fn folder(&mut self, folder: &Path) -> Result<Offer, ReadError> {
        let relative = |file: &Path| {
            let names: Vec<_> =
                file.strip_prefix(folder).unwrap_or(file).iter().map(|name| name.to_string_lossy()).collect();
            names.join("/")
        };
        let mut files: Vec<_> = files::files_below(folder)?.into_iter().map(|file| (relative(&file), file)).collect();
        files.sort();
        let paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
        let layout = Layout::new(&paths, false);

        let top = folder.canonicalize().map_err(|error| ReadError::in_file(&folder.to_string_lossy(), error))?;
        for below in [String::new()].into_iter().chain(layout.resource_folders()) {
            self.program.add_root(Root::folder(top.join(below)));
        }
        self.program.open_folders.push(top);
        let read = |path| paths.binary_search(&path).ok().and_then(|index| fs::read(&files[index].1).ok());
        self.program.offer_main_class(read(manifest::PATH).and_then(|bytes| Manifest::parse(&bytes).main_class));

        let mut code: Vec<_> = files.iter().filter(|(path, _)| layout.allows_code(path)).collect();
        layout::sort(&mut code, |(path, _)| path, read(XAPK_MANIFEST).and_then(xapk_package).as_deref());
        let mut offer = if files.is_empty() { Offer::Nothing } else { Offer::Resources };
        for (path, file) in code {
            let Some((kind, bytes)) = files::read(file, Kind::of)? else { continue };
            let name = &file.to_string_lossy();
            offer = offer.max(match kind {
                Kind::ClassFile => self.class_in_folder(name, path, bytes, &paths)?,
                Kind::Dex | Kind::Archive | Kind::Smali => self.file(name, kind, bytes, Some(file))?,
            });
        }
        Ok(offer)
    }

    /// A class file counts wherever it lies, so that a folder above the packages serves too. But a copy gives way to
    /// the file at the class's own path, and a damaged file is an error only once its class is used.
    fn class_in_folder(&mut self, file: &str, path: &str, bytes: Vec<u8>, paths: &[&str]) -> Result<Offer, ReadError> {
        match classfile::read(file, bytes.into()) {
            Ok(class) => {
                let own_path = class.name.class_file_path().unwrap_or_default();
                if own_path == path || paths.binary_search(&own_path.as_str()).is_err() {
                    self.program.define(class.name.clone(), Definition::Read(Ok(Arc::new(class))));
                }
            }
            Err(error) => {
                let name = class_at(path).ok_or_else(|| error.clone())?;
                self.program.define(name, Definition::Read(Err(error)));
            }
        }
        Ok(Offer::Code)
    }

    fn archive(&mut self, archive: &Arc<Archive>, location: Option<&Path>) -> Result<Offer, ReadError> {
        if self.depth == 0 {
            (self.code_size, self.archives_size) = (0, 0);
        }
        let mut paths: Vec<_> = archive.paths().filter(|path| !path.ends_with('/')).collect();
        paths.sort_unstable();
        let layout = Layout::new(&paths, true);
        let is_apk = archive.contains(ANDROID_MANIFEST);
        // That of an APK has only digests, and may be large.
        let manifest = if is_apk && layout.is_app() { None } else { Manifest::of(archive)? };
        let is_jar = manifest.is_some();
        let manifest = manifest.unwrap_or_default();
        let identity = location.and_then(|path| path.canonicalize().ok());

        let (offered, sources) = (self.program.offered, self.program.sources.len());
        self.program.offer_main_class(manifest.main_class);
        self.program.add_root(Root::archive(archive, manifest.is_multi_release, identity.clone()));
        layout
            .resource_folders()
            .iter()
            .for_each(|folder| self.program.add_root(Root::inside_archive(archive, folder)));

        let allowed = paths.iter().copied().filter(|path| layout.allows_code(path));
        let (classes, mut others): (Vec<_>, Vec<_>) = allowed.partition(|path| has_extension(path, &["class"]));
        if manifest.is_multi_release && !layout.is_app() {
            self.versioned_classes(archive, &paths)?;
        }
        self.classes(archive, &classes, is_jar)?;
        let has_classes = self.program.offered > offered;
        others.retain(|path| match Kind::of_extension(path) {
            Some(Kind::Archive) => !has_classes || CONTAINER_FOLDERS.iter().any(|(_, jars)| path.starts_with(jars)),
            // Beside the classes of a JAR, a DEX file is a resource.
            Some(Kind::Dex | Kind::Smali) => !(has_classes && is_jar),
            Some(Kind::ClassFile) | None => false,
        });
        let package = archive.read(XAPK_MANIFEST).ok().and_then(xapk_package);
        layout::sort(&mut others, |path| path, package.as_deref());
        let main_class = self.program.main_class.clone();
        self.entries(archive, &others)?;
        if has_classes {
            // A library's `Main-Class` is not the application's.
            self.program.main_class = main_class;
        }

        if let Some(jar) = identity.filter(|_| !manifest.class_path.is_empty() && !layout.is_app()) {
            self.program.add_class_path(jar, manifest.class_path);
            return Ok(Offer::Code);
        }
        let has_metadata = paths.iter().any(|path| path.starts_with("META-INF/"));
        Ok(if self.program.offered > offered {
            Offer::Code
        } else if is_apk || has_metadata || has_extension(&archive.name, &["apk", "jar"]) {
            Offer::Resources
        } else {
            // It is some data of the folder or archive around it.
            self.program.sources.truncate(sources);
            Offer::Nothing
        })
    }

    /// Adds the class files of an archive. Each is read when its path's class is first asked for.
    fn classes(&mut self, archive: &Arc<Archive>, paths: &[&str], is_jar: bool) -> Result<(), ReadError> {
        self.count_code(archive, paths.iter().copied())?;
        let containers = CONTAINER_FOLDERS.iter().map(|&(classes, _)| classes);
        let folder = containers.into_iter().find(|folder| paths.iter().any(|path| path.starts_with(folder)));
        let folder = folder.or_else(|| if is_jar { None } else { folder_of_packages(archive, paths) });
        folder.into_iter().for_each(|folder| self.program.add_root(Root::inside_archive(archive, folder)));
        for path in paths {
            let below = folder.and_then(|folder| path.strip_prefix(folder)).unwrap_or(path);
            if let Some(name) = class_at(below) {
                self.program.define(name, Definition::entry(archive, path));
            }
        }
        Ok(())
    }

    fn versioned_classes(&mut self, archive: &Arc<Archive>, paths: &[&str]) -> Result<(), ReadError> {
        let mut versioned: Vec<_> = paths.iter().filter_map(|&path| Some((split_version(path)?, path))).collect();
        versioned.retain(|((_, below), _)| has_extension(below, &["class"]) && *below != layout::MODULE_INFO);
        versioned.sort_by_key(|&((release, _), _)| std::cmp::Reverse(release));
        self.count_code(archive, versioned.iter().map(|&(_, path)| path))?;
        for ((release, below), path) in versioned {
            if let Some(name) = class_at(below) {
                self.program.define_since(release, name, Definition::entry(archive, path));
            }
        }
        Ok(())
    }

    /// Adds the DEX files, smali files and archives at these paths.
    fn entries(&mut self, archive: &Archive, paths: &[&str]) -> Result<(), ReadError> {
        let (inner, code): (HashSet<_>, HashSet<_>) =
            paths.iter().copied().partition(|path| Kind::of_extension(path) == Some(Kind::Archive));
        self.count_code(archive, code.into_iter())?;
        self.archives_size = self.archives_size.saturating_add(archive.unpacked_size(inner.into_iter()));
        check(limits::INNER_ARCHIVES, self.archives_size, &archive.name)?;
        self.depth += 1;
        for (path, kind) in paths.iter().filter_map(|path| Some((path, Kind::of_extension(path)?))) {
            let name = &archive.entry_name(path);
            let bytes = if kind == Kind::Archive {
                check(limits::ARCHIVE_NESTING, self.depth, name)?;
                archive.read_within(path, limits::INNER_ARCHIVES)?
            } else {
                archive.read(path)?
            };
            self.file(name, kind, bytes, None)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn count_code<'p>(&mut self, archive: &Archive, paths: impl Iterator<Item = &'p str>) -> Result<(), ReadError> {
        self.code_size = self.code_size.saturating_add(archive.unpacked_size(paths));
        check(limits::ARCHIVE_SIZE, self.code_size, &archive.name)
    }
}

fn check(limit: Limit, amount: usize, file: &str) -> Result<(), ReadError> {
    limit.check(amount).map_err(|limit| ReadError::in_file(file, limit))
}

/// The class that belongs at a path such as `a/B.class`.
fn class_at(path: &str) -> Option<Type> {
    Type::of_class(path.rsplit_once('.')?.0)
}

/// The folder above the packages, as `out/` in a ZIP of a compiler's output. `paths` are the sorted class files.
fn folder_of_packages<'a>(archive: &Archive, paths: &[&'a str]) -> Option<&'a str> {
    let (first, last) = (paths.first()?, paths.last()?);
    let top = first.split_inclusive('/').next().filter(|top| top.ends_with('/') && last.starts_with(top));
    let class = classfile::read(top?, archive.read(first).ok()?.into()).ok()?;
    let folder = first.strip_suffix(&class.name.class_file_path()?)?;
    (folder.ends_with('/') && last.starts_with(folder)).then_some(folder)
}

const XAPK_MANIFEST: &str = "manifest.json";

fn xapk_package(manifest: Vec<u8>) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).ok()?;
    Some(manifest.get("package_name")?.as_str()?.to_owned())
}
