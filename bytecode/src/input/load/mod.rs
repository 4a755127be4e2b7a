//! Adds an input to a program: a file, or the code and the resources of a folder or an archive.

mod archive;
mod folder;

use std::path::Path;
use std::sync::Arc;

use super::archive::Archive;
use super::files::Kind;
use super::root::Root;
use super::{Definition, Program};
use crate::error::ReadError;
use crate::limits::{self, Limit};
use crate::model::{Name, Type};
use crate::{classfile, dex, smali};

/// The state of adding one input.
pub(super) struct Loader<'a> {
    program: &'a mut Program,
    /// How many archives are open around the file that is being added.
    depth: usize,
    /// The sizes of the code and of the archives found so far inside the outermost archive, at any depth.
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
                self.program.add_roots(Root::class_file(&class.name, bytes));
                self.program.define(class.name.clone(), Definition::Read(Ok(Arc::new(class))));
            }
            Kind::Smali => {
                let file: Name = name.into();
                for class in smali::read(name, &bytes)? {
                    self.program.define(class.name.clone(), Definition::Smali(Arc::new(class), file.clone()));
                }
            }
        }
        Ok(if self.program.offered > offered { Offer::Code } else { Offer::Nothing })
    }
}

fn check(limit: Limit, amount: usize, file: &str) -> Result<(), ReadError> {
    limit.check(amount).map_err(|limit| ReadError::in_file(file, limit))
}

/// The class that belongs at a path such as `a/B.class`.
fn class_at(path: &str) -> Option<Type> {
    Type::of_class(path.rsplit_once('.')?.0)
}

/// The file in which an XAPK gives the name of its app, after which the base APK is named.
const XAPK_MANIFEST: &str = "manifest.json";

fn xapk_package(manifest: Vec<u8>) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).ok()?;
    Some(manifest.get("package_name")?.as_str()?.to_owned())
}
