//! Finding classes by name. A `Namespace` is the library's handle on a loader.

use std::sync::atomic::Ordering::SeqCst;

use dexlift_compiler::bytecode::Type;

use super::{mirror_or_null, strings};
use crate::classes::{Known, KnownField, Loader, Origin, is_framework, is_reserved};
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Classes.load(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Class;" => load,
    "jdk/internal/core/reflect/Classes.find(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Class;" =>
        |t: &mut Thread, user: Ref, descriptor: Ref| find(t, t.class_of_mirror(user).loader, descriptor),
    "jdk/internal/core/reflect/Namespace.find(Ljava/lang/String;)Ljava/lang/Class;" => find_in,
    "jdk/internal/core/reflect/Namespace.findShared(Ljava/lang/String;)Ljava/lang/Class;" => find_shared,
    "jdk/internal/core/reflect/Namespace.findLoaded(Ljava/lang/String;)Ljava/lang/Class;" => find_loaded,
    "jdk/internal/core/reflect/Namespace.packages()[Ljava/lang/String;" => packages,
    "jdk/internal/core/reflect/Namespace.export(Ljava/lang/String;)V" => export,
};

/// `Namespace.UNKNOWN`: the VM has not needed the loader yet.
const UNKNOWN: u32 = u32::MAX;

/// It reaches no safepoint unless it fails.
pub(crate) fn loader_of(t: &mut Thread, namespace: Ref) -> Result<Loader> {
    let number = t.space().atomic_u32(namespace.0 + t.classes.offset(KnownField::LoaderNumber));
    if number.load(SeqCst) == UNKNOWN {
        let loader = t.classes.add_loader(t.space().field(namespace, t.classes.offset(KnownField::LoaderObject)));
        let loader = loader.ok_or_else(|| t.throw(Known::OutOfMemoryError, "Metaspace"))?;
        // If another thread was first, its number stays, and this one dies with the object.
        let _ = number.compare_exchange(UNKNOWN, loader.0, SeqCst, SeqCst);
    }
    Ok(Loader(number.load(SeqCst)))
}

/// A type in a member of the class `user`.
fn load(t: &mut Thread, user: Ref, descriptor: Ref) -> Result<Ref> {
    let name = Type::new(t.string(descriptor));
    let class = t.load(if is_reserved(&name) { Loader::BOOT } else { t.class_of_mirror(user).loader }, &name)?;
    t.mirror(class)
}

fn find(t: &mut Thread, loader: Loader, descriptor: Ref) -> Result<Ref> {
    let Some(name) = Type::parse(&t.string(descriptor)) else { return Ok(Ref::NULL) };
    // Libraries look for Android's classes to learn where they run. On Java those are there only for code that links to them.
    let is_hidden = is_framework(&name) && !t.classes.sources.platform.is_android();
    let class = t.find(loader, &name)?.filter(|class| !is_hidden || class.origin == Origin::App);
    mirror_or_null(t, class)
}

fn find_in(t: &mut Thread, namespace: Ref, descriptor: Ref) -> Result<Ref> {
    let loader = loader_of(t, namespace)?;
    find(t, loader, descriptor)
}

/// A class that the platform gives to every loader.
fn find_shared(t: &mut Thread, descriptor: Ref) -> Result<Ref> {
    match Type::parse(&t.string(descriptor)) {
        Some(name) if is_framework(&name) && t.classes.sources.platform.is_android() => {
            find(t, Loader::APP, descriptor)
        }
        Some(name) if t.classes.sources.is_on_platform(&name) => find(t, Loader::BOOT, descriptor),
        _ => Ok(Ref::NULL),
    }
}

fn find_loaded(t: &mut Thread, namespace: Ref, descriptor: Ref) -> Result<Ref> {
    let (name, loader) = (Type::parse(&t.string(descriptor)), loader_of(t, namespace)?);
    mirror_or_null(t, name.and_then(|name| t.classes.loaded(loader, &name)))
}

/// The packages in which the loader has defined a class.
fn packages(t: &mut Thread, namespace: Ref) -> Result<Ref> {
    let loader = loader_of(t, namespace)?;
    let names = t.classes.defined_by(loader).into_iter().map(|class| class.java_name());
    let mut packages: Vec<_> = names.map(|name| Some(name.rsplit_once('.').unwrap_or_default().0.to_owned())).collect();
    packages.sort();
    packages.dedup();
    strings(t, &packages)
}

fn export(t: &mut Thread, namespace: Ref, package: Ref) -> Result<()> {
    let package = t.string(package).replace('.', "/") + "/";
    loader_of(t, namespace).map(|loader| t.classes.export(package, loader))
}
