//! The wavelift command.
fn main() {}
