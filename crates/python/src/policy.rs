//! Lets a Python function be an allocation policy. It gets a copy of the problem, which it may keep.

use std::sync::OnceLock;

use pyo3::prelude::*;
use wavelift::policy::{Policy, Problem, RegisterFile, Web};

/// Which first registers a web allows repeats after this many.
const ALIGNMENT_PERIOD: u32 = 4;

/// The width, the hint, whether each of the lowest registers may be the first, and the offset and points of each stay.
type WebData = (u32, Option<u32>, Vec<bool>, Vec<(u32, u32, u32)>);

pub struct PythonPolicy {
    function: Py<PyAny>,
    /// The first exception that the function raised.
    raised: OnceLock<PyErr>,
}

impl PythonPolicy {
    pub fn new(function: Py<PyAny>) -> Self {
        Self { function, raised: OnceLock::new() }
    }

    /// Passes on what the function raised, if anything.
    pub fn check(&self, py: Python) -> PyResult<()> {
        self.raised.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }
}

impl Policy for PythonPolicy {
    /// After an exception the answer is empty, which ends the compile.
    fn assign(&self, problem: &Problem) -> Vec<u32> {
        if self.raised.get().is_some() {
            return Vec::new();
        }
        let file = if problem.file() == RegisterFile::Scalar { "scalar" } else { "vector" };
        let webs: Vec<_> = problem.webs().map(web_data).collect();
        let answer = Python::attach(|py| self.function.call1(py, (file, problem.budget(), webs))?.extract(py));
        answer.unwrap_or_else(|error| {
            self.raised.get_or_init(|| error);
            Vec::new()
        })
    }
}

fn web_data(web: Web) -> WebData {
    let allowed = (0..ALIGNMENT_PERIOD).map(|first| web.allows(first)).collect();
    let stays = web.stays().map(|stay| (stay.offset, stay.points.start, stay.points.end)).collect();
    (web.width(), web.hint(), allowed, stays)
}
