//! The intrinsics for barriers and waits.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Inst, Operand, Waits};
use wavelift_lir::{Op, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

/// A whole barrier, or one half of it where the processor splits it.
pub fn barrier(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let number = Opcode::WORK_GROUP_BARRIER.cast_unsigned();
    let signal = Op::Effect(s_barrier_signal, 0);
    let wait = Op::Effect(s_barrier_wait, number);
    let ops: &[Op] = match call.intrinsic {
        Barrier if out.builder.processor.supports(s_barrier) => &[Op::Effect(s_barrier, 0)],
        Barrier => &[signal, wait],
        half => {
            call.require(out, if half == BarrierSignal { s_barrier_signal } else { s_barrier_wait })?;
            if call.immediate(0) as u16 != number {
                return Err(call.refuse(out, "on another barrier than the work-group's, which is -1"));
            }
            &[if half == BarrierSignal { signal } else { wait }]
        }
    };
    // The lanes of one wave are always in step.
    let is_one_wave = *out.context.interface.work_group.flat_size.end() <= out.wave_size();
    for &op in if is_one_wave { &[Op::Fence] } else { ops } {
        out.builder.push(op, &[]);
    }
    Ok(Words::new())
}

/// The instruction that takes the same operand, if the intrinsic is a wait.
pub fn wait_opcode(intrinsic: Intrinsic) -> Option<Opcode> {
    Some(match intrinsic {
        Waitcnt => s_waitcnt,
        WaitLoads => s_wait_loadcnt,
        WaitStores => s_wait_storecnt,
        WaitLds => s_wait_dscnt,
        WaitScalars => s_wait_kmcnt,
        WaitExports => s_wait_expcnt,
        WaitSamples => s_wait_samplecnt,
        WaitRays => s_wait_bvhcnt,
        _ => return None,
    })
}

pub fn wait(out: &Emitter, call: &Call, opcode: Opcode) -> Result<Op, Error> {
    let inst = Inst::new(call.require(out, opcode)?, &[Operand::Const((call.immediate(0) as u16).into())]);
    // Nothing that is compiled here leaves an access to an image in flight.
    Ok(Op::Wait(inst.waits(out.builder.processor.generation).unwrap_or(Waits::NONE)))
}
