//! Assembles and disassembles GCN code in LLVM's syntax, with the instruction tables that the printer uses.
//!
//! There are two layers. The lower, `read`, turns a text into instructions and labels: it expands macros, follows
//! conditions and evaluates expressions. [`InlineAssembler`] offers it alone, for a piece of a function. Above it,
//! [`assemble()`] adds sections, data, symbols, descriptors and metadata, and gives the contents of an object file.
//! [`disassemble()`] is the way back.
//!
//! No instruction's size depends on a later label, so one pass places everything, and fixups do the rest.

mod assemble;
mod disassemble;
mod error;
mod inline;
mod limits;
mod read;
mod spelling;
pub mod template;

pub use assemble::{Assembled, assemble, assemble_for};
pub use disassemble::disassemble;
pub use error::{Error, ErrorKind, Position, Warning};
pub use inline::InlineAssembler;
pub use read::looks_like_assembly;
