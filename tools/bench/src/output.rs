//! Standard output, whose reader may leave before the benchmark ends.

use std::fmt::Arguments;
use std::io::{self, ErrorKind, Write};

/// Why the benchmark ends early. It returns rather than exits, so that its temporary files are removed.
pub enum Stop {
    Failed(String),
    ClosedPipe,
}

impl From<String> for Stop {
    fn from(cause: String) -> Self {
        Self::Failed(cause)
    }
}

pub fn print_line(line: Arguments) -> Result<(), Stop> {
    writeln!(io::stdout(), "{line}").map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Stop::ClosedPipe,
        _ => Stop::Failed(format!("cannot write to standard output: {error}")),
    })
}

/// As `println!`, but with an error in place of a panic.
macro_rules! say {
    ($($format:tt)*) => { $crate::output::print_line(format_args!($($format)*)) };
}
pub(crate) use say;
