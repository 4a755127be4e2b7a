//! The VM as a replay uses it: failures become reasons, and influences are gathered over many calls.

use dexlift_compiler::bytecode::MethodRef;
use rustc_hash::FxHashMap;

use crate::{Error, Influence, Method, Value, Vm};

/// After so many timeouts in a row, a method or a field is not tried again.
const MOST_TIMEOUTS: u32 = 2;

/// Why a site has no value.
pub enum Failure {
    Unsolved(String),
    /// The app has thrown an exception, which a handler may catch.
    Thrown(String),
    /// The whole search must end.
    Fatal(Error),
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Unsolved(reason)
    }
}

impl From<&str> for Failure {
    fn from(reason: &str) -> Self {
        Self::Unsolved(reason.to_owned())
    }
}

pub type Outcome<T> = Result<T, Failure>;

pub struct Guest<'vm> {
    vm: &'vm mut Vm,
    /// What the canceller had counted when the search began.
    requests: u64,
    pub influences: Vec<Influence>,
    /// Makes up what a stack trace has beyond the site's method, to see whether that matters.
    pub is_on_other_stack: bool,
    methods: FxHashMap<MethodRef, Method>,
    timeouts: FxHashMap<String, u32>,
    /// What each constructor has made, and what that depended on.
    instances: FxHashMap<MethodRef, (Value, Vec<Influence>)>,
    /// A call was cut short, or has filled the heap, so the app's state is not to be trusted.
    is_spoiled: bool,
}

