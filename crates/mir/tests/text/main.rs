//! The text form and the verifier.

mod parser;
mod support;
mod verifier;
