//! Turns the errors of the inner crates into the public [`Error`].
//!
//! Ensures that each has a kind, the file's name from the options, and its place where that is known.

use wavelift_abi::TargetError;
use wavelift_codegen as codegen;
use wavelift_ir::{self as ir, Module, Position};
use wavelift_object::WriteError;

use crate::{Diagnostic, Error, ErrorKind, Location, Options, disagreement};

impl Options {
    pub(crate) fn diagnostic(&self, Position { line, column }: Position, message: impl ToString) -> Diagnostic {
        let location = (line > 0).then_some(Location { line, column });
        Diagnostic { file: self.file_name.clone(), location, message: message.to_string() }
    }

    pub(crate) fn error(&self, kind: ErrorKind, position: Position, message: impl ToString) -> Error {
        Error { kind, diagnostic: self.diagnostic(position, message), further: Vec::new() }
    }

    pub(crate) fn parse_error(&self, rejection: &ir::Rejection) -> Error {
        let error = &rejection.error;
        let kind = match error.kind() {
            ir::ErrorKind::Syntax | ir::ErrorKind::Name | ir::ErrorKind::Type | ir::ErrorKind::Structure => {
                ErrorKind::Invalid
            }
            ir::ErrorKind::Limit => ErrorKind::Limit,
            ir::ErrorKind::Unsupported => ErrorKind::Unsupported,
        };
        let further = rejection.further.iter().map(|other| self.diagnostic(other.position(), other.message()));
        Error { further: further.collect(), ..self.error(kind, error.position(), error.message()) }
    }

    pub(crate) fn target_error(&self, module: &Module, error: &TargetError) -> Error {
        let from_options = match error {
            TargetError::NoProcessor | TargetError::Family { .. } => true,
            TargetError::Triple(_) | TargetError::UnknownArchitecture(_) => self.triple.is_some(),
            TargetError::OutsideTriple { .. } => self.triple.is_some() && self.processor.is_some(),
            TargetError::UnknownProcessor(_) | TargetError::TargetId { .. } | TargetError::RepeatedInTargetId(_) => {
                self.processor.is_some()
            }
            TargetError::Feature(feature) => self.features.contains(feature),
            TargetError::Version(_) => self.code_object_version.is_some(),
            TargetError::NotInVersion2 { .. } | TargetError::GenericNeedsVersion6(_) => {
                self.processor.is_some() && self.code_object_version.is_some()
            }
            TargetError::MixedProcessors(..) | TargetError::MixedFeature(_) | TargetError::AgainstModuleFlag(_) => {
                false
            }
        };
        if let TargetError::MixedProcessors(..) = error
            && let Some((position, message)) = disagreement::of_processors(module)
        {
            return self.error(ErrorKind::Invalid, position, message);
        }
        let kind = if from_options { ErrorKind::Options } else { ErrorKind::Unsupported };
        let is_about_triple = matches!(
            error,
            TargetError::Triple(_)
                | TargetError::UnknownArchitecture(_)
                | TargetError::Family { .. }
                | TargetError::OutsideTriple { .. }
        );
        let position =
            if is_about_triple && self.triple.is_none() { module.triple_position } else { Position::default() };
        self.error(kind, position, error)
    }

    pub(crate) fn codegen_error(&self, error: codegen::Error) -> Error {
        let kind = match error.kind {
            codegen::ErrorKind::Invalid => ErrorKind::Invalid,
            codegen::ErrorKind::Unsupported => ErrorKind::Unsupported,
            codegen::ErrorKind::Limit => ErrorKind::Limit,
            codegen::ErrorKind::Options => ErrorKind::Options,
            codegen::ErrorKind::Policy => ErrorKind::Policy,
            codegen::ErrorKind::Internal => ErrorKind::Internal,
        };
        let further = error.further.into_iter().map(|other| self.diagnostic(other.position, other.message));
        Error { further: further.collect(), ..self.error(kind, error.position, error.message) }
    }

    pub(crate) fn write_error(&self, module: &Module, error: &WriteError) -> Error {
        let (kind, name) = match error {
            WriteError::Encode { function, .. } => (ErrorKind::Internal, function),
            WriteError::Symbol { name, .. } => (ErrorKind::Unsupported, name),
        };
        let globals = module.globals.values().map(|global| (&global.name, global.position));
        let mut symbols = globals.chain(module.functions.values().map(|function| (&function.name, function.position)));
        self.error(
            kind,
            symbols.find(|(known, _)| *known == name).map(|(_, position)| position).unwrap_or_default(),
            error,
        )
    }
}
