//! Why valid IR could not be translated.

use std::collections::BTreeMap;

use wavelift_ir::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// This compiler or this target cannot take it.
    Unsupported,
    /// The code needs more of something than there is.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// The instruction, function or variable at fault.
    pub position: Position,
    pub message: String,
    /// What else is unsupported, each kind once, in the order of the source.
    pub further: Vec<Error>,
}

impl Error {
    pub fn new(kind: ErrorKind, position: Position, message: String) -> Self {
        Self { kind, position, message, further: Vec::new() }
    }

    /// `what` is a noun phrase.
    pub fn unsupported(position: Position, what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, position, format!("unsupported: {what}"))
    }

    pub fn limit(position: Position, message: String) -> Self {
        Self::new(ErrorKind::Limit, position, message)
    }

    pub fn of_abi(position: Position, error: wavelift_abi::Error) -> Self {
        let is_limit = matches!(error, wavelift_abi::Error::Limit { .. });
        Self::new(if is_limit { ErrorKind::Limit } else { ErrorKind::Unsupported }, position, error.to_string())
    }
}

/// Collects what is unsupported, so that one compile can list it all.
#[derive(Default)]
pub struct Refusals {
    /// For each message, its first place.
    places: BTreeMap<String, Position>,
}

impl Refusals {
    /// Keeps a refusal, after which work can go on. Any other error is passed on, unless there were refusals before:
    /// those may be its cause.
    pub fn note(&mut self, mut error: Error) -> Result<(), Error> {
        if error.kind != ErrorKind::Unsupported {
            return self.check().and(Err(error));
        }
        for refusal in std::mem::take(&mut error.further).into_iter().chain([error]) {
            let place = self.places.entry(refusal.message).or_insert(refusal.position);
            *place = std::cmp::min_by_key(*place, refusal.position, |place| (place.line, place.column));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Fails with the first refusal, which has the others.
    pub fn check(&self) -> Result<(), Error> {
        let refusal =
            |(message, &place): (&String, &Position)| Error::new(ErrorKind::Unsupported, place, message.clone());
        let mut all: Vec<Error> = self.places.iter().map(refusal).collect();
        all.sort_by_key(|error| (error.position.line, error.position.column));
        let mut all = all.into_iter();
        all.next().map_or(Ok(()), |first| Err(Error { further: all.collect(), ..first }))
    }
}
