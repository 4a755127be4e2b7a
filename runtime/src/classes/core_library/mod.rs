//! The core library, embedded in compiled form. Its sources are in `runtime/library`.

mod patch;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{Class, ReadError, Type, classfile};

use super::Platform;

/// How the name of a [`patch`] ends.
const PATCH: &str = "Patch";

/// Class files by internal name, sorted.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/core_classes.rs"));

/// What the files declare never changes, so all VMs of a process share one reading.
static CLASSES: [OnceLock<Result<Arc<Class>, ReadError>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

pub(super) fn class(name: &Type) -> Option<Result<Arc<Class>, ReadError>> {
    file(internal_name(name).filter(|name| !name.ends_with(PATCH))?)
}

/// A class of the library with its patches: that for all platforms, and then Android's.
pub fn patched(def: Arc<Class>, platform: Platform) -> Arc<Class> {
    let name = internal_name(&def.name).unwrap_or_default().replace('$', "_");
    let kinds = ["", "Android"].into_iter().take(1 + usize::from(platform.is_android()));
    let patches = kinds.filter_map(|kind| file(&format!("{name}{kind}{PATCH}"))?.ok());
    patches.fold(def, |def, patch| Arc::new(patch::apply(Arc::unwrap_or_clone(def), &patch)))
}

/// The names and the class files of Android's classes that are built in.
pub fn android_classes() -> impl Iterator<Item = (Type, &'static [u8])> {
    let files = FILES.iter().map(|&(name, bytes)| (Type::new(format!("L{name};")), bytes));
    files.filter(|(name, _)| super::is_framework(name))
}

fn internal_name(name: &Type) -> Option<&str> {
    name.descriptor().strip_prefix('L')?.strip_suffix(';')
}

fn file(name: &str) -> Option<Result<Arc<Class>, ReadError>> {
    let index = FILES.binary_search_by_key(&name, |&(name, _)| name).ok()?;
    let read = || classfile::read(name, FILES[index].1.into()).map(with_overloads).map(Arc::new);
    Some(CLASSES[index].get_or_init(read).clone())
}

/// Java cannot declare members that differ only in type, as those of different JDKs do. The core library marks one.
fn with_overloads(mut def: Class) -> Class {
    let fields = def.fields.iter_mut().map(|field| &mut field.name);
    for name in fields.chain(def.methods.iter_mut().map(|method| &mut method.name)) {
        if let Some(plain) = name.strip_suffix("$overload") {
            *name = plain.into();
        }
    }
    def
}
