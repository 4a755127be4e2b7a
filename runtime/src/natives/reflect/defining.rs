//! Classes that come to be as a program runs: from its bytes, and those that the VM generates for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::ThreadId;

use dexlift_compiler::bytecode::{
    self, CallSite, EncodedValue, HandleKind, HandleTarget, MethodHandle, MethodRef, Proto, Type, accessor_class,
    classfile, lambda_class, proxy_class,
};
use parking_lot::Mutex;

use super::namespaces::loader_of;
use crate::classes::{Class, Definition, Known, Loader, Origin, Role, is_reserved};
use crate::exec::{Native, Result, Thread, Thrown, natives};
use crate::memory::Ref;
use crate::natives::state;

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Namespace.define(Ljava/lang/String;[B)Ljava/lang/Class;" => define_in,
    "jdk/internal/core/reflect/Namespace.defineProxy(Ljava/lang/String;[Ljava/lang/Class;[Ljava/lang/String;)Ljava/lang/Class;" =>
        define_proxy,
    "jdk/internal/core/reflect/Classes.defineBeside(Ljava/lang/Class;[BZZ)Ljava/lang/Class;" => define_beside,
    "jdk/internal/core/reflect/Classes.defineLambda(Ljava/lang/Class;[Ljava/lang/String;I[Ljava/lang/Class;)Ljava/lang/Class;" =>
        define_lambda,
    "jdk/internal/core/reflect/Declaration.newAccessor(Ljava/lang/Class;IZ)Ljava/lang/Object;" => new_accessor,
};

#[derive(Default)]
pub(crate) struct Definitions {
    /// The classes whose supertypes are being loaded. A loader that comes back to one has met a cycle.
    under_way: Mutex<Vec<(ThreadId, Loader, Type)>>,
    /// Tells apart the classes that have no name of their own.
    serial: AtomicU32,
}

fn next_serial(t: &Thread) -> u32 {
    state(t).definitions.serial.fetch_add(1, Ordering::Relaxed)
}

/// The caller keeps the loader alive.
fn define<'vm>(t: &mut Thread<'vm>, loader: Loader, definition: &Definition) -> Result<&'vm Class> {
    let (classes, under_way) = (t.classes, &state(t).definitions.under_way);
    let entry = (std::thread::current().id(), loader, definition.def.name.clone());
    if under_way.lock().contains(&entry) {
        return Err(t.throw(Known::ClassCircularityError, entry.2.java_name().replace('.', "/")));
    }
    if classes.is_unloading_due() {
        t.mutator.collect(&mut t.stack);
    }
    under_way.lock().push(entry.clone());
    let outcome = t.linking(|| classes.define(loader, definition));
    under_way.lock().retain(|other| *other != entry);
    outcome
}

pub(crate) fn define_named(t: &mut Thread, loader: Loader, def: Arc<bytecode::Class>) -> Result<Ref> {
    let name = def.name.java_name();
    if is_reserved(&def.name) {
        let package = name.rsplit_once('.').unwrap_or_default().0;
        return Err(t.throw(Known::SecurityException, format_args!("Prohibited package name: {package}")));
    }
    if t.classes.is_missing_for_good(loader, &def.name) {
        t.note_gap(format_args!("defining {name} after code that names it was verified without it"));
    }
    let class = define(t, loader, &Definition { def: Arc::clone(&def), origin: Origin::App, role: Role::Named })?;
    if !class.def.as_ref().is_some_and(|defined| Arc::ptr_eq(defined, &def)) {
        return Err(t.throw(Known::LinkageError, format_args!("attempted duplicate class definition for {name}")));
    }
    t.mirror(class)
}

fn read(t: &mut Thread, name: &str, bytes: Ref) -> Result<bytecode::Class> {
    classfile::read(name, t.space().to_vec::<u8>(bytes).into()).map_err(|error| t.throw(Known::ClassFormatError, error))
}

/// `name` may be null.
fn define_in(t: &mut Thread, namespace: Ref, name: Ref, bytes: Ref) -> Result<Ref> {
    let (name, loader) = ((!name.is_null()).then(|| t.string(name)), loader_of(t, namespace)?);
    let def = read(t, name.as_deref().unwrap_or("the defined class"), bytes)?;
    match name {
        Some(name) if name != def.name.java_name() => {
            let message = format!("{name} (wrong name: {})", def.name.java_name());
            Err(t.throw(Known::NoClassDefFoundError, message.replace('.', "/")))
        }
        _ => define_named(t, loader, Arc::new(def)),
    }
}

