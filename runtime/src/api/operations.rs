//! What the embedder can have a guest's thread do, between calls and from inside a hook.

use super::convert::{self, Trouble};
use super::copier::Copier;
use super::names::{find_class, not_found, parse_class, resolve};
use super::render::describe_exception;
use super::{Error, Method, Object, Value};
use crate::classes::{Field, Loader, Origin};
use crate::exec::{Thread, Thrown, Value as Guest};
use crate::memory::Ref;

use dexlift_compiler::bytecode::{AccessFlags, Storage, Type};

/// How many causes of an exception are described. An override of `getCause` can make their chain endless.
const MOST_CAUSES: usize = 16;

/// Whether a string, a box or an array comes back as a copy or as a handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Results {
    Copied,
    Held,
}

pub(super) fn invoke(
    t: &mut Thread<'_>,
    method: &Method,
    arguments: &[Value],
    results: Results,
) -> Result<Value, Trouble> {
    let (classes, reference) = (t.classes, &method.reference);
    // The handle may come from another VM.
    let found = resolve(classes, find_class(classes, &reference.class)?, &reference.name, &reference.proto);
    let found = found.filter(|found| found.is_static() == method.is_static);
    let found = found.ok_or_else(|| not_found(format!("this VM has no method {method}"), [""; 0]))?;
    let receiver = method.has_receiver().then_some((Loader::APP, &reference.class));
    let loader = classes.class(found.holder).loader;
    let types = receiver.into_iter().chain(method.parameters().iter().map(|ty| (loader, ty)));
    if types.clone().count() != arguments.len() {
        return Err(Trouble::Mismatch(format!("{method} takes {} values, not {}", types.count(), arguments.len())));
    }
    let values = convert::all_to_guest(t, arguments.iter().zip(types))?;
    let result = match found {
        _ if found.is_constructor() => Guest::Ref(t.construct(found, &values)?),
        _ if found.is_static() => t.invoke(found, &values)?,
        _ => t.invoke_virtual(found, &values)?,
    };
    bring_out(t, result, found.proto.result.storage(), results)
}

fn bring_out(t: &mut Thread<'_>, value: Guest, storage: Option<Storage>, results: Results) -> Result<Value, Trouble> {
    Ok(if results == Results::Held { Copier::holding(t) } else { Copier::new(t) }.value(value, storage)?)
}

/// A field of an object by its name, or else a static one as `a.b.C.f` or `La/b/C;->f:I`. Its class is initialized.
fn find_field<'vm>(t: &mut Thread<'vm>, object: Option<&Object>, text: &str) -> Result<&'vm Field, Trouble> {
    let (path, ty) = text.split_once(':').map_or((text, None), |(path, ty)| (path, Type::parse(ty)));
    let named = path.split_once("->").or_else(|| path.rsplit_once('.'));
    let (class, name) = match (named.and_then(|(class, name)| Some((parse_class(class)?, name))), object) {
        (Some((class, name)), _) => (find_class(t.classes, &class)?, name),
        (None, Some(object)) => (t.class_of(convert::held(t, object)?), path),
        (None, None) => {
            return Err(not_found(format!("`{text}` is not a field's name, such as `a.b.C.f`"), [""; 0]).into());
        }
    };
    // All of a program is open to the embedder, but of the library only what any program may use.
    let is_open = |field: &&Field| {
        let holder = t.classes.class(field.holder);
        holder.origin == Origin::App
            || (field.flags & holder.flags).contains(AccessFlags::PUBLIC) && !holder.is_internal
    };
    let is_wanted = |field: &&Field| field.is_static() == object.is_none() && is_open(field);
    let Some(field) = t.classes.find_field(class, name, ty.as_ref()).filter(is_wanted) else {
        let message = format!("no {} field matches `{text}`", if object.is_some() { "instance" } else { "static" });
        return Err(not_found(message, class.fields.iter().filter(is_wanted).map(|field| &field.name)).into());
    };
    let holder = t.classes.class(field.holder);
    match object {
        Some(object) if !t.classes.is_subtype(t.class_of(convert::held(t, object)?), holder) => {
            Err(Trouble::Mismatch(format!("{object:?} is no {}", holder.java_name())))
        }
        _ => Ok(t.initialize(holder).map(|()| field)?),
    }
}

fn base(t: &Thread<'_>, object: Option<&Object>) -> Result<Ref, Trouble> {
    object.map_or(Ok(Ref::NULL), |object| convert::held(t, object))
}

pub(super) fn field_type(t: &mut Thread<'_>, object: Option<&Object>, name: &str) -> Result<Type, Trouble> {
    find_field(t, object, name).map(|field| field.ty.clone())
}

pub(super) fn get(t: &mut Thread<'_>, object: Option<&Object>, name: &str, results: Results) -> Result<Value, Trouble> {
    let field = find_field(t, object, name)?;
    let bits = t.space().load_bits(base(t, object)?.0 + field.offset, field.storage, true);
    bring_out(t, Guest::from_bits(Some(field.storage), bits), Some(field.storage), results)
}

pub(super) fn set(t: &mut Thread<'_>, object: Option<&Object>, name: &str, value: &Value) -> Result<(), Trouble> {
    let field = find_field(t, object, name)?;
    let holder = t.classes.class(field.holder);
    if field.flags.contains(AccessFlags::FINAL) && (holder.origin != Origin::App || holder.is_generated()) {
        return Err(Trouble::Mismatch(format!("{name} is final, and belongs to the library")));
    }
    t.distrust(field);
    let bits = convert::to_guest(t, value, (holder.loader, &field.ty))?.bits();
    let base = base(t, object)?;
    t.space().store_bits(base.0 + field.offset, field.storage, bits, true);
    object.iter().for_each(|_| t.space().mark_card(base.0));
    Ok(())
}

/// Why an operation has failed. If the exception `is_kept`, a hook can throw that very object on.
pub(super) fn error_of(t: &mut Thread<'_>, trouble: Trouble, is_kept: bool) -> Error {
    let mut describe = || {
        let thrown = t.catch().map(|thrown| t.root(thrown))?;
        let mut exception = describe_exception(t, thrown, MOST_CAUSES)?;
        if is_kept
            && let thrown = t.get(thrown)
            && let Value::Object(object) = Copier::holding(t).object(thrown)?
        {
            exception.object = Some(object);
        }
        Ok(exception)
    };
    match trouble {
        Trouble::Refused(error) => error,
        Trouble::Mismatch(message) => Error::Argument(message),
        Trouble::Thrown => describe()
            .map_or_else(|Thrown| t.vm.stopper.reason().map_or(Error::Cancelled, Error::from), Error::Exception),
    }
}
