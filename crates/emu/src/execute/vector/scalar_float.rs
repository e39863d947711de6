//! Float arithmetic on scalars. The manuals promise the results of the vector instructions, so those compute them.

use wavelift_isa::{Inst, Opcode, RegRange};

use super::alu::{Alu, Source};
use super::modifiers::Modifiers;
use super::{Staging, VectorPlan, directed};
use crate::execute::Machine;
use crate::fault::{Cause, Step};
use crate::wave::LANES;

/// The vector instruction with the same operation. A comparison needs none, as its row has its condition.
fn vector_twin(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match opcode {
        s_add_f32 => v_add_f32,
        s_add_f16 => v_add_f16,
        s_sub_f32 => v_sub_f32,
        s_sub_f16 => v_sub_f16,
        s_mul_f32 => v_mul_f32,
        s_mul_f16 => v_mul_f16,
        s_min_f32 => v_min_f32,
        s_min_f16 => v_min_f16,
        s_max_f32 => v_max_f32,
        s_max_f16 => v_max_f16,
        s_minimum_f32 => v_minimum_f32,
        s_minimum_f16 => v_minimum_f16,
        s_maximum_f32 => v_maximum_f32,
        s_maximum_f16 => v_maximum_f16,
        s_fmac_f32 | s_fmamk_f32 | s_fmaak_f32 => v_fma_f32,
        s_fmac_f16 => v_fma_f16,
        s_ceil_f32 => v_ceil_f32,
        s_ceil_f16 => v_ceil_f16,
        s_floor_f32 => v_floor_f32,
        s_floor_f16 => v_floor_f16,
        s_trunc_f32 => v_trunc_f32,
        s_trunc_f16 => v_trunc_f16,
        s_rndne_f32 => v_rndne_f32,
        s_rndne_f16 => v_rndne_f16,
        s_cvt_f32_i32 => v_cvt_f32_i32,
        s_cvt_f32_u32 => v_cvt_f32_u32,
        s_cvt_i32_f32 => v_cvt_i32_f32,
        s_cvt_u32_f32 => v_cvt_u32_f32,
        s_cvt_f16_f32 => v_cvt_f16_f32,
        s_cvt_f32_f16 => v_cvt_f32_f16,
        s_cvt_pk_rtz_f16_f32 => v_cvt_pkrtz_f16_f32,
        v_s_exp_f32 => v_exp_f32,
        v_s_exp_f16 => v_exp_f16,
        v_s_log_f32 => v_log_f32,
        v_s_log_f16 => v_log_f16,
        v_s_rcp_f32 => v_rcp_f32,
        v_s_rcp_f16 => v_rcp_f16,
        v_s_rsq_f32 => v_rsq_f32,
        v_s_rsq_f16 => v_rsq_f16,
        v_s_sqrt_f32 => v_sqrt_f32,
        v_s_sqrt_f16 => v_sqrt_f16,
        _ => return None,
    })
}

impl Machine<'_> {
    /// EXEC plays no part, and a result of 16 bits gets zeros above it.
    #[inline(never)]
    pub(in crate::execute) fn scalar_float(&mut self, inst: &Inst, plan: &VectorPlan) -> Step {
        let mode = self.wave.mode;
        if !mode.rounds_as_usual() {
            directed::check(inst, mode)?;
        }
        let modifiers = Modifiers { inst, mode, processor: self.target.processor };
        self.stage_modified(plan, &modifiers);
        let Staging { sources, result } = &mut *self.staging;
        let sources =
            sources.each_ref().map(|column| Source { low: &column.low, high: &column.high, is_uniform: true });
        let mut alu = Alu::new(inst, sources, result, 1, 0, mode, self.perturb);
        let operation = vector_twin(inst.opcode).unwrap_or(inst.opcode);
        alu.operate(operation, modifiers.processor).ok_or(Cause::Unsupported("this instruction"))?;
        if inst.row().condition.is_some() {
            self.wave.registers.set_scc(alu.mask() & 1 != 0);
        } else if let Some(RegRange { first, .. }) = plan.result {
            modifiers.apply_to_result(result, &[0; LANES]);
            self.wave.registers.set(first, result.low[0]);
        }
        Ok(())
    }
}
