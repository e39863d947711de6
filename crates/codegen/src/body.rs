//! One function's code between two passes, and the check of it.

use std::fmt::{self, Display};

use wavelift_finish::{self as finish, Code};
use wavelift_isa::{Listing, Processor};
use wavelift_lir as lir;
use wavelift_mir::{self as mir, Scope};
use wavelift_text::Error;

use crate::low_passes::LowFunction;

/// A representation, and the invariants that hold in it. They are in the order of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    LowIr(lir::Stage),
    MachineIr(mir::Stage),
    /// Instructions in blocks.
    Code,
    /// Instructions in one list, with every branch in range.
    Listing,
}

pub(crate) enum Body {
    /// It is still in the module.
    Source,
    LowIr(Box<LowFunction>),
    MachineIr(Box<mir::Function>),
    Code(Code),
    Listing(Listing),
}

impl Body {
    /// For finished code that was read from text, `lines` has the line of each instruction.
    pub fn verify(&self, form: Form, scope: &Scope, lines: &[u32]) -> Result<(), Error> {
        let processor = scope.target.processor;
        let locate = |fault: finish::Fault| Error::on_line(lines.get(fault.index).copied().unwrap_or(0), fault.message);
        match (self, form) {
            (Self::LowIr(low), Form::LowIr(stage)) => {
                let Scope { target, interface, symbol_count } = *scope;
                lir::verify(&low.function, stage, &lir::Scope { target, interface, symbol_count })
            }
            (Self::MachineIr(function), Form::MachineIr(stage)) => mir::verify(function, stage, scope),
            (Self::Code(code), Form::Code) => finish::verify_code(code, processor, scope.symbol_count).map_err(locate),
            (Self::Listing(listing), Form::Listing) => {
                finish::verify_listing(listing, processor, scope.symbol_count).map_err(locate)
            }
            _ => Err(Error::on_line(0, format_args!("the code is not in the form {form:?}"))),
        }
    }

    /// The text between the braces of a function.
    pub fn display(&self, processor: &Processor) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Source => Ok(()),
            Self::LowIr(low) => low.function.display().fmt(f),
            Self::MachineIr(function) => function.display().fmt(f),
            Self::Code(code) => finish::display_listing(&code.to_listing(), processor).fmt(f),
            Self::Listing(listing) => finish::display_listing(listing, processor).fmt(f),
        })
    }
}
