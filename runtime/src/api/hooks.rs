//! Hooks: the embedder's code in the place of a method that exists, which it may still call.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use dexlift_compiler::abi::TERMINATION;
use dexlift_compiler::bytecode::{AccessFlags, MethodRef, Storage, Type};

use super::convert::{Trouble, to_guest};
use super::copier::Copier;
use super::host::{blame_host, throw};
use super::names::{find_class, not_found, only_method, resolve};
use super::operations::{self, Results, error_of};
use super::{Error, Method, Object, Value};
use crate::classes;
use crate::exec::{Runtime, Thread, Thrown, Value as Guest};
use crate::memory::Local;

pub(super) type Hook = Arc<dyn Fn(&mut Call<'_, '_>) -> Result<Value, Error> + Send + Sync>;

/// One call of a [hooked](super::Vm::hook) method.
pub struct Call<'a, 'vm> {
    /// The receiver, if there is one, and then the arguments. What a hook changes here, [`Call::proceed`] passes on.
    /// A change to [`Value::Bytes`] that keeps their length goes to the guest's own array.
    pub arguments: Vec<Value>,
    thread: &'a mut Thread<'vm>,
    method: &'vm classes::Method,
    given: Vec<Given>,
    result: Option<Given>,
}

/// A value as the hook was given it. If it comes back unchanged, the guest gets its own object and not a copy.
struct Given {
    value: Value,
    object: Option<Local>,
}

impl Given {
    fn new(t: &mut Thread<'_>, guest: Guest, storage: Option<Storage>) -> Result<Self, Thrown> {
        let object = matches!(guest, Guest::Ref(_)).then(|| t.root(guest.object()));
        Ok(Self { value: Copier::new(t).value(guest, storage)?, object })
    }

    fn object_for(&self, value: &Value) -> Option<Local> {
        self.object.filter(|_| self.value == *value)
    }
}

pub(super) fn install(vm: &Runtime, method: &Method, hook: &Hook) -> Result<(), Error> {
    let MethodRef { class, name, proto } = &method.reference;
    let found = resolve(&vm.classes, find_class(&vm.classes, class)?, name, proto);
    let found = found.ok_or_else(|| not_found(format!("this VM has no method {method}"), [""; 0]))?;
    if found.flags.contains(AccessFlags::ABSTRACT) {
        return Err(Error::Setup(format!("{method} is abstract; hook a method that implements it")));
    }
    let (id, hook) = (found.id, Arc::clone(hook));
    vm.natives.hooks.lock().insert(id, Arc::new(move |t, arguments| run(t, t.classes.method(id), &hook, arguments)));
    found.is_hooked.store(true, Ordering::SeqCst);
    vm.jit.retire_all();
    Ok(())
}

fn run<'vm>(
    t: &mut Thread<'vm>,
    method: &'vm classes::Method,
    hook: &Hook,
    arguments: &[Guest],
) -> Result<Guest, Thrown> {
    let given = arguments.iter().zip(method.params()).map(|(&guest, storage)| Given::new(t, guest, Some(storage)));
    let given = given.collect::<Result<Vec<_>, _>>()?;
    let arguments = given.iter().map(|given| given.value.clone()).collect();
    let mut call = Call { arguments, thread: t, method, given, result: None };
    // A panic must not unwind through compiled code.
    let outcome = catch_unwind(AssertUnwindSafe(|| hook(&mut call)));
    call.write_bytes_back();
    let (loader, t) = (call.thread.classes.class(method.holder).loader, call.thread);
    let result = match outcome {
        _ if t.mutator.exception() == TERMINATION => Err(Trouble::Thrown),
        Ok(Ok(value)) => match call.result.and_then(|given| given.object_for(&value)) {
            Some(object) => Ok(Guest::Ref(t.get(object))),
            None => to_guest(t, &value, (loader, &method.proto.result)),
        },
        Ok(Err(Error::Exception(exception))) => Err(throw(t, &exception)),
        Ok(Err(error)) => Err(error.into()),
        Err(_) => Err(Trouble::Mismatch("it panicked".to_owned())),
    };
    result.map_err(|trouble| blame_host(t, &method.reference(), trouble))
}

impl Call<'_, '_> {
    /// The method that was called.
    pub fn method(&self) -> Method {
        Method { reference: self.method.reference(), is_static: self.method.is_static() }
    }

