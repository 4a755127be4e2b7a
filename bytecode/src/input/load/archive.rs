//! Adds an archive. Its entries are told by their names, and its class files are read on first use.

use std::path::Path;
use std::sync::Arc;

use super::{Loader, Offer, XAPK_MANIFEST, check, class_at, xapk_package};
use crate::error::ReadError;
use crate::input::Definition;
use crate::input::archive::Archive;
use crate::input::files::{Kind, has_extension};
use crate::input::layout::{self, ANDROID_MANIFEST, Layout};
use crate::input::manifest::Manifest;
use crate::input::root::{Root, split_version};
use crate::{classfile, limits};

/// Where a WAR and a Spring Boot JAR keep their own classes, and the JARs that these need.
const CONTAINER_FOLDERS: [(&str, &str); 2] =
    [("BOOT-INF/classes/", "BOOT-INF/lib/"), ("WEB-INF/classes/", "WEB-INF/lib/")];

impl Loader<'_> {
    /// `location` is where the archive lies, if on disk.
    pub(super) fn archive(&mut self, archive: &Arc<Archive>, location: Option<&Path>) -> Result<Offer, ReadError> {
        if self.depth == 0 {
            (self.code_size, self.archives_size) = (0, 0);
        }
        let mut paths: Vec<_> = archive.paths().filter(|path| !path.ends_with('/')).collect();
        paths.sort_unstable();
        let layout = Layout::new(&paths, true);
        let is_apk = archive.contains(ANDROID_MANIFEST);
        // An APK's `MANIFEST.MF` has only digests, and may be large.
        let manifest = if is_apk && layout.is_app() { None } else { Manifest::of(archive)? };
        let is_jar = manifest.is_some();
        let Manifest { main_class, class_path, is_multi_release } = manifest.unwrap_or_default();
        let identity = location.and_then(|path| path.canonicalize().ok());

        let (offered, sources) = (self.program.offered, self.program.sources.len());
        self.program.offer_main_class(main_class);
        self.program.add_roots([Root::archive(archive, is_multi_release, identity.clone())]);
        self.program.add_roots(layout.resource_folders().iter().map(|folder| Root::inside_archive(archive, folder)));
        if is_multi_release && !layout.is_app() {
            self.versioned_classes(archive, &paths)?;
        }
        let code = paths.iter().copied().filter(|path| layout.allows_code(path));
        let (classes, others): (Vec<_>, Vec<_>) = code.partition(|path| has_extension(path, &["class"]));
        self.classes(archive, &classes, is_jar)?;
        self.other_code(archive, others, self.program.offered > offered, is_jar)?;
        if let Some(jar) = identity.filter(|_| !class_path.is_empty() && !layout.is_app()) {
            self.program.add_class_path(jar, class_path);
        }

        let has_metadata = is_jar || paths.iter().any(|path| path.starts_with("META-INF/"));
        Ok(if self.program.offered > offered {
            Offer::Code
        } else if is_apk || has_metadata || has_extension(&archive.name, &["apk", "jar"]) {
            Offer::Resources
        } else {
            // Inside a folder or another archive it is plain data, whose entries are no resources.
            self.program.sources.truncate(sources);
            Offer::Nothing
        })
    }

    /// Adds those of `paths` that are code. Beside class files, another archive is data, and so is a JAR's DEX file.
    fn other_code(
        &mut self,
        archive: &Archive,
        mut paths: Vec<&str>,
        has_classes: bool,
        is_jar: bool,
    ) -> Result<(), ReadError> {
        paths.retain(|path| match Kind::of_extension(path) {
            Some(Kind::Archive) => !has_classes || CONTAINER_FOLDERS.iter().any(|(_, jars)| path.starts_with(jars)),
            Some(Kind::Dex | Kind::Smali) => !(has_classes && is_jar),
            Some(Kind::ClassFile) | None => false,
        });
        layout::sort(&mut paths, |path| path, archive.read(XAPK_MANIFEST).ok().and_then(xapk_package).as_deref());
        let main_class = self.program.main_class.clone();
        self.entries(archive, &paths)?;
        if has_classes {
            // A library's `Main-Class` is not the application's.
            self.program.main_class = main_class;
        }
        Ok(())
    }

    /// Adds the class files of an archive. Each is read when its path's class is first asked for.
    fn classes(&mut self, archive: &Arc<Archive>, paths: &[&str], is_jar: bool) -> Result<(), ReadError> {
        self.count_code(archive, paths.iter().copied())?;
        let mut containers = CONTAINER_FOLDERS.iter().map(|&(classes, _)| classes);
        let folder = containers.find(|folder| paths.iter().any(|path| path.starts_with(folder)));
        let folder = folder.or_else(|| if is_jar { None } else { folder_of_packages(archive, paths) });
        self.program.add_roots(folder.map(|folder| Root::inside_archive(archive, folder)));
        for path in paths {
            let below = folder.and_then(|folder| path.strip_prefix(folder)).unwrap_or(path);
            if let Some(name) = class_at(below) {
                self.program.define(name, Definition::entry(archive, path));
            }
        }
        Ok(())
    }

    /// Adds the class files in `META-INF/versions`, the latest first.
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
        let (inner, code): (Vec<_>, Vec<_>) =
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

/// The folder above the packages, as `out/` in a ZIP of a compiler's output. `paths` are the sorted class files.
fn folder_of_packages<'a>(archive: &Archive, paths: &[&'a str]) -> Option<&'a str> {
    let (first, last) = (paths.first()?, paths.last()?);
    let top = first.split_inclusive('/').next().filter(|top| top.ends_with('/') && last.starts_with(top));
    let class = classfile::read(top?, archive.read(first).ok()?.into()).ok()?;
    let folder = first.strip_suffix(&class.name.class_file_path()?)?;
    (folder.ends_with('/') && last.starts_with(folder)).then_some(folder)
}