/// Defines a class in the package and the loader of `host`, as a `Lookup` does.
fn define_beside(t: &mut Thread, host: Ref, bytes: Ref, is_hidden: bool, is_nestmate: bool) -> Result<Ref> {
    let (classes, host, def) = (t.classes, t.class_of_mirror(host), read(t, "the defined class", bytes)?);
    let package = |name: &Type| name.descriptor().rsplit_once('/').unwrap_or_default().0.to_owned();
    if package(&def.name) != package(&host.name) {
        let message = format_args!("{} not in same package as lookup class", def.name.java_name());
        return Err(t.throw(Known::IllegalArgumentException, message));
    }
    if !is_hidden {
        return define_named(t, host.loader, Arc::new(def));
    }
    t.linking(|| classes.load_nest_host(host))?;
    let name = Type::new(format!("{}.0x{:016x};", def.name.descriptor().trim_end_matches(';'), next_serial(t)));
    let def = Arc::new(bytecode::Class { nesting: Default::default(), ..def.renamed(name) });
    let class = define(t, host.loader, &Definition { def, origin: host.origin, role: Role::Hidden })?;
    class.nest.get_or_init(|| if is_nestmate { classes.nest_host(host).id } else { class.id });
    t.mirror(class)
}

fn texts(t: &Thread, array: Ref) -> Vec<String> {
    t.space().to_vec(array).into_iter().map(|text| t.string(text)).collect()
}

fn names(t: &Thread, mirrors: Ref) -> Vec<Type> {
    t.space().to_vec(mirrors).into_iter().map(|mirror| t.class_of_mirror(mirror).name.clone()).collect()
}

fn too_many_parameters(t: &mut Thread) -> Thrown {
    t.throw(Known::IllegalArgumentException, "a method has too many parameters")
}

fn define_proxy(t: &mut Thread, namespace: Ref, prefix: Ref, interfaces: Ref, signatures: Ref) -> Result<Ref> {
    let (interfaces, signatures) = (names(t, interfaces), texts(t, signatures));
    let methods = signatures.as_chunks().0.iter().map(|[name, proto]| Some((name.as_str(), Proto::parse(proto)?)));
    let (name, loader) = (Type::new(t.string(prefix) + ";"), loader_of(t, namespace)?);
    let def = methods.collect::<Option<Vec<_>>>().and_then(|methods| proxy_class(name, interfaces, methods));
    let def = Arc::new(def.ok_or_else(|| too_many_parameters(t))?);
    define(t, loader, &Definition { def, origin: Origin::App, role: Role::Generated }).and_then(|class| t.mirror(class))
}

/// `Classes.defineLambda` says what the texts are. Null if they do not fit together.
fn define_lambda(t: &mut Thread, host: Ref, parts: Ref, kind: i32, markers: Ref) -> Result<Ref> {
    let (host, parts, markers) = (t.class_of_mirror(host), texts(t, parts), names(t, markers));
    let site = lambda_site(&parts, kind, markers);
    let Some(def) = site.zip(host.def.as_ref()).and_then(|(site, def)| lambda_class(def, next_serial(t), &site)) else {
        return Ok(Ref::NULL);
    };
    let definition = Definition { def: Arc::new(def), origin: host.origin, role: Role::Generated };
    define(t, host.loader, &definition).and_then(|class| t.mirror(class))
}

/// The site that calls `altMetafactory` with these arguments.
fn lambda_site(parts: &[String], kind: i32, markers: Vec<Type>) -> Option<CallSite> {
    let [name, factory, erased, enforced, flags, class, target, proto, bridges @ ..] = parts else { return None };
    let target = MethodRef { class: Type::new(&**class), name: (**target).into(), proto: Proto::parse(proto)? };
    let handle = MethodHandle { kind: HandleKind::from_jvm_number(kind)?, target: HandleTarget::Method(target.into()) };
    let method_type = |text: &String| Proto::parse(text).map(EncodedValue::MethodType);
    let mut arguments =
        vec![method_type(erased)?, EncodedValue::MethodHandle(handle.clone().into()), method_type(enforced)?];
    arguments.extend([flags.parse().ok()?, markers.len() as i32].map(EncodedValue::Int));
    arguments.extend(markers.into_iter().map(EncodedValue::Type).chain([EncodedValue::Int(bridges.len() as i32)]));
    arguments.extend(bridges.iter().filter_map(method_type));
    Some(CallSite {
        bootstrap: handle,
        name: (**name).into(),
        proto: Proto::parse(factory)?,
        arguments,
        constant: None,
    })
}

fn new_accessor(t: &mut Thread, holder: Ref, index: i32, dispatches: bool) -> Result<Ref> {
    let holder = t.class_of_mirror(holder);
    let dispatches = dispatches && holder.methods[index as usize].is_virtual();
    let def = holder.def.as_ref().and_then(|def| accessor_class(def, index as usize, dispatches));
    let def = Arc::new(def.ok_or_else(|| too_many_parameters(t))?);
    let class = define(t, holder.loader, &Definition { def, origin: holder.origin, role: Role::Accessor })?;
    t.new_instance(class)
}
