//! A compilation or a refusal, laid out for C. It owns every string that its records point to, and never changes.

use std::ffi::c_char;
use std::ptr;

use wavelift::{Compilation, ErrorKind};
use wavelift_interface::embedded::{self, Message, Refusal};

use crate::records::{Diagnostic, Kernel, Parameter, ParameterKind, Status};

/// What a compile gave.
pub struct Outcome {
    status: Status,
    /// With a zero byte after the output.
    bytes: Option<Vec<u8>>,
    diagnostics: Vec<Diagnostic>,
    kernels: Vec<(Kernel, Vec<Parameter>)>,
    /// The bytes of a vector stay where they are when it moves.
    strings: Vec<Vec<u8>>,
}

impl Outcome {
    /// A panic in `compile` gives [`Status::Internal`].
    pub(crate) fn of(compile: impl FnOnce() -> Result<(Compilation, Vec<Message>), Refusal>) -> Self {
        let outcome = embedded::contain(|| {
            let (compilation, warnings) = compile()?;
            let mut outcome = Self::new(Status::Ok, &warnings);
            for kernel in &compilation.kernels {
                outcome.add_kernel(kernel);
            }
            outcome.bytes = Some(terminated(compilation.bytes));
            Ok(outcome)
        });
        outcome.unwrap_or_else(|refusal| Self::new(status(refusal.kind), &refusal.errors))
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    /// The start and the length of the output. The pointer also reaches the zero after it.
    pub(crate) fn bytes(&self) -> Option<(*const u8, usize)> {
        self.bytes.as_ref().map(|bytes| (bytes.as_ptr(), bytes.len() - 1))
    }

    pub(crate) fn diagnostic(&self, index: usize) -> Option<&Diagnostic> {
        self.diagnostics.get(index)
    }

    pub(crate) fn kernel(&self, index: usize) -> Option<&Kernel> {
        self.kernels.get(index).map(|(kernel, _)| kernel)
    }

    pub(crate) fn parameter(&self, kernel: usize, index: usize) -> Option<&Parameter> {
        self.kernels.get(kernel).and_then(|(_, parameters)| parameters.get(index))
    }

    fn new(status: Status, messages: &[Message]) -> Self {
        let mut outcome =
            Self { status, bytes: None, diagnostics: Vec::new(), kernels: Vec::new(), strings: Vec::new() };
        for message in messages {
            let diagnostic = Diagnostic {
                message: outcome.keep(&message.cause),
                rendered: outcome.keep(&message.rendered),
                line: message.location.map_or(0, |location| location.line),
                column: message.location.map_or(0, |location| location.column),
            };
            outcome.diagnostics.push(diagnostic);
        }
        outcome
    }

    fn add_kernel(&mut self, kernel: &wavelift::Kernel) {
        let parameters = kernel.parameters.iter().map(|parameter| self.parameter_record(parameter)).collect();
        let record = Kernel {
            name: self.keep(&kernel.name),
            kernarg_bytes: kernel.kernarg_bytes,
            kernarg_align: kernel.kernarg_align,
            max_work_group_size: kernel.max_work_group_size,
            required_work_group_size: kernel.required_work_group_size.unwrap_or_default(),
            lds_bytes: kernel.resources.lds_bytes,
            scratch_bytes: kernel.resources.scratch_bytes,
            has_dynamic_stack: kernel.resources.has_dynamic_stack,
            sgprs: kernel.resources.sgprs,
            vgprs: kernel.resources.vgprs,
            waves_per_simd: kernel.resources.waves_per_simd,
        };
        self.kernels.push((record, parameters));
    }

    fn parameter_record(&mut self, parameter: &wavelift::Parameter) -> Parameter {
        let (kind, role, local_align) = match parameter.kind {
            wavelift::ParameterKind::Value => (ParameterKind::Value, None, 0),
            wavelift::ParameterKind::Buffer => (ParameterKind::Buffer, None, 0),
            wavelift::ParameterKind::Local { align, .. } => (ParameterKind::Local, None, align),
            wavelift::ParameterKind::Handle(role) => (ParameterKind::Handle, Some(role), 0),
            wavelift::ParameterKind::Hidden(role) => (ParameterKind::Hidden, Some(role), 0),
            other => unreachable!("the header has no name for {other:?}"),
        };
        Parameter {
            name: parameter.name.as_deref().map_or(ptr::null(), |name| self.keep(name)),
            role: role.map_or(ptr::null(), |role| self.keep(role)),
            local_align,
            kind,
            offset: parameter.offset,
            size: parameter.size,
        }
    }

    /// A C string that lasts as long as this does. A zero in the text would cut it short, so it is spelt as in the IR.
    fn keep(&mut self, text: &str) -> *const c_char {
        let string = terminated(text.replace('\0', "\\00").into_bytes());
        let start = string.as_ptr().cast();
        self.strings.push(string);
        start
    }
}

fn terminated(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.push(0);
    bytes
}

fn status(kind: ErrorKind) -> Status {
    match kind {
        ErrorKind::Options => Status::WrongCall,
        ErrorKind::Invalid => Status::Invalid,
        ErrorKind::Unsupported => Status::Unsupported,
        ErrorKind::Limit => Status::Limit,
        _ => Status::Internal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_internal_error_with_its_cause() {
        let outcome = Outcome::of(|| panic!("a zero\0byte"));
        assert_eq!((outcome.status(), outcome.bytes()), (Status::Internal, None));
        assert_eq!(outcome.diagnostic(0).unwrap().message, outcome.strings[0].as_ptr().cast());
        assert_eq!(outcome.strings[0], b"wavelift panicked, which is a bug: a zero\\00byte\0");
    }
}
