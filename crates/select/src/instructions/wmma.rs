//! RDNA's products of matrices. Assumes that the processor has them.
//!
//! Ensures that D shares no register with A, B or the indices, which the instruction goes on reading while it writes.

use smallvec::SmallVec;
use wavelift_isa::Opcode::v_mov_b32;
use wavelift_isa::{Factor, Modifiers, Wmma};
use wavelift_lir::{Inst, Product, Value};
use wavelift_mir::{self as mir, Arg, File, Var};

use super::matrix::is_last_use;
use crate::emitter::Emitter;

pub fn select(out: &mut Emitter, inst: Inst, product: Product, wmma: Wmma) {
    let args = out.context.source.args(inst);
    let addend = &args[product.addend()];
    let reads_result = product.opcode.row().operands()[0].is_read;
    let is_inline = !reads_result && addend.iter().all(|&word| word == Value::ZERO);
    let c = if is_inline { Arg::ZERO } else { out.tuple_in(File::Vector, addend) };
    let is_in_place = reads_result || is_last_use(out, inst, addend);

    let overwritten = if is_in_place { c } else { Arg::Off };
    let sources = [product.factor(Factor::A), product.factor(Factor::B), product.addend().end..args.len()];
    let [a, b, indices] = sources.map(|range| apart_from(out, &args[range], overwritten));
    let d = out.define(out.context.source.insts[inst].results());

    let selected = match mir::Inst::new(product.opcode, &[d, a, b, if wmma.is_sparse { indices } else { c }]) {
        untied if wmma.is_sparse => untied.tied_to(c),
        untied if is_in_place => untied.accumulating_in_place(),
        untied => mir::Inst { clobbers_early: true, ..untied },
    };
    let op_sel = if product.uses_high_halves { Modifiers::HIGH_ADDEND } else { 0 };
    out.push(selected.with(Modifiers {
        neg: product.signed_factors,
        op_sel,
        clamp: product.clamp,
        ..Modifiers::default()
    }));
}

/// The dwords in VGPRs, of which none is one of `others`.
fn apart_from(out: &mut Emitter, words: &[Value], others: Arg) -> Arg {
    let tuple = out.tuple_in(File::Vector, words);
    let mut vars = SmallVec::<[Var; 8]>::from_slice(out.function.vars(&tuple));
    for var in &mut vars {
        if out.function.vars(&others).contains(var) {
            let copy = out.function.new_var(File::Vector);
            out.emit(v_mov_b32, &[copy.into(), Arg::Var(*var)]);
            *var = copy;
        }
    }
    out.function.tuple(&vars)
}
