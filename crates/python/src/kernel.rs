//! Compiled kernels as dictionaries, with the fields of `wavelift.Kernel`.

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyType};
use wavelift::ParameterKind;

/// Makes the dictionaries when they are asked for, since most compiles want only the bytes.
#[pyclass(frozen, module = "wavelift._native")]
pub struct Kernels(pub Vec<wavelift::Kernel>);

#[pymethods]
impl Kernels {
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.0.iter().cloned().map(Kernel::from))?.try_iter()
    }

    /// It is pickled as a list.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyIterator>,))> {
        Ok((py.get_type::<PyList>(), (self.__iter__(py)?,)))
    }
}

#[derive(IntoPyObject)]
struct Kernel {
    name: String,
    parameters: Vec<Parameter>,
    kernarg_bytes: u32,
    kernarg_align: u32,
    max_work_group_size: u32,
    required_work_group_size: Option<(u32, u32, u32)>,
    sgprs: u32,
    vgprs: u32,
    spilled_sgprs: u32,
    spilled_vgprs: u32,
    lds_bytes: u32,
    scratch_bytes: u32,
    has_dynamic_stack: bool,
    waves_per_simd: u32,
}

#[derive(IntoPyObject)]
struct Parameter {
    name: Option<String>,
    kind: &'static str,
    offset: u32,
    size: u32,
    local_align: Option<u64>,
}

impl From<wavelift::Kernel> for Kernel {
    fn from(kernel: wavelift::Kernel) -> Self {
        Self {
            name: kernel.name,
            parameters: kernel.parameters.into_iter().map(Parameter::from).collect(),
            kernarg_bytes: kernel.kernarg_bytes,
            kernarg_align: kernel.kernarg_align,
            max_work_group_size: kernel.max_work_group_size,
            required_work_group_size: kernel.required_work_group_size.map(Into::into),
            sgprs: kernel.resources.sgprs,
            vgprs: kernel.resources.vgprs,
            spilled_sgprs: kernel.resources.spilled_sgprs,
            spilled_vgprs: kernel.resources.spilled_vgprs,
            lds_bytes: kernel.resources.lds_bytes,
            scratch_bytes: kernel.resources.scratch_bytes,
            has_dynamic_stack: kernel.resources.has_dynamic_stack,
            waves_per_simd: kernel.resources.waves_per_simd,
        }
    }
}

impl From<wavelift::Parameter> for Parameter {
    fn from(parameter: wavelift::Parameter) -> Self {
        let (kind, local_align) = match parameter.kind {
            ParameterKind::Value => ("value", None),
            ParameterKind::Buffer => ("buffer", None),
            ParameterKind::Local { align, .. } => ("local", Some(align)),
            ParameterKind::Handle(name) | ParameterKind::Hidden(name) => (name, None),
            other => unreachable!("Python has no name for {other:?}"),
        };
        Self { name: parameter.name, kind, offset: parameter.offset, size: parameter.size, local_align }
    }
}
