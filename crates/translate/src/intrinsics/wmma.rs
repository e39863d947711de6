//! RDNA's products of matrices. Each intrinsic is the instruction of its name.
//!
//! One intrinsic serves gfx11 and gfx12 and both sizes of wave, whose operands differ. So the types must be those of
//! the processor and the function at hand.

use wavelift_isa::{Factor, Opcode};
use wavelift_lir::{Op, Product, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    // A result of 16 bits always keeps the other halves of C, which is all that `tied` asks for.
    let name = call.intrinsic.name().trim_end_matches(".tied").replace("llvm.amdgcn", "v").replace('.', "_");
    let mut rows = ["", "_gfx11"].into_iter().filter_map(|suffix| Opcode::from_name(&format!("{name}{suffix}")));
    let opcode =
        rows.find(|&opcode| out.builder.processor.supports(opcode)).ok_or_else(|| call.refuse_lacking(out, &name))?;

    let (operands, flags) = call.values_and_flags();
    let mut product = Product { wave_size: out.context.interface.wave_size, ..Product::new(opcode) };
    match flags[..] {
        [is_a_signed, is_b_signed, clamp] => {
            product.signed_factors = u8::from(is_a_signed) | u8::from(is_b_signed) << 1;
            product.clamp = clamp;
        }
        [is_high] => product.uses_high_halves = is_high,
        _ => {}
    }
    if !product.is_valid() {
        return Err(call.refuse_lacking(out, "a choice of the halves of C"));
    }

    let widths = [product.factor(Factor::A).len(), product.factor(Factor::B).len(), product.addend().len(), 1];
    let mut args = Words::new();
    for (operand, dwords) in operands.into_iter().zip(widths) {
        let words = call.frame.get_packed(out, operand)?;
        if words.len() != dwords {
            let ty = out.types.display(call.frame.type_of(operand));
            let place = format_args!("a wave of {} lanes on {}", out.wave_size(), out.builder.processor.name);
            return Err(call.refuse(out, format_args!("for {ty}; that operand has {} bits in {place}", 32 * dwords)));
        }
        args.extend(words);
    }
    let packed = out.builder.push_for_results(Op::Matrix(product), &args);
    Ok(out.unpack(&packed, call.result))
}
