//! Python functions as hooks. Each call runs on a thread of its own, since Python cannot run on the guest's stack. The
//! guest's thread meanwhile does what the function asks for.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Weak};

use dexlift::compiler::bytecode::Type;
use dexlift::{Error, Method, Value};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::convert::{to_python, to_value};
use crate::errors;
use crate::session::Session;

type Request = Box<dyn FnOnce(&mut dexlift::Call<'_, '_>) + Send>;

/// The way from a hook's function to the guest's thread. `None` on it says that the function has ended.
#[derive(Clone)]
pub struct Line(Sender<Option<Request>>);

thread_local! {
    static CURRENT: RefCell<Option<(Weak<Session>, Line)>> = const { RefCell::new(None) };
}

/// The line of the hook that this thread is running for a session, if it is running one.
pub fn current(session: &Session) -> Option<Line> {
    CURRENT
        .with_borrow(|current| current.clone().filter(|(owner, _)| std::ptr::eq(owner.as_ptr(), session)))
        .map(|it| it.1)
}

impl Line {
    pub fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut dexlift::Call<'_, '_>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, answer) = mpsc::channel();
        self.0.send(Some(Box::new(move |call| drop(sender.send(work(call)))))).ok();
        let answer = py.detach(move || answer.recv()).map_err(|_| PyRuntimeError::new_err("this call has ended"))?;
        answer.map_err(|error| errors::to_python(py, error))
    }
}

/// A value with what Python was given for it. If that comes back, so does the value, and the guest keeps its own object.
type Shown = (Value, Py<PyAny>);

/// One call of a hooked method.
#[pyclass(frozen, module = "dexlift")]
pub struct Call {
    /// The receiver, if there is one, and then the arguments. `proceed` passes on what is put here.
    #[pyo3(get)]
    arguments: Py<PyList>,
    target: Method,
    session: Arc<Session>,
    line: Line,
    shown: Mutex<Vec<Shown>>,
    result: Mutex<Option<Shown>>,
}

#[pymethods]
impl Call {
    /// The method, as `La/b/C;->f(I)I`.
    #[getter]
    fn method(&self) -> String {
        self.target.to_string()
    }

    /// Runs the method's own code, and gives its result.
    fn proceed(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let arguments = self.values(py)?;
        let (result, arguments) = self.line.ask(py, |call| {
            call.arguments = arguments;
            Ok((call.proceed()?, call.arguments.clone()))
        })?;
        self.show(py, arguments)?;
        let object = to_python(py, &self.session, &result)?;
        *self.result.lock() = Some((result, object.clone_ref(py)));
        Ok(object)
    }
}

impl Call {
    fn show(&self, py: Python<'_>, arguments: Vec<Value>) -> PyResult<()> {
        let objects =
            arguments.iter().map(|value| to_python(py, &self.session, value)).collect::<PyResult<Vec<_>>>()?;
        self.arguments.bind(py).set_slice(0, usize::MAX >> 1, PyList::new(py, &objects)?.as_any())?;
        *self.shown.lock() = arguments.into_iter().zip(objects).collect();
        Ok(())
    }

    fn values(&self, py: Python<'_>) -> PyResult<Vec<Value>> {
        let (arguments, shown) = (self.arguments.bind(py), std::mem::take(&mut *self.shown.lock()));
        let (parameters, mut earlier) = (self.target.parameters(), shown.iter());
        let receiver = (shown.len() > parameters.len()).then_some(self.target.class());
        let mut types = receiver.into_iter().chain(parameters);
        let values = arguments.iter().map(|object| restored(&object, earlier.next(), types.next())).collect();
        *self.shown.lock() = shown;
        values
    }
}

fn restored(object: &Bound<'_, PyAny>, shown: Option<&Shown>, ty: Option<&Type>) -> PyResult<Value> {
    match shown {
        // A list may have been changed in place.
        Some((value, given)) if object.is(given) && !object.is_instance_of::<PyList>() => Ok(value.clone()),
        _ => to_value(object, ty),
    }
}

/// Runs a hook's function for one call.
pub fn run(session: &Weak<Session>, function: &Py<PyAny>, call: &mut dexlift::Call<'_, '_>) -> Result<Value, Error> {
    let (sender, requests) = mpsc::channel();
    let (method, arguments, line) = (call.method(), call.arguments.clone(), Line(sender));
    let in_python = move || {
        CURRENT.set(Some((session.clone(), line.clone())));
        let outcome = Python::try_attach(|py| {
            let session = session.upgrade().ok_or(Error::Cancelled)?;
            apply(py, &session, &line, function, (method, arguments))
                .map_err(|error| errors::to_guest(py, &session, error))
        });
        line.0.send(None).ok();
        outcome.unwrap_or(Err(Error::Cancelled))
    };
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, in_python);
        let worker = worker.map_err(|error| Error::Setup(format!("no thread for a hook: {error}")))?;
        requests.into_iter().map_while(|request| request).for_each(|request| request(call));
        let (result, arguments) = worker.join().unwrap_or(Err(Error::Cancelled))?;
        call.arguments = arguments;
        Ok(result)
    })
}

/// Gives the function's result, and the arguments as it has left them.
fn apply(
    py: Python<'_>,
    session: &Arc<Session>,
    line: &Line,
    function: &Py<PyAny>,
    (target, given): (Method, Vec<Value>),
) -> PyResult<(Value, Vec<Value>)> {
    let (arguments, (shown, result)) = (PyList::empty(py).unbind(), Default::default());
    let call = Bound::new(py, Call { arguments, target, session: session.clone(), line: line.clone(), shown, result })?;
    call.get().show(py, given)?;
    let (answer, call) = (function.bind(py).call1((&call,))?, call.get());
    let proceeded = call.result.lock().take();
    Ok((restored(&answer, proceeded.as_ref(), Some(&call.target.reference().proto.result))?, call.values(py)?))
}
