//! Values between the guest and Python.

use std::sync::Arc;

use dexlift::Value;
use dexlift::compiler::bytecode::Type;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::session::Session;
use crate::vm::Object;

/// Java's strings may hold lone surrogates, as encrypted ones often do, and so may Python's.
const AS_UNITS: (&str, &str) = ("utf-16-le", "surrogatepass");
/// A list may hold itself.
const DEEPEST: usize = 255;

pub fn text(py: Python<'_>, units: &[u16]) -> PyResult<Py<PyAny>> {
    let bytes: Vec<u8> = units.iter().flat_map(|unit| unit.to_le_bytes()).collect();
    Ok(PyBytes::new(py, &bytes).call_method1("decode", AS_UNITS)?.unbind())
}

pub fn to_python(py: Python<'_>, session: &Arc<Session>, value: &Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Void | Value::Null => Ok(py.None()),
        Value::Boolean(value) => value.into_py_any(py),
        Value::Char(unit) => text(py, &[*unit]),
        Value::Float(value) => value.into_py_any(py),
        Value::Double(value) => value.into_py_any(py),
        Value::String(value) => value.into_py_any(py),
        Value::Utf16(units) => text(py, units),
        Value::Bytes(bytes) => PyBytes::new(py, bytes).into_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| to_python(py, session, item)).collect::<PyResult<Vec<_>>>()?.into_py_any(py)
        }
        Value::Object(handle) => Object { handle: handle.clone(), session: session.clone() }.into_py_any(py),
        number => number.as_integer().ok_or_else(|| PyTypeError::new_err(format!("{number:?}")))?.into_py_any(py),
    }
}

/// `ty` says which of Java's types is meant, where Python has one for several.
pub fn to_value(object: &Bound<'_, PyAny>, ty: Option<&Type>) -> PyResult<Value> {
    nested(object, ty, 0)
}

fn nested(object: &Bound<'_, PyAny>, ty: Option<&Type>, depth: usize) -> PyResult<Value> {
    let descriptor = ty.map_or("", Type::descriptor);
    let is_number = object.is_instance_of::<PyInt>() || object.is_instance_of::<PyFloat>();
    Ok(match descriptor {
        _ if depth > DEEPEST => return Err(PyValueError::new_err("the list is nested too deeply")),
        _ if object.is_none() => Value::Null,
        _ if object.is_instance_of::<PyBool>() => Value::Boolean(object.extract()?),
        "F" | "Ljava/lang/Float;" if is_number => Value::Float(object.extract()?),
        "D" | "Ljava/lang/Double;" if is_number => Value::Double(object.extract()?),
        _ if object.is_instance_of::<PyFloat>() => Value::Double(object.extract()?),
        _ if is_number => object.extract().map(Value::Int).or_else(|_| object.extract().map(Value::Long))?,
        _ if object.is_instance_of::<PyString>() => {
            let bytes: Vec<u8> = object.call_method1("encode", AS_UNITS)?.extract()?;
            let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
            match (descriptor, &units[..]) {
                ("C" | "Ljava/lang/Character;", &[unit]) => Value::Char(unit),
                ("[C", _) => Value::Array(units.into_iter().map(Value::Char).collect()),
                _ => Value::from_utf16(units),
            }
        }
        _ if object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyByteArray>() => {
            Value::Bytes(object.extract()?)
        }
        _ if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() => {
            let element = ty.and_then(Type::component);
            Value::Array(
                object.try_iter()?.map(|item| nested(&item?, element.as_ref(), depth + 1)).collect::<PyResult<_>>()?,
            )
        }
        _ if let Ok(object) = object.cast::<Object>() => Value::Object(object.get().handle.clone()),
        _ => return Err(PyTypeError::new_err(format!("Java has no value for a {}", object.get_type().name()?))),
    })
}
