//! Keeps whole-wave code from destroying the registers of the lanes that it wakes.
//!
//! VGPRs are allocated on the graph that one lane follows, so an inactive lane may hold anything in any of them. Each
//! stretch of whole-wave code therefore first copies the VGPRs that it writes to spare ones, and afterwards gives the
//! inactive lanes theirs back. Assumes allocated VGPRs, and that a stretch lies within one block.

use std::collections::BTreeSet;

use wavelift_isa::Opcode::*;
use wavelift_isa::Reg;
use wavelift_mir::{Arg, Function, Inst, Op};

/// Uses the VGPRs from `first_spare` on, and gives how many. Fails if a stretch spills, as that would overwrite the
/// spill slots of the inactive lanes.
pub fn protect_inactive_lanes(function: &mut Function, first_spare: u32) -> Option<u32> {
    let mut most_spares = 0;
    for data in function.blocks.values_mut() {
        if !data.insts.iter().any(|inst| inst.op == Op::EnterWholeWave) {
            continue;
        }
        let mut insts = Vec::with_capacity(data.insts.len());
        let mut start = 0;
        for inst in std::mem::take(&mut data.insts) {
            match inst.op {
                Op::EnterWholeWave => start = insts.len(),
                Op::LeaveWholeWave => {
                    let body = insts.split_off(start);
                    let written = written_vgprs(&body)?;
                    most_spares = most_spares.max(written.len() as u32);
                    // A number past the last VGPR cannot stay: the caller then allocates again with more to spare.
                    let spares = (first_spare..).map(|number| Reg::vgpr(number.min(u32::from(Reg::VGPRS) - 1) as u16));
                    let pairs: Vec<[Arg; 2]> =
                        written.into_iter().zip(spares).map(|(own, spare)| [Arg::Reg(own), Arg::Reg(spare)]).collect();
                    let was_active = inst.args[0];
                    insts.extend(enter(was_active, &pairs).map(|made| Inst { line: inst.line, ..made.ordered() }));
                    insts.extend(body);
                    insts.extend(leave(was_active, &pairs).map(|made| Inst { line: inst.line, ..made.ordered() }));
                }
                _ => insts.push(inst),
            }
        }
        data.insts = insts;
    }
    Some(most_spares)
}

fn enter(was_active: Arg, pairs: &[[Arg; 2]]) -> impl Iterator<Item = Inst> {
    let wake_all = Inst::new(s_or_saveexec_b64, &[was_active, Arg::Const(u32::MAX, u32::MAX)]);
    [wake_all].into_iter().chain(pairs.iter().map(|&[own, spare]| Inst::new(v_mov_b32, &[spare, own])))
}

fn leave(was_active: Arg, pairs: &[[Arg; 2]]) -> impl Iterator<Item = Inst> {
    let only_inactive = Inst::new(s_not_b64, &[Arg::EXEC, was_active]);
    let restores = pairs.iter().map(|&[own, spare]| Inst::new(v_mov_b32, &[own, spare]));
    [only_inactive].into_iter().chain(restores).chain([Inst::new(s_mov_b64, &[Arg::EXEC, was_active])])
}

/// Nothing if one of the instructions writes a spill slot.
fn written_vgprs(insts: &[Inst]) -> Option<BTreeSet<Reg>> {
    let mut written = BTreeSet::new();
    for inst in insts {
        if inst.writes_memory() || inst.opcode() == Some(v_accvgpr_write_b32) {
            return None;
        }
        for (index, &arg) in inst.args.iter().enumerate() {
            let dwords = match inst.op {
                Op::Machine(opcode) => {
                    opcode.row().operands().get(index).filter(|info| info.is_written).map_or(0, |info| info.dwords)
                }
                Op::WriteIndexed { dwords } if index == 0 => dwords,
                _ => (index < inst.result_count.into()).into(),
            };
            if let Arg::Reg(first) = arg
                && first.is_vgpr()
            {
                written.extend(first.tuple(dwords).regs());
            }
        }
    }
    Some(written)
}
