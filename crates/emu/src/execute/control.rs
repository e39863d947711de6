//! Branches, waits, barriers and the hardware registers.

use wavelift_isa::{Feature, Field, Inst, Opcode, Reg, Waitcnt};

use super::Machine;
use crate::fault::{Cause, Step};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::program::{FAST_CYCLES, SLOW_CYCLES};
use crate::wave::{Mode, State};

/// The trap that only stops a debugger, if there is one.
const DEBUG_TRAP: u64 = 3;

/// The bits of a hardware register that `s_getreg` or `s_setreg` names.
struct HardwareField {
    register: u32,
    shift: u32,
    mask: u32,
}

impl HardwareField {
    const MODE: u32 = 1;
    const MEMORY_BASES: u32 = 15;

    fn new(bits: u32) -> Self {
        let (shift, width) = (bits >> 6 & 31, (bits >> 11) + 1);
        Self { register: bits & 63, shift, mask: u32::MAX >> (32 - width) << shift }
    }
}

impl Machine<'_> {
    pub(super) fn control(&mut self, inst: &Inst) -> Step {
        use Opcode::*;
        let wave = &mut *self.wave;
        let immediate = wave.registers.scalar(inst.operands[0], 0);
        let mut taken = false;
        match inst.opcode {
            s_branch => taken = true,
            s_cbranch_scc0 => taken = !wave.registers.scc(),
            s_cbranch_scc1 => taken = wave.registers.scc(),
            s_cbranch_vccz => taken = wave.registers.pair(Reg::VCC) == 0,
            s_cbranch_vccnz => taken = wave.registers.pair(Reg::VCC) != 0,
            s_cbranch_execz => taken = wave.registers.exec() == 0,
            s_cbranch_execnz => taken = wave.registers.exec() != 0,
            s_waitcnt => {
                let counts = Waitcnt::counts(immediate as u16, self.target.processor.generation);
                // The instruction's own cycles pass while it stalls.
                wave.cycles = wave.cycles.max(wave.waits.wait(counts).saturating_sub(FAST_CYCLES));
            }
            s_barrier => wave.state = State::AtBarrier,
            s_endpgm => wave.state = State::Ended,
            s_set_gpr_idx_off => wave.mode.set_gpr_indexing(false),
            s_trap if immediate != DEBUG_TRAP => return Err(Cause::Trapped.into()),
            s_sethalt if immediate & 1 != 0 => return Err(Cause::Halted.into()),
            s_sendmsghalt => return Err(Cause::Halted.into()),
            s_nop | s_sleep | s_setprio | s_icache_inv | s_sendmsg | s_trap | s_sethalt => {}
            s_incperflevel | s_decperflevel | s_ttracedata => {}
            _ => return Err(Cause::Unsupported("this instruction").into()),
        }
        if taken {
            self.jump(self.wave.pc.wrapping_add_signed(4 * i64::from(immediate as i16)))?;
        }
        Ok(())
    }

    pub(super) fn jump(&mut self, address: u64) -> Step {
        if !address.is_multiple_of(4) {
            return Err(Cause::Misaligned { address, alignment: 4 }.into());
        }
        self.wave.pc = address;
        self.wave.cycles += SLOW_CYCLES - FAST_CYCLES;
        Ok(())
    }

    fn hardware_field(&self, inst: &Inst) -> HardwareField {
        HardwareField::new(self.wave.registers.scalar(inst.operand(Field::Imm16), 0) as u32)
    }

    pub(super) fn get_hardware_register(&self, inst: &Inst) -> Step<u32> {
        let field = self.hardware_field(inst);
        let value = match field.register {
            HardwareField::MODE => self.wave.mode.bits(),
            HardwareField::MEMORY_BASES if self.target.processor.has(Feature::ApertureRegisters) => {
                SHARED_APERTURE | PRIVATE_APERTURE >> 16
            }
            _ => return Err(Cause::Unsupported("reading this hardware register").into()),
        };
        Ok((value & field.mask) >> field.shift)
    }

    pub(super) fn set_hardware_register(&mut self, inst: &Inst, value: u32) -> Step {
        let field = self.hardware_field(inst);
        if field.register != HardwareField::MODE {
            return Err(Cause::Unsupported("writing this hardware register").into());
        }
        self.wave.mode = Mode::new(self.wave.mode.bits() & !field.mask | value << field.shift & field.mask)?;
        Ok(())
    }
}
