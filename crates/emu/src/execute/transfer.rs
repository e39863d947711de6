//! Loads, stores and atomics between VGPRs and any of the memories, lane by lane in rising order.

use wavelift_abi::{Denormals, Setting};
use wavelift_isa::{Access, Atomic, Feature, Field, Format, Memory, Part, Reg};

use super::Machine;
use super::atomic::{AtomicInputs, atomic};
use crate::fault::{Cause, Step};
use crate::float::Nans;
use crate::memory::Stamp;
use crate::program::Decoded;
use crate::timing::Timeline;
use crate::wave::{LANES, Lanes, Registers, set_bits};

/// The most bytes that one lane moves at once.
const WIDEST: usize = 16;
/// What a load into half a register leaves in the other half, where SRAMECC may be on or off.
const NEITHER_KEPT_NOR_CLEARED: u32 = 0xdead_beef;

/// Where one lane's access goes.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Global(u64),
    Lds(u32),
    Scratch(u32),
    /// Past the end of a buffer descriptor's range, where loads give zero and stores do nothing.
    Nowhere,
}

/// Where a load into LDS puts lane 0's data, and how much further on each next lane's.
#[derive(Clone, Copy)]
pub(super) struct LdsDestination {
    pub base: u32,
    pub stride: u32,
}

/// The register side of an access.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub memory: Memory,
    is_lds_instruction: bool,
    pub result: Option<Reg>,
    pub data: Option<Reg>,
    /// What a compare-and-swap expects to find.
    expected: Option<Reg>,
    pub into_lds: Option<LdsDestination>,
}

impl Transfer {
    pub(super) fn new(next: &Decoded, memory: Memory) -> Self {
        let is_lds_instruction = next.inst.row().format == Format::Ds;
        let first = next.inst.operand(Field::Data0).reg();
        let second = next.inst.operand(Field::Data1).reg();
        let (data, expected) = match memory.access {
            Access::Atomic(Atomic::CompareSwap) if is_lds_instruction => (second, first),
            Access::Atomic(Atomic::CompareSwap) => (first, first.map(|reg| reg.plus((memory.bytes / 4).into()))),
            _ => (first, None),
        };
        Self {
            memory,
            is_lds_instruction,
            result: next.loaded.map(|range| range.first),
            data,
            expected,
            into_lds: None,
        }
    }

    /// The first or second access of an LDS instruction with two addresses.
    pub(super) fn of_pair(next: &Decoded, memory: Memory, half: usize) -> Self {
        let whole = Self::new(next, memory);
        let result = whole.result.map(|reg| reg.plus(half as u16 * u16::from(memory.bytes / 4)));
        Self { result, data: next.inst.operand([Field::Data0, Field::Data1][half]).reg(), ..whole }
    }

    /// What the address must be a multiple of, in a memory that does or does not allow unaligned accesses.
    fn alignment(&self, allows_unaligned: bool) -> usize {
        let size = usize::from(self.memory.bytes);
        match self.memory.access {
            Access::Atomic(_) => size,
            _ if self.memory.transposed_bits.is_some() => size.next_power_of_two(),
            _ if allows_unaligned => 1,
            _ if self.is_lds_instruction => size.next_power_of_two(),
            _ => size.min(4),
        }
    }

    /// One dword of a wider load or store.
    pub(super) fn dword(self, index: u16) -> Self {
        Self {
            memory: Memory { bytes: 4, ..self.memory },
            result: self.result.map(|reg| reg.plus(index)),
            data: self.data.map(|reg| reg.plus(index)),
            into_lds: self
                .into_lds
                .map(|lds| LdsDestination { base: lds.base.wrapping_add(4 * u32::from(index)), ..lds }),
            ..self
        }
    }
}

/// The dwords that one lane moves.
type Dwords = [u32; WIDEST / 4];

/// The dwords that a wave moves, register by register.
struct Columns<const COUNT: usize>([Lanes; COUNT]);

