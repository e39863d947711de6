//! What `!range` and the `range` attribute tell of a result.

use wavelift_ir::{self as ir, ValueRange};
use wavelift_lir::{Def, Facts, Inst, Op, Words};

use crate::emitter::Emitter;
use crate::frame::Frame;

/// Records the range in the known bits of the words that the instruction made, from `first_new` on.
pub fn apply_range(out: &mut Emitter, frame: &Frame, inst: ir::Inst, first_new: Inst, words: &mut Words) {
    let Some(ValueRange { start, end }) = frame.function.range(inst) else { return };
    let ty = frame.function.result_type(inst);
    let width = out.layout.width(ty);
    if start >= end || width == 1 || out.layout.element_count(ty) > 1 || !out.trusts_promises() {
        return;
    }
    let max = end - 1;
    if start == max {
        *words = out.builder.constant_words(start.into(), words.len());
        return;
    }
    let function = &mut *out.builder.function;
    let word_maxima = if max > u32::MAX.into() { [u32::MAX.into(), max >> 32] } else { [max, 0] };
    for (&word, max) in words.iter().zip(word_maxima) {
        let Def::Result(source) = function.values[word].def else { continue };
        // Only a load leaves the bits above a narrow integer defined.
        let is_whole = width.is_multiple_of(32)
            || matches!(function.insts[source].op, Op::Load(access) if 8 * u32::from(access.bytes) == width);
        if source >= first_new && is_whole {
            function.strengthen_facts(word, Facts::at_most(max, 0, 32));
        }
    }
}
