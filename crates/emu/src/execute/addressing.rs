//! The memory instructions: where each lane's access goes, and which counters it joins.

use wavelift_abi::FlatScratchSetup;
use wavelift_isa::{Access, Atomic, Event, Feature, Field, Format, Inst, Memory, Reg};

use super::Machine;
use super::buffer::Descriptor;
use super::transfer::{LdsDestination, Place, Transfer, widen};
use crate::checks::{Request, RequestKind};
use crate::fault::{Cause, Step};
use crate::memory::{FLAT_SCRATCH_OFFSET, PRIVATE_APERTURE, SHARED_APERTURE};
use crate::program::Decoded;
use crate::wave::{LANES, Lanes, M0_LDS_LIMIT, set_bits};

/// The bits of M0 that give the address of the counter for `ds_append` and `ds_consume`.
const M0_COUNTER_ADDRESS: u32 = 0xffff;
/// Those that say where a load into LDS puts its data.
const M0_LOAD_ADDRESS: u32 = 0x3_ffff;

impl Machine<'_> {
    pub(super) fn scalar_operand(&self, inst: &Inst, field: Field) -> u64 {
        let dwords = inst.range_of(field).map_or(1, |range| range.dwords);
        self.wave.registers.scalar(inst.operand(field), dwords)
    }

    /// Each lane's address registers as one number; 0 if there are none.
    pub(super) fn vector_addresses(&self, inst: &Inst) -> Lanes<u64> {
        let Some(range) = inst.range_of(Field::Address) else { return [0; LANES] };
        let low = self.wave.registers.vector(range.first);
        let high = if range.dwords == 2 { self.wave.registers.vector(range.first.plus(1)) } else { &[0; LANES] };
        std::array::from_fn(|lane| u64::from(high[lane]) << 32 | u64::from(low[lane]))
    }

    #[inline(never)]
    pub(super) fn scalar_memory(&mut self, next: &Decoded) -> Step {
        match (next.inst.row().memory, next.loaded) {
            (Some(memory), Some(result)) => self.scalar_load(next, result.first, memory)?,
            (None, _) => self.read_clock(next),
            _ => {}
        }
        self.issue(next.request, next)
    }

    fn scalar_load(&mut self, next: &Decoded, result: Reg, memory: Memory) -> Step {
        let inst = &next.inst;
        let size = usize::from(memory.bytes);
        let offset = self.scalar_operand(inst, Field::Offset).wrapping_add_signed(inst.mods.offset.into());
        // Dwords past the end of a buffer read as zero.
        let (base, bytes_in_range) = if inst.range_of(Field::Base).is_some_and(|base| base.dwords == 4) {
            let buffer = Descriptor::of(&self.wave.registers, inst, self.target.processor.generation);
            (buffer.base(), buffer.scalar_bytes_in_range(offset, size))
        } else {
            (self.scalar_operand(inst, Field::Base), size)
        };
        let address = base.wrapping_add(offset);
        let alignment = size.min(4);
        if !address.is_multiple_of(alignment as u64) {
            return Err(Cause::Misaligned { address, alignment }.into());
        }
        if self.target.processor.has(Feature::ScalarLoadAlignsParts)
            && !(base | inst.mods.offset as u64).is_multiple_of(alignment as u64)
        {
            return Err(Cause::Undefined("the base and each offset of a scalar load must be aligned").into());
        }
        if let Some(address) = self.wave.stored.first_among(address, bytes_in_range) {
            return Err(Cause::StaleScalarLoad { address }.into());
        }
        // A load that can span two pages may be replayed after it has written a part of its result.
        if self.target.xnack_may_be_on()
            && !address.is_multiple_of(size as u64)
            && let Some(register) = result.tuple((size / 4) as u8).regs().find(|reg| next.reads.contains(*reg))
        {
            return Err(Cause::ReplayClobbersOperand { register }.into());
        }
        let bytes = if bytes_in_range == 0 { &[] } else { self.global.read(address, bytes_in_range)? };
        if size < 4 {
            let value = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
            self.wave.registers.set(result, widen(&memory, value, 0));
        }
        let words = bytes.as_chunks().0;
        for dword in 0..size / 4 {
            let value = words.get(dword).map_or(0, |bytes| u32::from_le_bytes(*bytes));
            self.wave.registers.set(result.plus(dword as u16), value);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn data_share(&mut self, next: &Decoded) -> Step {
        let inst = &next.inst;
        match inst.row().memory {
            None => self.permute(inst),
            Some(memory @ Memory { access: Access::Atomic(Atomic::Append | Atomic::Consume), .. }) => {
                let base = self.wave.registers.get(Reg::M0) & M0_COUNTER_ADDRESS;
                self.count_lanes(Transfer::new(next, memory), base + inst.mods.offset as u32)?;
            }
            Some(memory @ Memory { pair_stride: Some(stride), .. }) => {
                // The first result may overwrite the address.
                let bases = self.vector_addresses(inst);
                for (half, offset) in [inst.mods.offset as u32, inst.mods.offset1.into()].into_iter().enumerate() {
                    self.access_lds(Transfer::of_pair(next, memory, half), &bases, offset * u32::from(stride))?;
                }
            }
            Some(memory @ Memory { transposed_bits: Some(element_bits), .. }) => {
                if !self.wave.registers.is_every_lane_active() {
                    return Err(Cause::TransposeWithInactiveLanes.into());
                }
                self.access_lds(Transfer::new(next, memory), &self.vector_addresses(inst), inst.mods.offset as u32)?;
                if let Some(result) = next.loaded {
                    self.transpose(result, element_bits.into());
                }
            }
            Some(memory) => {
                self.access_lds(Transfer::new(next, memory), &self.vector_addresses(inst), inst.mods.offset as u32)?;
            }
        }
        self.issue(next.request, next)
    }

    fn access_lds(&mut self, transfer: Transfer, bases: &Lanes<u64>, offset: u32) -> Step {
        let processor = self.target.processor;
        let limit = processor.has(Feature::LdsNeedsM0).then(|| self.wave.registers.get(Reg::M0) & M0_LDS_LIMIT);
        let size = u32::from(transfer.memory.bytes);
        self.transfer(transfer, |lane| {
            let (offset, is_negative) = (bases[lane] as u32).overflowing_add(offset);
            match limit {
                _ if is_negative && processor.has(Feature::LdsChecksBaseAlone) => Err(Cause::NegativeBase),
                Some(limit) if offset < M0_LDS_LIMIT && offset + size > limit => Err(Cause::BeyondM0 { offset, limit }),
                _ => Ok(Place::Lds(offset)),
            }
        })
    }

    #[inline(never)]
    pub(super) fn vector_memory(&mut self, next: &Decoded) -> Step {
        let inst = &next.inst;
        let Some(memory) = inst.row().memory.filter(|memory| memory.access != Access::CacheControl) else {
            return self.issue(next.request, next);
        };
        if let Some(element_bits) = memory.transposed_bits {
            self.load_transposed(next, memory.bytes.into(), element_bits.into())?;
            return self.issue(next.request, next);
        }
        let generation = self.target.processor.generation;
        let mut transfer = Transfer::new(next, memory);
        if memory.is_into_lds {
            let base = (self.wave.registers.get(Reg::M0) & M0_LOAD_ADDRESS).wrapping_add_signed(inst.mods.offset);
            transfer.into_lds = Some(LdsDestination { base, stride: memory.lds_stride().into() });
        }
        let addresses = self.vector_addresses(inst);
        let offset = i64::from(inst.mods.offset) as u64;
        let mut kind = next.request;
        match inst.row().format {
            Format::Mubuf => self.access_buffer(inst, transfer, &addresses)?,
            Format::Flat => {
                if !self.access_flat(transfer, &addresses, offset)? {
                    kind = kind.map(|kind| kind.without_lds(generation));
                }
            }
            Format::Global => {
                let base = self.scalar_operand(inst, Field::Base).wrapping_add(offset);
                self.transfer(transfer, |lane| Ok(Place::Global(base.wrapping_add(addresses[lane]))))?;
            }
            _ => self.access_own_scratch(inst, transfer, &addresses)?,
        }
        self.issue(kind, next)?;
        if self.target.processor.has(Feature::StoreHoldsData)
            && inst.writes_memory()
            && let Some(kind) = RequestKind::of(Event::StoreData, generation)
        {
            // Reading the data takes no modelled time.
            let request =
                Request { registers: inst.range_of(Field::Data0), finish_cycle: 0, ..self.request(kind, next) };
            self.wave.waits.hold_data(request, generation);
        }
        Ok(())
    }

    /// A `scratch_*` instruction.
    fn access_own_scratch(&mut self, inst: &Inst, transfer: Transfer, addresses: &Lanes<u64>) -> Step {
        let processor = self.target.processor;
        let base = self.scalar_operand(inst, Field::Base) as u32;
        let scalar_part = base.wrapping_add_signed(inst.mods.offset);
        let may_be_negative = processor.has(Feature::SignedScratchOffsets);
        let must_not_carry = processor.has(Feature::ScratchCarryBug) && inst.range_of(Field::Base).is_some();
        let set_up = self.check_flat_scratch();
        self.transfer(transfer, |lane| {
            let address = addresses[lane] as u32;
            if (base | address).cast_signed() < 0 && !may_be_negative {
                return Err(Cause::NegativeBase);
            }
            if must_not_carry && address % 4 + scalar_part % 4 >= 4 {
                return Err(Cause::Undefined(
                    "the two lowest bits of the vector and scalar parts of its address carry",
                ));
            }
            set_up.clone().map(|()| Place::Scratch(scalar_part.wrapping_add(address)))
        })
    }

    /// Checks that the code has set `flat_scratch` up, or has left it alone where the hardware does that.
    fn check_flat_scratch(&self) -> Result<(), Cause> {
        let scratch = &self.wave.scratch;
        let expected = match self.target.flat_scratch_setup() {
            None | Some(FlatScratchSetup::Address) => scratch.address(),
            Some(FlatScratchSetup::SizeAndOffset) => {
                u64::from((FLAT_SCRATCH_OFFSET + scratch.wave_offset) >> 8) << 32 | u64::from(scratch.lane_size())
            }
        };
        let is_set_up = self.wave.registers.pair(Reg::FLAT_SCRATCH) == expected;
        if is_set_up { Ok(()) } else { Err(Cause::BadScratchSetUp("flat_scratch")) }
    }

    /// Gives whether any lane reaches LDS.
    fn access_flat(&mut self, transfer: Transfer, addresses: &Lanes<u64>, offset: u64) -> Step<bool> {
        // The memory is chosen before the offset is added.
        let aperture = |lane: usize| (addresses[lane] >> 32) as u32;
        let reaches_lds = set_bits(self.wave.registers.exec()).any(|lane| aperture(lane) == SHARED_APERTURE);
        let set_up = self.check_flat_scratch();
        self.transfer(transfer, |lane| {
            let address = addresses[lane].wrapping_add(offset);
            match aperture(lane) {
                SHARED_APERTURE => Ok(Place::Lds(address as u32)),
                PRIVATE_APERTURE => set_up.clone().map(|()| Place::Scratch(address as u32)),
                _ => Ok(Place::Global(address)),
            }
        })?;
        Ok(reaches_lds)
    }
}
