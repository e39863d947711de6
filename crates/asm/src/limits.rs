//! What bounds the time and the memory that a short text can ask for. `docs/assembler.md` lists these.

/// Lines that all macros and repeats together may give.
pub const EXPANDED_LINES: u64 = 1 << 20;
/// The same in bytes.
pub const EXPANDED_BYTES: u64 = 64 << 20;
/// Macros and repeats inside each other.
pub const EXPANSION_DEPTH: usize = 100;
/// Brackets and signs inside each other.
pub const EXPRESSION_DEPTH: usize = 200;
/// Operations in all evaluations together. A symbol that has no value yet is evaluated again at each use.
pub const EVALUATION_STEPS: u64 = 1 << 27;
/// The sizes of all sections together.
pub const OUTPUT_BYTES: u64 = 256 << 20;
/// Each can bring a group and a table of relocations, and ELF numbers 65,280 sections in the plain way.
pub const SECTIONS: usize = 20_000;
/// Symbols, and separately the places that wait for a value.
pub const ENTRIES: usize = 1 << 21;
pub const MACRO_PARAMETERS: usize = 256;
pub const WARNINGS: usize = 100;
