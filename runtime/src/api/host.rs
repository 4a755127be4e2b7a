//! Methods that the embedder implements.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use dexlift_compiler::bytecode::{MethodRef, Proto, Storage, Type};

use super::convert::{Trouble, held, to_guest};
use super::copier::Copier;
use super::names::parse_class;
use super::{Exception, Value};
use crate::classes::{HostDeclaration, Known, Loader};
use crate::exec::{HostBody, Thread, Thrown, Value as Guest};

pub(super) trait Body: Fn(&mut [Value]) -> Result<Value, Exception> + Send + Sync + 'static {}
impl<F: Fn(&mut [Value]) -> Result<Value, Exception> + Send + Sync + 'static> Body for F {}

pub(super) fn host_method(method: MethodRef, is_static: bool, body: impl Body) -> (HostDeclaration, HostBody) {
    let declaration = HostDeclaration { method: method.clone(), is_static };
    (declaration, Arc::new(move |thread, arguments| call(thread, &method, &body, arguments)))
}

fn call(thread: &mut Thread<'_>, method: &MethodRef, body: &impl Body, arguments: &[Guest]) -> Result<Guest, Thrown> {
    let receiver = (arguments.len() > method.proto.params.len()).then_some(Some(Storage::Reference));
    let storages = receiver.into_iter().chain(method.proto.params.iter().map(Type::storage));
    let (mut values, mut buffers) = (Vec::new(), Vec::new());
    for (index, (&argument, storage)) in arguments.iter().zip(storages).enumerate() {
        values.push(Copier::new(thread).value(argument, storage)?);
        if let Value::Bytes(bytes) = &values[index] {
            buffers.push((index, thread.root(argument.object()), bytes.clone()));
        }
    }
    // A panic must not unwind through compiled code.
    let outcome = thread.blocking(|| catch_unwind(AssertUnwindSafe(|| body(&mut values))));
    for (index, array, before) in buffers {
        if let Value::Bytes(after) = &values[index]
            && after.len() == before.len()
            && *after != before
        {
            thread.space().write_elements(thread.get(array), 0, after);
        }
    }
    let result = match outcome {
        Ok(Ok(result)) => to_guest(thread, &result, (Loader::APP, &method.proto.result)),
        Ok(Err(exception)) => Err(throw(thread, &exception)),
        Err(_) => Err(Trouble::Mismatch("it panicked".to_owned())),
    };
    result.map_err(|trouble| blame_host(thread, method, trouble))
}

/// Throws what has kept the embedder's code for a method from giving a result.
pub(super) fn blame_host(thread: &mut Thread<'_>, method: &MethodRef, trouble: Trouble) -> Thrown {
    let cause = match trouble {
        Trouble::Thrown => return Thrown,
        Trouble::Refused(error) => error.to_string(),
        Trouble::Mismatch(cause) => cause,
    };
    thread.throw(Known::InternalError, format_args!("the host's {method}: {cause}"))
}

pub(super) fn throw(thread: &mut Thread<'_>, exception: &Exception) -> Trouble {
    if let Some(original) = &exception.object {
        return held(thread, original).map_or_else(|trouble| trouble, |object| thread.throw_object(object).into());
    }
    let classes = thread.classes;
    let class = parse_class(&exception.class).and_then(|name| classes.load(Loader::APP, &name).ok());
    let is_throwable = |class| classes.is_subtype(class, classes.core(Known::Throwable));
    let Some(class) = class.filter(|&class| class.is_instantiable() && is_throwable(class)) else {
        return Trouble::Mismatch(format!("{} is not a class of exceptions", exception.class));
    };
    let takes_message = Proto { params: [Known::String.name()].into(), result: Type::new("V") };
    let Some(constructor) = class.method("<init>", &takes_message) else {
        return Trouble::Mismatch(format!("{} has no constructor that takes a String", exception.class));
    };
    let mut make = || {
        let message = exception.message.as_deref().map(|text| thread.new_string(text)).transpose()?;
        thread.construct(constructor, &[Guest::Ref(message.unwrap_or_default())])
    };
    make().map_or(Thrown, |object| thread.throw_object(object)).into()
}
