//! Gives up a wave's VGPRs just before it ends, so that another wave can start while its last stores are under way.
//!
//! That helps only where VGPRs limit the waves. The message gives up scratch too, so code that may have a store to
//! scratch in flight does not send it.
//!
//! Assumes that the waits are not yet in place, and asks for one for the loads that could still write a VGPR.

use wavelift_isa::{Event, Feature, Flow, Format, Inst, Message, Opcode, Operand, Waits};

use crate::code::{Code, Machine};

pub fn release_vgprs(code: &mut Code, machine: Machine) {
    if !machine.processor.has(Feature::ReleasesVgprs) || machine.is_callable || !gains_by_release(code, machine) {
        return;
    }
    let generation = machine.processor.generation;
    let mut release = Vec::new();
    Inst::for_waits(Waits::for_events([Event::VectorLoad, Event::Lds], generation), generation, |wait| {
        release.push(wait)
    });
    // The message must not directly follow other work; see docs/errata.md.
    release.push(Inst::new(Opcode::s_nop, &[Operand::Const(0)]));
    release.push(Inst::new(Opcode::s_sendmsg, &[Operand::Const(Message::DEALLOC_VGPRS.into())]));
    for insts in code.compiled_blocks_mut() {
        if let [body @ .., last] = &insts[..]
            && last.opcode == Opcode::s_endpgm
            && body.last().is_none_or(|inst| inst.row().flow == Flow::Next)
        {
            let end = body.len();
            insts.splice(end..end, release.iter().copied());
        }
    }
}

fn gains_by_release(code: &Code, machine: Machine) -> bool {
    let mut stores = false;
    let mut limits_waves = false;
    for inst in code.blocks.values().flatten() {
        let row = inst.row();
        let may_store_to_scratch = matches!(row.format, Format::Scratch | Format::Flat) && inst.writes_memory();
        if may_store_to_scratch || row.flow == Flow::Call {
            return false;
        }
        stores |= row.format.is_vmem() && inst.event() == Some(Event::VectorStore);
        // A register that the code uses is one that it writes, and a result comes first.
        let end = inst.operands[0].reg().and_then(|reg| reg.as_vgpr()).map(|first| first + u16::from(inst.dwords(0)));
        limits_waves |= end.is_some_and(|end| end > machine.vgprs_for_most_waves);
    }
    stores && limits_waves
}
