//! The public API: all that an embedder, and the command line, can do with a VM.

mod builder;
mod canceller;
mod capture;
mod convert;
mod copier;
mod error;
mod heap_text;
mod host;
mod inspector;
mod launch;
mod machine;
mod names;
mod own_stack;
mod render;
#[cfg(test)]
mod tests;
mod value;
mod watchdog;

use std::sync::Arc;
use std::time::Duration;

pub use builder::Builder;
pub use canceller::Canceller;
pub use capture::Capture;
use convert::Trouble;
use copier::Copier;
pub use error::{Error, Exception};
pub use inspector::Inspector;
use launch::Main;
use machine::Machine;
pub use names::Method;
use render::render_exception;
pub use value::{Object, Value};

use crate::classes::KnownMethod;
use crate::exec::{Purpose, Stop, Thread, Thrown, Value as Guest};
use crate::jit::Stats;
use crate::memory::Stress;

/// A virtual machine with a program. A process can have many, and dropping one frees all of it.
///
/// Guest code runs on the thread that calls it, on a stack of the VM's own. It can end neither that thread nor the process.
pub struct Vm {
    machine: Machine,
    timeout: Option<Duration>,
    caller: Option<(String, String)>,
    /// Until the program's first code runs.
    gc_stress: Option<Stress>,
}

impl Vm {
    /// Starts a VM with no inputs and no limits.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Finds a method by a name such as `La/b/C;->f(I)I`, or `a.b.C.f` where that names just one.
    pub fn method(&self, name: &str) -> Result<Method, Error> {
        <[Method; 1]>::try_from(self.methods(name)?).map(|[only]| only).map_err(|several| Error::Lookup {
            message: format!("several methods match `{name}`"),
            candidates: several.iter().map(Method::to_string).collect(),
        })
    }

    /// Finds all the methods that such a name matches. It fails if there is none.
    pub fn methods(&self, name: &str) -> Result<Vec<Method>, Error> {
        names::find_methods(&self.machine.vm.classes, name)
    }

