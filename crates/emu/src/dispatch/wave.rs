//! Gives a wave its first registers. Assumes that the kernel or the shader has been prepared.
//!
//! Ensures that a register which hardware leaves undefined holds noise.

use wavelift_abi::{Field, Input};
use wavelift_isa::{Reg, RegRange};

use super::{ArgumentRegister, Dispatch};
use crate::memory::Scratch;
use crate::noise::Noise;
use crate::wave::{Registers, Wave};

impl Dispatch<'_> {
    /// Wave `number` of the `count` in a work-group.
    pub(super) fn wave(&self, group: [u32; 3], number: u32, count: u32, noise: &mut Noise) -> Wave {
        let descriptor = &self.entry.descriptor;
        let target = self.target;
        let lanes = target.wave_size.lanes() as usize;
        let scratch = Scratch::new(self.scratch_bytes, lanes, descriptor.get(Field::DYNAMIC_STACK) != 0, number, noise);
        let vgprs = descriptor.granted_vgprs(target);
        let mut registers = Registers::noise(vgprs, descriptor.granted_agprs(target), target.wave_size, noise);
        if target.flat_scratch_setup().is_none() {
            registers.set_pair(Reg::FLAT_SCRATCH, scratch.address());
        }
        let [x, y, z] = self.geometry.group_size(group);
        let items = (number * lanes as u32..x * y * z).take(lanes);
        registers.set_pair(Reg::EXEC, u64::MAX >> (u64::BITS as usize - items.len()));

        let per_wave = Input::WORK_GROUP_IDS.into_iter().zip(group).chain([
            (Input::WorkGroupInfo, target.work_group_info(number, count)),
            (Input::ScratchWaveOffset, scratch.wave_offset),
        ]);
        for (input, value) in self.common.iter().copied().chain(per_wave.map(|(input, value)| (input, value.into()))) {
            let range = self.layout.register(input).map(|first| first.tuple(input.dwords()));
            for (dword, reg) in range.into_iter().flat_map(RegRange::regs).enumerate() {
                registers.set(reg, (value >> (32 * dword)) as u32);
            }
        }
        self.set_architected_ids(&mut registers, group, number);
        for (axis, input) in Input::WORK_ITEM_IDS.into_iter().enumerate() {
            if let Some(reg) = self.layout.register(input) {
                let ids = items.clone().map(|item| [item % x, item / x % y, item / (x * y)][axis]);
                let shift = target.packed_bits(input).map_or(0, |bits| bits.start);
                for (lane, id) in registers.vector_mut(reg).iter_mut().zip(ids) {
                    *lane = if shift == 0 { id } else { *lane | id << shift };
                }
            }
        }
        for ArgumentRegister { reg, values } in &self.presets {
            registers.preset(*reg, values);
        }
        Wave::new(number, self.pc, registers, self.mode, scratch, target.processor)
    }

    /// Sets the ids that arrive outside the SGPR file, where several share a register.
    fn set_architected_ids(&self, registers: &mut Registers, group: [u32; 3], number: u32) {
        let target = self.target;
        let Some((register, bits)) = target.architected_wave_id() else { return };
        let field = ((1 << bits.len()) - 1) << bits.start;
        registers.set(register, registers.get(register) & !field | number << bits.start);

        // X always arrives. Y arrives if Y or Z is enabled, and Z is zero unless it is enabled.
        let [_, has_y, has_z] = Input::WORK_GROUP_IDS.map(|input| self.layout.register(input).is_some());
        for ((input, id), arrives) in Input::WORK_GROUP_IDS.into_iter().zip(group).zip([true, has_y || has_z, has_z]) {
            let Some(register) = target.architected_register(input).filter(|_| arrives) else { continue };
            let shift = target.packed_bits(input).map_or(0, |bits| bits.start);
            registers.set(register, if shift == 0 { id } else { registers.get(register) | id << shift });
        }
    }
}
