//! Branches, waits, barriers and messages.

use wavelift_abi::trap::DEBUG_TRAP;
use wavelift_isa::{Event, Generation, Message, Opcode, Operand, Reg};

use super::Machine;
use crate::barrier::{Arrival, Barrier};
use crate::checks::Counts;
use crate::fault::{Cause, Step};
use crate::program::Decoded;
use crate::timing::BarrierStep;
use crate::wave::State;

/// The number of the barrier that every work-group has.
const WORK_GROUP_BARRIER: i16 = -1;

impl Machine<'_> {
    pub(super) fn control(&mut self, next: &Decoded) -> Step {
        use Opcode::*;
        let inst = &next.inst;
        let wave = &mut *self.wave;
        let immediate = wave.registers.scalar(inst.operands[0], 0);
        let mut taken = false;
        match inst.opcode {
            s_branch => taken = true,
            s_cbranch_scc0 => taken = !wave.registers.scc(),
            s_cbranch_scc1 => taken = wave.registers.scc(),
            s_cbranch_vccz => taken = wave.registers.mask(Reg::VCC) == 0,
            s_cbranch_vccnz => taken = wave.registers.mask(Reg::VCC) != 0,
            s_cbranch_execz => taken = wave.registers.exec() == 0,
            s_cbranch_execnz => taken = wave.registers.exec() != 0,
            s_barrier => self.use_barrier(BarrierStep::Both, next)?,
            s_barrier_signal | s_barrier_signal_isfirst => self.use_barrier(BarrierStep::Signal, next)?,
            s_barrier_wait => self.use_barrier(BarrierStep::Wait, next)?,
            s_endpgm if wave.arrival != Arrival::Absent => {
                return Err(Cause::BadBarrier("ends without waiting for the barrier that it has signalled").into());
            }
            s_code_end => return Err(Cause::OutsideCode.into()),
            s_clause => wave.clause.open(inst.clause_length())?,
            s_round_mode => wave.mode.set_rounding(immediate as u32),
            s_denorm_mode => wave.mode.set_denormals(immediate as u32),
            s_sendmsg => self.send_message(immediate as u16)?,
            s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => self.ask_by_message(next)?,
            s_endpgm => wave.state = State::Ended,
            s_set_gpr_idx_off => wave.mode.set_gpr_indexing(false),
            s_trap if immediate != u64::from(DEBUG_TRAP) => return Err(Cause::Trapped.into()),
            s_sethalt if immediate & 1 != 0 => return Err(Cause::Halted.into()),
            s_sendmsghalt => return Err(Cause::Halted.into()),
            s_nop | s_sleep | s_setprio | s_icache_inv | s_trap | s_sethalt => {}
            s_incperflevel | s_decperflevel | s_ttracedata | s_ttracedata_imm => {}
            s_sleep_var | s_inst_prefetch | s_delay_alu | s_waitcnt_depctr | s_wait_samplecnt | s_wait_bvhcnt => {}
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

    pub(super) fn wait(&mut self, counts: Counts) {
        let wave = &mut *self.wave;
        let processor = self.target.processor;
        // The instruction's own cycles pass while it stalls.
        let own_cycles = processor.compute_unit().full_rate_cycles;
        wave.cycles = wave.cycles.max(wave.waits.wait(counts).saturating_sub(own_cycles.into()));
        if let Some(timeline) = &mut wave.timeline {
            timeline.wait(counts);
        }
        if !self.target.cu_mode && counts.covers(Event::VectorStore, processor.generation) {
            self.barrier.finish_stores(wave);
        }
    }

    #[inline(never)]
    fn use_barrier(&mut self, step: BarrierStep, next: &Decoded) -> Step {
        let is_of_work_group = match next.inst.operands[0] {
            Operand::Const(number) => number as i16 == WORK_GROUP_BARRIER,
            operand => operand == Operand::Off,
        };
        if !is_of_work_group {
            return Err(Cause::Unsupported("barriers other than the work-group's").into());
        }
        // Only `s_barrier_signal_isfirst` has a result.
        self.issue(next.request, next)?;
        let wave = &mut *self.wave;
        if step == BarrierStep::Wait {
            wave.waits.finish_result(Reg::SCC.tuple(1));
        }
        if !self.barrier.exists() {
            return Ok(());
        }
        if step != BarrierStep::Wait {
            let is_first = self.barrier.signal(wave)?;
            if next.loaded.is_some() {
                wave.registers.set_scc(is_first);
            }
        }
        if step != BarrierStep::Signal {
            Barrier::wait(wave)?;
        }
        if let Some(timeline) = &mut wave.timeline {
            timeline.barrier(step);
        }
        Ok(())
    }

    /// A message is left off its counter, as no wait for anything else can rely on it.
    fn send_message(&mut self, message: u16) -> Step {
        if message == Message::DEALLOC_VGPRS && self.target.processor.generation >= Generation::Gfx11 {
            if let Some(store) = self.wave.waits.scratch_store() {
                return Err(Cause::PendingScratchStore { earlier: store.address }.into());
            }
            self.wave.clause.deallocate();
        }
        Ok(())
    }

    fn ask_by_message(&mut self, next: &Decoded) -> Step {
        if next.inst.operands[1] != Operand::Const(Message::GET_REALTIME.into()) {
            return Err(Cause::Unsupported("this message").into());
        }
        self.read_clock(next);
        self.issue(next.request, next)
    }

    /// Every clock gives the wave's modelled cycles.
    pub(super) fn read_clock(&mut self, next: &Decoded) {
        for (dword, reg) in next.loaded.into_iter().flat_map(|result| result.regs()).enumerate() {
            self.wave.registers.set(reg, (self.wave.cycles >> (32 * dword)) as u32);
        }
    }
}