impl<'vm> Guest<'vm> {
    pub fn new(vm: &'vm mut Vm, requests: u64) -> Self {
        let (influences, methods, timeouts, instances) = Default::default();
        Self { vm, requests, influences, is_on_other_stack: false, methods, timeouts, instances, is_spoiled: false }
    }

    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.vm.canceller().requests() == self.requests { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Gets ready for the next site.
    pub fn start_site(&mut self) -> Result<(), Error> {
        self.check_cancelled()?;
        self.influences.clear();
        if std::mem::take(&mut self.is_spoiled) {
            self.instances.clear();
            self.vm.reset()?;
        }
        Ok(())
    }

    pub fn set_caller(&mut self, method: &MethodRef) {
        let frame = |place: &str| [method.class.java_name(), method.name.to_string(), place.to_owned()];
        let other = || ["other.Class", "method", "Class.java:7"].map(str::to_owned);
        let callers = if self.is_on_other_stack { vec![frame("Site.java:3"), other()] } else { vec![frame("")] };
        self.vm.set_callers_exactly(callers);
    }

    pub fn note(&mut self, influences: impl IntoIterator<Item = Influence>) {
        for influence in influences {
            if !self.influences.contains(&influence) {
                self.influences.push(influence);
            }
        }
    }

    /// Does one thing in the VM. A reason calls it `subject`.
    pub fn attempt<T>(
        &mut self,
        subject: &dyn std::fmt::Display,
        work: impl FnOnce(&mut Vm) -> Result<T, Error>,
    ) -> Outcome<T> {
        let name = (!self.timeouts.is_empty()).then(|| subject.to_string());
        if name.as_ref().and_then(|name| self.timeouts.get(name)).is_some_and(|&count| count >= MOST_TIMEOUTS) {
            return Err(format!("{subject} ran out of time at earlier sites").into());
        }
        let outcome = work(self.vm);
        self.check_cancelled().map_err(Failure::Fatal)?;
        // A name that is not found starts no call, so the influences are still those of the last.
        if !matches!(outcome, Err(Error::Lookup { .. })) {
            self.note(self.vm.influences());
        }
        let error = match outcome {
            Ok(result) => {
                name.iter().for_each(|name| _ = self.timeouts.remove(name));
                return Ok(result);
            }
            Err(error) => error,
        };
        Err(Failure::Unsolved(match error {
            Error::Timeout => {
                *self.timeouts.entry(subject.to_string()).or_default() += 1;
                self.is_spoiled = true;
                format!("{subject} ran out of time")
            }
            Error::Exit(status) => {
                self.is_spoiled = true;
                format!("{subject} exits with status {status}")
            }
            Error::Exception(exception) => {
                self.is_spoiled |= exception.class() == "java.lang.OutOfMemoryError";
                let cause = exception.cause().map(|cause| format!(", caused by {cause}"));
                return Err(Failure::Thrown(format!("{subject} throws {exception}{}", cause.unwrap_or_default())));
            }
            Error::Lookup { message, .. } => format!("{subject}: {message}"),
            error => format!("{subject}: {error}"),
        }))
    }

    /// Calls a method, and gives any object as a handle.
    pub fn invoke(&mut self, method: &MethodRef, arguments: &[Value]) -> Outcome<Value> {
        let found = match self.methods.get(method) {
            Some(found) => found.clone(),
            None => self.attempt(method, |vm| vm.link(method))?,
        };
        self.methods.entry(method.clone()).or_insert_with(|| found.clone());
        self.attempt(method, |vm| vm.invoke_and_hold(&found, arguments))
    }

    /// Calls a method of the library by its name, and gives a copy.
    pub fn call(&mut self, method: &str, arguments: &[Value]) -> Outcome<Value> {
        self.attempt(&method, |vm| vm.call(method, arguments))
    }

    /// Always the same object, so that state which moves on from call to call shows.
    pub fn instance(&mut self, constructor: &MethodRef) -> Outcome<Value> {
        if !self.instances.contains_key(constructor) {
            let made = (self.invoke(constructor, &[])?, self.vm.influences());
            self.instances.insert(constructor.clone(), made);
        }
        let (instance, influences) = self.instances[constructor].clone();
        self.note(influences);
        Ok(instance)
    }

    pub fn context(&mut self) -> Outcome<Value> {
        self.attempt(&"the app's context", Vm::context)
    }

    /// The text of a string, an array of characters, a string builder, or an array of UTF-8.
    pub fn text(&mut self, value: Value) -> Outcome<Vec<u16>> {
        let copy = match &value {
            Value::Object(object) => match object.class() {
                "java.lang.String" | "[C" | "char[]" | "[B" | "byte[]" => {
                    self.attempt(&"the result", |vm| vm.copy(object))?
                }
                "java.lang.StringBuilder" | "java.lang.StringBuffer" => {
                    self.call("java.lang.Object.toString", &[value])?
                }
                class => return Err(format!("the result is a {class}").into()),
            },
            _ => value,
        };
        match copy {
            Value::String(text) => Ok(text.encode_utf16().collect()),
            Value::Utf16(units) => Ok(units),
            Value::Array(units) => Ok(units.iter().filter_map(Value::as_integer).map(|unit| unit as u16).collect()),
            Value::Bytes(bytes) => {
                Ok(str::from_utf8(&bytes).or(Err("the result is not UTF-8"))?.encode_utf16().collect())
            }
            Value::Null => Err("the result is null".into()),
            _ => Err("the result is no string".into()),
        }
    }

    /// The method that a `java.lang.reflect.Method` stands for, as `La/b/C;->f(I)I`.
    pub fn reflected_name(&mut self, method: &Value) -> Outcome<String> {
        let mut ask = |name: &str| self.call(&format!("java.lang.reflect.Method.{name}"), std::slice::from_ref(method));
        let (name, class, result) = (ask("getName")?, ask("getDeclaringClass")?, ask("getReturnType")?);
        let parameters = if let Value::Array(types) = ask("getParameterTypes")? { types } else { Vec::new() };
        let mut spell = |class: Value| -> Outcome<String> {
            Ok(self.call("java.lang.Class.descriptorString", &[class])?.as_str().unwrap_or_default().to_owned())
        };
        let parameters = parameters.into_iter().map(&mut spell).collect::<Outcome<String>>()?;
        Ok(format!("{}->{}({parameters}){}", spell(class)?, name.as_str().unwrap_or_default(), spell(result)?))
    }
}
