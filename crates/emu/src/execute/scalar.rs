//! The scalar ALU, apart from its floats.

use wavelift_isa::{Implicit, Inst, Opcode, Reg, Type};

use super::Machine;
use crate::fault::{Cause, Step};

struct ScalarResult {
    value: u64,
    /// If this is `None`, an instruction that writes SCC says there whether the value is not zero.
    scc: Option<bool>,
}

impl ScalarResult {
    fn of(value: u64) -> Self {
        Self { value, scc: None }
    }

    fn with_scc(value: u64, scc: bool) -> Self {
        Self { value, scc: Some(scc) }
    }
}

impl Machine<'_> {
    pub(super) fn scalar(&mut self, inst: &Inst) -> Step {
        use Opcode::*;
        let row = inst.row();
        let registers = &mut self.wave.registers;
        let operands = row.operands();
        let first = usize::from(row.result_count);
        let read =
            |index: usize| operands.get(index).map_or(0, |info| registers.scalar(inst.operands[index], info.dwords));
        let old = read(0);
        let a = read(first);
        let b = read(first + 1);
        let result = match inst.opcode {
            s_getpc_b64 => ScalarResult::of(self.wave.pc),
            s_setpc_b64 | s_swappc_b64 => {
                let next = self.wave.pc;
                match &mut self.wave.calls {
                    Some(calls) if inst.opcode == s_swappc_b64 => calls.enter(next, &self.wave.registers),
                    Some(calls) => calls.check_jump(a, &self.wave.registers, self.target.processor)?,
                    None => {}
                }
                self.jump(a)?;
                ScalarResult::of(next)
            }
            s_getreg_b32 => ScalarResult::of(self.get_hardware_register(inst)?.into()),
            s_setreg_b32 | s_setreg_imm32_b32 => return self.set_hardware_register(inst, b as u32),
            s_set_gpr_idx_on => {
                registers.set(Reg::M0, registers.get(Reg::M0) & !0xf0ff | a as u32 & 0xff | (b as u32 & 15) << 12);
                self.wave.mode.set_gpr_indexing(true);
                return Ok(());
            }
            opcode if row.implicit_writes.contains(Implicit::EXEC) => {
                // The instruction's width counts, and not the wave's.
                let all = registers.pair(Reg::EXEC);
                let width = u64::MAX >> (64 - 32 * operands[0].dwords);
                let exec = bitwise(opcode, a, all).ok_or(Cause::Unsupported("this instruction"))? & width;
                registers.set_pair(Reg::EXEC, all & !width | exec);
                ScalarResult::with_scc(all, exec != 0)
            }
            _ if row.condition.is_some() => ScalarResult::with_scc(0, compare(inst, a, b)),
            opcode => with_own_scc(opcode, old, a, b, registers.scc())
                .or_else(|| plain(opcode, old, a, b, registers.scc()).map(ScalarResult::of))
                .ok_or(Cause::Unsupported("this instruction"))?,
        };
        self.write_scalar_results(inst, result);
        Ok(())
    }

    fn write_scalar_results(&mut self, inst: &Inst, ScalarResult { mut value, scc }: ScalarResult) {
        let row = inst.row();
        let registers = &mut self.wave.registers;
        if row.result_count > 0 {
            let is_wide = row.operands()[0].dwords == 2;
            if !is_wide {
                value &= u64::from(u32::MAX);
            }
            match inst.operands[0].reg() {
                None | Some(Reg::NULL) => {}
                Some(result) if is_wide => registers.set_pair(result, value),
                Some(result) => registers.set(result, value as u32),
            }
        }
        if row.implicit_writes.contains(Implicit::SCC) {
            registers.set_scc(scc.unwrap_or(value != 0));
        }
    }
}

fn compare(inst: &Inst, a: u64, b: u64) -> bool {
    inst.row().condition.is_some_and(|condition| {
        let ordering = match (condition.signed, inst.row().operands()[1].ty) {
            (true, Type::Imm16) => (a as i32).cmp(&(b as i16).into()),
            (true, _) => (a as i32).cmp(&(b as i32)),
            (false, _) => a.cmp(&b),
        };
        condition.holds(Some(ordering))
    })
}

