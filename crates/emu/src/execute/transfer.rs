//! Loads, stores and atomics between VGPRs and any of the memories, lane by lane in rising order.

use wavelift_isa::{Access, Atomic, Field, Format, Memory, Part, Reg};

use super::Machine;
use crate::fault::{Cause, Step};
use crate::float::{self, Float};
use crate::program::Decoded;
use crate::wave::{Mode, lanes_of};

/// The most bytes that one lane moves at once.
const WIDEST: usize = 16;

/// Where one lane's access goes.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Global(u64),
    Lds(u32),
    Scratch(u32),
    /// Past the end of a buffer descriptor's range, where loads give zero and stores do nothing.
    Nowhere,
}

/// The register side of an access.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub memory: Memory,
    is_lds_instruction: bool,
    result: Option<Reg>,
    data: Option<Reg>,
    /// What a compare-and-swap expects to find.
    expected: Option<Reg>,
}

impl Transfer {
    pub(super) fn new(next: &Decoded, memory: Memory) -> Self {
        let is_lds_instruction = next.inst.row().format == Format::Ds;
        let [first, second] = [Field::Data0, Field::Data1].map(|field| next.inst.operand(field).reg());
        let (data, expected) = match memory.access {
            Access::Atomic(Atomic::CompareSwap) if is_lds_instruction => (second, first),
            Access::Atomic(Atomic::CompareSwap) => (first, first.map(|reg| reg.plus((memory.bytes / 4).into()))),
            _ => (first, None),
        };
        Self { memory, is_lds_instruction, result: next.loaded.map(|range| range.first), data, expected }
    }

    /// The first or second access of an LDS instruction with two addresses.
    pub(super) fn of_pair(next: &Decoded, memory: Memory, half: usize) -> Self {
        let whole = Self::new(next, memory);
        let result = whole.result.map(|reg| reg.plus(half as u16 * u16::from(memory.bytes / 4)));
        Self { result, data: next.inst.operand([Field::Data0, Field::Data1][half]).reg(), ..whole }
    }
}

/// Up to [`WIDEST`] bytes as a number. The fixed lengths spare a call to `memcpy` in each lane.
#[inline(always)]
fn read_bytes(bytes: &[u8]) -> u128 {
    match bytes.as_chunks() {
        ([word], []) => u32::from_le_bytes(*word).into(),
        (words, rest) => {
            let narrow = rest.iter().rfold(0, |value, &byte| value << 8 | u128::from(byte));
            words.iter().rfold(narrow, |value, word| value << 32 | u128::from(u32::from_le_bytes(*word)))
        }
    }
}

#[inline(always)]
fn write_bytes(bytes: &mut [u8], value: u128) {
    let all: [u8; WIDEST] = value.to_le_bytes();
    match bytes.len() {
        4 => bytes.copy_from_slice(&all[..4]),
        size => bytes.copy_from_slice(&all[..size]),
    }
}

