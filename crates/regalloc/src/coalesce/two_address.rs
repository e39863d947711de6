//! Gives a result the register of a source, where the instruction is then shorter, or is no instruction at all.

use wavelift_isa::{Modifiers, Opcode};
use wavelift_mir::{Arg, Function, Inst, Var};

use super::groups::Groups;
use crate::liveness::Liveness;
use crate::points::Interval;
use crate::request::Request;

/// A larger constant takes a literal, unless it goes in the 16 bits of a two-address encoding.
const MOST_INLINE_CONSTANT: u32 = 64;

/// The first dwords of a result and of the source that it could update in place.
pub struct Pair {
    result: Var,
    source: Var,
    dwords: usize,
}

impl Pair {
    #[inline]
    pub fn of(function: &Function, inst: &Inst, request: &Request) -> Option<Self> {
        let supports = |opcode| request.processor.supports(opcode);
        let has_literal = || matches!(inst.args[2], Arg::Const(bits, _) if bits > MOST_INLINE_CONSTANT);
        let source = match inst.opcode()? {
            Opcode::v_mad_f32 | Opcode::v_mad_legacy_f16 => &inst.args[3],
            Opcode::v_fma_f32 if supports(Opcode::v_fmac_f32) => &inst.args[3],
            Opcode::v_fma_f16 if supports(Opcode::v_fmac_f16) => &inst.args[3],
            Opcode::v_fma_f64 if supports(Opcode::v_fmac_f64) => &inst.args[3],
            Opcode::s_mov_b64 => &inst.args[1],
            Opcode::s_add_i32 | Opcode::s_mul_i32 if has_literal() => &inst.args[1],
            _ => return None,
        };
        if inst.mods != Modifiers::default() {
            return None;
        }
        let result = function.vars_of(request.file, &inst.args[0]);
        let source = function.vars_of(request.file, source);
        Some(Self { result: *result.first()?, source: *source.first()?, dwords: result.len() })
    }

    /// Merges the two if the source dies at the instruction.
    pub fn coalesce(&self, groups: &mut Groups, liveness: &Liveness) {
        let result_range = liveness.range(self.result);
        let source_range = liveness.range(self.source);
        let source_dies_here = liveness.dies_before(self.source, result_range[0].start);
        // Four bytes of code are not worth a register.
        if source_dies_here
            && !self.prolongs_wider_group(groups, self.source, result_range[0])
            && !self.prolongs_wider_group(groups, self.result, source_range[0])
        {
            groups.try_coalesce(self.source, self.result);
        }
    }

    /// Whether adding an interval to the register of `var` would make a group that is wider than the pair last longer.
    fn prolongs_wider_group(&self, groups: &Groups, var: Var, added: Interval) -> bool {
        groups
            .place_of(var)
            .is_some_and(|place| groups.width(place) > self.dwords && !groups.occupied(place).spans(added))
    }
}
