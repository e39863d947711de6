//! Vector memory accesses through a buffer descriptor.

mod descriptor;
mod format;

pub(super) use descriptor::Descriptor;
use descriptor::Position;
use format::Format;
use wavelift_isa::{Access, Field, Generation, Inst};

use super::Machine;
use super::transfer::{Place, Transfer};
use crate::fault::{Cause, Step};
use crate::wave::{LANES, Lanes, set_bits};

impl Machine<'_> {
    /// `addresses` has each lane's address registers as one number.
    pub(super) fn access_buffer(&mut self, inst: &Inst, transfer: Transfer, addresses: &Lanes<u64>) -> Step {
        let buffer = Descriptor::of(&self.wave.registers, inst, self.target.processor.generation);
        let memory = transfer.memory;
        let scalar_offset = self.scalar_operand(inst, Field::Offset);
        let base = buffer.base() + scalar_offset;
        let immediate = inst.mods.offset as u32;
        let is_private = buffer.adds_lane() && !inst.mods.idxen && !inst.mods.addr64 && !memory.is_formatted;
        if is_private && !self.global.is_near_a_region(buffer.base()) {
            return self.access_scratch(&buffer, base, immediate, transfer, addresses);
        }

        // Locates `size` bytes of a lane's access, starting `distance` bytes into it.
        let place = |lane: usize, distance: u64, size: u64| {
            let registers = addresses[lane];
            if inst.mods.addr64 {
                buffer.check_for_addr64()?;
                return Ok(Place::Global(base.wrapping_add(registers).wrapping_add(u64::from(immediate) + distance)));
            }
            let index = inst.mods.idxen.then_some(registers as u32);
            let offset = if inst.mods.idxen { registers >> 32 } else { registers } as u32;
            let offset = u64::from(offset.wrapping_add(immediate)) + distance;
            let is_whole = memory.is_formatted || inst.is_atomic();
            let payload = if is_whole { size } else { size.min(4) };
            let is_formatted = memory.is_formatted;
            let position = Position { lane, index, offset, scalar_offset, size, payload, is_formatted };
            Ok(buffer
                .locate(&position)?
                .map_or(Place::Nowhere, |found| Place::Global(buffer.base().wrapping_add(found))))
        };
        let size = u64::from(memory.bytes);
        if memory.is_formatted {
            return self.transfer_formatted(&buffer, transfer, place);
        }
        if size <= 4 || inst.is_atomic() || inst.mods.addr64 {
            return self.transfer(transfer, |lane| place(lane, 0, size));
        }
        // Each dword has its own range check.
        for dword in 0..u16::from(memory.bytes / 4) {
            let distance = 4 * u64::from(dword);
            self.transfer(transfer.dword(dword), |lane| place(lane, distance, size - distance))?;
        }
        Ok(())
    }

    /// An element is in range as a whole or not at all.
    fn transfer_formatted(
        &mut self,
        buffer: &Descriptor,
        transfer: Transfer,
        place: impl Fn(usize, u64, u64) -> Result<Place, Cause>,
    ) -> Step {
        let exec = self.wave.registers.exec();
        let count = transfer.memory.bytes / 4;
        let format = Format::of(buffer);
        let mut columns = [[0; LANES]; 4];
        for (column, reg) in columns.iter_mut().zip(transfer.data.iter().flat_map(|data| data.tuple(count).regs())) {
            *column = *self.wave.registers.vector(reg);
        }
        // The components that a store lacks are zero, until from gfx12 the first stands in for them.
        if self.target.processor.generation >= Generation::Gfx12 {
            let first = columns[0];
            columns[count.into()..].fill(first);
        }
        let mut access = |lane: usize| {
            let address = match place(lane, 0, format.bytes() as u64)? {
                Place::Global(address) => Some(address),
                _ => None,
            };
            if let Some(address) = address.filter(|address| !address.is_multiple_of(format.alignment() as u64)) {
                return Err(Cause::Misaligned { address, alignment: format.alignment() });
            }
            if let (Some(address), Some(timeline)) = (address, &mut self.wave.timeline) {
                timeline.touch_global(address, format.bytes() as u64);
            }
            if transfer.memory.access == Access::Load {
                let element = address.map(|address| self.global.read(address, format.bytes())).transpose()?;
                for (component, column) in columns.iter_mut().enumerate().take(count.into()) {
                    column[lane] = format.load(component, element)?;
                }
            } else if let Some(address) = address {
                let element = format.store(columns.each_ref().map(|column| column[lane]))?;
                self.global.write(address, format.bytes())?.copy_from_slice(&element[..format.bytes()]);
                self.wave.stored.insert(address, format.bytes());
            }
            Ok(())
        };
        for lane in set_bits(exec) {
            access(lane).map_err(|cause| cause.in_lane(lane))?;
        }
        for (column, reg) in columns.iter().zip(transfer.result.iter().flat_map(|result| result.tuple(count).regs())) {
            self.wave.registers.write_lanes(reg, column, exec);
        }
        Ok(())
    }

    fn access_scratch(
        &mut self,
        buffer: &Descriptor,
        base: u64,
        offset: u32,
        transfer: Transfer,
        addresses: &Lanes<u64>,
    ) -> Step {
        let frame = self.wave.scratch.lane_offset(base).filter(|_| buffer.describes_scratch(self.target));
        let checks_base_alone = self.target.processor.generation < Generation::Gfx9;
        self.transfer(transfer, |lane| {
            let frame = frame.ok_or(Cause::BadScratchSetUp("the buffer descriptor with its scalar offset"))?;
            let (offset, is_negative) = (addresses[lane] as u32).overflowing_add(offset);
            if is_negative && checks_base_alone {
                return Err(Cause::NegativeBase);
            }
            Ok(Place::Scratch(frame.wrapping_add(offset)))
        })
    }
}