impl Machine<'_> {
    /// Carries out an access in every active lane.
    #[inline(always)]
    pub(super) fn transfer(&mut self, transfer: Transfer, place: impl Fn(usize) -> Result<Place, Cause>) -> Step {
        for lane in lanes_of(self.wave.registers.exec()) {
            place(lane).and_then(|place| self.in_lane(&transfer, lane, place)).map_err(|cause| cause.in_lane(lane))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn in_lane(&mut self, transfer: &Transfer, lane: usize, place: Place) -> Result<(), Cause> {
        let size = usize::from(transfer.memory.bytes);
        self.check_alignment(transfer, place)?;
        let old = if transfer.memory.access == Access::Store { 0 } else { self.read(place, lane, size)? };
        if let Some(data) = transfer.data {
            let mut value = self.lane_value(data, lane, size);
            if let Access::Atomic(operation) = transfer.memory.access {
                let expected = transfer.expected.map_or(0, |reg| self.lane_value(reg, lane, size));
                value = atomic(operation, [old, value, expected].map(|bits| bits as u64), size, self.wave.mode).into();
            }
            self.write(place, lane, size, if transfer.memory.part == Part::High { value >> 16 } else { value })?;
        }
        if let Some(result) = transfer.result {
            self.deliver(&transfer.memory, result, lane, old);
        }
        Ok(())
    }

    #[inline(always)]
    fn check_alignment(&self, transfer: &Transfer, place: Place) -> Result<(), Cause> {
        let size = usize::from(transfer.memory.bytes);
        let (address, is_lenient) = match place {
            Place::Global(address) => (address, self.target.unaligned_global_access()),
            Place::Lds(offset) => (offset.into(), self.target.unaligned_lds_access()),
            Place::Scratch(offset) => (offset.into(), self.target.unaligned_scratch_access()),
            Place::Nowhere => return Ok(()),
        };
        let alignment = match transfer.memory.access {
            Access::Atomic(_) => size,
            _ if is_lenient => 1,
            _ if transfer.is_lds_instruction => size.next_power_of_two(),
            _ => size.min(4),
        };
        if address as usize & (alignment - 1) == 0 { Ok(()) } else { Err(Cause::Misaligned { address, alignment }) }
    }

    #[inline(always)]
    fn read(&self, place: Place, lane: usize, size: usize) -> Result<u128, Cause> {
        Ok(read_bytes(match place {
            Place::Global(address) => self.global.read(address, size)?,
            Place::Lds(offset) => self.lds.read(offset, size, self.wave.stamp())?,
            Place::Scratch(offset) => self.wave.scratch.read(lane, offset, size)?,
            Place::Nowhere => &[],
        }))
    }

    #[inline(always)]
    fn write(&mut self, place: Place, lane: usize, size: usize, value: u128) -> Result<(), Cause> {
        let bytes = match place {
            Place::Global(address) => {
                self.wave.stored.insert(address, size);
                self.global.write(address, size)?
            }
            Place::Lds(offset) => self.lds.write(offset, size, self.wave.stamp())?,
            Place::Scratch(offset) => self.wave.scratch.write(lane, offset, size)?,
            Place::Nowhere => &mut [],
        };
        write_bytes(bytes, value);
        Ok(())
    }

    #[inline(always)]
    fn lane_value(&self, first: Reg, lane: usize, size: usize) -> u128 {
        let dword = |index: usize| self.wave.registers.vgpr(first.plus(index as u16))[lane];
        (0..size.div_ceil(4)).rfold(0, |value, index| value << 32 | u128::from(dword(index)))
    }

    #[inline(always)]
    fn deliver(&mut self, memory: &Memory, first: Reg, lane: usize, mut value: u128) {
        let registers = &mut self.wave.registers;
        if memory.bytes >= 4 {
            for dword in 0..memory.bytes / 4 {
                registers.vgpr_mut(first.plus(dword.into()))[lane] = value as u32;
                value >>= 32;
            }
            return;
        }
        let unused = 32 - 8 * memory.bytes;
        let value = if memory.sign_extends { ((value as i32) << unused >> unused) as u32 } else { value as u32 };
        let register = &mut registers.vgpr_mut(first)[lane];
        // With error-correcting registers, hardware cannot write half of one, and clears the other half.
        let kept = if self.target.sramecc.may_be_on() { 0 } else { *register };
        *register = match memory.part {
            Part::Whole => value,
            Part::Low => kept & 0xffff_0000 | value & 0xffff,
            Part::High => kept & 0xffff | value << 16,
        };
    }
}

/// The value that an atomic of `size` bytes leaves in memory.
fn atomic(operation: Atomic, [old, data, expected]: [u64; 3], size: usize, mode: Mode) -> u64 {
    let signed = |bits: &u64| (*bits as i64) << (64 - 8 * size);
    match operation {
        Atomic::Swap => data,
        Atomic::CompareSwap => [old, data][usize::from(old == expected)],
        Atomic::Add => old.wrapping_add(data),
        Atomic::Sub => old.wrapping_sub(data),
        Atomic::ReverseSub => data.wrapping_sub(old),
        Atomic::SignedMin => std::cmp::min_by_key(old, data, signed),
        Atomic::SignedMax => std::cmp::max_by_key(old, data, signed),
        Atomic::UnsignedMin => old.min(data),
        Atomic::UnsignedMax => old.max(data),
        Atomic::And => old & data,
        Atomic::Or => old | data,
        Atomic::Xor => old ^ data,
        Atomic::Inc if old >= data => 0,
        Atomic::Inc => old + 1,
        Atomic::Dec if old == 0 || old > data => data,
        Atomic::Dec => old - 1,
        _ if size == 4 => float_atomic::<f32>(operation, old, data, mode.denormals_32()),
        _ => float_atomic::<f64>(operation, old, data, mode.denormals_16_64()),
    }
}

fn float_atomic<F: Float>(operation: Atomic, old: u64, data: u64, denormals: wavelift_abi::Denormals) -> u64 {
    let flush = |value: F, flushes: bool| if flushes { value.flushed() } else { value };
    let [old, data] = [old, data].map(|bits| flush(F::with_bits(bits), denormals.flush_inputs));
    let value = match operation {
        Atomic::FloatMin => float::min(old, data, true),
        Atomic::FloatMax => float::max(old, data, true),
        _ => F::nearest(old.widen() + data.widen()),
    };
    flush(value, denormals.flush_results).bits()
}
