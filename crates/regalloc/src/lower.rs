//! Turns the allocator's moves into instructions.
//!
//! An SGPR's slot is a lane of a VGPR that is set aside and that no call clobbers, or else as `overflow` says. A VGPR's
//! slot is an AGPR or a dword of scratch. No move disturbs VCC, EXEC or M0, or SCC while it is live.
//!
//! Assumes that AGPRs are allocated first and SGPRs last, since a move in one file may need a new variable of the next.

use wavelift_isa::Opcode::*;
use wavelift_isa::{Feature, Reg};
use wavelift_mir::{Arg, Block, File, Function, Inst, Op, Var};

use crate::agpr_copies::{copy_to_agpr, swap_agprs};
use crate::overflow::Rows;
use crate::request::Request;
use crate::scratch::{Direction, Scratch};

struct Lowerer<'a> {
    request: &'a Request<'a>,
    function: &'a mut Function,
    scratch: Scratch<'a>,
    lane_vgprs: &'a [Reg],
    rows: Option<Rows<'a>>,
    /// It serves one run of moves, so that its live range stays short.
    far_offset: Option<FarOffset>,
    /// Those that count from the stack pointer. Their sums would disturb SCC, so they are made at the function's start.
    frame_offsets: &'a mut Vec<FarOffset>,
    insts: Vec<Inst>,
}

/// A variable with the part of a slot's address that is too large for the instruction.
#[derive(Clone, Copy)]
struct FarOffset {
    var: Var,
    value: u32,
}

pub fn lower_moves(function: &mut Function, request: &Request, slot_count: u32) {
    let uses_scratch = request.file == File::Vector && slot_count > request.spill_agprs;
    let needs_descriptor = uses_scratch && !request.processor.has(Feature::ArchitectedScratch);
    let descriptor = needs_descriptor.then(|| function.use_scratch_descriptor());
    let lanes = function.wave_size.lanes();
    let has_frame = uses_scratch && function.returns_through.is_some();
    let frame = has_frame.then(|| function.use_stack_pointer());
    let scratch = Scratch { processor: request.processor, lanes, descriptor, frame };
    let has_lanes = request.file == File::Scalar && slot_count > 0;
    let lane_vgprs: Vec<Reg> =
        function.unclobbered_vgprs(request.spill_base as u16).take_while(|_| has_lanes).collect();
    let mut frame_offsets = Vec::new();
    let is_move = |inst: &Inst| matches!(inst.op, Op::Move | Op::Swap);
    for block in function.blocks.keys() {
        if !function.blocks[block].insts.iter().any(is_move) {
            continue;
        }
        let old = std::mem::take(&mut function.blocks[block].insts);
        let insts = Vec::with_capacity(old.len());
        let rows = request.overflow.map(|overflow| Rows::new(overflow, request.processor, function.wave_size));
        let mut lowerer = Lowerer {
            request,
            function,
            scratch,
            lane_vgprs: &lane_vgprs,
            rows,
            far_offset: None,
            frame_offsets: &mut frame_offsets,
            insts,
        };
        for inst in &old {
            lowerer.lower(inst);
        }
        function.blocks[block].insts = lowerer.insts;
    }
    if let Some(frame) = frame {
        let add = |far: FarOffset| Inst::new(s_add_i32, &[far.var.into(), frame, Arg::dword(far.value)]);
        function.blocks[Block::ENTRY].insts.splice(..0, frame_offsets.into_iter().map(add));
    }
}

impl Lowerer<'_> {
    fn lower(&mut self, inst: &Inst) {
        let start = self.insts.len();
        let is_agpr = self.request.file == File::Accumulator;
        let copy = if self.request.file == File::Vector { v_mov_b32 } else { s_mov_b32 };
        match (inst.op, inst.args) {
            (Op::Swap, [one, other, ..]) if is_agpr => self.insts.extend(swap_agprs(self.function, one, other)),
            (Op::Move, [to, from, ..]) if is_agpr => {
                self.insts.extend(copy_to_agpr(self.function, self.request.processor, to, from));
            }
            (Op::Swap, [one, other, ..]) => self.swap(one, other),
            (Op::Move, [Arg::Slot(slot), data, ..]) => self.access(Direction::Store, data, slot),
            (Op::Move, [data, Arg::Slot(slot), ..]) => self.access(Direction::Reload, data, slot),
            (Op::Move, [to, from, ..]) => self.insts.push(Inst::new(copy, &[to, from])),
            _ => {
                self.far_offset = None;
                return self.insts.push(*inst);
            }
        }
        for lowered in &mut self.insts[start..] {
            lowered.line = inst.line;
        }
    }

    fn swap(&mut self, one: Arg, other: Arg) {
        let is_vector = self.request.file == File::Vector;
        if is_vector && self.request.processor.supports(v_swap_b32) {
            self.insts.push(Inst::new(v_swap_b32, &[one, other]));
        } else {
            let xor = if is_vector { v_xor_b32 } else { s_xor_b32 };
            self.insts.extend([one, other, one].map(|to| Inst::new(xor, &[to, one, other])));
        }
    }

    fn access(&mut self, direction: Direction, data: Arg, slot: u32) {
        let Request { file, spill_base, spill_agprs, first_agpr, .. } = *self.request;
        if let Some(rows) = self.rows.as_mut().filter(|rows| rows.holds(slot)) {
            rows.access(direction, data, slot, &mut self.insts);
        } else if file == File::Scalar {
            self.access_lane(direction, data, slot);
        } else if slot < spill_agprs {
            let agpr = Arg::Reg(Reg::agpr((first_agpr + slot) as u16));
            self.insts.push(match direction {
                Direction::Store => Inst::new(v_accvgpr_write_b32, &[agpr, data]),
                Direction::Reload => Inst::new(v_accvgpr_read_b32, &[data, agpr]),
            });
        } else {
            self.access_scratch(direction, data, spill_base.saturating_add(4 * (slot - spill_agprs)));
        }
    }

    fn access_lane(&mut self, direction: Direction, data: Arg, slot: u32) {
        let lanes = self.function.wave_size.lanes();
        // The caller drops code whose slots go past its VGPRs, so any register will do there.
        let vgpr = Arg::Reg(self.lane_vgprs.get((slot / lanes) as usize).copied().unwrap_or(Reg::vgpr(0)));
        let lane = Arg::dword(slot % lanes);
        self.insts.push(match direction {
            Direction::Store => Inst::new(v_writelane_b32, &[vgpr, data, lane]),
            Direction::Reload => Inst::new(v_readlane_b32, &[data, vgpr, lane]),
        });
    }

    fn access_scratch(&mut self, direction: Direction, data: Arg, address: u32) {
        let scratch = self.scratch;
        let access = scratch.access(direction, data, address, |value| self.far_offset(value).into());
        self.insts.push(access);
    }

    fn far_offset(&mut self, value: u32) -> Var {
        if let Some(known) = self.far_offset.iter().chain(&*self.frame_offsets).find(|known| known.value == value) {
            return known.var;
        }
        let var = self.function.new_var(File::Scalar);
        if self.scratch.frame.is_some() {
            self.frame_offsets.push(FarOffset { var, value });
            return var;
        }
        self.insts.push(Inst::new(s_mov_b32, &[var.into(), Arg::dword(value)]));
        self.far_offset = Some(FarOffset { var, value });
        var
    }
}
