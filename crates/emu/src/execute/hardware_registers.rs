//! `s_getreg_b32` and `s_setreg_b32`. A register that is not modelled cannot be accessed.

use wavelift_isa::{Feature, Generation, HardwareField, HardwareRegister, Inst, Processor, Reg};

use super::Machine;
use crate::fault::{Cause, Step};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::Mode;

/// The bits that record the five exceptions of IEEE 754.
const EXCEPTION_FLAGS: u32 = 0x1f;

/// The bits of the cycle counter, before gfx12.
const SHORT_CYCLE_COUNT: u32 = (1 << 20) - 1;

/// What a hardware register holds. Generations give some numbers different meanings.
enum Contents {
    Mode,
    ExceptionFlags,
    MemoryBases,
    /// This half of `flat_scratch`.
    FlatScratch(Reg),
    ShortCycleCount,
    /// The bits of the cycle counter from this one on.
    CycleCount(u32),
}

impl Contents {
    fn of(field: HardwareField, processor: &Processor) -> Option<Self> {
        use Generation::*;
        let [scratch_low, scratch_high] = HardwareRegister::FLAT_SCRATCH;
        let has_flat_scratch = processor.has(Feature::FlatScratchInHardwareRegisters);
        let flags = (field.mask() & !EXCEPTION_FLAGS == 0).then_some(Self::ExceptionFlags);
        match (field.register(), processor.generation) {
            (HardwareRegister::MODE, _) => Some(Self::Mode),
            (HardwareRegister::EXCEPTION_FLAGS, Gfx12) => flags,
            (HardwareRegister::TRAP_STATUS, generation) if generation < Gfx12 => flags,
            (HardwareRegister::MEMORY_BASES, Gfx9 | Gfx10 | Gfx11) => Some(Self::MemoryBases),
            (HardwareRegister::SHADER_CYCLES, Gfx10 | Gfx11) => Some(Self::ShortCycleCount),
            (HardwareRegister::SHADER_CYCLES, Gfx12) => Some(Self::CycleCount(0)),
            (HardwareRegister::SHADER_CYCLES_HI, Gfx12) => Some(Self::CycleCount(u32::BITS)),
            (register, _) if register == scratch_low && has_flat_scratch => Some(Self::FlatScratch(Reg::FLAT_SCRATCH)),
            (register, _) if register == scratch_high && has_flat_scratch => {
                Some(Self::FlatScratch(Reg::FLAT_SCRATCH_HI))
            }
            _ => None,
        }
    }
}

impl Machine<'_> {
    pub(super) fn get_hardware_register(&self, inst: &Inst) -> Step<u32> {
        const UNSUPPORTED: Cause = Cause::Unsupported("reading this hardware register");
        let field = inst.hardware_field().ok_or(UNSUPPORTED)?;
        let wave = &*self.wave;
        Ok(field.extract(match Contents::of(field, self.target.processor).ok_or(UNSUPPORTED)? {
            Contents::Mode => wave.mode.bits(),
            Contents::ExceptionFlags => wave.trap_status,
            Contents::MemoryBases => SHARED_APERTURE | PRIVATE_APERTURE >> 16,
            Contents::FlatScratch(half) => wave.registers.get(half),
            Contents::ShortCycleCount => wave.cycles as u32 & SHORT_CYCLE_COUNT,
            Contents::CycleCount(first_bit) => (wave.cycles >> first_bit) as u32,
        }))
    }

    pub(super) fn set_hardware_register(&mut self, inst: &Inst, value: u32) -> Step {
        const UNSUPPORTED: Cause = Cause::Unsupported("writing this hardware register");
        let field = inst.hardware_field().ok_or(UNSUPPORTED)?;
        let processor = self.target.processor;
        let wave = &mut *self.wave;
        match Contents::of(field, processor).ok_or(UNSUPPORTED)? {
            Contents::Mode => wave.mode = Mode::new(field.insert(wave.mode.bits(), value), processor)?,
            Contents::ExceptionFlags => wave.trap_status = field.insert(wave.trap_status, value),
            Contents::FlatScratch(half) if !processor.has(Feature::ArchitectedScratch) => {
                wave.registers.set(half, field.insert(wave.registers.get(half), value));
            }
            _ => return Err(UNSUPPORTED.into()),
        }
        Ok(())
    }
}