/// The operations that have a 32-bit, a 64-bit and a `saveexec` form.
fn bitwise(opcode: Opcode, a: u64, b: u64) -> Option<u64> {
    use Opcode::*;
    Some(match opcode {
        s_and_b32 | s_and_b64 | s_and_saveexec_b32 | s_and_saveexec_b64 => a & b,
        s_or_b32 | s_or_b64 | s_or_saveexec_b32 | s_or_saveexec_b64 => a | b,
        s_xor_b32 | s_xor_b64 | s_xor_saveexec_b32 | s_xor_saveexec_b64 => a ^ b,
        s_nand_b32 | s_nand_b64 | s_nand_saveexec_b32 | s_nand_saveexec_b64 => !(a & b),
        s_nor_b32 | s_nor_b64 | s_nor_saveexec_b32 | s_nor_saveexec_b64 => !(a | b),
        s_xnor_b32 | s_xnor_b64 | s_xnor_saveexec_b32 | s_xnor_saveexec_b64 => !(a ^ b),
        s_andn2_b32 | s_andn2_b64 | s_andn2_saveexec_b32 | s_andn2_saveexec_b64 => a & !b,
        s_orn2_b32 | s_orn2_b64 | s_orn2_saveexec_b32 | s_orn2_saveexec_b64 => a | !b,
        s_andn1_saveexec_b32 | s_andn1_saveexec_b64 => !a & b,
        s_orn1_saveexec_b32 | s_orn1_saveexec_b64 => !a | b,
        _ => return None,
    })
}

/// The operations whose SCC says something other than "not zero". `old` is the result register's value.
fn with_own_scc(opcode: Opcode, old: u64, a: u64, b: u64, scc: bool) -> Option<ScalarResult> {
    use Opcode::*;
    let carrying = |exact: u64| ScalarResult::with_scc(exact, exact >> 32 != 0);
    let overflowing = |(value, overflow): (i32, bool)| ScalarResult::with_scc(value as u64, overflow);
    let choosing = |first: bool| ScalarResult::with_scc(if first { a } else { b }, first);
    Some(match opcode {
        s_add_u32 => carrying(a + b),
        s_addc_u32 => carrying(a + b + u64::from(scc)),
        s_sub_u32 => carrying(a.wrapping_sub(b)),
        s_subb_u32 => carrying(a.wrapping_sub(b + u64::from(scc))),
        s_lshl1_add_u32 => carrying((a << 1) + b),
        s_lshl2_add_u32 => carrying((a << 2) + b),
        s_lshl3_add_u32 => carrying((a << 3) + b),
        s_lshl4_add_u32 => carrying((a << 4) + b),
        s_add_i32 => overflowing((a as i32).overflowing_add(b as i32)),
        s_sub_i32 => overflowing((a as i32).overflowing_sub(b as i32)),
        s_addk_i32 => overflowing((old as i32).overflowing_add((a as i16).into())),
        s_min_i32 => choosing((a as i32) < b as i32),
        s_max_i32 => choosing(a as i32 > b as i32),
        s_min_u32 => choosing(a < b),
        s_max_u32 => choosing(a > b),
        s_bitcmp0_b32 => ScalarResult::with_scc(0, a >> (b & 31) & 1 == 0),
        s_bitcmp1_b32 => ScalarResult::with_scc(0, a >> (b & 31) & 1 != 0),
        s_bitcmp0_b64 => ScalarResult::with_scc(0, a >> (b & 63) & 1 == 0),
        s_bitcmp1_b64 => ScalarResult::with_scc(0, a >> (b & 63) & 1 != 0),
        _ => return None,
    })
}

/// The result of a bit search that passed over `count` bits: that count, or -1 if it passed over all `width`.
pub(super) fn bit_position(count: u32, width: u32) -> u32 {
    if count < width { count } else { u32::MAX }
}

/// `width` bits of `value` from `offset` on. A field that runs past the top gets the sign or zeros there.
fn extract(value: i128, offset: u64, width: u64, signed: bool) -> u64 {
    let at_top = (value >> offset).checked_shl(128 - width as u32).unwrap_or(0);
    let unused = (128 - width) % 128;
    if signed { (at_top >> unused) as u64 } else { (at_top as u128 >> unused) as u64 }
}

