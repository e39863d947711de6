//! Keeps whole-wave code from destroying the registers of the lanes that it wakes.
//!
//! VGPRs are allocated on the graph that one lane follows, so an inactive lane may hold a live value in any of them. Each
//! region between `enter_whole_wave` and `leave_whole_wave` therefore becomes:
//!
//! 1. Save EXEC, and make every lane active.
//! 2. Copy each VGPR that the region writes to a spare one.
//! 3. The region's own instructions.
//! 4. Copy those VGPRs back in the lanes that were inactive, and restore EXEC.
//!
//! Assumes that VGPRs are allocated, that a region lies within one block, and that SCC is dead at both its ends. Ensures
//! that neither pseudo-instruction is left.

use std::collections::BTreeSet;

use wavelift_isa::Opcode::v_mov_b32;
use wavelift_isa::{Reg, WaveSize};
use wavelift_mir::{Arg, Function, Inst, MaskOps, Op};

/// Uses the VGPRs from `first_spare` on, and gives how many. Fails if a region writes memory or an AGPR. That is what a
/// spill does, and it would overwrite the spill slots of the inactive lanes.
pub fn protect_inactive_lanes(function: &mut Function, first_spare: u32) -> Option<u32> {
    let mask_ops = MaskOps::of(function.wave_size);
    let mut spares_used = 0;
    for data in function.blocks.values_mut() {
        if !data.insts.iter().any(|inst| inst.op == Op::EnterWholeWave) {
            continue;
        }
        let mut insts = Vec::with_capacity(data.insts.len());
        let mut region_start = 0;
        for inst in std::mem::take(&mut data.insts) {
            match inst.op {
                Op::EnterWholeWave => region_start = insts.len(),
                Op::LeaveWholeWave => {
                    let body = insts.split_off(region_start);
                    let saves = assign_spares(written_vgprs(&body, function.wave_size)?, first_spare);
                    spares_used = spares_used.max(saves.len() as u32);
                    emit_region(body, &inst, &saves, mask_ops, &mut insts);
                }
                _ => insts.push(inst),
            }
        }
        data.insts = insts;
    }
    Some(spares_used)
}

/// A VGPR that a region writes, and the one that holds its old value meanwhile.
struct Save {
    written: Arg,
    spare: Arg,
}

fn assign_spares(written: BTreeSet<Reg>, first_spare: u32) -> Vec<Save> {
    // If the spares pass the last VGPR, the count that the caller gets passes its budget, and it drops this code.
    let last_vgpr = u32::from(Reg::VGPRS) - 1;
    let spares = (first_spare..).map(|number| Reg::vgpr(number.min(last_vgpr) as u16));
    let save = |(written, spare)| Save { written: Arg::Reg(written), spare: Arg::Reg(spare) };
    written.into_iter().zip(spares).map(save).collect()
}

/// Appends a region's body with the code around it. `leave` is the pseudo-instruction that ended it.
fn emit_region(body: Vec<Inst>, leave: &Inst, saves: &[Save], mask_ops: &MaskOps, insts: &mut Vec<Inst>) {
    let old_exec = leave.args[0];
    let new_inst = |opcode, args: &[Arg]| Inst { line: leave.line, ..Inst::new(opcode, args).ordered() };

    insts.push(new_inst(mask_ops.or_saveexec, &[old_exec, mask_ops.all_lanes]));
    for save in saves {
        insts.push(new_inst(v_mov_b32, &[save.spare, save.written]));
    }
    insts.extend(body);
    insts.push(new_inst(mask_ops.not, &[Arg::EXEC, old_exec]));
    for save in saves {
        insts.push(new_inst(v_mov_b32, &[save.written, save.spare]));
    }
    insts.push(new_inst(mask_ops.mov, &[Arg::EXEC, old_exec]));
}

/// Nothing if one of the instructions writes memory or an AGPR.
fn written_vgprs(insts: &[Inst], wave_size: WaveSize) -> Option<BTreeSet<Reg>> {
    let mut written = BTreeSet::new();
    for inst in insts {
        if inst.writes_memory() {
            return None;
        }
        let operands = (0..inst.args.len()).filter(|&operand| is_written(inst, operand));
        for range in operands.filter_map(|operand| inst.physical_registers(operand, wave_size)) {
            if range.first.is_vgpr() {
                written.extend(range.regs());
            } else if range.first.is_agpr() {
                return None;
            }
        }
    }
    Some(written)
}

/// A machine instruction, such as `v_swap_b32`, can write more than its results.
fn is_written(inst: &Inst, operand: usize) -> bool {
    match inst.opcode() {
        Some(opcode) => opcode.row().operands().get(operand).is_some_and(|info| info.is_written),
        None => operand < inst.result_count.into(),
    }
}
