//! The vector instructions that the low IR names itself. Assumes that the processor has them.

use smallvec::SmallVec;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Implicit, Modifiers};
use wavelift_lir::{Dot, InstData, Op, Value};
use wavelift_mir::{self as mir, Arg};

use crate::emitter::Emitter;
use crate::valu::{self, ConstantBus};

pub fn select(out: &mut Emitter, data: InstData, opcode: Opcode, args: &[Value]) {
    let results = define_results(out, data);
    if let Some((fused, sources)) = min_or_max_of_three(out, opcode, args) {
        return valu::emit(out, fused, &results, &sources);
    }
    let row = opcode.row();
    let mut inst = valu::build(out, opcode, &results, args, Modifiers::default());
    // What an instruction reads beside the sources in its row is the last argument.
    let last = args[args.len() - 1];
    if row.operands()[0].is_read {
        inst = inst.tied_to(out.in_vgpr(last));
    }
    if row.always_reads().contains(Implicit::VCC) {
        let mask = out.operand(last);
        out.emit(out.mask_ops.mov, &[Arg::VCC, mask]);
    }
    out.push(inst);
}

/// A register for all the dwords, if there are any, and then one for the mask, if there is one.
fn define_results(out: &mut Emitter, data: InstData) -> SmallVec<[Arg; 2]> {
    let boolean = data.results().next_back().filter(|&last| out.context.is_boolean(last));
    let dwords = data.results().len() - usize::from(boolean.is_some());
    let mut results = SmallVec::new();
    if dwords > 0 {
        results.push(out.define(data.results().take(dwords)));
    }
    if let Some(boolean) = boolean {
        results.push(out.register(boolean));
    }
    results
}

fn min_or_max_of_three(out: &Emitter, opcode: Opcode, args: &[Value]) -> Option<(Opcode, [Value; 3])> {
    let fused = match opcode {
        v_min_f32 => v_min3_f32,
        v_max_f32 => v_max3_f32,
        _ => return None,
    };
    // Fusing moves the inner operation here, where the denormal mode may be another.
    if !out.context.source.can_move(Op::Machine(opcode)) {
        return None;
    }
    [(args[0], args[1]), (args[1], args[0])].into_iter().find_map(|(inner, other)| {
        let (inner_op, &[a, b]) = out.absorbable(inner)? else { return None };
        let sources = [a, b, other];
        (inner_op == Op::Machine(opcode) && valu::needs_no_copy(out, &sources)).then_some((fused, sources))
    })
}

pub fn saturating(out: &mut Emitter, result: Value, opcode: Opcode, args: &[Value]) {
    let result = out.register(result);
    let inst = valu::build(out, opcode, &[result], args, Modifiers { clamp: true, ..Modifiers::default() });
    out.push(inst);
}

pub fn bit_op3(out: &mut Emitter, result: Value, truth_table: u8, args: &[Value]) {
    let result = out.register(result);
    let inst = valu::build(out, v_bitop3_b32, &[result], args, Modifiers { truth_table, ..Modifiers::default() });
    out.push(inst);
}

/// The sources of a dot product are taken as plain bits, because it has no `abs` modifier.
pub fn dot(out: &mut Emitter, result: Value, dot: Dot, args: &[Value]) {
    let mut inst = mir::Inst::new(dot.opcode, &[out.register(result)]);
    let mut bus = ConstantBus::new(out.context.processor);
    for (operand, arg) in inst.args[1..].iter_mut().zip(args) {
        *operand = if *arg == Value::ZERO {
            Arg::ZERO
        } else if out.context.is_scalar(*arg) && bus.admit(std::slice::from_ref(arg)) {
            out.in_sgpr(*arg)
        } else {
            out.in_vgpr(*arg)
        };
    }
    out.push(inst.with(Modifiers { clamp: dot.clamp, neg: dot.signed_factors, ..Modifiers::default() }));
}
