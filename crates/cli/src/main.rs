//! The `wavelift` command.
//!
//! It keeps the system's memory allocator. mimalloc is quicker on large files, but slower to start, and most are small.

use std::process::ExitCode;

fn main() -> ExitCode {
    wavelift_cli::main(std::env::args_os(), &[]).into()
}
