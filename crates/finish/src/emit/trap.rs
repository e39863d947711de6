//! The trap from which a wave does not come back.

use wavelift_abi::trap::{ABORT_QUEUE, DOORBELL_MASK, FATAL_HALT, TRAP};
use wavelift_isa::Opcode::{s_and_b32, s_mov_b32, s_or_b32, s_sendmsg, s_sendmsg_rtn_b32, s_sethalt, s_trap};
use wavelift_isa::{Feature, Inst, Message, Operand, Processor, Reg};

/// Where `s_trap` may do nothing, the wave goes on to abort its queue and halt. It may overwrite any register for that.
pub fn append(processor: &Processor, insts: &mut Vec<Inst>) {
    let constant = |bits: u32| Operand::Const(bits.into());
    insts.push(Inst::new(s_trap, &[constant(TRAP.into())]));
    if processor.has(Feature::PrivilegedTrapBug) {
        let message = Reg::sgpr(0).into();
        insts.extend([
            Inst::new(s_sendmsg_rtn_b32, &[message, constant(Message::GET_DOORBELL.into())]),
            Inst::new(s_and_b32, &[message, message, constant(DOORBELL_MASK)]),
            Inst::new(s_or_b32, &[message, message, constant(ABORT_QUEUE)]),
            Inst::new(s_mov_b32, &[Reg::M0.into(), message]),
            Inst::new(s_sendmsg, &[constant(Message::INTERRUPT.into())]),
            Inst::new(s_sethalt, &[constant(FATAL_HALT.into())]),
        ]);
    }
}
