//! Completes the stack frame, once all registers are known, and saves those that belong to the caller.
//!
//! ```text
//! stack pointer                                                     a callee's stack pointer
//! | stack arguments | objects | spilled VGPRs | saved VGPRs, AGPRs | dynamic allocas |
//! ```
//!
//! Callee-saved SGPRs go to lanes of VGPRs, after the spilled ones. The VGPRs that are written in inactive lanes, as
//! those are, must be saved whole, whether or not the convention calls them callee-saved.
//!
//! Assumes that all registers are allocated, and that SCC and VCC are dead where the function starts and ends. Ensures
//! that no [`Op::FrameSize`] or [`Op::RaiseStack`] is left.

use std::collections::BTreeSet;

use wavelift_abi::call::{self, SCRATCH_DESCRIPTOR, STACK_ALIGN, STACK_POINTER};
use wavelift_cfg::Graph;
use wavelift_isa::Opcode::*;
use wavelift_isa::{Feature, Processor, Reg};
use wavelift_mir::{Arg, Block, Function, Inst, MaskOps, Op, Terminator};
use wavelift_regalloc::{Direction, Scratch};

pub struct Frame<'a> {
    pub processor: &'a Processor,
    /// False for a kernel, which has nothing to save.
    pub is_callable: bool,
    /// What each lane's frame holds so far.
    pub bytes: u32,
    /// The VGPRs from this one on hold spilled SGPRs, or inactive lanes during whole-wave code.
    pub first_whole_vgpr: u16,
    pub first_lane_vgpr: u16,
    pub spilled_sgprs: u32,
    /// The SGPR for [`Op::RaiseStack`], which the allocator has left alone.
    pub stack_mark: Option<Reg>,
}

/// The callee-saved SGPRs that a function writes. Its outputs give back those of the stack.
pub fn saved_sgprs(function: &Function, processor: &Processor, stack_mark: Option<Reg>) -> Vec<Reg> {
    saved_among(&function.physical_registers().chain(stack_mark).collect(), processor)
}

fn saved_among(named: &BTreeSet<Reg>, processor: &Processor) -> Vec<Reg> {
    let is_saved = |&reg: &Reg| reg.as_sgpr() > STACK_POINTER.as_sgpr() && call::is_callee_saved(reg, processor);
    named.iter().copied().filter(is_saved).collect()
}

