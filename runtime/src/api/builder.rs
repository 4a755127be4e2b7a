//! Puts a VM together.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use dexlift_compiler::Options;
use dexlift_compiler::bytecode::{MethodRef, Program};

use super::host::{Body, host_method};
use super::machine::{Config, Machine};
use super::names::parse_method;
use super::{Canceller, Error, Exception, Value, Vm};
use crate::classes::{JdkChoice, Origin, Platform};
use crate::files::Access;
use crate::jit::{Mode, Tiering};
use crate::memory::Stress;
use crate::streams::{Reader, Streams, Writer};

/// The inputs, limits and options of a [`Vm`]. Any error is kept for [`Builder::build`].
#[derive(Default)]
#[must_use]
pub struct Builder {
    config: Config,
    timeout: Option<Duration>,
    /// For each stream, `None` is the process's own.
    stdout: Option<Writer>,
    stderr: Option<Writer>,
    stdin: Option<Reader>,
    stresses_gc: bool,
    error: Option<Error>,
}

impl Builder {
    fn attempt(mut self, step: impl FnOnce(&mut Config) -> Result<(), Error>) -> Self {
        self.error = self.error.or_else(|| step(&mut self.config).err());
        self
    }

    fn set(mut self, step: impl FnOnce(&mut Config)) -> Self {
        step(&mut self.config);
        self
    }

    /// Adds a DEX, class or smali file, an archive such as an APK or a JAR, or a folder. Where two inputs define a
    /// class, the earlier wins.
    pub fn path(self, path: impl AsRef<Path>) -> Self {
        self.attempt(|config| Ok(config.program.add_path(path.as_ref())?))
    }

    /// Adds the contents of such a file, which errors call `name`.
    pub fn bytes(self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.attempt(|config| Ok(config.program.add_bytes(name, bytes.into())?))
    }

    /// Replaces all inputs. Clones of one program share what has been read, so many VMs can use it cheaply.
    pub fn program(self, program: Program) -> Self {
        self.set(|config| config.program = program)
    }

    /// Chooses where classes outside the core library come from.
    pub fn jdk(self, jdk: JdkChoice) -> Self {
        self.set(|config| config.jdk = jdk)
    }

    /// Chooses whose answers the program gets. The default is Android's if an input holds DEX or smali, else Java's.
    pub fn platform(self, platform: Platform) -> Self {
        self.set(|config| config.platform = Some(platform))
    }

    /// Adds a JAR of Android's classes, for where the built-in ones end.
    pub fn framework(self, path: impl AsRef<Path>) -> Self {
        self.attempt(|config| Ok(config.framework.get_or_insert_default().add_path(path.as_ref())?))
    }

    /// Lets the program read and write below a folder, which it sees at the host's path.
    pub fn dir(self, path: impl AsRef<Path>) -> Self {
        self.set(|config| config.grants.push((path.as_ref().to_owned(), Access::Write)))
    }

    /// Lets the program read below a folder. It can always read its inputs and the JDK.
    pub fn read_dir(self, path: impl AsRef<Path>) -> Self {
        self.set(|config| config.grants.push((path.as_ref().to_owned(), Access::Read)))
    }

    /// Sets a system property, as `java -D` does.
    pub fn property(self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.set(|config| config.environment.properties.push((key.into(), value.into())))
    }

    /// Sets a variable of the program's environment, which is otherwise empty.
    pub fn env(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.set(|config| config.environment.variables.push((name.into(), value.into())))
    }

    /// Switches the program's `assert` statements on, as `java -ea` does.
    pub fn assertions(self, are_on: bool) -> Self {
        self.set(|config| config.environment.asserts = are_on)
    }

    /// Is given each DEX file, or archive of them, that an app loads as it runs.
    pub fn on_dex(self, observer: impl Fn(&[u8]) + Send + Sync + 'static) -> Self {
        self.set(|config| config.environment.dex_observer = Some(Arc::new(observer)))
    }

    /// Bounds the memory for objects, to between 1 MiB and 3 GiB; the default is 2 GiB.
    /// Past it, the guest gets an `OutOfMemoryError`.
    pub fn max_heap(self, bytes: u64) -> Self {
        self.set(|config| config.max_heap = Some(bytes))
    }

    /// Bounds the time of each call. Past it, the call ends with [`Error::Timeout`].
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sends `System.out` here instead of to the process's standard output. A thread of the VM's own does the
    /// writing, and a call returns once all that it printed is written and flushed.
    pub fn stdout(self, writer: impl Write + Send + 'static) -> Self {
        Self { stdout: Some(Box::new(writer)), ..self }
    }

    /// Sends `System.err` here instead of to the process's standard error.
    pub fn stderr(self, writer: impl Write + Send + 'static) -> Self {
        Self { stderr: Some(Box::new(writer)), ..self }
    }

    /// Feeds `System.in` from here instead of from the process's standard input.
    pub fn stdin(self, reader: impl Read + Send + 'static) -> Self {
        Self { stdin: Some(Box::new(reader)), ..self }
    }