    /// Finds a method as [`Vm::method`] does, and [invokes](Vm::invoke) it.
    ///
    /// ```
    /// use dexlift::{Error, Value, Vm};
    ///
    /// let mut vm = Vm::builder().build()?;
    /// let parse = "java.lang.Integer.parseInt(Ljava/lang/String;)I";
    /// assert_eq!(vm.call(parse, &["12".into()])?, Value::Int(12));
    /// let Err(Error::Exception(exception)) = vm.call(parse, &["twelve".into()]) else { panic!() };
    /// assert_eq!(exception.class(), "java.lang.NumberFormatException");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn call(&mut self, method: &str, arguments: &[Value]) -> Result<Value, Error> {
        self.invoke(&self.method(method)?, arguments)
    }

    /// Calls a method. An instance method takes its receiver first, and is chosen by that object's class. A
    /// constructor gives the object that it makes.
    ///
    /// ```
    /// use dexlift::Vm;
    ///
    /// let mut vm = Vm::builder().build()?;
    /// let text = vm.call("java.lang.StringBuilder.<init>()V", &[])?;
    /// let append = vm.method("java.lang.StringBuilder.append(I)Ljava/lang/StringBuilder;")?;
    /// for digit in 1..4 {
    ///     vm.invoke(&append, &[text.clone(), digit.into()])?;
    /// }
    /// assert_eq!(vm.call("java.lang.Object.toString", &[text])?.as_str(), Some("123"));
    /// # Ok::<(), dexlift::Error>(())
    /// ```
    pub fn invoke(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error> {
        self.invoke_with(method, arguments, false)
    }

    /// Like [`Vm::invoke`], but a string, a box or an array comes back as a handle, not as a copy.
    pub fn invoke_and_hold(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error> {
        self.invoke_with(method, arguments, true)
    }

    /// A copy of a string, a box or an array as it is now. Any other object stays a handle.
    pub fn copy(&mut self, object: &Object) -> Result<Value, Error> {
        self.enter(|thread| {
            let object = convert::held(thread, object)?;
            Ok(Copier::new(thread).object(object)?)
        })
    }

    /// Runs a program as `java` does, and gives its exit status. An uncaught exception is printed to the guest's
    /// standard error, and the run ends with the last thread that is not a daemon.
    ///
    /// Without `class`, it starts the manifest's `Main-Class`, else the only class with a `main`.
    pub fn run(&mut self, class: Option<&str>, arguments: &[String]) -> Result<i32, Error> {
        let main = Main::find(&self.machine.vm.classes, class)?;
        let gc_stress = self.gc_stress.take();
        let outcome = self.enter_for(Purpose::Program, |thread| Ok(main.run(thread, arguments, gc_stress)?));
        if let Err(Error::Exit(status)) = outcome { Ok(status) } else { outcome }
    }

    /// Makes stack traces show a caller, such as `a.b.C.f`, below each method that is called from now on. It need not
    /// exist. String decryptors often use their caller's name as a key.
    pub fn set_caller(&mut self, method: Option<&str>) -> Result<(), Error> {
        let caller = method.map(names::parse_method).transpose()?;
        self.caller = caller.map(|(class, name, _)| (class.java_name(), name.to_owned()));
        Ok(())
    }

    /// Changes the bound on the time of each call.
    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.timeout = timeout;
    }

    /// A handle with which another thread can stop the call that is running.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::downgrade(&self.machine.vm))
    }

    /// What the compiler and the collector have done so far.
    pub fn stats(&mut self) -> Stats {
        self.machine.stats()
    }

    /// For the fuzzer: the program's statics and all that they reach, as text with no address in it.
    #[doc(hidden)]
    pub fn describe_heap(&mut self) -> Result<String, Error> {
        self.enter(|thread| Ok(heap_text::describe_heap(thread)))
    }

    /// Verifies and compiles methods without running them.
    pub fn inspector(&self) -> Inspector<'_> {
        Inspector(&self.machine.vm)
    }

    fn invoke_with(&mut self, method: &Method, arguments: &[Value], holds: bool) -> Result<Value, Error> {
        let (classes, reference) = (&*self.machine.vm.classes, &method.reference);
        let class = names::find_class(classes, &reference.class)?;
        // The handle may come from another VM.
        let found = names::resolve(classes, class, &reference.name, &reference.proto);
        let Some(found) = found.filter(|found| found.is_static() == method.is_static) else {
            return Err(Error::Lookup { message: format!("this VM has no method {method}"), candidates: Vec::new() });
        };
        let types = method.has_receiver().then_some(&reference.class).into_iter().chain(method.parameters());
        if types.clone().count() != arguments.len() {
            return Err(Error::Argument(format!("{method} takes {} values, not {}", types.count(), arguments.len())));
        }
        let id = found.id;
        self.enter(|thread| {
            let found = thread.classes.method(id);
            let values = convert::all_to_guest(thread, arguments.iter().zip(types))?;
            let result = match found {
                _ if found.is_constructor() => Guest::Ref(thread.construct(found, &values)?),
                _ if found.is_static() => thread.invoke(found, &values)?,
                _ => thread.invoke_virtual(found, &values)?,
            };
            let mut copier = if holds { Copier::holding(thread) } else { Copier::new(thread) };
            Ok(copier.value(result, found.proto.result.storage())?)
        })
    }

    fn enter<T>(&mut self, work: impl FnOnce(&mut Thread<'_>) -> Result<T, Trouble>) -> Result<T, Error> {
        self.enter_for(Purpose::Call, work)
    }

    fn enter_for<T>(
        &mut self,
        purpose: Purpose,
        work: impl FnOnce(&mut Thread<'_>) -> Result<T, Trouble>,
    ) -> Result<T, Error> {
        self.machine.enter(purpose, self.timeout, |thread| {
            self.gc_stress.take().into_iter().for_each(|stress| thread.vm.heap.start_stress(stress));
            thread.pretended_caller.clone_from(&self.caller);
            work(thread).map_err(|trouble| match trouble {
                Trouble::Mismatch(message) => Error::Argument(message),
                Trouble::Thrown => take_exception(thread).map_or_else(|Thrown| stop_error(thread), Error::Exception),
            })
        })?
    }
}

/// The result of guest code that describes an exception; `None` if that code throws in turn.
fn tolerate<T>(thread: &mut Thread<'_>, result: Result<T, Thrown>) -> Result<Option<T>, Thrown> {
    result.map(Some).or_else(|Thrown| thread.catch().map(|_| None))
}

/// Fails if the guest has been stopped instead.
fn take_exception(thread: &mut Thread<'_>) -> Result<Exception, Thrown> {
    let exception = thread.catch()?;
    let (class, exception) = (thread.class_of(exception).java_name(), thread.root(exception));
    let message = thread.call(KnownMethod::GetMessage, &[Guest::Ref(thread.get(exception))]);
    let message = tolerate(thread, message)?.map(|message| message.object()).filter(|message| !message.is_null());
    let message = message.map(|message| thread.string(message));
    let trace = render_exception(thread, thread.get(exception));
    Ok(Exception { trace: tolerate(thread, trace)?.unwrap_or_else(|| format!("{class}\n")), class, message })
}

fn stop_error(thread: &Thread<'_>) -> Error {
    thread.vm.stopper.reason().map_or(Error::Cancelled, Error::from)
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Exit(status) => Self::Exit(status),
            Stop::Timeout => Self::Timeout,
            Stop::Cancelled => Self::Cancelled,
        }
    }
}
