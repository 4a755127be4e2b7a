//! Adds a folder. Its files are told by their contents, and read at once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loader, Offer, XAPK_MANIFEST, class_at, xapk_package};
use crate::classfile;
use crate::error::ReadError;
use crate::input::Definition;
use crate::input::files::{self, Kind, has_extension};
use crate::input::layout::{self, Layout};
use crate::input::manifest::{self, Manifest};
use crate::input::root::Root;

impl Loader<'_> {
    pub fn folder(&mut self, folder: &Path) -> Result<Offer, ReadError> {
        let files = list(folder)?;
        let paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
        let layout = Layout::new(&paths, false);
        let top = folder.canonicalize().map_err(|error| ReadError::in_file(&folder.to_string_lossy(), error))?;
        let root_at = |below: &str| Root::folder(top.join(below));
        self.program.add_roots([root_at("")]);
        self.program.add_roots(layout.resource_folders().iter().map(|below| root_at(below)));
        self.program.open_folders.push(top.clone());

        let read = |path| files::read_resource(&files[paths.binary_search(&path).ok()?].1).ok();
        let mut code: Vec<_> = files.iter().filter(|(path, _)| layout.allows_code(path)).collect();
        layout::sort(&mut code, |(path, _)| path, read(XAPK_MANIFEST).and_then(xapk_package).as_deref());
        if let Some(manifest) = read(manifest::PATH) {
            // It is an unpacked JAR. No file that it carries may replace one of its classes.
            code.sort_by_key(|(path, _)| !has_extension(path, &["class"]));
            self.program.offer_main_class(Manifest::parse(&manifest).main_class);
        }

        let mut offer = if files.is_empty() { Offer::Nothing } else { Offer::Resources };
        let mut package_folders = BTreeSet::new();
        for (path, file) in code {
            let Some((kind, bytes)) = files::read(file, Kind::of)? else { continue };
            let name = &file.to_string_lossy();
            if kind == Kind::ClassFile {
                package_folders.extend(self.class_in_folder(name, path, bytes, &paths)?);
                offer = Offer::Code;
            } else {
                offer = offer.max(self.file(name, kind, bytes, Some(file))?);
            }
        }
        self.program.add_roots(package_folders.into_iter().map(root_at));
        Ok(offer)
    }

    /// A class file counts wherever it lies, but a copy gives way to the file at the class's own path. A damaged one is
    /// an error only once its class is used.
    ///
    /// Gives the folder in which the class's packages start, such as `classes/`, if that is below the top.
    fn class_in_folder<'p>(
        &mut self,
        file: &str,
        path: &'p str,
        bytes: Vec<u8>,
        paths: &[&str],
    ) -> Result<Option<&'p str>, ReadError> {
        let class = match classfile::read(file, bytes.into()) {
            Ok(class) => class,
            Err(error) => {
                self.program.define(class_at(path).ok_or_else(|| error.clone())?, Definition::Read(Err(error)));
                return Ok(None);
            }
        };
        let own_path = class.name.class_file_path().unwrap_or_default();
        if own_path != path && paths.binary_search(&own_path.as_str()).is_ok() {
            return Ok(None);
        }
        self.program.define(class.name.clone(), Definition::Read(Ok(Arc::new(class))));
        Ok(path.strip_suffix(&own_path).filter(|folder| folder.ends_with('/')))
    }
}

/// The files below a folder, each with its path from there as an archive would spell it, and sorted by that.
fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>, ReadError> {
    let relative = |file: &Path| {
        let names = file.strip_prefix(folder).unwrap_or(file).iter().map(|name| name.to_string_lossy());
        names.collect::<Vec<_>>().join("/")
    };
    let mut files: Vec<_> = files::files_below(folder)?.into_iter().map(|file| (relative(&file), file)).collect();
    files.sort();
    Ok(files)
}
