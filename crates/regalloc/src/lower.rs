//! Turns the allocator's moves into instructions.
//!
//! An SGPR's slot is a lane of a VGPR that is set aside for the whole function, and a VGPR's slot is a dword of
//! scratch. No move disturbs SCC, VCC or EXEC.

use wavelift_isa::{Feature, Format, Modifiers, Opcode, Reg};
use wavelift_mir::{Arg, File, Function, Inst, Op};

use crate::Request;

pub fn lower_moves(function: &mut Function, request: &Request, slots: u32) {
    let is_vector = request.file == File::Vector;
    let descriptor = if is_vector && slots > 0 { function.use_scratch_descriptor() } else { Arg::Off };
    let is_move = |inst: &Inst| matches!(inst.op, Op::Move | Op::Swap);
    for data in function.blocks.values_mut().filter(|data| data.insts.iter().any(is_move)) {
        let mut insts = Vec::with_capacity(data.insts.len());
        for inst in &data.insts {
            let [to, from, ..] = inst.args;
            let start = insts.len();
            match (inst.op, to, from) {
                (Op::Swap, ..) => swap(request, to, from, &mut insts),
                (Op::Move, Arg::Slot(slot), data) if is_vector => {
                    access_scratch(request, Opcode::buffer_store_dword, data, descriptor, slot, &mut insts);
                }
                (Op::Move, data, Arg::Slot(slot)) if is_vector => {
                    access_scratch(request, Opcode::buffer_load_dword, data, descriptor, slot, &mut insts);
                }
                (Op::Move, Arg::Slot(slot), _) => {
                    let (vgpr, lane) = lane_of(request, slot);
                    insts.push(Inst::new(Opcode::v_writelane_b32, &[vgpr, from, lane]));
                }
                (Op::Move, _, Arg::Slot(slot)) => {
                    let (vgpr, lane) = lane_of(request, slot);
                    insts.push(Inst::new(Opcode::v_readlane_b32, &[to, vgpr, lane]));
                }
                (Op::Move, ..) if is_vector => insts.push(Inst::new(Opcode::v_mov_b32, &[to, from])),
                (Op::Move, ..) => insts.push(Inst::new(Opcode::s_mov_b32, &[to, from])),
                _ => insts.push(*inst),
            }
            insts[start..].iter_mut().for_each(|lowered| lowered.line = inst.line);
        }
        data.insts = insts;
    }
}

fn swap(request: &Request, a: Arg, b: Arg, insts: &mut Vec<Inst>) {
    if request.file == File::Vector && request.processor.supports(Opcode::v_swap_b32) {
        insts.push(Inst::new(Opcode::v_swap_b32, &[a, b]));
    } else {
        let xor = if request.file == File::Vector { Opcode::v_xor_b32 } else { Opcode::s_xor_b32 };
        insts.extend([a, b, a].map(|to| Inst::new(xor, &[to, a, b])));
    }
}

fn lane_of(request: &Request, slot: u32) -> (Arg, Arg) {
    let lanes = request.processor.wave_size;
    (
        Arg::Reg(Reg::vgpr((request.spill_base + slot / lanes).min(u32::from(Reg::VGPRS) - 1) as u16)),
        Arg::dword(slot % lanes),
    )
}

/// An offset too large for the instruction goes through M0, which is never allocated and only ever holds all ones.
fn access_scratch(request: &Request, opcode: Opcode, data: Arg, descriptor: Arg, slot: u32, insts: &mut Vec<Inst>) {
    let address = request.spill_base.saturating_add(4 * slot);
    let near = address % (*request.processor.offset_range(Format::Mubuf).end() as u32 + 1);
    let mods = Modifiers { offset: near as i32, ..Modifiers::default() };
    let access = |far: Arg| Inst::new(opcode, &[data, Arg::Off, descriptor, far]).with(mods);
    let m0 = Arg::Reg(Reg::M0);
    if near == address {
        return insts.push(access(Arg::ZERO));
    }
    // The scalar offset counts the bytes of all lanes.
    let far = (address - near).wrapping_mul(request.processor.wave_size);
    insts.extend([Inst::new(Opcode::s_mov_b32, &[m0, Arg::dword(far)]), access(m0)]);
    if request.processor.has(Feature::LdsNeedsM0) {
        insts.push(Inst::new(Opcode::s_mov_b32, &[m0, Arg::dword(u32::MAX)]));
    }
}
