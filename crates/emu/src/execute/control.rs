//! Branches, waits, barriers and the hardware registers.

use wavelift_isa::{Feature, HardwareField, HardwareRegister, Inst, Opcode, Reg, WaitFields};

use super::Machine;
use crate::fault::{Cause, Step};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::{Mode, State};

/// The trap that only stops a debugger, if there is one.
const DEBUG_TRAP: u64 = 3;

/// The bits of TRAPSTS that record the five exceptions of IEEE 754.
const EXCEPTION_FLAGS: u32 = 0x1f;

fn is_exception_flags(field: HardwareField) -> bool {
    field.register() == HardwareRegister::TRAP_STATUS && field.mask() & !EXCEPTION_FLAGS == 0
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
                let counts = WaitFields::from_bits(immediate as u16, self.target.processor.generation);
                // The instruction's own cycles pass while it stalls.
                let own_cycles = self.target.processor.compute_unit().full_rate_cycles;
                wave.cycles = wave.cycles.max(wave.waits.wait(counts).saturating_sub(own_cycles.into()));
                if let Some(timeline) = &mut wave.timeline {
                    timeline.wait(counts);
                }
            }
            s_barrier => {
                wave.state = State::AtBarrier;
                if let Some(timeline) = &mut wave.timeline {
                    timeline.barrier();
                }
            }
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
        let unit = self.target.processor.compute_unit();
        self.wave.cycles += u64::from(unit.branch_latency - unit.full_rate_cycles);
        Ok(())
    }

    pub(super) fn get_hardware_register(&self, inst: &Inst) -> Step<u32> {
        const UNSUPPORTED: Cause = Cause::Unsupported("reading this hardware register");
        let field = inst.hardware_field().ok_or(UNSUPPORTED)?;
        let whole = match field.register() {
            HardwareRegister::MODE => self.wave.mode.bits(),
            HardwareRegister::MEMORY_BASES if self.target.processor.has(Feature::ApertureRegisters) => {
                SHARED_APERTURE | PRIVATE_APERTURE >> 16
            }
            _ if is_exception_flags(field) => self.wave.trap_status,
            _ => return Err(UNSUPPORTED.into()),
        };
        Ok(field.extract(whole))
    }

    pub(super) fn set_hardware_register(&mut self, inst: &Inst, value: u32) -> Step {
        const UNSUPPORTED: Cause = Cause::Unsupported("writing this hardware register");
        let field = inst.hardware_field().ok_or(UNSUPPORTED)?;
        let wave = &mut *self.wave;
        match field.register() {
            HardwareRegister::MODE => wave.mode = Mode::new(field.insert(wave.mode.bits(), value))?,
            _ if is_exception_flags(field) => wave.trap_status = field.insert(wave.trap_status, value),
            _ => return Err(UNSUPPORTED.into()),
        }
        Ok(())
    }
}