impl<const COUNT: usize> Columns<COUNT> {
    fn of(registers: &Registers, first: Option<Reg>) -> Self {
        Self(std::array::from_fn(|dword| first.map_or([0; LANES], |first| *registers.vector(first.plus(dword as u16)))))
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Dwords {
        std::array::from_fn(|dword| self.0.get(dword).map_or(0, |column| column[lane]))
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: Dwords) {
        for (column, dword) in self.0.iter_mut().zip(value) {
            column[lane] = dword;
        }
    }
}

fn to_number(dwords: Dwords) -> u64 {
    u64::from(dwords[1]) << 32 | u64::from(dwords[0])
}

impl Machine<'_> {
    /// Carries out an access in every active lane.
    pub(super) fn transfer(&mut self, transfer: Transfer, place: impl Fn(usize) -> Result<Place, Cause>) -> Step {
        let mut places = [Place::Nowhere; LANES];
        let global_alignment = transfer.alignment(self.target.unaligned_global_access());
        let lds_alignment = transfer.alignment(self.target.unaligned_lds_access());
        let scratch_alignment = transfer.alignment(self.target.unaligned_scratch_access());
        for lane in set_bits(self.wave.registers.exec()) {
            places[lane] = place(lane).map_err(|cause| cause.in_lane(lane))?;
            let (address, alignment) = match places[lane] {
                Place::Global(address) => (address, global_alignment),
                Place::Lds(offset) => (offset.into(), lds_alignment),
                Place::Scratch(offset) => (offset.into(), scratch_alignment),
                Place::Nowhere => continue,
            };
            if address as usize & (alignment - 1) != 0 {
                return Err(Cause::Misaligned { address, alignment }.in_lane(lane));
            }
        }
        if self.wave.waits.may_fill_lds() {
            self.check_lds_is_filled(&places, transfer.memory.bytes.into())?;
        }
        if !self.target.cu_mode && !transfer.is_lds_instruction && self.barrier.exists() {
            self.order_across_caches(&places, transfer.memory)?;
        }
        if let Some(timeline) = &mut self.wave.timeline {
            touch_lines(timeline, &places[..self.wave.registers.lanes()], transfer.memory.bytes.into());
        }
        // A size that is known at compile time turns each lane's copy into a single move.
        match transfer.memory.bytes {
            1 => self.move_bytes::<1, 1>(&transfer, &places),
            2 => self.move_bytes::<2, 1>(&transfer, &places),
            4 => self.move_bytes::<4, 1>(&transfer, &places),
            8 => self.move_bytes::<8, 2>(&transfer, &places),
            12 => self.move_bytes::<12, 3>(&transfer, &places),
            _ => self.move_bytes::<WIDEST, 4>(&transfer, &places),
        }
    }

    /// `ds_append` and `ds_consume`, which access LDS once for the whole wave.
    pub(super) fn count_lanes(&mut self, transfer: Transfer, offset: u32) -> Step {
        let exec = self.wave.registers.exec();
        let Some(result) = transfer.result.filter(|_| exec != 0) else { return Ok(()) };
        if !offset.is_multiple_of(4) {
            return Err(Cause::Misaligned { address: offset.into(), alignment: 4 }.into());
        }
        let [old, ..] = self.read::<4>(Place::Lds(offset), 0)?;
        let new = match transfer.memory.access {
            Access::Atomic(Atomic::Append) => old.wrapping_add(exec.count_ones()),
            _ => old.wrapping_sub(exec.count_ones()),
        };
        self.write::<4>(Place::Lds(offset), 0, [new, 0, 0, 0])?;
        self.wave.registers.write_lanes(result, &[old; LANES], exec);
        Ok(())
    }

