//! Makes the diagnostics and the exception that `wavelift._errors` defines.

use pyo3::prelude::*;
use wavelift::ErrorKind;
use wavelift_interface::embedded::{Message, Refusal};

const MODULE: &str = "wavelift._errors";

pub fn diagnostics<'py>(py: Python<'py>, messages: &[Message]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let diagnostic = |Message { location, cause, rendered }: &Message| {
        let line = location.map(|location| location.line);
        let column = location.map(|location| location.column);
        py.import(MODULE)?.call_method1("Diagnostic", (cause, line, column, rendered))
    };
    messages.iter().map(diagnostic).collect()
}

pub fn refused(py: Python, refusal: Refusal) -> PyErr {
    let kind = match refusal.kind {
        ErrorKind::Options => "options",
        ErrorKind::Invalid => "invalid",
        ErrorKind::Unsupported => "unsupported",
        ErrorKind::Limit => "limit",
        ErrorKind::Policy => "policy",
        _ => "internal",
    };
    exception(py, kind, &refusal.errors)
}

pub fn not_run(py: Python, error: wavelift_emu::Error) -> PyErr {
    let kind = match error {
        wavelift_emu::Error::Object(_) | wavelift_emu::Error::Unsupported(_) => "object",
        wavelift_emu::Error::Launch(_) => "launch",
        wavelift_emu::Error::Fault(_) => "fault",
    };
    exception(py, kind, &[Message::error(error)])
}

fn exception(py: Python, kind: &str, messages: &[Message]) -> PyErr {
    let instance = diagnostics(py, messages).and_then(|all| py.import(MODULE)?.call_method1("Error", (kind, all)));
    instance.map_or_else(|failure| failure, PyErr::from_value)
}
