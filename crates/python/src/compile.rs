//! Compiles text, to bytes or to a report.

use std::num::NonZeroUsize;
use std::slice;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use wavelift::{ErrorKind, Options, Source};
use wavelift_cli::{Views, check_lds_fits};
use wavelift_interface::embedded::{self, Message, Refusal};

use crate::error::{diagnostics, refused};
use crate::kernel::Kernels;
use crate::policy::PythonPolicy;

/// Flags that have been read, so that Python can keep them for the next compile.
#[pyclass(frozen, module = "wavelift._native")]
pub struct Flags(Options);

#[pymethods]
impl Flags {
    #[new]
    fn new(py: Python, words: Vec<PyBackedStr>) -> PyResult<Self> {
        embedded::contain(|| embedded::options(&words)).map(Self).map_err(|refusal| refused(py, refusal))
    }
}

/// What `wavelift._compile` asks for.
#[derive(FromPyObject)]
pub struct Request<'py> {
    name: String,
    text: Bound<'py, PyBytes>,
    flags: Py<Flags>,
    policy: Option<Py<PyAny>>,
}

/// A result, and its warnings.
type Warned<'py, T> = (T, Vec<Bound<'py, PyAny>>);

impl<'py> Request<'py> {
    fn serve<T: Send>(
        self,
        work: impl Send + FnOnce(&Source, Options) -> Result<(T, Vec<Message>), Refusal>,
    ) -> PyResult<Warned<'py, T>> {
        let py = self.text.py();
        let source = Source::new(self.name, self.text.as_bytes());
        let policy = self.policy.map(|function| Arc::new(PythonPolicy::new(function)));
        let outcome = py.detach(|| {
            embedded::contain(|| {
                let mut options = self.flags.get().0.clone();
                if let Some(policy) = &policy {
                    options.custom_policy = Some(policy.clone());
                    // On the caller's thread the function is called in a fixed order, and hears Ctrl-C.
                    options.threads = Some(NonZeroUsize::MIN);
                }
                work(&source, options)
            })
        });
        if let Some(policy) = policy {
            policy.check(py)?;
        }
        let (result, warnings) = outcome.map_err(|refusal| refused(py, refusal))?;
        Ok((result, diagnostics(py, &warnings)?))
    }
}

/// The output and the kernels.
#[pyfunction]
pub fn compile(request: Request<'_>) -> PyResult<Warned<'_, (Vec<u8>, Kernels)>> {
    request.serve(|source, options| {
        let (compilation, warnings) = embedded::compile(source, &options)?;
        Ok(((compilation.bytes, Kernels(compilation.kernels)), warnings))
    })
}

/// The text, the JSON and the page of `wavelift report`.
#[pyfunction]
pub fn report(request: Request<'_>, dynamic_lds: u32) -> PyResult<Warned<'_, (String, String, String)>> {
    request.serve(|source, mut options| {
        options.report = true;
        options.dynamic_lds = dynamic_lds;
        let (compilation, warnings) = embedded::compile(source, &options)?;
        let fits = compilation.reports.iter().try_for_each(check_lds_fits);
        fits.map_err(|cause| Refusal::new(ErrorKind::Options, cause))?;
        let views = Views::new(&compilation, slice::from_ref(source), &options);
        Ok(((views.text(), views.json(), views.html()), warnings))
    })
}
