//! The public API: all that an embedder, and the command line, can do with a VM.

mod builder;
mod canceller;
mod capture;
mod convert;
mod copier;
mod error;
mod heap_text;
mod hooks;
mod host;
mod inspector;
mod launch;
mod machine;
mod names;
mod objects;
mod operations;
mod own_stack;
mod render;
mod stages;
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
pub use hooks::Call;
pub use inspector::Inspector;
use launch::Main;
use machine::{Config, Machine};
pub use names::Method;
use operations::Results;
pub use value::{Object, Value};

use dexlift_compiler::bytecode::Type;

use crate::classes::Platform;
use crate::exec::traces::Caller;
use crate::exec::{Purpose, Stop, Thread};
use crate::gaps::Influence;
use crate::jit::Stats;
use crate::memory::Stress;

/// A virtual machine with a program. A process can have many, and dropping one frees all of it.
///
/// Guest code runs on the thread that calls it, on a stack of the VM's own. It can end neither that thread nor the process.
pub struct Vm {
    machine: Machine,
    timeout: Option<Duration>,
    /// For making the machine anew.
    config: Config,
    hooks: Vec<(Method, hooks::Hook)>,
    canceller: Canceller,
    callers: Vec<Caller>,
    loaded: stages::Loaded,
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
        names::only_method(&self.machine.vm.classes, name)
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
        self.enter(|thread| operations::invoke(thread, method, arguments, Results::Copied))
    }

    /// Like [`Vm::invoke`], but a string, a box or an array comes back as a handle, not as a copy.
    pub fn invoke_and_hold(&mut self, method: &Method, arguments: &[Value]) -> Result<Value, Error> {
        self.enter(|thread| operations::invoke(thread, method, arguments, Results::Held))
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
        self.set_callers(method.as_slice())
    }

    /// Like [`Vm::set_caller`], for several frames, innermost first.
    pub fn set_callers(&mut self, methods: &[impl AsRef<str>]) -> Result<(), Error> {
        let frame =
            |text| names::parse_method(text).map(|(class, name, _)| [class.java_name(), name.into(), "".into()]);
        self.callers = methods.iter().map(|method| frame(method.as_ref())).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Reads a field of an object, by its name. With no object it reads a static field, named as `a.b.C.f` or
    /// `La/b/C;->f:I`, after initializing its class.
    pub fn get(&mut self, object: Option<&Object>, field: &str) -> Result<Value, Error> {
        self.enter(|thread| operations::get(thread, object, field, Results::Copied))
    }

    /// Like [`Vm::get`], but a string, a box or an array comes back as a handle, not as a copy.
    pub fn get_and_hold(&mut self, object: Option<&Object>, field: &str) -> Result<Value, Error> {
        self.enter(|thread| operations::get(thread, object, field, Results::Held))
    }

    /// Writes a field that is named as for [`Vm::get`]. It may be a final one of the program.
    pub fn set(&mut self, object: Option<&Object>, field: &str, value: &Value) -> Result<(), Error> {
        self.enter(|thread| operations::set(thread, object, field, value))
    }

    /// The type of a field that is named as for [`Vm::get`].
    pub fn field_type(&mut self, object: Option<&Object>, field: &str) -> Result<Type, Error> {
        self.enter(|thread| operations::field_type(thread, object, field))
    }

    /// The `android.content.Context` of the app among the inputs.
    pub fn context(&mut self) -> Result<Value, Error> {
        self.call("android.app.ActivityThread.currentApplication", &[])
    }

    /// Runs `hook` in the place of a method, native or not, from now on, also where that was compiled or inlined. The
    /// hook can let the method run with [`Call::proceed`]. An [`Error::Exception`] that it gives is thrown to the guest.
    ///
    /// While a hook runs, the guest's other threads cannot collect garbage, so it should not wait for long.
    ///
    /// ```
    /// use dexlift::{Value, Vm};
    ///
    /// let mut vm = Vm::builder().build()?;
    /// vm.hook("java.lang.Integer.toHexString", |call| {
    ///     Ok(format!("0x{}", call.proceed()?.as_str().unwrap_or_default()).into())
    /// })?;
    /// assert_eq!(vm.call("java.lang.Integer.toHexString", &[255.into()])?, Value::from("0xff"));
    /// # Ok::<(), dexlift::Error>(())
    /// ```
    pub fn hook(
        &mut self,
        method: &str,
        hook: impl Fn(&mut Call<'_, '_>) -> Result<Value, Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let (method, hook): (_, hooks::Hook) = (self.method(method)?, Arc::new(hook));
        hooks::install(&self.machine.vm, &method, &hook)?;
        self.hooks.push((method, hook));
        Ok(())
    }

    /// Starts the program over: its threads end, its private files go, and no class is initialized. Hooks and settings
    /// stay. Handles of objects no longer serve.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.machine = Machine::new(self.config.clone(), self.machine.vm.streams.clone()).map_err(Error::Setup)?;
        self.adopt_machine()
    }

    /// Gives a new machine the canceller and the hooks.
    fn adopt_machine(&mut self) -> Result<(), Error> {
        self.canceller.follow(&self.machine.vm);
        self.hooks.iter().try_for_each(|(method, hook)| hooks::install(&self.machine.vm, method, hook))
    }

    /// What the latest call or run has depended on besides the program and its inputs, even if it caught the exception.
    pub fn influences(&self) -> Vec<Influence> {
        self.machine.vm.influences.to_vec()
    }

    /// The texts of the [gaps](Influence::Gap) among those.
    pub fn gaps(&self) -> Vec<String> {
        self.influences().iter().filter(|it| matches!(it, Influence::Gap(_))).map(Influence::to_string).collect()
    }

    /// Whose answers the program gets.
    pub fn platform(&self) -> Platform {
        self.machine.vm.classes.sources.platform
    }

    /// Changes the bound on the time of each call.
    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.timeout = timeout;
    }

    /// A handle with which another thread can stop the call that is running.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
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
            thread.pretended_callers.clone_from(&self.callers);
            work(thread).map_err(|trouble| operations::error_of(thread, trouble, false))
        })?
    }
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
