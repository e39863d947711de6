//! Moving values between lanes.

use wavelift_isa::{DppControl, Feature, Field, Form, Generation, Inst, Modifiers, Opcode, Reg, RegRange, WaveSize};

use super::Machine;
use super::bits::Bits;
use crate::wave::{LANES, Lanes, Registers, set_bits};

const ROW_LANES: usize = 16;

fn quad_source(lane: usize, pattern: usize) -> usize {
    lane & !3 | pattern >> (lane % 4 * 2) & 3
}

/// The lane that `lane` reads from, if there is one.
fn dpp_source(control: DppControl, lane: usize) -> Option<usize> {
    let row = lane & !15;
    let column = lane & 15;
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
        DppControl::RowXmask(mask) => Some(lane ^ usize::from(mask)),
    }
}

/// A rearrangement of the lanes of a source.
pub(super) struct Gather {
    /// The lane that each reads. One without any reads zero.
    sources: Lanes<Option<usize>>,
    /// The lanes that get a result.
    pub written: u64,
}

impl Gather {
    /// An inactive lane is no source without `fetch_inactive`. A lane without a source is written only with
    /// `bound_ctrl`.
    fn new(source: impl Fn(usize) -> Option<usize>, exec: u64, fetch_inactive: bool, bound_ctrl: bool) -> Self {
        let readable = if fetch_inactive { u64::MAX } else { exec };
        let sources: Lanes<_> = std::array::from_fn(|lane| source(lane).filter(|&source| readable >> source & 1 != 0));
        let written = set_bits(exec).filter(|&lane| sources[lane].is_some() || bound_ctrl);
        Self { sources, written: written.fold(0, |mask, lane| mask | 1 << lane) }
    }

    /// That of the first source of an instruction with DPP of either kind.
    #[inline]
    pub(super) fn of_dpp(form: Form, exec: u64) -> Option<Self> {
        if let Some(dpp8) = form.dpp8() {
            return Some(Self::new(|lane| Some(dpp8.source_lane(lane)), exec, dpp8.fetch_inactive, true));
        }
        let dpp = form.dpp()?;
        let gather = Self::new(|lane| dpp_source(dpp.control, lane), exec, dpp.fetch_inactive, dpp.bound_ctrl);
        let is_enabled = |lane: &usize| dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0;
        let written = set_bits(gather.written).filter(is_enabled).fold(0, |mask, lane| mask | 1 << lane);
        Some(Self { written, ..gather })
    }

    pub(super) fn apply(&self, values: &Lanes) -> Lanes {
        self.sources.map(|source| source.map_or(0, |source| values[source]))
    }
}

/// `v_permlane16_*` and `v_permlanex16_*`, in which each lane picks one of its own row or of the neighbouring one.
fn permute_rows(registers: &mut Registers, inst: &Inst, result: Reg, source: Reg) {
    let [_, _, low, high, ..] = inst.operands;
    let picks = match low.reg().filter(|reg| reg.is_vector()) {
        Some(picks) => *registers.vector(picks),
        None => {
            let nibbles = registers.scalar(high, 1) << 32 | registers.scalar(low, 1);
            std::array::from_fn(|lane| (nibbles >> (4 * (lane % ROW_LANES))) as u32)
        }
    };
    let crosses = matches!(inst.opcode, Opcode::v_permlanex16_b32 | Opcode::v_permlanex16_var_b32);
    let row_of = |lane: usize| ((lane / ROW_LANES) ^ usize::from(crosses)) * ROW_LANES;
    let has = |bit: u8| inst.mods.op_sel & bit != 0;
    let picked = |lane| Some(row_of(lane) + picks[lane] as usize % ROW_LANES);
    let gather = Gather::new(picked, registers.exec(), has(Modifiers::FETCH_INACTIVE), has(Modifiers::BOUND_CTRL));
    registers.write_lanes(result, &gather.apply(registers.vector(source)), gather.written);
}

/// `v_swap_b16`, whose operands may be the two halves of one register.
fn swap_halves(registers: &mut Registers, operands: [Reg; 2], op_sel: u8) {
    let shifts = [Field::Dst, Field::Src0].map(|field| if op_sel & field.op_sel_bit() != 0 { 16 } else { 0 });
    for lane in set_bits(registers.exec()) {
        let [first, second] = [0, 1].map(|index| registers.vector(operands[index])[lane] >> shifts[index]);
        let difference = (first ^ second) & 0xffff;
        for (reg, shift) in operands.into_iter().zip(shifts) {
            registers.vector_mut(reg)[lane] ^= difference << shift;
        }
    }
}

/// The lane that `lane` reads from. It is always in the same half of the wave.
fn swizzle_source(lane: usize, pattern: usize, generation: Generation) -> usize {
    const QUADS: usize = 0x8000;
    const ROTATION: usize = 0xc000;
    const FFT: usize = 0xe000;
    // The names are those of the bit-mask mode. A rotation has its amount and direction in the last two.
    let and_mask = pattern & 31;
    let or_mask = pattern >> 5 & 31;
    let xor_mask = pattern >> 10 & 31;
    let source = match pattern {
        FFT.. if generation >= Generation::Gfx9 => {
            usize::from((lane as u8).reverse_bits() >> 3) >> and_mask.count_ones() | lane & and_mask
        }
        ROTATION.. if generation >= Generation::Gfx9 => {
            let distance = if xor_mask & 1 == 0 { or_mask } else { 32 - or_mask };
            lane & and_mask | (lane + distance) & !and_mask
        }
        QUADS.. => quad_source(lane, pattern),
        _ => (lane & and_mask | or_mask) ^ xor_mask,
    };
    lane & 32 | source & 31
}

