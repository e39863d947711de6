//! Intrinsics for barriers, traps, clocks, caches, messages and the wave's registers.

use wavelift_abi::trap::{DEBUG_TRAP, TRAP};
use wavelift_abi::{KindMask, ScheduleHint, StateField};
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{self as isa, Feature};
use wavelift_lir::{Builder, Op, Space, Terminator, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::operations::address_space::space_of;
use crate::operations::inputs::launch_value;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let op = match call.intrinsic {
        EndPgm | Trap => return end_wave(out, call),
        DebugTrap if out.context.target.trap_handler => Op::Effect(s_trap, DEBUG_TRAP),
        Barrier | BarrierSignal | BarrierWait => return super::synchronisation::barrier(out, call),
        _ if let Some(opcode) = super::synchronisation::wait_opcode(call.intrinsic) => {
            super::synchronisation::wait(out, call, opcode)?
        }
        DebugTrap | WaveBarrier => Op::Fence,
        SchedBarrier => Op::Hint(ScheduleHint::Barrier(KindMask(call.immediate(0) as u16))),
        SchedGroupBarrier => Op::Hint(ScheduleHint::Group {
            kinds: KindMask(call.immediate(0) as u16),
            size: call.immediate(1).try_into().unwrap_or(u16::MAX),
            pipeline: call.immediate(2) as u8,
        }),
        IglpOpt => Op::Hint(ScheduleHint::Interleave(call.immediate(0).try_into().unwrap_or(u8::MAX))),
        _ => return one_instruction(out, call),
    };
    Ok(out.builder.push_for_results(op, &[]))
}

/// The instruction that an intrinsic stands for, which takes the same operands in the same order.
fn opcode_of(intrinsic: Intrinsic, result: Type) -> Option<Opcode> {
    Some(match (intrinsic, result) {
        (Sleep, _) => s_sleep,
        (Nop, _) => s_nop,
        (SetPriority, _) => s_setprio,
        (SetHalt, _) => s_sethalt,
        (GetReg, _) => s_getreg_b32,
        (SetReg, _) => s_setreg_b32,
        (GetPc, _) => s_getpc_b64,
        (MemTime, _) => s_memtime,
        (MemRealTime, _) => s_memrealtime,
        (SendMessageForResult, Type::I32) => s_sendmsg_rtn_b32,
        (SendMessageForResult, Type::I64) => s_sendmsg_rtn_b64,
        (SleepVariable, _) => s_sleep_var,
        (TraceConstant, _) => s_ttracedata_imm,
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

fn one_instruction(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let opcode = opcode_of(call.intrinsic, call.result).ok_or_else(|| call.refuse_type(out, call.result))?;
    let opcode = call.require(out, opcode)?;
    let has_immediate = opcode.row().operands().iter().any(|operand| operand.ty == isa::Type::Imm16);
    let immediate = if has_immediate { call.immediate(0) as u16 } else { 0 };
    let mut sources = &call.operands[usize::from(has_immediate)..];
    if matches!(call.intrinsic, DsAppend | DsConsume) {
        if space_of(out, call.frame.type_of(sources[0]))? != Space::Lds {
            return Err(call.refuse(out, "outside LDS"));
        }
        // The second operand says whether the access is volatile, and here it always is.
        sources = &sources[..1];
    }
    let args = call.get_dwords(out, sources)?;
    Ok(run_once_for_wave(&mut out.builder, opcode, immediate, &args))
}

/// An instruction that the wave runs once, with the arguments of its first active lane.
pub fn run_once_for_wave(builder: &mut Builder, opcode: Opcode, immediate: u16, args: &[Value]) -> Words {
    builder.function.changes_float_mode |= opcode == s_setreg_b32 && StateField(immediate).is_in_mode();
    let args = builder.first_lane_of(args);
    builder.push_for_results(Op::Effect(opcode, immediate), &args)
}

/// Whatever follows goes into a block that nothing reaches, except in an ordinary function, which has just one exit.
fn end_wave(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let has_handler = call.intrinsic == Trap && out.context.target.trap_handler;
    let is_callable = out.context.interface.is_callable();
    if !(out.context.ends_program() || is_callable && has_handler) {
        let place = if is_callable { "in a function that is not inlined" } else { "in a shader that returns values" };
        return Err(call.refuse(out, place));
    }
    if has_handler {
        let queue = queue_for_trap_handler(out);
        out.builder.push(Op::Effect(s_trap, TRAP), &queue);
    }
    if is_callable {
        return Ok(Words::new());
    }
    out.builder.terminate(Terminator::default());
    out.builder.block = out.builder.function.new_block();
    Ok(Words::new())
}

/// The queue's address, if the handler cannot ask the hardware for it and the kernel has it.
fn queue_for_trap_handler(out: &mut Emitter) -> Words {
    match out.context.interface.source(out.context.target, QueuePtr) {
        Ok(Some(source)) if out.builder.processor.has(Feature::TrapNeedsQueue) => launch_value(out, source),
        _ => Words::new(),
    }
}
