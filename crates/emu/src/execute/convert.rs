//! The conversions of packed floats. One routine runs them all, from the [`Conversion`] in their rows.

use wavelift_abi::Denormals;
use wavelift_isa::{Conversion, Element, Inst, Operand, Type};

use super::Machine;
use super::bits::Bits;
use super::cross_lane::Gather;
use crate::fault::{Cause, Step};
use crate::float::small::{self, Round, SmallFloat};
use crate::wave::{Mode, Registers, set_bits};

/// One step of the shift register behind `v_prng_b32`.
pub(super) fn next_random(seed: u32) -> u32 {
    seed << 1 ^ if seed >> 31 == 0 { 0 } else { 197 }
}

/// Smaller formats keep their denormals in every mode.
fn denormals(element: Element, mode: Mode) -> Denormals {
    match element {
        Element::F32 => mode.denormals_32(),
        Element::F16 => mode.denormals_16_64(),
        _ => Denormals::KEEP,
    }
}

/// One lane's bits of an operand.
fn read(registers: &Registers, inst: &Inst, index: usize, lane: usize) -> Bits {
    let info = &inst.row().operands()[index];
    match inst.operands[index] {
        Operand::Reg(first) if first.is_vector() => Bits::of_lane(registers, first.tuple(info.dwords), lane),
        operand => Bits::of_dword(registers.scalar(operand, 1) as u32),
    }
}

/// Applies an operand's `abs` and `neg`.
fn with_signs(mut bits: Bits, inst: &Inst, index: usize) -> Bits {
    let info = &inst.row().operands()[index];
    if let Some(number) = info.field.source_number() {
        let signs = if info.ty == Type::F32 { 0x8000_0000 } else { 0x8000_8000 };
        let signs_if = |set: u8| if set >> number & 1 != 0 { signs } else { 0 };
        bits.set(0, 32, bits.get(0, 32) & !signs_if(inst.mods.abs) ^ signs_if(inst.mods.neg));
    }
    bits
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn convert(&mut self, inst: &Inst, conversion: Conversion) -> Step {
        let row = inst.row();
        let format = |element| SmallFloat::of(element, self.target.processor);
        let (Some(from), Some(to), Some(result)) = (format(conversion.from), format(conversion.to), inst.range(0))
        else {
            return Err(Cause::Unsupported("this instruction").into());
        };
        if matches!(row.operands()[1].ty, Type::F16x2 | Type::Bf16x2) && (inst.mods.abs | inst.mods.neg) & 1 != 0 {
            return Err(Cause::Unsupported("`abs` or `neg` on the packed source of a conversion").into());
        }
        let mode = self.wave.mode;
        let from_bits = u32::from(conversion.from.bits());
        let to_bits = u32::from(conversion.to.bits());
        let part = |select: u8| u32::from(inst.mods.op_sel & select) >> (select.trailing_zeros() % 8);
        let source_start = part(row.source_select) * conversion.source_bits();
        let result_start = part(row.result_select) * conversion.result_bits();
        let last = row.operands().len() - 1;
        let value_sources = last - usize::from(conversion.is_scaled) - usize::from(conversion.is_stochastic);

        let registers = &mut self.wave.registers;
        let exec = registers.exec();
        let gather = Gather::of_dpp(inst.form, exec);
        let gathered = gather.as_ref().zip(inst.operands[1].reg());
        let gathered = gathered.map(|(gather, source)| gather.apply(registers.vector(source)));
        for lane in set_bits(gather.map_or(exec, |gather| gather.written)) {
            let operand = |index| match &gathered {
                Some(values) if index == 1 => with_signs(Bits::of_dword(values[lane]), inst, index),
                _ => with_signs(read(registers, inst, index, lane), inst, index),
            };
            let values = [operand(1), operand(value_sources)];
            let scale = if conversion.is_scaled { small::scale(operand(last).get(23, 8) as u8) } else { 1.0 };
            let factor = if to_bits > from_bits { scale } else { scale.recip() };
            let mut random = conversion.is_stochastic.then(|| operand(value_sources + 1).get(0, 32));
            let mut converted = operand(0);
            for element in 0..u32::from(conversion.count) {
                let position = element / value_sources as u32;
                let mut bits =
                    values[element as usize % value_sources].get(source_start + position * from_bits, from_bits);
                if denormals(conversion.from, mode).flush_inputs {
                    bits = from.flush(bits);
                }
                let value = from.decode(bits) * factor;
                let can_saturate = to_bits == 8 || conversion.to == Element::F16 && value.is_finite();
                let round = random.map_or(Round::NearestEven, Round::Stochastic);
                bits = to.encode(value, round, can_saturate && mode.clamps_overflow());
                if denormals(conversion.to, mode).flush_results {
                    bits = to.flush(bits);
                }
                converted.set(result_start + element * to_bits, to_bits, bits);
                random = random.map(next_random);
            }
            converted.write_to_lane(registers, result, lane);
        }
        Ok(())
    }
}
