//! Intrinsics for barriers, traps, clocks, caches, messages and the wave's registers.

use wavelift_abi::StateField;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{self as isa, Feature};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Op, Space, Terminator, Value};

/// The operands of `s_trap` that HSA's trap handler knows.
const TRAP: u16 = 2;
const DEBUG_TRAP: u16 = 3;

/// The instruction that an intrinsic stands for, which takes the same operands in the same order.
fn opcode_of(intrinsic: Intrinsic, result: Type) -> Option<Opcode> {
    Some(match (intrinsic, result) {
        (Barrier, _) => s_barrier,
        (Sleep, _) => s_sleep,
        (Nop, _) => s_nop,
        (SetPriority, _) => s_setprio,
        (SetHalt, _) => s_sethalt,
        (GetReg, _) => s_getreg_b32,
        (SetReg, _) => s_setreg_b32,
        (GetPc, _) => s_getpc_b64,
        (MemTime | ReadCycleCounter, _) => s_memtime,
        (MemRealTime | ReadSteadyCounter, _) => s_memrealtime,
        (SendMessage, _) => s_sendmsg,
        (SendMessageHalt, _) => s_sendmsghalt,
        (TraceData, _) => s_ttracedata,
        (IncPerfLevel, _) => s_incperflevel,
        (DecPerfLevel, _) => s_decperflevel,
        (DcacheInv, _) => s_dcache_inv,
        (DcacheInvVol, _) => s_dcache_inv_vol,
        (DcacheWb, _) => s_dcache_wb,
        (DcacheWbVol, _) => s_dcache_wb_vol,
        (WbInvL1, _) => buffer_wbinvl1,
        (WbInvL1Vol, _) => buffer_wbinvl1_vol,
        (DsAppend, _) => ds_append,
        (DsConsume, _) => ds_consume,
        (BitReplicate, _) => s_bitreplicate_b64_b32,
        (QuadMask, Type::I32) => s_quadmask_b32,
        (QuadMask, Type::I64) => s_quadmask_b64,
        (WholeQuadMask, Type::I32) => s_wqm_b32,
        (WholeQuadMask, Type::I64) => s_wqm_b64,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn machine_state(&mut self, call: Call) -> Result<Words, Error> {
        let processor = self.builder.processor;
        let has_handler = self.context.target.trap_handler;
        let op = match call.intrinsic {
            EndPgm | Trap => return self.end_wave(call.intrinsic),
            DebugTrap if has_handler => Op::Effect(s_trap, DEBUG_TRAP),
            Waitcnt => Op::Wait(isa::Waitcnt::from_bits(self.immediate(call.operands[0]) as u16, processor.generation)),
            DebugTrap | WaveBarrier | SchedBarrier => Op::Fence,
            // The lanes of one wave are always in step.
            Barrier
                if *self.context.interface.work_group.flat_size.end() <= self.context.interface.wave_size.lanes() =>
            {
                Op::Fence
            }
            // LLVM defines it as zero where there is no such clock.
            ReadSteadyCounter if !processor.supports(s_memrealtime) => return Ok(self.zero(call.result)),
            _ => return self.wave_wide_instruction(call),
        };
        Ok(self.builder.push_for_results(op, &[]))
    }

    fn wave_wide_instruction(&mut self, call: Call) -> Result<Words, Error> {
        let Call { intrinsic, mut operands, result, .. } = call;
        let opcode = opcode_of(intrinsic, result).ok_or_else(|| self.refuse_overload(intrinsic, result))?;
        let opcode = self.require(intrinsic, opcode)?;
        let mut immediate = 0;
        if opcode.row().operands().iter().any(|operand| operand.ty == isa::Type::Imm16) {
            immediate = self.immediate(operands[0]) as u16;
            operands = &operands[1..];
        }
        if matches!(intrinsic, DsAppend | DsConsume) {
            if self.space(self.type_of(operands[0]))? != Space::Lds {
                return Err(self.refuse_intrinsic(intrinsic, " outside LDS"));
            }
            // The second operand says whether it is volatile, and here it always is.
            operands = &operands[..1];
        }
        let args = self.get_dwords(operands)?;
        Ok(self.effect(opcode, immediate, &args))
    }

    /// An instruction that the wave runs once, with the arguments of its first active lane.
    pub(super) fn effect(&mut self, opcode: Opcode, immediate: u16, args: &[Value]) -> Words {
        self.builder.function.changes_float_mode |= opcode == s_setreg_b32 && StateField(immediate).is_in_mode();
        let args = self.builder.first_lane_of(args);
        self.builder.push_for_results(Op::Effect(opcode, immediate), &args)
    }

    fn end_wave(&mut self, intrinsic: Intrinsic) -> Result<Words, Error> {
        if !self.context.ends_program() {
            return Err(self.refuse_intrinsic(intrinsic, " in a shader that returns values"));
        } else if intrinsic == Trap && self.context.target.trap_handler {
            self.trap();
        }
        self.builder.terminate(Terminator::default());
        self.builder.block = self.builder.function.new_block();
        Ok(Words::new())
    }

    /// A handler that cannot ask the hardware for the queue is given it, if the kernel has it.
    fn trap(&mut self) {
        let source = self.context.interface.source(self.context.target, QueuePtr).ok().flatten();
        let source = source.filter(|_| self.builder.processor.has(Feature::TrapNeedsQueue));
        let queue = source.map(|source| self.launch_value(source)).unwrap_or_default();
        self.builder.push(Op::Effect(s_trap, TRAP), &queue);
    }
}
