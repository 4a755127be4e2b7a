//! The core library, embedded in compiled form. Its sources are in `runtime/library`.

#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{Class, ReadError, Type, classfile};

/// Class files by internal name, sorted.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/core_classes.rs"));

/// What the files declare never changes, so all VMs of a process share one reading.
static CLASSES: [OnceLock<Result<Arc<Class>, ReadError>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

pub(super) fn class(name: &Type) -> Option<Result<Arc<Class>, ReadError>> {
    let name = name.descriptor().strip_prefix('L')?.strip_suffix(';')?;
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
