//! The instructions of CDNA's matrix core. Assumes that the processor has them.
//!
//! Every register is a VGPR here, even where the processor needs an AGPR. D is tied to C if that seems to be C's last
//! use. The guess need not be right, as the allocator copies a tied source that lives on.

use wavelift_isa::{Factor, Feature, Format, Matrix, MatrixKind, Modifiers, Processor};
use wavelift_lir::{Inst, Product, Value};
use wavelift_mir::{self as mir, Arg, File};

use crate::emitter::{Emitter, constant_arg};

pub fn select(out: &mut Emitter, inst: Inst, product: Product) {
    let context = out.context;
    let matrix = product.matrix().expect("a valid operation has a product");
    let args = context.source.args(inst);
    let addend = &args[product.addend()];

    let a = out.tuple_in(File::Vector, &args[product.factor(Factor::A)]);
    let b = out.tuple_in(File::Vector, &args[product.factor(Factor::B)]);
    let c = inline_addend(out, matrix, addend).unwrap_or_else(|| out.tuple_in(File::Vector, addend));
    let mut last_operands = [Arg::Off; 2];
    for (operand, &value) in last_operands.iter_mut().zip(&args[product.addend().end..]) {
        *operand = out.in_vgpr(value);
    }
    let d = out.define(context.source.insts[inst].results());

    let selected = if matrix.kind == MatrixKind::Sparse {
        let [indices, _] = last_operands;
        mir::Inst::new(product.opcode, &[d, a, b, indices]).tied_to(c)
    } else {
        let [a_scales, b_scales] = last_operands;
        let untied = mir::Inst::new(product.opcode, &[d, a, b, c, a_scales, b_scales]);
        if is_last_use(out, inst, addend) {
            untied.accumulating_in_place()
        } else {
            mir::Inst { clobbers_early: matrix.writes_early(), ..untied }
        }
    };
    out.push(selected.with(modifiers(product, matrix, context.processor)));
}

/// The inline constant that is in every element of C, if the instruction can take one.
fn inline_addend(out: &Emitter, matrix: Matrix, addend: &[Value]) -> Option<Arg> {
    let context = out.context;
    if matrix.kind == MatrixKind::Sparse || context.processor.has(Feature::MatrixConstantBug) {
        return None;
    }
    let ty = matrix.result_type();
    let first = &addend[..ty.dwords().into()];
    let bits = match *first {
        [low, high] => context.source.as_constant64([low, high])?,
        _ => context.constant(first[0])?.into(),
    };
    let is_splat = addend.chunks(first.len()).all(|element| element == first);
    (is_splat && ty.is_inline(bits, context.processor)).then(|| constant_arg(bits))
}

/// Whether C is in VGPRs that neither the rest of the block nor the next round of its loop reads.
pub fn is_last_use(out: &Emitter, inst: Inst, addend: &[Value]) -> bool {
    let context = out.context;
    let header = context.structure.header(out.block);
    let is_from_this_round = |value: Value| header.is_none_or(|header| context.homes[value] >= header);
    addend.iter().all(|&value| !context.is_scalar(value) && is_from_this_round(value))
        && !context.reused_addends().contains(&inst)
}

fn modifiers(product: Product, matrix: Matrix, processor: &Processor) -> Modifiers {
    let mut mods = Modifiers { cbsz: product.cbsz, abid: product.abid, ..Modifiers::default() };
    if matrix.takes_neg(processor) {
        mods.neg = product.blgp;
    } else {
        mods.blgp = product.blgp;
    }
    if product.opcode.row().format == Format::ScaledMfma {
        let [a, b] = product.scale_bytes;
        mods.op_sel = a & 1 | (b & 1) << 1;
        mods.op_sel_hi = Some(a >> 1 | b & 2).filter(|&bits| bits != 0);
    }
    mods
}
