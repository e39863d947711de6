//! `wavelift._native`, on which the Python package is built. `python/wavelift/_native.pyi` has its types.
//!
//! It takes and gives plain data, so it needs no `unsafe` code. All work runs without the GIL, and a panic in it comes
//! back as `wavelift.Error`.

#![cfg(feature = "extension")]

mod compile;
mod error;
mod kernel;
mod policy;
mod run;

/// The system's allocator takes an eighth of a compile, and the JITs leave its heap fragmented.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::compile::{Flags, compile, report};
    #[pymodule_export]
    use crate::run::{CodeObject, lanes, lds_bytes};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_STEPS: u64 = wavelift_emu::Launch::DEFAULT_MAX_STEPS;
    #[pymodule_export]
    const DYNAMIC_STACK: u32 = wavelift_emu::Launch::DEFAULT_DYNAMIC_STACK;

    #[pyfunction]
    fn command(py: Python, command_line: Vec<OsString>, restart: Vec<OsString>) -> u8 {
        py.detach(|| wavelift_cli::main(command_line.into_iter(), &restart))
    }
}
