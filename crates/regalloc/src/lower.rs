//! Turns the allocator's moves into instructions.
//!
//! An SGPR's slot is a lane of a VGPR that is set aside for the whole function, and a VGPR's slot is an AGPR or a dword
//! of scratch. No move disturbs SCC, VCC or EXEC.

use wavelift_isa::Opcode::*;
use wavelift_isa::{Feature, Format, Modifiers, Reg};
use wavelift_mir::{Arg, File, Function, Inst, Op};

use crate::Request;

struct Lowerer<'a> {
    request: &'a Request<'a>,
    /// Through which scratch is reached, where the hardware needs one.
    descriptor: Option<Arg>,
    insts: Vec<Inst>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Store,
    Reload,
}

pub fn lower_moves(function: &mut Function, request: &Request, slots: u32) {
    let uses_scratch = request.file == File::Vector && slots > request.agprs;
    let needs_descriptor = uses_scratch && !request.processor.has(Feature::ArchitectedScratch);
    let descriptor = needs_descriptor.then(|| function.use_scratch_descriptor());
    let is_move = |inst: &Inst| matches!(inst.op, Op::Move | Op::Swap);
    for data in function.blocks.values_mut().filter(|data| data.insts.iter().any(is_move)) {
        let mut lowerer = Lowerer { request, descriptor, insts: Vec::with_capacity(data.insts.len()) };
        data.insts.iter().for_each(|inst| lowerer.lower(inst));
        data.insts = lowerer.insts;
    }
}

impl Lowerer<'_> {
    fn lower(&mut self, inst: &Inst) {
        let start = self.insts.len();
        let copy = if self.request.file == File::Vector { v_mov_b32 } else { s_mov_b32 };
        match (inst.op, inst.args) {
            (Op::Swap, [a, b, ..]) => self.swap(a, b),
            (Op::Move, [Arg::Slot(slot), data, ..]) => self.access(Direction::Store, data, slot),
            (Op::Move, [data, Arg::Slot(slot), ..]) => self.access(Direction::Reload, data, slot),
            (Op::Move, [to, from, ..]) => self.insts.push(Inst::new(copy, &[to, from])),
            _ => return self.insts.push(*inst),
        }
        self.insts[start..].iter_mut().for_each(|lowered| lowered.line = inst.line);
    }

    fn swap(&mut self, a: Arg, b: Arg) {
        let is_vector = self.request.file == File::Vector;
        if is_vector && self.request.processor.supports(v_swap_b32) {
            self.insts.push(Inst::new(v_swap_b32, &[a, b]));
        } else {
            self.insts
                .extend([a, b, a].map(|to| Inst::new(if is_vector { v_xor_b32 } else { s_xor_b32 }, &[to, a, b])));
        }
    }

    fn access(&mut self, direction: Direction, data: Arg, slot: u32) {
        let Request { processor, file, spill_base, agprs, .. } = *self.request;
        let inst = if file == File::Scalar {
            let number = (spill_base + slot / processor.wave_size).min(u32::from(Reg::VGPRS) - 1);
            let (vgpr, lane) = (Arg::Reg(Reg::vgpr(number as u16)), Arg::dword(slot % processor.wave_size));
            match direction {
                Direction::Store => Inst::new(v_writelane_b32, &[vgpr, data, lane]),
                Direction::Reload => Inst::new(v_readlane_b32, &[data, vgpr, lane]),
            }
        } else if slot < agprs {
            let agpr = Arg::Reg(Reg::agpr(slot as u16));
            match direction {
                Direction::Store => Inst::new(v_accvgpr_write_b32, &[agpr, data]),
                Direction::Reload => Inst::new(v_accvgpr_read_b32, &[data, agpr]),
            }
        } else {
            return self.access_scratch(direction, data, spill_base.saturating_add(4 * (slot - agprs)));
        };
        self.insts.push(inst);
    }

    /// An offset too large for the instruction goes through M0, which is never allocated and only ever holds all ones.
    fn access_scratch(&mut self, direction: Direction, data: Arg, address: u32) {
        let processor = self.request.processor;
        // A buffer's scalar offset counts the bytes of all lanes.
        let (format, scale, no_base) = match self.descriptor {
            Some(_) => (Format::Mubuf, processor.wave_size, Arg::ZERO),
            None => (Format::Scratch, 1, Arg::Off),
        };
        let near = address % (*processor.offset_range(format).end() as u32 + 1);
        let (is_far, m0) = (near != address, Arg::Reg(Reg::M0));
        let base = if is_far { m0 } else { no_base };
        let access = match (self.descriptor, direction) {
            (Some(descriptor), Direction::Store) => Inst::new(buffer_store_dword, &[data, Arg::Off, descriptor, base]),
            (Some(descriptor), Direction::Reload) => Inst::new(buffer_load_dword, &[data, Arg::Off, descriptor, base]),
            (None, Direction::Store) => Inst::new(scratch_store_dword, &[Arg::Off, data, base]),
            (None, Direction::Reload) => Inst::new(scratch_load_dword, &[data, Arg::Off, base]),
        };
        if is_far {
            self.insts.push(Inst::new(s_mov_b32, &[m0, Arg::dword((address - near).wrapping_mul(scale))]));
        }
        self.insts.push(access.with(Modifiers { offset: near as i32, ..Modifiers::default() }));
        if is_far && processor.has(Feature::LdsNeedsM0) {
            self.insts.push(Inst::new(s_mov_b32, &[m0, Arg::dword(u32::MAX)]));
        }
    }
}
