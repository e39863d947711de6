//! Tells assembly from LLVM IR, where no file name does.

use wavelift_isa::Inst;

use super::cursor::Cursor;
use super::lines::Lines;

/// Whether the first statement is a directive, a label, an assignment or an instruction. No module of IR starts so.
pub fn looks_like_assembly(text: &str) -> bool {
    let Some(Ok(line)) = Lines::new(text).next() else { return false };
    let mut cursor = Cursor::new(line);
    let word = cursor.take_word();
    if cursor.rest().starts_with('=') {
        return !word.is_empty() && word != "source_filename" && !word.starts_with('$');
    }
    // The tables of mnemonics take longer to build than a kernel to compile, and no other first word of IR has a `_`.
    let is_instruction = || word.contains('_') && Inst::processors_with(&word).next().is_some();
    !word.is_empty() && (word.starts_with('.') || cursor.rest().starts_with(':') || is_instruction())
}
