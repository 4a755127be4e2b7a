//! The native part of the Python package: a thin layer over the crate `dexlift`.

#![forbid(unsafe_code)]

mod convert;
mod errors;
mod guest;
mod hooks;
mod session;
mod vm;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::hooks::Call;
    #[pymodule_export]
    use crate::vm::{Object, Site, Vm};
}