    /// Runs the method's own code, with [`Call::arguments`]. Those then show what it has changed in arrays.
    pub fn proceed(&mut self) -> Result<Value, Error> {
        self.write_bytes_back();
        let outcome = self.run_own_code();
        outcome.map_err(|trouble| error_of(self.thread, trouble, true))
    }

    /// Finds methods as [`Vm::methods`](super::Vm::methods) does.
    pub fn methods(&self, name: &str) -> Result<Vec<Method>, Error> {
        super::names::find_methods(self.thread.classes, name)
    }

    /// Calls another method, as [`Vm::call`](super::Vm::call) does.
    pub fn call(&mut self, method: &str, arguments: &[Value]) -> Result<Value, Error> {
        self.invoke(&only_method(self.thread.classes, method)?, arguments)
    }

    /// Calls another method, as [`Vm::invoke`](super::Vm::invoke) does.
    pub fn invoke(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error> {
        self.attempt(|t| operations::invoke(t, method, arguments, Results::Copied))
    }

    /// Reads a field, as [`Vm::get`](super::Vm::get) does.
    pub fn get(&mut self, object: Option<&Object>, field: &str) -> Result<Value, Error> {
        self.attempt(|t| operations::get(t, object, field, Results::Copied))
    }

    /// Writes a field, as [`Vm::set`](super::Vm::set) does.
    pub fn set(&mut self, object: Option<&Object>, field: &str, value: &Value) -> Result<(), Error> {
        self.attempt(|t| operations::set(t, object, field, value))
    }

    /// The type of a field, as [`Vm::field_type`](super::Vm::field_type) gives it.
    pub fn field_type(&mut self, object: Option<&Object>, field: &str) -> Result<Type, Error> {
        self.attempt(|t| operations::field_type(t, object, field))
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Thread<'_>) -> Result<T, Trouble>) -> Result<T, Error> {
        self.thread.scoped(|t| {
            let outcome = if t.mutator.exception() == TERMINATION { Err(Trouble::Thrown) } else { work(t) };
            outcome.map_err(|trouble| error_of(t, trouble, true))
        })
    }

    fn write_bytes_back(&mut self) {
        for (given, now) in self.given.iter_mut().zip(&self.arguments) {
            if let (Value::Bytes(before), Value::Bytes(after), Some(array)) = (&mut given.value, now, given.object)
                && before.len() == after.len()
                && before != after
            {
                self.thread.space().write_elements(self.thread.get(array), 0, after);
                before.clone_from(after);
            }
        }
    }

    fn run_own_code(&mut self) -> Result<Value, Trouble> {
        let (t, method) = (&mut *self.thread, self.method);
        if t.mutator.exception() == TERMINATION {
            return Err(Trouble::Thrown);
        }
        let holder = t.classes.class(method.holder);
        let types = (!method.is_static()).then_some(&holder.name).into_iter().chain(&*method.proto.params);
        let keeps_receiver = method.is_static() || self.arguments.first() == self.given.first().map(|it| &it.value);
        if self.arguments.len() != self.given.len() || !keeps_receiver {
            return Err(Trouble::Mismatch("a hook cannot change the receiver, or the number of arguments".to_owned()));
        }
        let mut passed = Vec::new();
        for ((value, given), ty) in self.arguments.iter().zip(&self.given).zip(types) {
            let guest = match given.object_for(value) {
                Some(object) => Guest::Ref(t.get(object)),
                None => to_guest(t, value, (holder.loader, ty))?,
            };
            passed.push((guest, matches!(guest, Guest::Ref(_)).then(|| t.root(guest.object()))));
        }
        let current = |t: &Thread<'_>, &(guest, object): &(Guest, Option<Local>)| {
            object.map_or(guest, |it| Guest::Ref(t.get(it)))
        };
        let values: Vec<_> = passed.iter().map(|argument| current(t, argument)).collect();
        let result = t.invoke_unhooked(method, &values)?;
        let result = Given::new(t, result, method.proto.result.storage())?;
        for (index, (argument, storage)) in passed.iter().zip(method.params()).enumerate() {
            self.given[index] = Given::new(t, current(t, argument), Some(storage))?;
            self.arguments[index] = self.given[index].value.clone();
        }
        Ok(self.result.insert(result).value.clone())
    }
}
