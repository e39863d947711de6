//! Comparisons, logic on lane masks, SCC and branches.

use wavelift_isa::Opcode::{self, *};
use wavelift_mir::{self as mir, Arg, Condition};

use super::Selector;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Relation, Value, Variance};

/// On the scalar unit, then on the vector unit for 32 and for 64 bits.
fn comparisons(relation: Relation) -> [Opcode; 3] {
    match relation {
        Relation::Equal => [s_cmp_eq_u32, v_cmp_eq_u32, v_cmp_eq_u64],
        Relation::Unequal => [s_cmp_lg_u32, v_cmp_ne_u32, v_cmp_ne_u64],
        Relation::Less(Unsigned) => [s_cmp_lt_u32, v_cmp_lt_u32, v_cmp_lt_u64],
        Relation::Less(Signed) => [s_cmp_lt_i32, v_cmp_lt_i32, v_cmp_lt_i64],
        Relation::AtMost(Unsigned) => [s_cmp_le_u32, v_cmp_le_u32, v_cmp_le_u64],
        Relation::AtMost(Signed) => [s_cmp_le_i32, v_cmp_le_i32, v_cmp_le_i64],
        Relation::Greater(Unsigned) => [s_cmp_gt_u32, v_cmp_gt_u32, v_cmp_gt_u64],
        Relation::Greater(Signed) => [s_cmp_gt_i32, v_cmp_gt_i32, v_cmp_gt_i64],
        Relation::AtLeast(Unsigned) => [s_cmp_ge_u32, v_cmp_ge_u32, v_cmp_ge_u64],
        Relation::AtLeast(Signed) => [s_cmp_ge_i32, v_cmp_ge_i32, v_cmp_ge_i64],
    }
}

impl Selector<'_> {
    /// The scalar instruction that can put a comparison's outcome in SCC.
    fn scalar_comparison(&self, op: Op, args: &[Value]) -> Option<Opcode> {
        let opcode = match op {
            Op::Compare(relation) => comparisons(relation)[0],
            Op::Compare64(Relation::Equal) => s_cmp_eq_u64,
            Op::Compare64(Relation::Unequal) => s_cmp_lg_u64,
            _ => return None,
        };
        (self.processor.supports(opcode) && args.iter().all(|&arg| self.is_scalar(arg))).then_some(opcode)
    }

    /// Puts a boolean that is the same in all active lanes in SCC.
    pub(super) fn set_scc(&mut self, boolean: Value) {
        if self.in_scc == Some(boolean) {
            return;
        }
        let comparison =
            self.source.source(boolean).and_then(|(op, args)| Some((self.scalar_comparison(op, args)?, args)));
        match comparison {
            Some((opcode, &[a, b])) => self.scalar(opcode, &[], a, b),
            Some((opcode, &[a, b, c, d])) => {
                let operands = [self.scalar64(a, b), self.scalar64(c, d)];
                self.emit(opcode, &operands);
            }
            _ => {
                let operands = [self.function.new_mask(), self.plain(boolean), Arg::EXEC];
                self.emit(s_and_b64, &operands);
            }
        }
        self.in_scc = Some(boolean);
    }

    fn negation_of(&self, boolean: Value) -> Option<Value> {
        self.source.with_constant(Op::Xor, boolean).filter(|&(_, bits)| bits != 0).map(|(inner, _)| inner)
    }

    pub(super) fn boolean(&mut self, result: Value, op: Op, args: &[Value]) {
        let mask = self.register(result);
        // The vector unit makes the mask in one instruction, but on some processors its users must then wait.
        let suits_vector_unit = matches!(op, Op::Compare(_))
            && !self.masks_come_late
            && self.fits_one_instruction(args)
            && !args.iter().any(|&arg| self.is_literal(arg));
        if self.scalar_comparison(op, args).is_some() && !suits_vector_unit {
            self.set_scc(result);
            return self.emit(s_cselect_b64, &[mask, Arg::Const(u32::MAX, u32::MAX), Arg::ZERO]);
        }
        let (plain, with_negation) = match op {
            Op::Compare(relation) => return self.vector(comparisons(relation)[1], &[mask], args),
            Op::Compare64(relation) => return self.vector(comparisons(relation)[2], &[mask], args),
            Op::And => (s_and_b64, s_andn2_b64),
            Op::Or => (s_or_b64, s_orn2_b64),
            _ => (s_xor_b64, s_xnor_b64),
        };
        let (opcode, a, b) = match (self.negation_of(args[0]), self.negation_of(args[1])) {
            (_, Some(inner)) => (with_negation, args[0], inner),
            (Some(inner), None) => (with_negation, args[1], inner),
            (None, None) => (plain, args[0], args[1]),
        };
        let operands = [mask, self.plain(a), self.plain(b)];
        self.emit(opcode, &operands);
    }

    /// Whether the mask has no bits for inactive lanes, looking at most `depth` operations deep.
    pub(super) fn is_exact(&self, boolean: Value, depth: u32) -> bool {
        let Some((op, args)) = self.source.source(boolean) else { return false };
        let is_exact = |&arg: &Value| depth > 0 && self.is_exact(arg, depth - 1);
        self.homes[boolean] == self.block
            && match op {
                Op::Compare(_) | Op::Compare64(_) | Op::Machine(_) => !self.is_scalar(boolean),
                Op::And => args.iter().any(is_exact),
                _ => args.iter().all(is_exact),
            }
    }

    pub(super) fn branch(&mut self, boolean: Value, [taken, otherwise]: [mir::Block; 2]) -> mir::Terminator {
        if let Some(inner) = self.negation_of(boolean) {
            return self.branch(inner, [otherwise, taken]);
        }
        let condition = if self.source.facts(boolean).variance == Variance::Divergent {
            Condition::Lanes { mask: self.register(boolean), is_exact: self.is_exact(boolean, 3) }
        } else {
            self.set_scc(boolean);
            Condition::Scc
        };
        mir::Terminator::Branch { condition, taken, otherwise }
    }
}
