//! The text form and the verifier.

mod parser;
mod round_trip;
mod support;
mod verifier;
