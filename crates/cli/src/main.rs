//! The `wavelift` command.
//!
//! It keeps the system's memory allocator. mimalloc is quicker on large files, but no quicker on the usual ones, and
//! takes twice the memory.

use std::process::ExitCode;

/// Just below the largest block that glibc adapts to.
const LARGE_BLOCK_BYTES: usize = 31 << 20;

fn main() -> ExitCode {
    // Once a large block has been freed, glibc keeps freed memory of that size. Otherwise it gives each pass's tables
    // back to the system, and the next pass pays for new pages. The block is never touched.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(LARGE_BLOCK_BYTES)));
    wavelift_cli::main(std::env::args_os(), &[]).into()
}
