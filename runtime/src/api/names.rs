//! Finds classes and methods by the names that people write.

use std::collections::HashSet;
use std::fmt;

use dexlift_compiler::bytecode::{AccessFlags, MethodRef, Proto, Type};

use super::Error;
use crate::classes::{self, Class, Classes, Loader, Origin};

/// A method that a [`Vm`](crate::Vm) has found. It displays as `La/b/C;->f(I)I`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    pub(super) reference: MethodRef,
    pub(super) is_static: bool,
}

impl Method {
    /// Its class, name and prototype.
    pub fn reference(&self) -> &MethodRef {
        &self.reference
    }

    /// The class in which it was looked for.
    pub fn class(&self) -> &Type {
        &self.reference.class
    }

    /// Its name, such as `length` or `<init>`.
    pub fn name(&self) -> &str {
        &self.reference.name
    }

    /// The types of its parameters, without the receiver.
    pub fn parameters(&self) -> &[Type] {
        &self.reference.proto.params
    }

    /// Whether a call takes an object before the arguments. That of a constructor does not: it makes the object.
    pub fn has_receiver(&self) -> bool {
        !self.is_static && !self.reference.is_constructor()
    }

    fn seen_from(class: &Class, method: &classes::Method) -> Self {
        Self { reference: MethodRef { class: class.name.clone(), ..method.reference() }, is_static: method.is_static() }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reference.fmt(f)
    }
}

pub(super) fn not_found(message: String, candidates: impl IntoIterator<Item = impl ToString>) -> Error {
    Error::Lookup { message, candidates: candidates.into_iter().map(|candidate| candidate.to_string()).collect() }
}

/// `a.b.C` or `La/b/C;`
pub(super) fn parse_class(name: &str) -> Option<Type> {
    Type::parse(name).filter(Type::is_reference).or_else(|| Type::parse(&format!("L{};", name.replace('.', "/"))))
}

/// `La/b/C;->f` or `a.b.C.f`, with or without a prototype.
pub(super) fn parse_method(text: &str) -> Result<(Type, &str, Option<Proto>), Error> {
    let parse = || {
        let (path, proto) = text.split_at(text.find('(').unwrap_or(text.len()));
        let (class, name) = path.split_once("->").or_else(|| path.rsplit_once('.'))?;
        Some((parse_class(class)?, name, if proto.is_empty() { None } else { Some(Proto::parse(proto)?) }))
    };
    parse().ok_or_else(|| {
        not_found(format!("`{text}` is not a method's name, such as `a.b.C.f` or `La/b/C;->f(I)I`"), [""; 0])
    })
}

pub(super) fn find_class<'vm>(classes: &'vm Classes, name: &Type) -> Result<&'vm Class, Error> {
    classes.load(Loader::APP, name).map_err(|error| match classes.sources.program.class(name) {
        Some(Err(unreadable)) => Error::Input(unreadable),
        Some(Ok(_)) => not_found(format!("cannot load {}: {error}", name.java_name()), [""; 0]),
        None => {
            let simple_name = |class: &Type| class.java_name().rsplit(['.', '$']).next().map(str::to_lowercase);
            let wanted = simple_name(name);
            let similar = classes.sources.program.class_names().filter(|class| simple_name(class) == wanted);
            not_found(
                format!(
                    "there is no class {}",
                    error.message.replacen('/', ".", name.descriptor().matches('/').count())
                ),
                similar.map(Type::java_name),
            )
        }
    })
}

/// All of a program is open to the embedder, but of the library only what any program may use.
fn is_open(classes: &Classes, class: &Class, method: &classes::Method) -> bool {
    let holder = classes.class(method.holder);
    let is_exported = |class: &Class| {
        !class.is_internal && (class.origin == Origin::App || class.flags.contains(AccessFlags::PUBLIC))
    };
    let is_public = method.flags.contains(AccessFlags::PUBLIC) && is_exported(class) && !holder.is_internal;
    &*method.name != "<clinit>" && (holder.origin == Origin::App || is_public)
}

pub(super) fn only_method(classes: &Classes, name: &str) -> Result<Method, Error> {
    let only = <[Method; 1]>::try_from(find_methods(classes, name)?);
    only.map(|[only]| only).map_err(|several| not_found(format!("several methods match `{name}`"), several))
}

/// The methods that the class declares or inherits under this name. There is at least one.
pub(super) fn find_methods(classes: &Classes, text: &str) -> Result<Vec<Method>, Error> {
    let (class, name, proto) = parse_method(text)?;
    let class = find_class(classes, &class)?;
    if let Some(method) = proto.as_ref().and_then(|proto| resolve(classes, class, name, proto)) {
        return Ok(vec![Method::seen_from(class, method)]);
    }
    let (mut named, mut holders, mut seen) = (Vec::<&classes::Method>::new(), vec![class], HashSet::new());
    while let Some(holder) = holders.pop() {
        for method in holder.methods.iter().filter(|method| *method.name == *name) {
            named.extend(resolve(classes, class, name, &method.proto));
        }
        let supertypes = holder.interfaces.iter().chain(&holder.superclass);
        holders.extend(supertypes.filter(|&&id| seen.insert(id)).map(|&id| classes.class(id)));
    }
    let mut seen = HashSet::new();
    named.retain(|method| seen.insert(method.id));
    // A compiler's bridge only leads to one of the others.
    if named.iter().any(|method| !method.flags.contains(AccessFlags::BRIDGE)) {
        named.retain(|method| !method.flags.contains(AccessFlags::BRIDGE));
    }
    if proto.is_none() && !named.is_empty() {
        return Ok(named.into_iter().map(|method| Method::seen_from(class, method)).collect());
    }
    if named.is_empty() {
        named.extend(class.methods.iter().filter(|method| is_open(classes, class, method)));
    }
    Err(not_found(format!("no method matches `{text}`"), named))
}

pub(super) fn resolve<'vm>(
    classes: &'vm Classes,
    class: &'vm Class,
    name: &str,
    proto: &Proto,
) -> Option<&'vm classes::Method> {
    let method =
        class.method(name, proto).or_else(|| classes.find_method(class, name, proto).filter(|_| name != "<init>"));
    method.filter(|method| is_open(classes, class, method))
}