    fn move_bytes<const SIZE: usize, const DWORDS: usize>(
        &mut self,
        transfer: &Transfer,
        places: &Lanes<Place>,
    ) -> Step {
        let memory = &transfer.memory;
        let exec = self.wave.registers.exec();
        let mut values = Columns::<DWORDS>::of(&self.wave.registers, transfer.data);
        match memory.access {
            Access::Store => {
                if memory.part == Part::High {
                    for value in &mut values.0[0] {
                        *value >>= 16;
                    }
                }
                each_lane(exec, |lane| self.write::<SIZE>(places[lane], lane, values.get(lane)))?;
            }
            Access::Atomic(operation) => {
                let expected = Columns::<DWORDS>::of(&self.wave.registers, transfer.expected);
                let nans =
                    if self.target.processor.has(Feature::FixedNanModes) { Nans::Lose } else { Nans::SignallingWins };
                each_lane(exec, |lane| {
                    let old = self.read::<SIZE>(places[lane], lane)?;
                    let denormals = self.atomic_denormals(transfer, operation, places[lane]);
                    let inputs = AtomicInputs {
                        old: to_number(old),
                        data: to_number(values.get(lane)),
                        expected: to_number(expected.get(lane)),
                    };
                    let new = atomic(operation, inputs, SIZE, denormals, nans);
                    values.set(lane, old);
                    match places[lane] {
                        Place::Global(address) if SIZE == 4 => {
                            self.wave.stored.insert(address, SIZE);
                            self.global.update_dword(address, old[0], new as u32)
                        }
                        place => self.write::<SIZE>(place, lane, [new as u32, (new >> 32) as u32, 0, 0]),
                    }
                })?;
            }
            _ => each_lane(exec, |lane| self.read::<SIZE>(places[lane], lane).map(|value| values.set(lane, value)))?,
        }
        if let Some(result) = transfer.result {
            self.write_result(memory, result, &mut values.0);
        }
        transfer.into_lds.map_or(Ok(()), |destination| self.fill_lds(destination, &values.0))
    }

    #[cold]
    fn fill_lds(&mut self, destination: LdsDestination, columns: &[Lanes]) -> Step {
        if !destination.base.is_multiple_of(4) {
            return Err(Cause::Misaligned { address: destination.base.into(), alignment: 4 }.into());
        }
        let stamp = self.wave.stamp().of_load();
        each_lane(self.wave.registers.exec(), |lane| {
            let offset = destination.base.wrapping_add(lane as u32 * destination.stride);
            let bytes = self.lds.write(offset, 4 * columns.len(), stamp)?;
            for (dword, column) in bytes.as_chunks_mut().0.iter_mut().zip(columns) {
                *dword = column[lane].to_le_bytes();
            }
            Ok(())
        })
    }

    /// Checks that no lane accesses LDS that one of this wave's own loads has yet to fill.
    #[cold]
    fn check_lds_is_filled(&self, places: &Lanes<Place>, size: usize) -> Step {
        for load in self.wave.waits.loads_into_lds() {
            let stamp = Stamp::new(self.wave.number, load.step).of_load();
            for (lane, place) in places.iter().enumerate() {
                if let Place::Lds(offset) = *place
                    && let Some(offset) = self.lds.first_written_by(offset, size, stamp)
                {
                    return Err(Cause::PendingLoadIntoLds { offset, earlier: load.address }.in_lane(lane));
                }
            }
        }
        Ok(())
    }

