//! Errors between the guest and Python.

use dexlift::{Error, Exception};
use pyo3::exceptions::{PyKeyboardInterrupt, PyLookupError, PyRuntimeError, PyTimeoutError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::session::Session;

/// The `_original` of a `JavaException`.
#[pyclass(frozen)]
struct Original(Exception);

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("dexlift.errors")?.getattr(name)
}

pub fn to_python(py: Python<'_>, error: Error) -> PyErr {
    let text = error.to_string();
    match error {
        Error::Exception(exception) => java_exception(py, &exception).unwrap_or_else(|failure| failure),
        Error::Exit(status) => {
            class(py, "Exit").and_then(|it| it.call1((status,))).map_or_else(|it| it, PyErr::from_value)
        }
        Error::Input(_) | Error::Setup(_) => PyValueError::new_err(text),
        Error::Lookup { .. } => PyLookupError::new_err(text),
        Error::Argument(_) => PyTypeError::new_err(text),
        Error::Timeout => PyTimeoutError::new_err(text),
        Error::Cancelled => PyKeyboardInterrupt::new_err(text),
        _ => PyRuntimeError::new_err(text),
    }
}

fn java_exception(py: Python<'_>, exception: &Exception) -> PyResult<PyErr> {
    let object = class(py, "JavaException")?.call1((exception.class(), exception.message(), exception.frames()))?;
    object.setattr("_original", Original(exception.clone()))?;
    let error = PyErr::from_value(object);
    if let Some(cause) = exception.cause() {
        error.set_cause(py, Some(java_exception(py, cause)?));
    }
    Ok(error)
}

/// A `JavaException` from a hook is thrown to the guest. Anything else ends the call, where the guest cannot catch it.
pub fn to_guest(py: Python<'_>, session: &Session, error: PyErr) -> Error {
    let as_java = || -> PyResult<Option<Exception>> {
        let object = error.value(py);
        if !object.is_instance(&class(py, "JavaException")?)? {
            return Ok(None);
        }
        if let Ok(original) = object.getattr("_original")?.cast::<Original>() {
            return Ok(Some(original.get().0.clone()));
        }
        let (name, message): (String, Option<String>) =
            (object.getattr("class_name")?.extract()?, object.getattr("message")?.extract()?);
        Ok(Some(Exception::new(name, message.unwrap_or_default())))
    };
    if let Ok(Some(exception)) = as_java() {
        return Error::Exception(exception);
    }
    session.hook_failure.lock().get_or_insert(error);
    session.canceller.cancel();
    Error::Cancelled
}
