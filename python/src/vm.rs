//! The classes that Python sees. Doc comments here are their `help`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dexlift::compiler::bytecode::Jdk;
use dexlift::{Builder, Error, JdkChoice, Method, Platform, Value, strings};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{text, to_python, to_value};
use crate::session::Session;
use crate::{errors, hooks};

/// A virtual machine with a program. Its inputs are APK, DEX, JAR, class or smali files, or folders.
#[pyclass(frozen, module = "dexlift")]
pub struct Vm(Arc<Session>);

#[pymethods]
impl Vm {
    #[new]
    #[pyo3(signature = (
        inputs, *, timeout = None, max_heap = None, jdk = None, platform = None, framework = Vec::new(),
        dirs = Vec::new(), read_dirs = Vec::new(), properties = HashMap::new()
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keyword arguments")]
    fn new(
        py: Python<'_>,
        inputs: Vec<PathBuf>,
        timeout: Option<f64>,
        max_heap: Option<u64>,
        jdk: Option<PathBuf>,
        platform: Option<&str>,
        framework: Vec<PathBuf>,
        dirs: Vec<PathBuf>,
        read_dirs: Vec<PathBuf>,
        properties: HashMap<String, String>,
    ) -> PyResult<Self> {
        let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|error| PyValueError::new_err(format!("timeout: {error}")))?;
        let platform = match platform {
            None => None,
            Some("android") => Some(Platform::Android),
            Some("java") => Some(Platform::Java),
            Some(other) => {
                return Err(PyValueError::new_err(format!("the platform is 'android' or 'java', not {other:?}")));
            }
        };
        let build = || {
            let mut builder = inputs.iter().fold(dexlift::Vm::builder(), Builder::path);
            builder = framework.iter().fold(builder, Builder::framework);
            builder = read_dirs.iter().fold(dirs.iter().fold(builder, Builder::dir), Builder::read_dir);
            builder = properties.into_iter().fold(builder, |builder, (key, value)| builder.property(key, value));
            builder = timeout.into_iter().fold(builder, Builder::timeout);
            builder = max_heap.into_iter().fold(builder, Builder::max_heap);
            builder = platform.into_iter().fold(builder, Builder::platform);
            let jdk = jdk.map(Jdk::open).transpose()?;
            builder.jdk(jdk.map_or(JdkChoice::Find, |jdk| JdkChoice::Use(Arc::new(jdk)))).build()
        };
        py.detach(build).map(|vm| Self(Session::new(vm))).map_err(|error| errors::to_python(py, error))
    }

    /// Calls a method, named as `a.b.C.f` or `La/b/C;->f(I)I`. An instance method takes its object first, and `<init>`
    /// makes one. Stack traces show `callers` below it, innermost first.
    #[pyo3(signature = (method, *arguments, callers = Vec::new()))]
    fn call(&self, method: String, arguments: &Bound<'_, PyTuple>, callers: Vec<String>) -> PyResult<Py<PyAny>> {
        let py = arguments.py();
        let (method, values) = prepare(&self.0, method, None, arguments)?;
        if callers.is_empty() {
            return invoke(py, &self.0, method, values);
        }
        let result = self.0.with_vm(py, |vm| {
            let result = vm.set_callers(&callers).and_then(|()| vm.invoke(&method, &values));
            vm.set_caller(None).and(result)
        })?;
        to_python(py, &self.0, &result)
    }

    /// Reads a static field, named as `a.b.C.f`.
    fn get(&self, py: Python<'_>, field: String) -> PyResult<Py<PyAny>> {
        get(py, &self.0, None, field)
    }

    /// Writes a static field.
    fn set(&self, field: String, value: &Bound<'_, PyAny>) -> PyResult<()> {
        set(&self.0, None, field, value)
    }

    /// The app's `android.content.Context`.
    fn context(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        to_python(py, &self.0, &self.0.with_vm(py, dexlift::Vm::context)?)
    }

    /// Runs `function(call)` in the place of a method, native or not. Its result is the method's.
    fn hook(&self, py: Python<'_>, method: &str, function: Py<PyAny>) -> PyResult<()> {
        let session = Arc::downgrade(&self.0);
        self.0.with_vm(py, |vm| vm.hook(method, move |call| hooks::run(&session, &function, call)))
    }

    /// The strings that the app hides. `methods` are patterns for its decryptors, which are otherwise found unaided.
    #[pyo3(signature = (methods = Vec::new()))]
    fn strings(&self, py: Python<'_>, methods: Vec<String>) -> PyResult<Vec<Site>> {
        let mut search = strings::Search::default();
        search.methods = methods;
        let sites = self.0.with_vm(py, |vm| strings::recover(vm, &search, |_, _| {}))?;
        sites.into_iter().map(|site| Site::new(py, site)).collect()
    }

    /// Starts the program over. Hooks stay, and objects no longer serve.
    fn reset(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with_vm(py, dexlift::Vm::reset)
    }

    /// What the latest call asked for that dexlift lacks or withholds. If there is any, its result may be wrong.
    #[getter]
    fn gaps(&self) -> Vec<String> {
        self.0.gaps.lock().clone()
    }
}

