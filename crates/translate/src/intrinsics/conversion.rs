//! Conversions of small floats. Each intrinsic is the instruction of its name, whose row says what the operands are.

use wavelift_ir::Slot;
use wavelift_isa::Opcode;
use wavelift_lir::{Op, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let name = call.intrinsic.name().replace("llvm.amdgcn", "v").replace('.', "_");
    let opcode = Opcode::from_name(&name).ok_or_else(|| call.refuse_unknown(out))?;
    let row = call.require(out, opcode)?.row();
    let is_value = |slot: &&Slot| !matches!(slot, Slot::Immediate(_));
    let value_count = call.intrinsic.signature().params.iter().take_while(is_value).count();
    let mut args = call.get_dwords(out, &call.operands[..value_count])?;
    let mut parts = (value_count..call.operands.len()).map(|index| call.immediate(index));

    let Some(conversion) = row.conversion else {
        // These have no `op_sel`. Selection folds the shift into their SDWA form.
        let part_bits = 8 * u32::from(row.operands()[0].dwords);
        let part = out.builder.lshr(args[0], part_bits * parts.next().unwrap_or(0));
        return Ok(out.builder.push_for_results(Op::Machine(opcode), &[part]));
    };
    let mut op_sel = 0;
    if row.result_select != 0 {
        op_sel = parts.next_back().unwrap_or(0) << row.result_select.trailing_zeros();
        // The old result must come last. Only the unscaled conversions to 8 bits have it there already.
        if conversion.is_scaled || conversion.to.bits() != 8 {
            args.rotate_left(1);
        }
    }
    op_sel |= parts.next().unwrap_or(0);
    let packed = out.builder.push_for_results(Op::Convert(opcode, op_sel as u8), &args);
    Ok(out.unpack(&packed, call.result))
}
