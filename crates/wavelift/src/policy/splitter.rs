//! Your own choice of where to split live ranges.

use std::fmt;
use std::sync::Arc;

use wavelift_codegen::regalloc;

use super::code::{Code, Instruction, Value};

/// Your own way to split live ranges, for [`Options::custom_splitter`](crate::Options::custom_splitter).
pub trait Splitter: Send + Sync {
    /// Returns the splits to make before anything is spilled, in any order.
    ///
    /// Each value must be [live before](Value::is_live_before) its instruction, and must not be
    /// [pinned](Value::is_pinned). Otherwise the compilation ends with
    /// [`ErrorKind::Policy`](crate::ErrorKind::Policy).
    ///
    /// It is called at least once for the VGPRs and for the SGPRs of each function, and never for AGPRs. As with
    /// [`Policy::assign`](super::Policy::assign), calls come from several threads, and a panic passes on.
    fn split(&self, code: &Code) -> Vec<Split>;
}

impl fmt::Debug for dyn Splitter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Splitter")
    }
}

/// A copy of a value into a new one, which is then spilled and given a register on its own.
///
/// The uses that the copy dominates read the new value, and the others keep the old one. A copy is left out if it
/// dominates no use, or if both values get one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split(regalloc::Split);

impl Split {
    /// Copies the value just before the instruction. Both must be from the [`Code`] of the current call.
    pub fn new(value: Value, before: Instruction) -> Self {
        Self(regalloc::Split { var: value.var, before: before.id })
    }
}

pub(crate) fn adapt_splitter(splitter: Arc<dyn Splitter>) -> regalloc::Splitter {
    regalloc::Splitter(Arc::new(move |view| splitter.split(&Code::new(view)).iter().map(|split| split.0).collect()))
}
