//! Times wavelift beside llc.
fn main() {}
