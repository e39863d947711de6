//! Float arithmetic on the scalar unit. Assumes that the processor has it, and that all arguments are scalar.

use wavelift_isa::Opcode::{self, s_fmaak_f32, s_fmac_f32, s_fmamk_f32};
use wavelift_lir::{Value, scalar_twin};
use wavelift_mir::{self as mir, Arg};

use crate::emitter::{Emitter, constant_arg};

/// `opcode` is the vector instruction that the low IR names.
pub fn select(out: &mut Emitter, result: Value, opcode: Opcode, args: &[Value]) {
    let opcode = scalar_twin(opcode).expect("only an instruction with a twin can have a scalar result");
    let is_literal = |value| out.context.is_literal(value);
    let (opcode, args) = match (opcode, args) {
        (s_fmac_f32, &[a, b, c]) if is_literal(c) => (s_fmaak_f32, &[a, b, c][..]),
        (s_fmac_f32, &[a, b, c] | &[b, a, c]) if is_literal(b) => (s_fmamk_f32, &[a, b, c][..]),
        _ => (opcode, args),
    };
    let mut inst = mir::Inst::new(opcode, &[out.register(result)]);
    let mut has_room_for_literal = true;
    // A literal that the encoding always has is the last constant that needs one.
    for (index, info) in opcode.row().operands().iter().enumerate().skip(1).rev() {
        let arg = args[index - 1];
        let constant = out.context.constant(arg).map(|bits| u64::from(bits) & info.ty.constant_mask());
        inst.args[index] = match constant {
            Some(bits) if info.ty.is_inline(bits, out.context.processor) => constant_arg(bits),
            Some(bits) if std::mem::take(&mut has_room_for_literal) => constant_arg(bits),
            _ => out.in_sgpr(arg),
        };
    }
    if opcode.row().operands()[0].is_read {
        let addend: Arg = out.in_sgpr(args[2]);
        inst = inst.tied_to(addend);
    }
    out.push(inst);
}
