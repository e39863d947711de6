//! Tells assembly from LLVM IR, where no file name does.

use wavelift_isa::Inst;

use super::cursor::Cursor;
use super::lines::Lines;

/// Whether the first statement is a directive, a label, an assignment or an instruction. No module of IR starts so.
pub fn looks_like_assembly(text: &str) -> bool {
    let Some(Ok(line)) = Lines::new(text).next() else { return false };
    let mut cursor = Cursor::new(line);
    let word = cursor.take_word();
    let is_assignment = cursor.rest().starts_with('=') && word != "source_filename" && !word.starts_with('$');
    let is_instruction = || word.contains('_') && Inst::processors_with(&word).next().is_some();
    !word.is_empty() && (word.starts_with('.') || cursor.rest().starts_with(':') || is_assignment || is_instruction())
}