    /// Where the waves of a work-group have different caches, a barrier orders only the stores that were waited for.
    #[inline(never)]
    fn order_across_caches(&mut self, places: &Lanes<Place>, memory: Memory) -> Step {
        let size = usize::from(memory.bytes);
        for (lane, place) in places.iter().enumerate() {
            match (*place, memory.access) {
                (Place::Global(address), Access::Store) => self.wave.unfinished_stores.insert(address, size),
                (Place::Global(address), Access::Load) => {
                    self.barrier.check_load(self.wave, address, size).map_err(|cause| cause.in_lane(lane))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The L2 cache adds floats without knowing the wave's mode. It flushes f32 on processors that lack flat addition.
    fn atomic_denormals(&self, transfer: &Transfer, operation: Atomic, place: Place) -> Denormals {
        match (operation, transfer.memory.bytes, place) {
            _ if self.target.processor.has(Feature::AtomicsKeepDenormals) && !transfer.is_lds_instruction => {
                Denormals::KEEP
            }
            (Atomic::FloatAdd, 4, Place::Global(_)) if !self.target.processor.has(Feature::FlatFloatAdd) => {
                Denormals::FLUSH
            }
            (Atomic::FloatAdd | Atomic::PackedHalfAdd, _, Place::Global(_)) | (Atomic::FloatAdd, 8, _) => {
                Denormals::KEEP
            }
            (Atomic::PackedHalfAdd, ..) | (_, 8, _) => self.wave.mode.denormals_16_64(),
            _ => self.wave.mode.denormals_32(),
        }
    }

    #[inline(always)]
    fn read<const SIZE: usize>(&self, place: Place, lane: usize) -> Result<Dwords, Cause> {
        let mut bytes = [[0; 4]; WIDEST / 4];
        bytes.as_flattened_mut()[..SIZE].copy_from_slice(match place {
            Place::Global(address) => self.global.read(address, SIZE)?,
            Place::Lds(offset) => self.lds.read(offset, SIZE, self.wave.stamp())?,
            Place::Scratch(offset) => self.wave.scratch.read(lane, offset, SIZE)?,
            Place::Nowhere => &[0; SIZE],
        });
        // `array::map` is not always inlined, and this runs for every lane.
        let dword = |index: usize| u32::from_le_bytes(bytes[index]);
        Ok([dword(0), dword(1), dword(2), dword(3)])
    }

    #[inline(always)]
    fn write<const SIZE: usize>(&mut self, place: Place, lane: usize, value: Dwords) -> Result<(), Cause> {
        let bytes = match place {
            Place::Global(address) => {
                self.wave.stored.insert(address, SIZE);
                self.global.write(address, SIZE)?
            }
            Place::Lds(offset) => self.lds.write(offset, SIZE, self.wave.stamp())?,
            Place::Scratch(offset) => self.wave.scratch.write(lane, offset, SIZE)?,
            Place::Nowhere => return Ok(()),
        };
        let [first, second, third, fourth] = value;
        let dwords = [first.to_le_bytes(), second.to_le_bytes(), third.to_le_bytes(), fourth.to_le_bytes()];
        bytes.copy_from_slice(&dwords.as_flattened()[..SIZE]);
        Ok(())
    }

    fn write_result(&mut self, memory: &Memory, first: Reg, columns: &mut [Lanes]) {
        let sramecc = self.target.sramecc;
        // With error-correcting registers, hardware cannot write half of one, and clears the other half.
        // Code that must run with SRAMECC on or off cannot rely on what the other half holds.
        let other_half = |old: u32| match sramecc {
            Setting::On => 0,
            setting if setting.may_be_on() => NEITHER_KEPT_NOR_CLEARED,
            _ => old,
        };
        for (reg, column) in first.tuple(columns.len() as u8).regs().zip(columns) {
            if memory.bytes < 4 {
                for (value, old) in column.iter_mut().zip(self.wave.registers.vector(reg)) {
                    *value = widen(memory, *value, other_half(*old));
                }
            }
            self.wave.registers.write_lanes(reg, column, self.wave.registers.exec());
        }
    }
}

/// Tells the timeline which cache lines an access of `size` bytes in each lane of the wave touches.
fn touch_lines(timeline: &mut Timeline, places: &[Place], size: u64) {
    for (lane, place) in places.iter().enumerate() {
        match *place {
            Place::Global(address) => timeline.touch_global(address, size),
            Place::Scratch(offset) => timeline.touch_scratch(lane, places.len(), offset, size),
            Place::Lds(_) | Place::Nowhere => {}
        }
    }
}

#[inline(always)]
fn each_lane(exec: u64, mut access: impl FnMut(usize) -> Result<(), Cause>) -> Step {
    for lane in set_bits(exec) {
        access(lane).map_err(|cause| cause.in_lane(lane))?;
    }
    Ok(())
}

/// A register after a load of one or two bytes.
pub(super) fn widen(memory: &Memory, value: u32, old: u32) -> u32 {
    let unused = 32 - 8 * memory.bytes;
    let value = if memory.sign_extends { ((value as i32) << unused >> unused) as u32 } else { value };
    match memory.part {
        Part::Whole => value,
        Part::Low => old & 0xffff_0000 | value & 0xffff,
        Part::High => old & 0xffff | value << 16,
    }
}