/// Exchanges each odd group of `size` lanes in the first register with the group before it in the second.
///
/// Only active lanes are written. See "`v_permlane*_swap_b32`" in docs/errata.md.
fn swap_rows(registers: &mut Registers, operands: [Reg; 2], size: usize, op_sel: u8) {
    let exec = registers.exec();
    let old = operands.map(|reg| *registers.vector(reg));
    for lane in set_bits(exec) {
        let partner = lane ^ size;
        let written = usize::from(lane & size == 0);
        if exec >> partner & 1 != 0 || op_sel & Modifiers::FETCH_INACTIVE != 0 {
            registers.vector_mut(operands[written])[lane] = old[1 - written][partner];
        } else if op_sel & Modifiers::BOUND_CTRL != 0 {
            registers.vector_mut(operands[written])[lane] = 0;
        }
    }
}

/// Whether a VALU instruction does something other than work out a result for each lane.
pub(super) fn moves_lanes(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, v_readfirstlane_b32 | v_readlane_b32 | v_writelane_b32 | v_swap_b32 | v_nop)
        || matches!(opcode, v_swap_b16 | v_permlane64_b32)
        || opcode.row().swaps_rows
        || opcode.row().permutes_lanes
}

impl Machine<'_> {
    pub(super) fn move_lanes(&mut self, inst: &Inst) {
        let registers = &mut self.wave.registers;
        let [result, source, selector, ..] = inst.operands;
        let exec = registers.exec();
        let lanes = registers.lanes();
        match (inst.opcode, result.reg(), source.reg()) {
            (_, Some(Reg::NULL), _) => {}
            (Opcode::v_readfirstlane_b32, Some(result), Some(source)) => {
                registers.set(result, registers.vector(source)[set_bits(exec).next().unwrap_or(0)]);
            }
            (Opcode::v_readlane_b32, Some(result), Some(source)) => {
                registers.set(result, registers.vector(source)[registers.scalar(selector, 1) as usize % lanes]);
            }
            (Opcode::v_writelane_b32, Some(result), _) => {
                let value = registers.scalar(source, 1);
                let lane = registers.scalar(selector, 1);
                registers.vector_mut(result)[lane as usize % lanes] = value as u32;
            }
            (Opcode::v_swap_b32, Some(first), Some(second)) => {
                let first_values = *registers.vector(first);
                let second_values = *registers.vector(second);
                registers.write_lanes(first, &second_values, exec);
                registers.write_lanes(second, &first_values, exec);
            }
            (Opcode::v_permlane16_swap_b32, Some(first), Some(second)) => {
                swap_rows(registers, [first, second], ROW_LANES, inst.mods.op_sel);
            }
            (Opcode::v_permlane32_swap_b32, Some(first), Some(second)) => {
                swap_rows(registers, [first, second], 2 * ROW_LANES, inst.mods.op_sel);
            }
            (Opcode::v_swap_b16, Some(first), Some(second)) => {
                swap_halves(registers, [first, second], inst.mods.op_sel)
            }
            (Opcode::v_permlane64_b32, Some(result), Some(source)) if inst.wave_size == WaveSize::Wave64 => {
                let mut values = *registers.vector(source);
                values.rotate_left(LANES / 2);
                registers.write_lanes(result, &values, exec);
            }
            (_, Some(result), Some(source)) if inst.row().permutes_lanes => {
                permute_rows(registers, inst, result, source)
            }
            _ => {}
        }
    }

    /// Transposes what the lanes have read into `result`, as [`wavelift_isa::Memory::transposed_bits`] says.
    pub(super) fn transpose(&mut self, result: RegRange, element_bits: u32) {
        let registers = &mut self.wave.registers;
        let read: Vec<Bits> = (0..LANES).map(|lane| Bits::of_lane(registers, result, lane)).collect();
        let per_lane = 32 * u32::from(result.dwords) / element_bits;
        for lane in 0..LANES {
            let column = lane % ROW_LANES;
            let mut transposed = Bits::of_dword(0);
            for row in 0..per_lane {
                let element = row * ROW_LANES as u32 + column as u32;
                let reader = &read[lane - column + (element / per_lane) as usize];
                let value = reader.get(element % per_lane * element_bits, element_bits);
                transposed.set(row * element_bits, element_bits, value);
            }
            transposed.write_to_lane(registers, result, lane);
        }
    }

    /// The instructions that use the wiring of LDS but not its memory. Inactive lanes supply zeros.
    pub(super) fn permute(&mut self, inst: &Inst) {
        let registers = &mut self.wave.registers;
        let column = |field| inst.operand(field).reg().map_or([0; LANES], |reg| *registers.vector(reg));
        let address = column(Field::Address);
        let data = column(Field::Data0);
        let exec = registers.exec();
        let span = if self.target.processor.has(Feature::PermutesWithinHalves) { LANES / 2 } else { registers.lanes() };
        let index = |lane: usize| address[lane].wrapping_add_signed(inst.mods.offset) as usize / 4;
        let selected = |lane: usize| lane & !(span - 1) | index(lane) & (span - 1);
        let active = |values: &Lanes, lane: usize| if exec >> lane & 1 != 0 { values[lane] } else { 0 };
        let mut moved = [0; LANES];
        let generation = self.target.processor.generation;
        for lane in set_bits(exec) {
            match inst.opcode {
                Opcode::ds_permute_b32 => moved[selected(lane)] = data[lane],
                Opcode::ds_bpermute_b32 => moved[lane] = active(&data, selected(lane)),
                Opcode::ds_bpermute_fi_b32 => moved[lane] = data[selected(lane)],
                _ => moved[lane] = active(&address, swizzle_source(lane, inst.mods.offset as usize, generation)),
            }
        }
        if let Some(result) = inst.operands[0].reg() {
            registers.write_lanes(result, &moved, exec);
        }
    }
}