/// An object of the guest. Its fields are its items.
#[pyclass(frozen, module = "dexlift")]
pub struct Object {
    pub handle: dexlift::Object,
    pub session: Arc<Session>,
}

#[pymethods]
impl Object {
    #[getter]
    fn class_name(&self) -> &str {
        self.handle.class()
    }

    /// Calls a method of it, named as `f`, as `f(I)I`, or in full.
    #[pyo3(signature = (method, *arguments))]
    fn call(&self, method: String, arguments: &Bound<'_, PyTuple>) -> PyResult<Py<PyAny>> {
        let is_full = method.contains('.') || method.contains("->");
        let name = if is_full { method } else { format!("{}.{method}", self.handle.class()) };
        let (method, values) = prepare(&self.session, name, Some(self.handle.clone().into()), arguments)?;
        invoke(arguments.py(), &self.session, method, values)
    }

    fn __getitem__(&self, py: Python<'_>, field: String) -> PyResult<Py<PyAny>> {
        get(py, &self.session, Some(self.handle.clone()), field)
    }

    fn __setitem__(&self, field: String, value: &Bound<'_, PyAny>) -> PyResult<()> {
        set(&self.session, Some(self.handle.clone()), field, value)
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.call("java.lang.String.valueOf(Ljava/lang/Object;)Ljava/lang/String;".to_owned(), &PyTuple::empty(py))
    }

    fn __repr__(&self) -> String {
        format!("<dexlift.Object {}>", self.handle.class().escape_debug())
    }
}

/// Finds the one method of this name that takes so many values, and converts them for it.
fn prepare(
    session: &Session,
    name: String,
    first: Option<Value>,
    rest: &Bound<'_, PyTuple>,
) -> PyResult<(Method, Vec<Value>)> {
    let (skipped, count) = (usize::from(first.is_some()), rest.len());
    let method = session.with_guest(rest.py(), move |guest| {
        let all = guest.methods(&name)?;
        let mut fitting =
            all.iter().filter(|it| usize::from(it.has_receiver()) + it.parameters().len() == skipped + count);
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only.clone()),
            (None, _) if all.len() == 1 => Ok(all[0].clone()),
            _ => Err(Error::Lookup {
                message: format!("`{name}` needs a prototype to tell which method is meant"),
                candidates: all.iter().map(Method::to_string).collect(),
            }),
        }
    })?;
    let mut types =
        method.has_receiver().then_some(method.class()).into_iter().chain(method.parameters()).skip(skipped);
    let values = first.map(Ok).into_iter().chain(rest.iter().map(|object| to_value(&object, types.next())));
    let values = values.collect::<PyResult<_>>()?;
    Ok((method, values))
}

fn invoke(py: Python<'_>, session: &Arc<Session>, method: Method, values: Vec<Value>) -> PyResult<Py<PyAny>> {
    to_python(py, session, &session.with_guest(py, move |guest| guest.invoke(&method, &values))?)
}

fn get(py: Python<'_>, session: &Arc<Session>, object: Option<dexlift::Object>, field: String) -> PyResult<Py<PyAny>> {
    to_python(py, session, &session.with_guest(py, move |guest| guest.get(object.as_ref(), &field))?)
}

fn set(session: &Session, object: Option<dexlift::Object>, field: String, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let (py, same_object, same_field) = (value.py(), object.clone(), field.clone());
    let ty = session.with_guest(py, move |guest| guest.field_type(same_object.as_ref(), &same_field))?;
    let value = to_value(value, Some(&ty))?;
    session.with_guest(py, move |guest| guest.set(object.as_ref(), &field, &value))
}

/// A place where an app decrypts a string. It has a value, or else the reason why not.
#[pyclass(frozen, get_all, module = "dexlift")]
pub struct Site {
    method: String,
    offset: u32,
    source: String,
    value: Option<Py<PyAny>>,
    reason: Option<String>,
    /// If it has no value because a loop or a branch makes it give several, these.
    values: Vec<Py<PyAny>>,
    /// The gaps, the clock or chance, if the value depends on them.
    influences: Vec<String>,
}

impl Site {
    fn new(py: Python<'_>, site: strings::Site) -> PyResult<Self> {
        let strings::Site { method, offset, source, value, values, influences, .. } = site;
        let values = values.iter().map(|units| text(py, units)).collect::<PyResult<_>>()?;
        let (value, reason) = (value.as_ref().ok().map(|units| text(py, units)).transpose()?, value.err());
        Ok(Self {
            method,
            offset,
            source,
            value,
            reason,
            values,
            influences: influences.iter().map(ToString::to_string).collect(),
        })
    }
}

#[pymethods]
impl Site {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let answer = self.value.as_ref().map(|value| value.bind(py).repr().map(|it| it.to_string())).transpose()?;
        let answer = answer.or(self.reason.clone()).unwrap_or_default();
        Ok(format!("<dexlift.Site {}@{}: {answer}>", self.method.escape_debug(), self.offset))
    }
}
