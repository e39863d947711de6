//! Products of matrices. Each intrinsic is one instruction of the matrix core.

use wavelift_ir::{Intrinsic, Operand};
use wavelift_isa::{Factor, MatrixKind, Opcode};
use wavelift_lir::{Op, Product, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let Intrinsic::Mfma(intrinsic) = call.intrinsic else { return Err(call.refuse_unknown(out)) };
    let Some(opcode) = out.builder.processor.same_product(intrinsic.opcode()) else {
        return Err(call.refuse_lacking(out, intrinsic.opcode().name()));
    };
    let field = |index| call.immediate(index) as u8;
    let plain = Product::new(opcode);
    let (product, last_operands) = match intrinsic.matrix().kind {
        MatrixKind::Dense => (Product { cbsz: field(3), abid: field(4), blgp: field(5), ..plain }, vec![]),
        MatrixKind::Sparse => (Product { cbsz: field(4), abid: field(5), ..plain }, vec![call.operands[3]]),
        MatrixKind::MixedFormats => with_formats(out, call, opcode),
    };

    let mut args = Words::new();
    for (index, factor) in [(0, Factor::A), (1, Factor::B)] {
        // A narrow format may come in a vector that is longer than it needs.
        args.extend_from_slice(&call.get_packed(out, index)?[..product.factor(factor).len()]);
    }
    args.extend(call.get_packed(out, 2)?);
    args.extend(call.get_dwords(out, &last_operands)?);
    let packed = out.builder.push_for_results(Op::Matrix(product), &args);
    Ok(out.unpack(&packed, call.result))
}

/// The operation for a scaled intrinsic, and its scales. As in LLVM, two constant zeros ask for no scaling.
fn with_formats(out: &Emitter, call: &Call, opcode: Opcode) -> (Product, Vec<Operand>) {
    let field = |index| call.immediate(index) as u8;
    let product = Product { cbsz: field(3), blgp: field(4), ..Product::new(opcode) };
    let scales = vec![call.operands[6], call.operands[8]];
    let is_unscaled = scales.iter().all(|&scale| call.frame.module.as_int(scale) == Some(0));
    match out.builder.processor.unscaled_product(opcode) {
        Some(opcode) if is_unscaled => (Product { opcode, ..product }, Vec::new()),
        _ => (Product { scale_bytes: [field(5), field(7)], ..product }, scales),
    }
}