    /// Implements a static method of the program, named as `La/b/C;->f(I)I`, in Rust. The method may be native, have
    /// code, or be missing, and so may its class.
    ///
    /// `body` gets the arguments. What it changes in a [`Value::Bytes`] of the same length is written back to the
    /// guest's array. If it panics, or its result does not fit, the guest gets an `InternalError`.
    ///
    /// ```
    /// use dexlift::{Value, Vm};
    ///
    /// let mut vm = Vm::builder()
    ///     .static_method("La/Jni;->twice(I)I", |arguments| Ok(Value::Long(2 * arguments[0].as_integer().unwrap())))
    ///     .build()?;
    /// assert_eq!(vm.call("a.Jni.twice", &[21.into()])?, Value::Int(42));
    /// # Ok::<(), dexlift::Error>(())
    /// ```
    pub fn static_method(
        self,
        method: &str,
        body: impl Fn(&mut [Value]) -> Result<Value, Exception> + Send + Sync + 'static,
    ) -> Self {
        self.host_method(method, true, body)
    }

    /// Like [`Builder::static_method`], for an instance method. Its receiver is the first argument.
    pub fn instance_method(
        self,
        method: &str,
        body: impl Fn(&mut [Value]) -> Result<Value, Exception> + Send + Sync + 'static,
    ) -> Self {
        self.host_method(method, false, body)
    }

    fn host_method(self, method: &str, is_static: bool, body: impl Body) -> Self {
        self.attempt(|config| {
            let (class, name, proto) = parse_method(method)?;
            let proto = proto.ok_or_else(|| Error::Setup(format!("`{method}` needs a prototype, such as `(I)V`")))?;
            config.host_methods.push(host_method(MethodRef { class, name: name.into(), proto }, is_static, body));
            Ok(())
        })
    }

    /// Chooses when methods are compiled.
    pub fn mode(self, mode: Mode) -> Self {
        self.set(|config| config.jit.mode = mode)
    }

    /// Says how hot code must be to be compiled in [`Mode::Tiered`].
    pub fn tiering(self, tiering: Tiering) -> Self {
        self.set(|config| config.jit.tiering = tiering)
    }

    /// Chooses how methods are compiled.
    pub fn options(self, options: Options) -> Self {
        self.set(|config| config.options = options)
    }

    /// Is asked before each compilation, with the method as `La/b/C;->f(I)I`. What it refuses stays interpreted.
    pub fn compile_filter(self, filter: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        self.set(|config| config.jit.filter = Some(Arc::new(filter)))
    }

    /// Hears of each compilation, deoptimization and collection, on the thread where it happens. Compilations run on
    /// a thread of the VM's own.
    pub fn observer(self, observer: impl Fn(crate::Event<'_>) + Send + Sync + 'static) -> Self {
        self.set(|config| config.jit.observer = Some(Arc::new(observer)))
    }

    /// Gives the observer a report with each compilation.
    pub fn report(self, detail: dexlift_compiler::report::Detail) -> Self {
        self.set(|config| config.jit.report = Some(detail))
    }

    /// For testing: collects at the first chance and then on a schedule, and poisons freed memory.
    pub fn stress_gc(self, is_on: bool) -> Self {
        Self { stresses_gc: is_on, ..self }
    }

    /// For testing: makes each stress that is on fire at every chance, instead of on a schedule.
    pub fn stress_always(self, is_on: bool) -> Self {
        self.set(|config| config.jit.stress_always = is_on)
    }

    /// For testing: each exit that [`Options::stress_deopt`] forces also retires its code, so that methods are compiled
    /// and freed without end.
    pub fn stress_recompile(self, is_on: bool) -> Self {
        self.set(|config| config.jit.stress_recompile = is_on)
    }

    /// Picks the stress schedule.
    pub fn seed(self, seed: u64) -> Self {
        self.set(|config| config.jit.seed = seed)
    }

    /// Names compiled code for Linux's `perf`, in `/tmp/perf-PID.map`.
    pub fn perf_map(self, is_on: bool) -> Self {
        self.set(|config| config.jit.perf_map = is_on)
    }

    /// Makes the VM. No guest code runs until the first call.
    pub fn build(mut self) -> Result<Vm, Error> {
        let loaded = super::stages::listen(&mut self.config);
        self.error.map_or(Ok(()), Err)?;
        self.config.program.require_code()?;
        let defined: Vec<_> =
            self.config.host_methods.iter().map(|(host, _)| (host.method.clone(), host.is_static)).collect();
        let gc_stress = Stress { seed: self.config.jit.seed, always: self.config.jit.stress_always };
        let streams = Arc::new(Streams::new(self.stdout, self.stderr, self.stdin));
        let machine = Machine::new(self.config.clone(), streams).map_err(Error::Setup)?;
        let vm = Vm {
            canceller: Canceller::of(&machine.vm),
            machine,
            config: self.config,
            hooks: Vec::new(),
            timeout: self.timeout,
            callers: Vec::new(),
            loaded,
            gc_stress: self.stresses_gc.then_some(gc_stress),
        };
        for (method, is_static) in defined {
            let class = super::names::find_class(&vm.machine.vm.classes, &method.class)?;
            let declared = class.method(&method.name, &method.proto).filter(|_| class.origin == Origin::App);
            match declared.map(|declared| declared.is_static()) {
                None => return Err(Error::Setup(format!("{method} belongs to the library, and cannot be replaced"))),
                Some(true) if !is_static => return Err(Error::Setup(format!("{method} is static"))),
                Some(false) if is_static => return Err(Error::Setup(format!("{method} is not static"))),
                Some(_) => {}
            }
        }
        Ok(vm)
    }
}
