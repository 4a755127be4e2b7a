//! Finds and runs a program's `main`, in each form that the `java` of JDK 25 launches.

use dexlift_compiler::bytecode::{self, AccessFlags, Proto, Type};
use dexlift_compiler::host::{ClassId, MethodId};

use super::Error;
use super::names::{find_class, not_found, parse_class, resolve};
use super::render::{render_exception, tolerate};
use crate::classes::{Class, Classes, Known, KnownMethod, Loader, Method};
use crate::exec::{Thread, Thrown, Value};
use crate::memory::Stress;
use crate::streams::Stream;

/// How a program starts.
#[derive(Clone, Copy)]
pub(super) struct Main {
    class: ClassId,
    method: MethodId,
    /// What makes the receiver of an instance method.
    constructor: Option<MethodId>,
}

impl Main {
    /// That of the class with this name, else of the manifest's `Main-Class`, else the only one.
    pub fn find(classes: &Classes, class: Option<&str>) -> Result<Self, Error> {
        let refuse = |message: String| not_found(message, classes_with_main(classes).iter().map(Type::java_name));
        let name = match class.map(|text| (text, parse_class(text))) {
            Some((text, name)) => name.ok_or_else(|| refuse(format!("`{text}` is not the name of a class")))?,
            None => match classes
                .sources
                .program
                .main_class()
                .map_or_else(|| classes_with_main(classes), |name| vec![name])
                .as_slice()
            {
                [only] => only.clone(),
                [] => {
                    let unreadable = classes
                        .sources
                        .program
                        .class_names()
                        .find_map(|name| classes.sources.program.class(name)?.err());
                    return Err(
                        unreadable.map_or_else(|| refuse("no class has a main method".to_owned()), Error::Input)
                    );
                }
                _ => return Err(refuse("several classes have a main method, so one must be named".to_owned())),
            },
        };
        let class = find_class(classes, &name).map_err(|error| match error {
            Error::Lookup { message, .. } => refuse(message),
            other => other,
        })?;
        Self::of(classes, class).map_err(|fault| refuse(format!("{} {fault}", name.java_name())))
    }

    /// A `main` with arguments goes before one without. Either may be static or not, and inherited.
    fn of(classes: &Classes, class: &Class) -> Result<Self, &'static str> {
        let is_private = |method: &Method| method.flags.contains(AccessFlags::PRIVATE);
        let [with_arguments, without] = protos().map(|proto| resolve(classes, class, "main", &proto));
        let method = [with_arguments, without].into_iter().flatten().find(|method| !is_private(method));
        // Obfuscators make a `main` private, and all of a program is open to the embedder.
        let method = method.or(with_arguments.filter(|method| method.is_static()));
        let method = method.ok_or("has no method `void main(String[])` or `void main()`")?;
        if method.is_static() {
            return Ok(Self { class: class.id, method: method.id, constructor: None });
        }
        if class.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
            return Err("is abstract, so its `main` must be static");
        }
        let [_, no_parameters] = protos();
        let constructor = class.method("<init>", &no_parameters).filter(|constructor| !is_private(constructor));
        let constructor =
            constructor.ok_or("needs a static `main`, or a non-private constructor without parameters")?;
        Ok(Self { class: class.id, method: method.id, constructor: Some(constructor.id) })
    }

    /// Runs the whole program, up to the end of its last thread and its shutdown hooks, and gives the exit status.
    pub fn run(self, thread: &mut Thread<'_>, arguments: &[String], gc_stress: Option<Stress>) -> Result<i32, Thrown> {
        let status = match self.call(thread, arguments, gc_stress) {
            Ok(()) => 0,
            Err(Thrown) => report_uncaught(thread).map(|()| 1)?,
        };
        thread.call(KnownMethod::AwaitOtherThreads, &[])?;
        // Most programs have no hooks, and need not load the class that keeps them.
        if thread.classes.loaded(Loader::BOOT, &Known::Shutdown.name()).is_some() {
            thread.call(KnownMethod::RunShutdownHooks, &[])?;
        }
        Ok(status)
    }

    fn call(self, thread: &mut Thread<'_>, arguments: &[String], gc_stress: Option<Stress>) -> Result<(), Thrown> {
        let classes = thread.classes;
        let (class, method) = (classes.class(self.class), classes.method(self.method));
        let arguments =
            thread.new_object_array(Known::StringArray, arguments, |thread, text| thread.new_string(text))?;
        let arguments = thread.root(arguments);
        gc_stress.into_iter().for_each(|stress| thread.vm.heap.start_stress(stress));
        // It may only inherit `main`.
        thread.initialize(class)?;
        let mut values = Vec::new();
        if let Some(constructor) = self.constructor {
            values.push(Value::Ref(thread.construct(classes.method(constructor), &[])?));
        }
        values.extend(method.proto.params.first().map(|_| Value::Ref(thread.get(arguments))));
        if method.is_static() { thread.invoke(method, &values) } else { thread.invoke_virtual(method, &values) }
            .map(drop)
    }
}

fn report_uncaught(thread: &mut Thread<'_>) -> Result<(), Thrown> {
    let exception = thread.catch()?;
    let exception = thread.root(exception);
    let handled = thread.call(KnownMethod::DispatchUncaught, &[Value::Ref(thread.get(exception))]);
    if tolerate(thread, handled)?.is_none_or(|handled| handled.int() == 0) {
        let trace = render_exception(thread, thread.get(exception));
        let trace = tolerate(thread, trace)?.unwrap_or_else(|| thread.class_of(thread.get(exception)).java_name());
        let report = format!("Exception in thread \"main\" {}\n", trace.trim_end());
        thread.with_streams(|streams, is_stopped| streams.write(Stream::Err, report.as_bytes(), is_stopped).ok())?;
    }
    Ok(())
}

/// The prototypes of `main`: with arguments, and without.
fn protos() -> [Proto; 2] {
    [&[Known::StringArray.name()][..], &[]].map(|params| Proto { params: params.into(), result: Type::new("V") })
}

/// The classes that declare a `main` with which they can start. If there are none, those that inherit one.
fn classes_with_main(classes: &Classes) -> Vec<Type> {
    let protos = protos();
    let is_main = |method: &&bytecode::Method| &*method.name == "main" && protos.contains(&method.proto);
    let can_start = |name: &Type| classes.load(Loader::APP, name).is_ok_and(|class| Main::of(classes, class).is_ok());
    let (mut declaring, mut is_any_declared) = (Vec::new(), false);
    for class in classes.sources.program.class_names().filter_map(|name| classes.sources.program.class(name)?.ok()) {
        let mut mains = class.methods.iter().filter(is_main).peekable();
        let declares = mains.peek().is_some();
        // Such a class counts even if it cannot be loaded, so that the user is told why.
        let has_classic = mains.any(|main| main.flags.contains(AccessFlags::STATIC) && main.proto == protos[0]);
        if has_classic || declares && can_start(&class.name) {
            declaring.push(class.name.clone());
        }
        is_any_declared |= declares;
    }
    if declaring.is_empty() && is_any_declared {
        return classes.sources.program.class_names().filter(|name| can_start(name)).cloned().collect();
    }
    declaring
}