/// All other operations. A 32-bit result may have anything above it.
fn plain(opcode: Opcode, old: u64, a: u64, b: u64, scc: bool) -> Option<u64> {
    use Opcode::*;
    let low_a = a as u32;
    let signed_a = i64::from(a as i32);
    let signed_b = i64::from(b as i32);
    let select = |if_set: u64, if_clear: u64| if scc { if_set } else { if_clear };
    let field_width = b >> 16 & 127;
    Some(match opcode {
        s_mov_b32 | s_mov_b64 | s_movrels_b32 | s_movrels_b64 | s_movreld_b32 | s_movreld_b64 => a,
        s_movk_i32 | s_sext_i32_i16 => a as i16 as u64,
        s_sext_i32_i8 => a as i8 as u64,
        s_cmov_b32 | s_cmov_b64 => select(a, old),
        s_cmovk_i32 => select(a as i16 as u64, old),
        s_cselect_b32 | s_cselect_b64 => select(a, b),
        s_not_b32 | s_not_b64 => !a,
        s_wqm_b32 | s_wqm_b64 => ((a | a >> 1 | a >> 2 | a >> 3) & 0x1111_1111_1111_1111) * 15,
        s_quadmask_b32 | s_quadmask_b64 => (0..16).map(|quad| u64::from(a >> (4 * quad) & 15 != 0) << quad).sum(),
        s_bitreplicate_b64_b32 => (0..32).map(|bit| ((a >> bit & 1) * 3) << (2 * bit)).sum(),
        s_brev_b32 => low_a.reverse_bits().into(),
        s_brev_b64 => a.reverse_bits(),
        s_abs_i32 => signed_a.unsigned_abs(),
        s_absdiff_i32 => (a as i32).wrapping_sub(b as i32).unsigned_abs().into(),
        s_bcnt0_i32_b32 => low_a.count_zeros().into(),
        s_bcnt0_i32_b64 => a.count_zeros().into(),
        s_bcnt1_i32_b32 | s_bcnt1_i32_b64 => a.count_ones().into(),
        s_ff0_i32_b32 => bit_position(a.trailing_ones(), 32).into(),
        s_ff0_i32_b64 => bit_position(a.trailing_ones(), 64).into(),
        s_ff1_i32_b32 | s_ff1_i32_b64 => bit_position(a.trailing_zeros(), 64).into(),
        s_flbit_i32_b32 => bit_position(low_a.leading_zeros(), 32).into(),
        s_flbit_i32_b64 => bit_position(a.leading_zeros(), 64).into(),
        s_flbit_i32 => bit_position(low_a.leading_zeros().max(low_a.leading_ones()), 32).into(),
        s_flbit_i32_i64 => bit_position(a.leading_zeros().max(a.leading_ones()), 64).into(),
        s_bitset0_b32 => old & !(1 << (a & 31)),
        s_bitset1_b32 => old | 1 << (a & 31),
        s_bitset0_b64 => old & !(1 << (a & 63)),
        s_bitset1_b64 => old | 1 << (a & 63),
        s_lshl_b32 => a << (b & 31),
        s_lshr_b32 => a >> (b & 31),
        s_ashr_i32 => (signed_a >> (b & 31)) as u64,
        s_lshl_b64 => a << (b & 63),
        s_lshr_b64 => a >> (b & 63),
        s_ashr_i64 => (a as i64 >> (b & 63)) as u64,
        s_bfe_u32 => extract(a.into(), b & 31, field_width, false),
        s_bfe_i32 => extract(signed_a.into(), b & 31, field_width, true),
        s_bfe_u64 => extract(a.into(), b & 63, field_width, false),
        s_bfe_i64 => extract((a as i64).into(), b & 63, field_width, true),
        s_bfm_b32 => ((1 << (a & 31)) - 1) << (b & 31),
        s_bfm_b64 => ((1 << (a & 63)) - 1) << (b & 63),
        s_mul_i32 => a * b,
        s_mulk_i32 => old.wrapping_mul(a as i16 as u64),
        s_mul_hi_u32 => (a * b) >> 32,
        s_mul_hi_i32 => ((signed_a * signed_b) >> 32) as u64,
        s_pack_ll_b32_b16 => a & 0xffff | b << 16,
        s_pack_lh_b32_b16 => a & 0xffff | b & 0xffff_0000,
        s_pack_hl_b32_b16 => a >> 16 | b << 16,
        s_add_nc_u64 => a.wrapping_add(b),
        s_sub_nc_u64 => a.wrapping_sub(b),
        s_mul_u64 => a.wrapping_mul(b),
        s_pack_hh_b32_b16 => a >> 16 | b & 0xffff_0000,
        _ => return bitwise(opcode, a, b),
    })
}
