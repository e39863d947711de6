//! Lets an instruction read the high half of a VGPR itself, by `op_sel`.

use wavelift_isa::{Feature, Format, Modifiers, Row, Type};

use super::source::Source;
use crate::emitter::Emitter;

/// Replaces each 16-bit float that was shifted down from a high half by its whole dword.
#[inline]
pub fn fold_high_halves(out: &Emitter, row: &Row, sources: &mut [Source], mods: &mut Modifiers) {
    let context = out.context;
    // Elsewhere, `llvm-mc` could not read the short form of the result.
    if !context.processor.has(Feature::True16Syntax) || row.format == Format::Vop3p {
        return;
    }
    for (index, source) in sources.iter_mut().enumerate().filter(|(_, source)| source.ty == Type::F16) {
        let (dword, is_high) = context.source.half_of(source.words[0]);
        if is_high && !context.is_scalar(dword) && row.half_operands >> index & 1 != 0 {
            source.words[0] = dword;
            mods.op_sel |= 1 << index;
        }
    }
}