impl Frame<'_> {
    /// Gives the bytes of each lane's frame, or nothing if no VGPR is left for the SGPRs that it saves.
    pub fn complete(mut self, function: &mut Function) -> Option<u32> {
        let mut entry = Vec::new();
        let mut exit = Vec::new();
        if self.is_callable {
            (entry, exit) = self.saves_and_restores(function)?;
        }
        entry.extend(self.stack_mark.map(|mark| Inst::new(s_mov_b32, &[Arg::Reg(mark), Arg::ZERO])));
        let has_stack_top = self.lower_pseudo_instructions(function);
        function.blocks[Block::ENTRY].insts.splice(..0, entry);
        if !exit.is_empty() {
            let predecessors = function.predecessors();
            let is_reached = |block: Block| block == Block::ENTRY || !predecessors[block].is_empty();
            for (_, data) in function
                .blocks
                .iter_mut()
                .filter(|(block, data)| data.terminator == Terminator::Exit && is_reached(*block))
            {
                data.insts.extend(&exit);
            }
        }
        Some(if has_stack_top { self.aligned_bytes() } else { self.bytes })
    }

    fn aligned_bytes(&self) -> u32 {
        self.bytes.checked_next_multiple_of(STACK_ALIGN).unwrap_or(u32::MAX)
    }

    /// Tells whether anything asks for the frame's size.
    fn lower_pseudo_instructions(&self, function: &mut Function) -> bool {
        let shift = call::stack_pointer_shift(self.processor, function.wave_size);
        let size = Arg::dword(self.aligned_bytes().wrapping_shl(shift));
        let mark = self.stack_mark.map_or(Arg::Off, Arg::Reg);
        let mut has_stack_top = false;
        for data in function.blocks.values_mut() {
            if !data.insts.iter().any(|inst| matches!(inst.op, Op::FrameSize | Op::RaiseStack)) {
                continue;
            }
            has_stack_top = true;
            for inst in std::mem::take(&mut data.insts) {
                let lowered = |opcode, args: &[Arg]| Inst { line: inst.line, ..Inst::new(opcode, args) };
                match (inst.op, inst.args) {
                    (Op::FrameSize, [result, ..]) => data.insts.push(lowered(s_mov_b32, &[result, size])),
                    (Op::RaiseStack, [result, least, ..]) => {
                        data.insts.push(lowered(s_max_u32, &[mark, mark, least]));
                        data.insts.push(lowered(s_mov_b32, &[result, mark]));
                    }
                    _ => data.insts.push(inst),
                }
            }
        }
        has_stack_top
    }

    /// The code for the function's start and for its end. The frame grows by what they save.
    fn saves_and_restores(&mut self, function: &Function) -> Option<(Vec<Inst>, Vec<Inst>)> {
        let lanes = function.wave_size.lanes();
        let lane_vgprs: Vec<Reg> = function.unclobbered_vgprs(self.first_lane_vgpr).collect();
        let mut saves = Vec::new();
        let mut restores = Vec::new();
        let mut named: BTreeSet<Reg> = function.physical_registers().chain(self.stack_mark).collect();
        for (slot, sgpr) in (self.spilled_sgprs..).zip(saved_among(&named, self.processor)) {
            let vgpr = *lane_vgprs.get((slot / lanes) as usize)?;
            let lane = Arg::dword(slot % lanes);
            saves.push(Inst::new(v_writelane_b32, &[Arg::Reg(vgpr), Arg::Reg(sgpr), lane]));
            restores.push(Inst::new(v_readlane_b32, &[Arg::Reg(sgpr), Arg::Reg(vgpr), lane]));
            named.insert(vgpr);
        }
        let is_whole = |reg: Reg| reg.as_vgpr() >= Some(self.first_whole_vgpr);
        let is_saved = |&reg: &Reg| reg.as_sgpr().is_none() && call::is_callee_saved(reg, self.processor);
        let vectors: Vec<Reg> = named.into_iter().filter(|reg| is_whole(*reg) || is_saved(reg)).collect();
        let needs_all_lanes = vectors.iter().any(|&reg| is_whole(reg));
        saves.splice(..0, self.transfer(function, Direction::Store, &vectors, needs_all_lanes));
        restores.extend(self.transfer(function, Direction::Reload, &vectors, needs_all_lanes));
        self.bytes = self.bytes.saturating_add(4 * vectors.len() as u32);
        Some((saves, restores))
    }

    /// Moves registers to or from the end of the frame.
    fn transfer(&self, function: &Function, direction: Direction, registers: &[Reg], all_lanes: bool) -> Vec<Inst> {
        let has_descriptor = !self.processor.has(Feature::ArchitectedScratch);
        let stack_pointer = Arg::Reg(STACK_POINTER);
        let scratch = Scratch {
            processor: self.processor,
            lanes: function.wave_size.lanes(),
            descriptor: has_descriptor.then_some(Arg::Reg(SCRATCH_DESCRIPTOR)),
            frame: Some(stack_pointer),
        };
        let mask_ops = MaskOps::of(function.wave_size);
        let mut insts = Vec::new();
        if all_lanes {
            insts.push(Inst::new(mask_ops.or_saveexec, &[Arg::VCC, mask_ops.all_lanes]));
        }
        // No register is free, so the stack pointer itself moves to where an offset does not reach.
        let mut moved_by = 0;
        let mut move_to = |insts: &mut Vec<Inst>, offset: u32| {
            if offset != moved_by {
                let step = Arg::dword(offset.wrapping_sub(std::mem::replace(&mut moved_by, offset)));
                insts.push(Inst::new(s_add_i32, &[stack_pointer, stack_pointer, step]));
            }
            stack_pointer
        };
        for (index, &reg) in (0..).zip(registers) {
            let address = self.bytes.saturating_add(4 * index);
            let access = scratch.access(direction, Arg::Reg(reg), address, |offset| move_to(&mut insts, offset));
            insts.push(access);
        }
        move_to(&mut insts, 0);
        if all_lanes {
            insts.push(Inst::new(mask_ops.mov, &[Arg::EXEC, Arg::VCC]));
        }
        insts
    }
}
