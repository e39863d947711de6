//! Moving values between lanes.

use wavelift_isa::{Dpp, DppControl, Field, Inst, Opcode};

use super::Machine;
use crate::wave::{LANES, Lanes, set_bits};

fn quad_source(lane: usize, pattern: usize) -> usize {
    lane & !3 | pattern >> (lane % 4 * 2) & 3
}

/// The lane that `lane` reads from, if there is one.
fn dpp_source(control: DppControl, lane: usize) -> Option<usize> {
    let (row, column) = (lane & !15, lane & 15);
    match control {
        DppControl::QuadPerm(pattern) => Some(quad_source(lane, pattern.into())),
        DppControl::RowShl(count) => Some(column + usize::from(count)).filter(|&from| from < 16).map(|from| row + from),
        DppControl::RowShr(count) => column.checked_sub(count.into()).map(|from| row + from),
        DppControl::RowRor(count) => Some(row + (column + 16 - usize::from(count)) % 16),
        DppControl::WaveShl1 => Some(lane + 1).filter(|&from| from < LANES),
        DppControl::WaveRol1 => Some((lane + 1) % LANES),
        DppControl::WaveShr1 => lane.checked_sub(1),
        DppControl::WaveRor1 => Some((lane + LANES - 1) % LANES),
        DppControl::RowMirror => Some(lane ^ 15),
        DppControl::RowHalfMirror => Some(lane ^ 7),
        DppControl::RowBcast15 => row.checked_sub(1),
        DppControl::RowBcast31 => (lane >= 32).then_some(31),
        DppControl::RowNewBcast(column) => Some(row + usize::from(column)),
    }
}

/// Rearranges a DPP instruction's first source, and gives the lanes that it writes.
pub(super) fn apply_dpp(dpp: Dpp, values: &mut Lanes, exec: u64) -> u64 {
    let (original, mut written) = (*values, 0);
    for lane in set_bits(exec) {
        let source = dpp_source(dpp.control, lane).filter(|&source| exec >> source & 1 != 0);
        values[lane] = source.map_or(0, |source| original[source]);
        let is_enabled = dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0;
        written |= u64::from(is_enabled && (source.is_some() || dpp.bound_ctrl)) << lane;
    }
    written
}

fn swizzle_source(lane: usize, pattern: usize) -> usize {
    if pattern & 0x8000 != 0 {
        return quad_source(lane, pattern);
    }
    let (and, or, xor) = (pattern & 31, pattern >> 5 & 31, pattern >> 10 & 31);
    lane & 32 | (lane & and | or) ^ xor
}

impl Machine<'_> {
    /// Executes `inst` if it is a VALU instruction that does not simply work lane by lane.
    pub(super) fn lane_move(&mut self, inst: &Inst) -> bool {
        let registers = &mut self.wave.registers;
        let [result, source, selector, ..] = inst.operands;
        let exec = registers.exec();
        match (inst.opcode, result.reg(), source.reg()) {
            (Opcode::v_readfirstlane_b32, Some(result), Some(source)) => {
                registers.set(result, registers.vgpr(source)[set_bits(exec).next().unwrap_or(0)]);
            }
            (Opcode::v_readlane_b32, Some(result), Some(source)) => {
                registers.set(result, registers.vgpr(source)[registers.scalar(selector, 1) as usize % LANES]);
            }
            (Opcode::v_writelane_b32, Some(result), _) => {
                let (value, lane) = (registers.scalar(source, 1), registers.scalar(selector, 1));
                registers.vgpr_mut(result)[lane as usize % LANES] = value as u32;
            }
            (Opcode::v_swap_b32, Some(first), Some(second)) => {
                let values = (*registers.vgpr(first), *registers.vgpr(second));
                registers.write_lanes(first, &values.1, exec);
                registers.write_lanes(second, &values.0, exec);
            }
            (opcode, ..) => return opcode == Opcode::v_nop,
        }
        true
    }

    /// The instructions that use the wiring of LDS but not its memory. Inactive lanes supply zeros.
    pub(super) fn permute(&mut self, inst: &Inst) {
        let registers = &mut self.wave.registers;
        let column = |field| inst.operand(field).reg().map_or([0; LANES], |reg| *registers.vgpr(reg));
        let (address, data, exec) = (column(Field::Address), column(Field::Data0), registers.exec());
        let selected = |lane: usize| address[lane].wrapping_add_signed(inst.mods.offset) as usize / 4 % LANES;
        let active = |values: &Lanes, lane: usize| if exec >> lane & 1 != 0 { values[lane] } else { 0 };
        let mut moved = [0; LANES];
        for lane in set_bits(exec) {
            match inst.opcode {
                Opcode::ds_permute_b32 => moved[selected(lane)] = data[lane],
                Opcode::ds_bpermute_b32 => moved[lane] = active(&data, selected(lane)),
                _ => moved[lane] = active(&address, swizzle_source(lane, inst.mods.offset as usize)),
            }
        }
        if let Some(result) = inst.operands[0].reg() {
            registers.write_lanes(result, &moved, exec);
        }
    }
}
