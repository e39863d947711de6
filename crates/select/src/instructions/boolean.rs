//! Comparisons, logic on lane masks, and SCC.

use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Cause, Need};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Relation, Value};
use wavelift_mir::Arg;

use crate::context::Context;
use crate::emitter::Emitter;
use crate::patterns::complement_of;
use crate::{salu, valu};

/// How many logical operations [`is_exact`] looks through.
const EXACTNESS_DEPTH: u32 = 3;

struct Comparisons {
    scalar: Opcode,
    vector: Opcode,
    vector64: Opcode,
}

fn comparisons(relation: Relation) -> Comparisons {
    let (scalar, vector, vector64) = match relation {
        Relation::Equal => (s_cmp_eq_u32, v_cmp_eq_u32, v_cmp_eq_u64),
        Relation::Unequal => (s_cmp_lg_u32, v_cmp_ne_u32, v_cmp_ne_u64),
        Relation::Less(Unsigned) => (s_cmp_lt_u32, v_cmp_lt_u32, v_cmp_lt_u64),
        Relation::Less(Signed) => (s_cmp_lt_i32, v_cmp_lt_i32, v_cmp_lt_i64),
        Relation::AtMost(Unsigned) => (s_cmp_le_u32, v_cmp_le_u32, v_cmp_le_u64),
        Relation::AtMost(Signed) => (s_cmp_le_i32, v_cmp_le_i32, v_cmp_le_i64),
        Relation::Greater(Unsigned) => (s_cmp_gt_u32, v_cmp_gt_u32, v_cmp_gt_u64),
        Relation::Greater(Signed) => (s_cmp_gt_i32, v_cmp_gt_i32, v_cmp_gt_i64),
        Relation::AtLeast(Unsigned) => (s_cmp_ge_u32, v_cmp_ge_u32, v_cmp_ge_u64),
        Relation::AtLeast(Signed) => (s_cmp_ge_i32, v_cmp_ge_i32, v_cmp_ge_i64),
    };
    Comparisons { scalar, vector, vector64 }
}

/// The scalar instruction that can put a comparison's outcome in SCC.
fn scalar_comparison(context: &Context, op: Op, args: &[Value]) -> Option<Opcode> {
    let opcode = match op {
        Op::Compare(relation) => comparisons(relation).scalar,
        Op::Compare64(Relation::Equal) => s_cmp_eq_u64,
        Op::Compare64(Relation::Unequal) => s_cmp_lg_u64,
        _ => return None,
    };
    (context.processor.supports(opcode) && args.iter().all(|&arg| context.is_scalar(arg))).then_some(opcode)
}

/// Puts a boolean that is the same in all active lanes in SCC.
pub fn set_scc(out: &mut Emitter, boolean: Value) {
    if out.in_scc == Some(boolean) {
        return;
    }
    let context = out.context;
    let comparison =
        context.definition(boolean).and_then(|(op, args)| Some((scalar_comparison(context, op, args)?, args)));
    match comparison {
        Some((opcode, &[a, b])) => salu::emit(out, opcode, &[], a, b),
        Some((opcode, &[a_low, a_high, b_low, b_high])) => {
            let a = out.scalar_pair([a_low, a_high]);
            let b = out.scalar_pair([b_low, b_high]);
            out.emit(opcode, &[a, b]);
        }
        _ => {
            let unused = out.function.new_mask();
            let mask = out.operand(boolean);
            out.emit(out.mask_ops.and, &[unused, mask, Arg::EXEC]);
        }
    }
    out.in_scc = Some(boolean);
}

pub fn compare(out: &mut Emitter, result: Value, op: Op, args: &[Value]) {
    let mask = out.register(result);
    if scalar_comparison(out.context, op, args).is_some() && !prefers_vector_unit(out, op, args) {
        set_scc(out, result);
        return out.emit(out.mask_ops.cselect, &[mask, out.mask_ops.all_lanes, Arg::ZERO]);
    }
    let opcode = match op {
        Op::Compare(relation) => comparisons(relation).vector,
        Op::Compare64(relation) => comparisons(relation).vector64,
        _ => unreachable!("{op:?} is not a comparison"),
    };
    valu::emit(out, opcode, &[mask], args);
}

/// The vector unit makes the mask of a scalar comparison in one instruction, but on some processors its users must wait.
fn prefers_vector_unit(out: &Emitter, op: Op, args: &[Value]) -> bool {
    matches!(op, Op::Compare(_))
        && !args.iter().any(|&arg| out.context.is_literal(arg))
        && valu::needs_no_copy(out, args)
        && out.context.processor.wait_states(Cause::ValuWritesScalar, Need::ValuReadsScalar) == 0
}

pub fn logic(out: &mut Emitter, result: Value, op: Op, args: &[Value]) {
    let ops = out.mask_ops;
    let (plain, complementing) = match op {
        Op::And => (ops.and, ops.and_not),
        Op::Or => (ops.or, ops.or_not),
        Op::Xor => (ops.xor, ops.xor_not),
        _ => unreachable!("{op:?} is not a logical operation"),
    };
    let (opcode, a, b) = if let Some(inner) = complement_of(out.context, args[1]) {
        (complementing, args[0], inner)
    } else if let Some(inner) = complement_of(out.context, args[0]) {
        (complementing, args[1], inner)
    } else {
        (plain, args[0], args[1])
    };
    let operands = [out.register(result), out.operand(a), out.operand(b)];
    out.emit(opcode, &operands);
}

/// Whether a boolean's mask is known to have no bits for inactive lanes.
pub fn is_exact(out: &Emitter, boolean: Value) -> bool {
    is_exact_within(out, boolean, EXACTNESS_DEPTH)
}

fn is_exact_within(out: &Emitter, boolean: Value, depth: u32) -> bool {
    let context = out.context;
    // Other lanes may have been active in another block.
    let Some((op, args)) = context.definition(boolean).filter(|_| context.homes[boolean] == out.block) else {
        return false;
    };
    let is_exact = |&arg: &Value| depth > 0 && is_exact_within(out, arg, depth - 1);
    match op {
        Op::Compare(_) | Op::Compare64(_) | Op::Machine(_) => !context.is_scalar(boolean),
        Op::And => args.iter().any(is_exact),
        Op::Or | Op::Xor => args.iter().all(is_exact),
        Op::EnterWholeWave => true,
        _ => false,
    }
}
