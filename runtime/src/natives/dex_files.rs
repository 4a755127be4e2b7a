//! The DEX files that an app loads as it runs.

use dexlift_compiler::bytecode::{Program, Type};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::reflect::defining::define_named;
use super::reflect::namespaces::loader_of;
use crate::classes::{Known, Loader};
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Namespace.addDex(Ljava/lang/String;[B)Ljava/lang/String;" => add,
    "jdk/internal/core/reflect/Namespace.defineFromDex(Ljava/lang/String;)Ljava/lang/Class;" => define,
};

/// The code that each loader has been given.
pub(super) type DexFiles = Mutex<FxHashMap<Loader, Program>>;

/// Gives why the file cannot be read, or null.
fn add(t: &mut Thread, namespace: Ref, name: Ref, bytes: Ref) -> Result<Ref> {
    let (name, bytes) = (t.string(name), t.space().to_vec::<u8>(bytes));
    let (loader, state) = (loader_of(t, namespace)?, super::state(t));
    let outcome = t.blocking(|| {
        if !bytes.starts_with(b"dex\n") && !bytes.starts_with(b"PK") {
            return Err(format!("{name} is no DEX file or archive"));
        }
        state.environment.dex_observer.iter().for_each(|hear| hear(&bytes));
        state.dex_files.lock().entry(loader).or_default().add_bytes(&name, bytes).map_err(|error| error.to_string())
    });
    outcome.err().map_or(Ok(Ref::NULL), |error| t.new_string(&error))
}

/// Null if the loader's files have no class of this descriptor.
fn define(t: &mut Thread, namespace: Ref, descriptor: Ref) -> Result<Ref> {
    let (name, loader) = (Type::parse(&t.string(descriptor)), loader_of(t, namespace)?);
    let found = name.and_then(|name| super::state(t).dex_files.lock().get(&loader)?.class(&name));
    let Some(def) = found.transpose().map_err(|error| t.throw(Known::ClassFormatError, error))? else {
        return Ok(Ref::NULL);
    };
    define_named(t, loader, t.classes.sources.platform.order_members(def))
}
